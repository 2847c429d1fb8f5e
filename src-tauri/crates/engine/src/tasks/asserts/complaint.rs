//! The line in which a task's shell says that it could not run something.
//!
//! A pipe or a `;` hides the exit code of what never ran, and the shell's words may then satisfy an assert.

use countersign_capture::Status;
use countersign_model::Stream;
use regex::bytes::Regex;
use std::fmt;
use std::sync::LazyLock;

const DENIED: &str = "Permission denied";

/// Any sign from the step's own bash, or a missing command in a script that it runs, as bash and dash word it.
/// The unmistakable forms count anywhere in a line, since the output before them may have left one unfinished.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    let signs = "command not found|syntax error|unexpected EOF|delimited by end-of-file|No such file or directory\
        |cannot execute|Is a directory|Not a directory";
    let own = format!(r"(?:^bash: |bash: (?:eval: )?line \d+: ).*(?:{signs}|{DENIED}).*");
    let in_bash = r"[^ \n]+: line \d+: [^ \n]+: command not found$";
    let in_dash = r"(?:^[^ \n]+|[^ \n]*sh): \d+: [^ \n]+: not found$";
    Regex::new(&format!("(?m-u){own}|{in_bash}|{in_dash}")).expect("the pattern is valid")
});

pub(in crate::tasks) struct Complaint(String);

/// Which complaints count for one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Ear {
    hears_stdout: bool,
    minds_a_failed_cd: bool,
}

impl Ear {
    pub(super) fn for_step(command: &str) -> Self {
        Self {
            hears_stdout: ["2>&1", "|&"].iter().any(|merge| command.contains(merge)),
            // A `cd` on its own may be there to fail. Before another command, that one runs elsewhere or never.
            minds_a_failed_cd: command.contains([';', '&', '\n']) && !command.contains("||"),
        }
    }

    pub(super) fn listens_to(self, stream: Stream) -> bool {
        stream == Stream::Stderr || self.hears_stdout
    }

    /// `output` must be whole lines: dash writes a complaint in several pieces.
    pub(super) fn hear(self, stream: Stream, output: &[u8]) -> Option<Complaint> {
        if !self.listens_to(stream) {
            return None;
        }
        // Most output has no such line, and this is much quicker than the pattern.
        [&b"bash: "[..], b"not found"].iter().find(|sign| memchr::memmem::find(output, sign).is_some())?;
        let mut lines = COMPLAINT.find_iter(output).map(|line| String::from_utf8_lossy(line.as_bytes()));
        lines
            .find(|line| self.minds_a_failed_cd || !line.contains(": cd: "))
            .map(|line| Complaint(line.into()))
    }
}

impl Complaint {
    /// For one that a script threw away.
    pub(in crate::tasks) fn muted() -> Self {
        Self("something in it exited with code 126 or 127, and its message is redirected".to_owned())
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
