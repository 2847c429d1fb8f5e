//! Asking git. Without git, or outside a repository, every answer is None.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone)]
pub(super) struct Repository {
    pub(super) top: PathBuf,
    /// Shared by all the repository's worktrees.
    pub(super) common_dir: PathBuf,
}

impl Repository {
    pub(super) fn around(dir: &Path) -> Option<Self> {
        // Saves starting git where it has nothing to find.
        dir.ancestors().find(|folder| folder.join(".git").exists())?;
        let answer = git(dir, &["rev-parse", "--show-toplevel", "--git-common-dir"])?;
        let mut paths = answer.lines().filter_map(|path| dir.join(path).canonicalize().ok());
        Some(Self { top: paths.next()?, common_dir: paths.next()? })
    }
}

pub(super) fn git(dir: &Path, arguments: &[&str]) -> Option<String> {
    git_with_input(dir, arguments, "")
}

pub(super) fn git_with_input(dir: &Path, arguments: &[&str], input: &str) -> Option<String> {
    let mut command = Command::new("git");
    // Opening a project runs nothing of its own, and takes no lock that the user's git could trip on.
    command.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments).current_dir(dir);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let mut stdin = child.stdin.take()?;
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().ok()
    })?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
