//! The line in which a task's shell says that it could not run something.
//!
//! A pipe or a `;` hides the exit code of what never ran, and the shell's words may then satisfy an assert.

use countersign_capture::Status;
use std::fmt;

const DENIED: &str = "Permission denied";
const SIGNS: [&str; 7] = [
    "command not found",
    "syntax error",
    "unexpected EOF",
    "No such file or directory",
    "cannot execute",
    "Is a directory",
    DENIED,
];

pub(in crate::tasks) struct Complaint(String);

impl Complaint {
    /// Whether `script` may send a complaint to its standard output.
    pub(super) fn may_be_redirected(script: &str) -> bool {
        ["2>&1", "|&"].iter().any(|merge| script.contains(merge))
    }

    /// For one that a script threw away.
    pub(in crate::tasks) fn muted() -> Self {
        Self("something in it exited with code 126 or 127, and its message is redirected".to_owned())
    }

    /// Bash writes each such line in one piece.
    pub(super) fn within(output: &[u8]) -> Option<Self> {
        let starts =
            memchr::memmem::find_iter(output, b"bash: ").filter(|&at| at == 0 || output[at - 1] == b'\n');
        let lines = starts.filter_map(|at| output[at..].split(|&byte| byte == b'\n').next());
        // A `cd` that fails did run, and a task may be there to see it fail.
        let mut lines = lines.map(String::from_utf8_lossy).filter(|line| !line.contains(": cd: "));
        lines.find(|line| SIGNS.iter().any(|sign| line.contains(sign))).map(|line| Self(line.into()))
    }

    /// Whether `status` shows it already. A refused write that fails its command may be what the task is about.
    pub(in crate::tasks) fn is_shown_by(&self, status: Status) -> bool {
        status.code().and_then(why_it_never_ran).is_some()
            || (self.0.contains(DENIED) && !status.is_success())
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "part of a command did not run ({})", self.0)
    }
}

/// The exit codes that a shell keeps for a command that it could not start.
pub(in crate::tasks) fn why_it_never_ran(code: i32) -> Option<&'static str> {
    match code {
        126 => Some("a command could not be executed"),
        127 => Some("a command was not found"),
        _ => None,
    }
}
