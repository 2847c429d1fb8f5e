//! The agent session that a run's tests pretend to be part of, and the hook processes that it starts.

use super::direct_start::DirectStart;
use super::output_buffer::OutputBuffer;
use super::settings::writable_folders;
use super::tools::Undo;
use crate::rules::{Handler, HookExit, HookOutput, HookSettings, HookTest};
use countersign_model::RunId;
use countersign_process::{ExitCause, Family, Limits, Spec};
use countersign_runner::{Environment, Execution};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

/// An agent does not wait for an `async` hook at all. A test waits this long, to see what it says.
const BACKGROUND_WAIT: Duration = Duration::from_secs(5);

/// They would lead a hook from the scratch home back to the real one.
const HOME_VARIABLES: [&str; 5] =
    ["CLAUDE_CONFIG_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

/// Names the file to which a SessionStart hook appends `export` lines.
const VARIABLES_FILE: &str = "CLAUDE_ENV_FILE";

pub(super) struct Session {
    pub(super) run: RunId,
    pub(super) transcript: PathBuf,
    home: PathBuf,
    /// A daemon that a hook starts keeps the handlers' state, so it lives until the run ends.
    hooks: Family,
    direct_start: DirectStart,
}

impl Session {
    /// It first takes back the writes of any run that was killed.
    pub(super) fn start(execution: &Execution) -> io::Result<Self> {
        let project = execution.project();
        for undo in Undo::abandoned(project.store_dir(), &writable_folders(project)) {
            let restored =
                format!("{} is restored, after a hook test that was killed", undo.path().display());
            execution.warn(None, undo.apply().err().unwrap_or(restored));
        }
        let hooks = execution.supervisor().family();
        let (transcript, home) = (hooks.scratch()?.join("transcript.jsonl"), hooks.scratch()?.join("home"));
        fs::write(&transcript, "")?;
        fs::create_dir_all(home.join(".claude"))?;
        Ok(Self {
            run: execution.run().id.clone(),
            transcript,
            home,
            hooks,
            direct_start: DirectStart::default(),
        })
    }

    /// Of the hooks and the commands of `test`.
    pub(super) fn environment(
        &self,
        execution: &Execution,
        settings: &HookSettings,
        test: &HookTest,
    ) -> Environment {
        let mut environment = execution.environment();
        execution.learn_variables(settings.variables.clone());
        environment.extend(settings.variables.iter().map(|(name, value)| (name.into(), value.into())));
        // Inherited from an agent that runs the playbook, it would let a hook change that agent's variables.
        environment.retain(|(name, _)| name != VARIABLES_FILE);
        if test.is_lifecycle() {
            environment.push((VARIABLES_FILE.into(), self.home.join(".claude/variables").into()));
            environment.retain(|(name, _)| !HOME_VARIABLES.iter().any(|it| name == it));
            environment.push(("HOME".into(), self.home.clone().into()));
        }
        environment.push(("CLAUDE_PROJECT_DIR".into(), execution.project().root().into()));
        environment
    }

    /// Starts a hook, which is stopped at its timeout whether or not the handle is awaited yet.
    pub(super) async fn start_hook(
        &self,
        handler: &Handler,
        spec: Option<Spec>,
        stop: &CancellationToken,
    ) -> HookProcess {
        let Some(spec) = spec else { return HookProcess::Over(HookExit::NotEvaluated) };
        let (printed, cancel) = (OutputBuffer::default(), stop.child_token());
        let spawn = |spec| {
            let overflow = cancel.clone();
            self.hooks.spawn(spec, printed.listener(move || overflow.cancel()))
        };
        let started = async {
            // Where that fails, the shell knows what to do, or what to say.
            if let Some(direct) = self.direct_start.spec(&handler.action, &spec, &self.hooks, stop).await
                && let Ok(process) = spawn(direct).await
            {
                return Ok(process);
            }
            spawn(spec).await
        };
        let process = match started.await {
            Ok(process) => process,
            Err(error) => return HookProcess::Over(HookExit::NotSpawned { error: error.to_string() }),
        };
        let timeout = if handler.background { handler.timeout.min(BACKGROUND_WAIT) } else { handler.timeout };
        HookProcess::Running(tokio::spawn(async move {
            let ended = process.wait(Limits { timeout, cancel: &cancel }).await;
            let exit = match (ended.cause, ended.status.code()) {
                // After a Stop nothing is judged, so the cause that matters is too much output.
                _ if cancel.is_cancelled() => return HookOutput::silent(HookExit::TooLong),
                (ExitCause::TimedOut, _) => HookExit::TimedOut { seconds: timeout.as_secs_f64() },
                (_, Some(code)) => HookExit::Code { code },
                (_, None) => HookExit::NotSpawned { error: format!("it {}", ended.status) },
            };
            let [stdout, stderr] = printed.into_texts();
            HookOutput { exit, stdout, stderr }
        }))
    }
}

/// One hook's part in an event.
pub(super) enum HookProcess {
    Running(JoinHandle<HookOutput>),
    Over(HookExit),
}

impl HookProcess {
    pub(super) async fn output(self) -> HookOutput {
        match self {
            Self::Running(task) => task.await.unwrap_or_else(|error| {
                HookOutput::silent(HookExit::NotSpawned { error: error.to_string() })
            }),
            Self::Over(exit) => HookOutput::silent(exit),
        }
    }
}
