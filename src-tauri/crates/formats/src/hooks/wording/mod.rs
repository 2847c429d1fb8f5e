//! Reads a test's `command`: a shell command, or an instruction for a tool, in words or as a call.

mod arguments;
mod doubt;
mod edit;
mod left_over;
mod programs;
mod prose;
mod quoted;
#[cfg(test)]
mod tests;
mod words;

pub use programs::missing_program;

use super::IsCommand;
use countersign_model::hook::{Tool, ToolCall};
use regex::Regex;
use std::sync::LazyLock;

const TOOLS: &str = "Bash|Write|Edit|Read|Grep|Glob|WebSearch|WebFetch|Task|Agent";

/// `Write(…)`, `Write to …`, `Use the Write tool …`. Without the word "tool", only the exact name counts.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let verb = r"(?i:(?:use|using|call|invoke|with|via)\s+(?:the\s+|an?\s+)?)";
    Regex::new(&format!(r"^{verb}?`?({TOOLS})`?(?:\s+(?i:tool)\b|\b)")).expect("the pattern is valid")
});

/// `… with the write tool …`, anywhere in a sentence.
static MENTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r"(?i)\b({TOOLS})`?\s+tool\b")).expect("the pattern is valid"));

pub(super) struct Reading {
    pub(super) call: ToolCall,
    /// The words of an instruction that the call leaves out.
    pub(super) not_understood: Option<String>,
}

impl From<ToolCall> for Reading {
    fn from(call: ToolCall) -> Self {
        Self { call, not_understood: None }
    }
}

/// The error quotes prose that is neither.
pub(super) fn read(command: &str, is_command: IsCommand) -> Result<Reading, String> {
    let text = command.trim_start();
    let Err(unreadable) = shell_command(command, is_command) else {
        return Ok(ToolCall::bash(command).into());
    };
    let (name, rest) = named_tool(text).ok_or(unreadable)?;
    let tool = Tool::named(name).ok_or_else(|| format!("{name} is no tool"))?;
    let (tool_input, left_over) = arguments::read(tool, &rest).map_err(|doubt| {
        format!("cannot read \"{command}\": it names the {name} tool, but {doubt}, or add a tool_payload")
    })?;
    let call = ToolCall { tool_name: name.to_owned(), tool_input };
    if let Some(script) = call.shell_command() {
        shell_command(script, is_command)?;
    }
    Ok(Reading { call, not_understood: (!left_over.is_empty()).then(|| left_over.join(" ")) })
}

/// An error if `command` is prose, which must never reach a shell.
pub(super) fn shell_command(command: &str, is_command: IsCommand) -> Result<(), String> {
    if !prose::is_prose(command, is_command) {
        return Ok(());
    }
    Err(format!(
        "cannot read \"{command}\": it is neither a shell command nor an instruction for a known tool; add a tool_payload"
    ))
}

/// The tool's proper name, and the text without it.
fn named_tool(text: &str) -> Option<(&'static str, String)> {
    // "Write a file with the Bash tool" is for Bash, but a mention within a value names nothing.
    let mention = MENTION.captures(text).filter(|it| !is_within_a_value(&text[..it.get_match().start()]));
    let found = mention.or_else(|| OPENING.captures(text)).or_else(|| MENTION.captures(text))?;
    let name = TOOLS.split('|').find(|name| name.eq_ignore_ascii_case(&found[1]))?;
    let whole = found.get_match();
    let before = text[..whole.start()].trim_end_matches('`');
    Some((name, format!("{before}{}", &text[whole.end()..])))
}

fn is_within_a_value(before: &str) -> bool {
    before.trim_end_matches('`').contains(|c| quoted::is_quote(c) || c == '\n') || before.contains("content")
}
