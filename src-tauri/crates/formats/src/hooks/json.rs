//! Parses JSON, and says where and why it is broken.

use countersign_model::Diagnostic;
use serde::Deserialize;
use serde_json::error::Category;

/// `shape` is the help for valid JSON that is not a `T`.
pub(super) fn parse<'a, T: Deserialize<'a>>(file: &str, text: &'a str, shape: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        // The parser counts bytes, and an editor counts characters.
        let before = &line[..line.floor_char_boundary(error.column().saturating_sub(1))];
        let place = format!("line {}, column {}", error.line(), before.chars().count() + 1);
        let (problem, help) = match error.classify() {
            Category::Data => ("unexpected content", shape),
            Category::Eof => ("invalid JSON", "the file is empty or cut short"),
            _ => ("invalid JSON", syntax_help(&line[before.len()..])),
        };
        let message = format!("{problem} at {place}: {}", cause(&error));
        Diagnostic::new(file, message).at(u32::try_from(error.line()).unwrap_or(u32::MAX)).help(help)
    })
}

fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

fn syntax_help(found: &str) -> &'static str {
    match found.chars().next() {
        Some('“' | '”' | '‘' | '’') => "replace the curly quotes with straight ones: \"",
        Some('\u{a0}') => "replace the non-breaking spaces with ordinary ones",
        Some('\'') => "JSON takes double quotes only",
        Some('/' | '#') => "JSON has no comments",
        _ => "look there for a missing or extra comma, quote or bracket",
    }
}
