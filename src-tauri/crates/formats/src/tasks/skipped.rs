//! Warns of text that looks like a task and is not read as one.

use super::Warnings;
use super::field::{self, Name};
use super::marker::{self, Marker};
use crate::outline::{Fence, Kind, Line};
use countersign_model::{Field, Segment, segments};

const MARKER_HELP: &str = "start the line with **TEST:**, after any list marker, checkbox, id and tags";

/// Warns of each marker in a fence, a comment or a code span, and returns their lines.
pub(super) fn hidden_markers(block: &Line, warnings: &mut Warnings) -> Vec<u32> {
    let is_marker = |(raw, _): &(&str, u32)| {
        Marker::leading(Line::new(raw.trim_start().trim_start_matches("<!--"), 0, 0).text).is_some()
    };
    let opened = block.number;
    let (place, help) = match block.kind {
        Kind::Fence if !Fence::new(block).is_closed => {
            (format!("the fence of line {opened}, which is never closed"), "close that fence, or remove it")
        }
        Kind::Fence => {
            (format!("the fence of line {opened}"), "if it is no example, look for a stray ``` above it")
        }
        Kind::Comment => ("a comment".to_owned(), "move it out of the comment to have it run"),
        Kind::FrontMatter => ("the front matter".to_owned(), "move it below the closing ---"),
        Kind::SpanTail => ("a code span".to_owned(), "look for a stray backtick on the lines above"),
        _ => return Vec::new(),
    };
    let lines: Vec<_> = block.raw.lines().zip(opened..).filter(is_marker).map(|(_, number)| number).collect();
    for &line in &lines {
        warnings.add(line, format!("this task marker is skipped: it is inside {place}"), help);
    }
    lines
}

/// Watches the lines that belong to no task.
#[derive(Default)]
pub(super) struct Outside {
    /// One warning stands for all the fields that follow it.
    has_warned: bool,
}

impl Outside {
    pub(super) fn pass(&mut self, line: &Line, warnings: &mut Warnings) {
        if is_near_miss(line) {
            let message = "this looks like a task marker but is not one, so no task is read here";
            warnings.add(line.number, message, MARKER_HELP);
            self.has_warned = true;
        } else if let Some((name, label)) = field::leading(line.text).filter(|_| line.kind == Kind::Text) {
            let is_telling = name == Name::Step(Field::Assert) || name == Name::Step(Field::Action);
            if is_telling && (label.is_emphasised || label.key() == "assert") && !self.has_warned {
                let help = "put it under a **TEST:** line, with no heading, rule or other item between";
                warnings.add(line.number, format!("this {} belongs to no task", label.name), help);
                self.has_warned = true;
            }
        } else if line.has_checkbox || matches!(line.kind, Kind::Heading(_) | Kind::Rule) {
            self.has_warned = false;
        }
    }
}

fn is_near_miss(line: &Line) -> bool {
    let is_misplaced = || {
        let has_marker = |segment| matches!(segment, Segment::Prose(text) if marker::mentions_marker(text));
        segments(line.text).any(has_marker) && !line.text.contains(marker::LEGEND_ID)
    };
    match line.kind {
        Kind::Text if line.text.starts_with('\x1b') => is_misplaced(),
        Kind::Text => marker::is_near_miss(line.text) || (line.has_checkbox && is_misplaced()),
        Kind::Heading(_) => line.text.starts_with("TEST:") || is_misplaced(),
        Kind::Quote => {
            Marker::leading(Line::new(line.text.trim_start_matches(['>', ' ']), 0, 0).text).is_some()
        }
        _ => false,
    }
}
