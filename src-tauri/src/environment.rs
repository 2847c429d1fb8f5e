//! The environment that commands under test get. The window's own stays as it is.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

type Variables = Vec<(OsString, OsString)>;

/// They steer this window, and would steer a program under test in the same way.
const OURS: &[&str] = &["TAURI_WEBVIEW_AUTOMATION", "WEBKIT_INSPECTOR_SERVER", "COUNTERSIGN_UI_DIR"];
const DUMP_VARIABLE: &str = "COUNTERSIGN_ENVIRONMENT_FILE";
const THE_SHELLS_OWN: &[&str] = &["PWD", "OLDPWD", "SHLVL", "_", DUMP_VARIABLE];
const LOGIN_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct ChildEnvironment {
    inherited: Variables,
    complete: OnceLock<Variables>,
}

impl ChildEnvironment {
    pub(crate) fn of_this_process() -> Self {
        let inherited = std::env::vars_os().filter(|(name, _)| !OURS.iter().any(|ours| name == ours));
        Self { inherited: inherited.collect(), complete: OnceLock::new() }
    }

    /// A launcher gives an app none of the shell's `PATH`, so the first call may ask the login shell.
    pub(crate) fn variables(&self) -> Variables {
        let read = || if self.is_from_a_terminal() { None } else { self.of_login_shell() };
        self.complete.get_or_init(|| read().unwrap_or_else(|| self.inherited.clone())).clone()
    }

    fn inherited(&self, wanted: &str) -> Option<&OsString> {
        self.inherited.iter().find(|(name, _)| name == wanted).map(|(_, value)| value)
    }

    /// There the user has already chosen an environment, such as an active virtualenv.
    fn is_from_a_terminal(&self) -> bool {
        self.inherited("TERM").is_some_and(|term| term != "dumb" && term != "linux")
    }

    fn of_login_shell(&self) -> Option<Variables> {
        // A file and not a pipe: profiles print things, and start agents that would hold a pipe open.
        let dump = tempfile::NamedTempFile::new().ok()?;
        let mut shell = Command::new(self.inherited("SHELL")?)
            .args(["-l", "-i", "-c", &format!("env -0 > \"${DUMP_VARIABLE}\"")])
            .env_clear()
            .envs(self.inherited.iter().cloned())
            .env(DUMP_VARIABLE, dump.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let deadline = Instant::now() + LOGIN_TIMEOUT;
        while shell.try_wait().ok()?.is_none() {
            if Instant::now() > deadline {
                let _ = shell.kill().and_then(|()| shell.wait());
                return None;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        let dumped = std::fs::read(dump.path()).ok()?;
        let variables: Variables = String::from_utf8_lossy(&dumped)
            .split('\0')
            .filter_map(|variable| variable.split_once('='))
            .filter(|(name, _)| !THE_SHELLS_OWN.contains(name))
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        (!variables.is_empty()).then_some(variables)
    }
}
