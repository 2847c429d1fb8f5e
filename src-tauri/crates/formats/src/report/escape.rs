//! Keeps users' text from being taken for terminal codes or Markdown.

use anstyle_parse::{DefaultCharAccumulator, Parser, Perform};
use countersign_model::{Segment, segments};
use std::borrow::Cow;

/// `text` without colour codes, other terminal sequences and control characters. Tabs and line feeds stay.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return Cow::Borrowed(text);
    }
    let mut printed = Printed(String::with_capacity(text.len()));
    // Line by line, so that a sequence that is never ended cannot swallow the lines after it.
    for (index, line) in text.split('\n').enumerate() {
        printed.0.extend((index > 0).then_some('\n'));
        let mut parser = Parser::<DefaultCharAccumulator>::new();
        line.bytes().for_each(|byte| parser.advance(&mut printed, byte));
    }
    Cow::Owned(printed.0)
}

/// Includes the characters that reverse the direction of the text after them.
fn is_control(char: char) -> bool {
    (char.is_control() && !matches!(char, '\t' | '\n'))
        || matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

struct Printed(String);

impl Perform for Printed {
    fn print(&mut self, char: char) {
        self.0.extend(Some(char).filter(|&char| !is_control(char)));
    }

    fn execute(&mut self, byte: u8) {
        self.0.extend((byte == b'\t').then_some('\t'));
    }
}

/// `text` on one line of Markdown, where it shows as written. Its code spans stay code.
pub(super) fn inline(text: &str) -> String {
    let line = one_line(text);
    let escaped = segments(&line).map(|segment| match segment {
        Segment::Code(span) => Cow::Borrowed(span),
        Segment::Prose(text) | Segment::Quoted(text) => Cow::Owned(escape(text)),
    });
    escaped.collect()
}

/// Escapes only what Markdown would act on, since most reports are read unrendered.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, char) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + char.len_utf8()..]);
        let is_markup = match char {
            '`' | '*' | '<' => true,
            '\\' => !after.starts_with(|next: char| !next.is_ascii_punctuation()),
            '_' => !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric),
            '(' => before.ends_with(']'),
            '&' => after.starts_with(|next: char| next.is_alphabetic() || next == '#'),
            '~' => after.starts_with('~'),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(char);
    }
    escaped
}

/// `text` as one code span.
pub(super) fn code(text: &str) -> String {
    let line = one_line(text);
    let ticks = "`".repeat(line.split(|char| char != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad = if ticks.len() > 1 || line.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{line}{pad}{ticks}")
}

/// `text` as the content of a table cell.
pub(super) fn cell(text: &str) -> String {
    inline(text).replace('|', "\\|")
}

fn one_line(text: &str) -> String {
    plain(text).lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The first `limit` characters of `text`, and an ellipsis if there are more.
pub(super) fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
