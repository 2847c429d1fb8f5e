//! Telling a hook that never started from one that ran and refused.

use super::shell::has_unquoted;
use super::{HandlerAction, HookExit, HookOutput};

const INTERPRETERS: [&str; 9] = ["python", "sh", "bash", "dash", "zsh", "ksh", "ruby", "awk", "env"];

/// What others print for a missing script: Perl, uv, and Python given a folder.
const COMPLAINTS: [&str; 3] =
    ["can't open perl script", "error: failed to spawn", "can't find '__main__' module"];

/// Why the hook's own code never ran, if it did not.
pub(super) fn failure_to_start(action: &HandlerAction, output: &HookOutput, project: &str) -> Option<String> {
    let complaint = output.stderr.lines().find(|line| is_missing_script(line, action));
    let cause = match (&output.exit, complaint) {
        (HookExit::NotSpawned { error }, _) => error.clone(),
        (HookExit::Code { code: 2 }, Some(line)) => {
            format!("its script is missing, and the interpreter's exit 2 would block every call ({line})")
        }
        (HookExit::Code { code: 1 }, Some(line)) => format!("its script is missing ({line})"),
        (HookExit::Code { code: 126 }, _) => format!("exit 126, not executable{}", last_words(output)),
        (HookExit::Code { code: 127 }, _) => format!("exit 127, command not found{}", last_words(output)),
        _ => return None,
    };
    let advice = if splits_the_project_path(action, project) {
        "; the project's path has a space and is unquoted, so write \"$CLAUDE_PROJECT_DIR\" in double quotes"
    } else {
        ""
    };
    Some(format!("did not start: {cause}{advice}"))
}

/// The end of standard error, in brackets.
pub(super) fn last_words(output: &HookOutput) -> String {
    let line = output.stderr.lines().map(str::trim).rfind(|line| !line.is_empty());
    line.map(|line| format!(" ({})", super::excerpt(line))).unwrap_or_default()
}

/// A guard may well refuse with the words "no such file", so the line must come from an interpreter.
fn is_missing_script(line: &str, action: &HandlerAction) -> bool {
    let lower = line.to_ascii_lowercase();
    let speaker = lower.split_once(": ").and_then(|(path, _)| path.rsplit('/').next()).unwrap_or_default();
    let is_interpreter = INTERPRETERS.contains(&speaker.trim_end_matches(|c: char| !c.is_alphabetic()));
    let is_node = lower.starts_with("error: cannot find module") && action.describe().contains("node");
    (is_interpreter && ["no such file", "can't open"].iter().any(|words| lower.contains(words)))
        || is_node
        || COMPLAINTS.iter().any(|complaint| lower.contains(complaint))
}

fn splits_the_project_path(action: &HandlerAction, project: &str) -> bool {
    let HandlerAction::Shell(script) = action else { return false };
    let spellings = ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", project];
    project.contains(char::is_whitespace) && spellings.iter().any(|path| has_unquoted(script, path))
}
