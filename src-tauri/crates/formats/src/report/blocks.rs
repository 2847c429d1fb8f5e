//! The parts of an attempt that several reports show, most of them as Markdown.

use super::escape::{cell, code, inline, shortened};
use super::pages;
use crate::text::fenced;
use countersign_model::*;

pub(super) const MAX_CELL_CHARS: usize = 300;
const MAX_CONSOLE_LINE_CHARS: usize = 1000;

pub(super) fn document<const N: usize>(blocks: [Option<String>; N]) -> String {
    blocks.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}

pub(super) fn field(name: &str, value: &str) -> String {
    format!("**{name}**: {value}")
}

/// None if there are no items.
pub(super) fn list(name: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: String = items.into_iter().map(|item| format!("\n- {}", as_item(&item))).collect();
    (!items.is_empty()).then(|| format!("**{name}**:\n{items}"))
}

/// A list item's text starts a block, where more characters have a meaning.
pub(super) fn as_item(text: &str) -> String {
    let rest = text.trim_start_matches(|char: char| char.is_ascii_digit());
    let number = &text[..text.len() - rest.len()];
    let opens_a_block = match number {
        "" => rest.starts_with(['#', '>', '-', '+', '[', '~']),
        _ => rest.starts_with(". ") || rest.starts_with(") "),
    };
    format!("{number}{}{rest}", if opens_a_block { "\\" } else { "" })
}

pub(super) fn place(check: &Check) -> String {
    code(&check.place())
}

pub(super) fn result(attempt: &Attempt) -> String {
    let (status, tally) = (attempt.status(), attempt.tally());
    let gloss = if status == Status::Partial { " - Needs Human Judgment" } else { "" };
    format!("{status}{gloss} ({tally}, {}%)", tally.percent())
}

pub(super) fn assert_table(attempt: &Attempt) -> String {
    let rows = attempt.check.asserts().map(|(index, step)| {
        let expected = attempt.result(index).and_then(|result| result.expected.as_deref());
        let expected =
            expected.unwrap_or(if attempt.is_for_a_person(index) { "A person confirms it" } else { "-" });
        let actual = actual(attempt, index).unwrap_or_else(|| "-".to_owned());
        let status = match attempt.holds(index) {
            Some(true) => "PASS",
            Some(false) => "FAIL",
            None if attempt.is_for_a_person(index) => "NEEDS REVIEW",
            None => "NOT RUN",
        };
        let [text, expected, actual] =
            [&step.text, expected, &actual].map(|it| cell(&shortened(&without_escapes(it), MAX_CELL_CHARS)));
        format!("\n| {text} | {expected} | {actual} | {status} |")
    });
    format!("| Assert | Expected | Actual | Status |\n|---|---|---|---|{}", rows.collect::<String>())
}

/// What a person said of `step`, or else what the machine saw. Not yet escaped.
pub(super) fn actual(attempt: &Attempt, step: usize) -> Option<String> {
    let Some(answer) = attempt.answer(step) else { return attempt.result(step)?.actual.clone() };
    let reply = match answer.reply {
        Reply::Done => "done",
        Reply::Blocked => "blocked",
        Reply::Holds => "holds",
        Reply::DoesNotHold => "does not hold",
        Reply::NotChecked => "not checked",
    };
    let details: String =
        answer.note.iter().chain(&answer.ticket).map(|detail| format!("; {detail}")).collect();
    Some(format!("{reply}, says {}{details}", answer.reviewer))
}

/// Why it did not run to its end, and what else went wrong.
pub(super) fn problems_of(attempt: &Attempt) -> impl Iterator<Item = String> {
    let halt = attempt.finish.iter().filter(|finish| finish.ending != Ending::Completed);
    halt.filter_map(|finish| finish.reason.as_deref()).map(inline).chain(remarks(attempt, Severity::Fault))
}

pub(super) fn remarks(attempt: &Attempt, severity: Severity) -> impl Iterator<Item = String> {
    attempt
        .remarks
        .iter()
        .filter(move |remark| remark.severity == severity)
        .map(|remark| inline(&remark.to_string()))
}

pub(super) fn adjustments(attempt: &Attempt) -> Option<String> {
    list("Adjustments", attempt.adjustment.as_ref()?.describe().iter().map(|change| inline(change)))
}

pub(super) fn files(attempt: &Attempt) -> Option<String> {
    let described = attempt.evidence.iter().filter_map(|evidence| match evidence.kind {
        EvidenceKind::Image { .. } if evidence.frame.is_some() => None,
        EvidenceKind::Image { width, height, .. } => {
            Some(format!("{} ({width}×{height})", code(&evidence.name)))
        }
        EvidenceKind::Text | EvidenceKind::Binary => {
            Some(format!("{} ({} bytes)", code(&evidence.name), evidence.size))
        }
        EvidenceKind::Detail => None,
    });
    list("Evidence", described)
}

/// A page's text is code, so that no address in it becomes a link.
pub(super) fn page_errors(attempt: &Attempt) -> Option<String> {
    let errors = pages::page_errors(attempt).into_iter();
    list("Page errors", errors.map(|(what, text)| format!("{what}: {}", code(&text))))
}

pub(super) fn frames(attempt: &Attempt) -> Option<String> {
    let described = attempt.frames().into_iter().map(|PlacedFrame { evidence, step, frame, .. }| {
        let comparison =
            pages::comparison(attempt, evidence).into_iter().map(|it| format!(" {}", inline(&it)));
        let (name, url) =
            (inline(&pages::frame_name(attempt, step, frame)), code(&pages::page_text(&frame.url)));
        format!("{name}: {url}{}", comparison.collect::<String>())
    });
    list("Frames", described)
}

/// Its head and tail, with each line cut at `line_chars`.
pub(super) fn console_text(console: &ConsoleExcerpt, line_chars: usize) -> String {
    let shown = |line: &ConsoleLine| shortened(&without_escapes(&line.marked()), line_chars).into_owned();
    let gap = (console.omitted > 0).then(|| format!("… {} lines omitted …", console.omitted));
    let lines = console.head.iter().map(shown).chain(gap).chain(console.tail.iter().map(shown));
    lines.collect::<Vec<_>>().join("\n")
}

pub(super) fn console_output(attempt: &Attempt, console: &ConsoleExcerpt) -> String {
    if console.head.is_empty() {
        return field("Console Output", "none");
    }
    let (block, id) = (fenced("text", &console_text(console, MAX_CONSOLE_LINE_CHARS)), attempt.id.short());
    format!("**Console Output**:\n\n{block}\n\nAll of it: `countersign show {id} --console`")
}

/// The steps that are not asserts.
pub(super) fn steps_other_than_asserts(attempt: &Attempt) -> impl Iterator<Item = (usize, &Step)> {
    attempt.check.steps.iter().enumerate().filter(|(_, step)| step.field != Field::Assert)
}

pub(super) fn step_outcome(attempt: &Attempt, step: usize) -> String {
    match (attempt.answer(step), attempt.result(step)) {
        (None, Some(result)) => match (result.state, result.exit_code, seconds(result.duration_ms)) {
            (StepState::TimedOut, _, time) => format!("timed out after {time}"),
            (StepState::HeldBack, ..) => "held back".to_owned(),
            (StepState::Started, ..) => "started".to_owned(),
            (_, Some(code), time) => format!("{time}, exit code {code}"),
            (StepState::Failed, None, time) => format!("{time}, failed"),
            (_, None, time) => time,
        },
        _ => match (actual(attempt, step), attempt.finish.as_ref().map(|finish| finish.ending)) {
            (Some(said), _) => inline(&said),
            // It may have been cut off half-way.
            (None, None | Some(Ending::Stopped | Ending::Interrupted)) => "not finished".to_owned(),
            (None, Some(_)) => "not carried out".to_owned(),
        },
    }
}

pub(super) fn seconds(ms: u64) -> String {
    format!("{:.2}s", ms as f64 / 1000.0)
}

pub(super) fn verdict_in_words(decision: &Decision) -> &'static str {
    match decision.verdict {
        Verdict::Approved if decision.waiver => "Failure waived",
        Verdict::Approved => "Approved",
        Verdict::Rejected => "Rejected",
        Verdict::Retry => "Retry asked for",
        Verdict::NotApplicable => "Marked not applicable",
        Verdict::Blocked => "Marked as blocked",
        Verdict::Retired => "Retired",
        Verdict::Withdrawn => "Undone",
    }
}

/// Follows who decided, for a decision that rests on an earlier approval.
pub(super) fn carried(decision: &Decision) -> Option<String> {
    let original = decision.carried_from.as_ref()?.short();
    Some(match decision.carry {
        None => format!(", carried from attempt {original}"),
        Some(Carry::Unchanged) => format!(", given on attempt {original} with the same text and source"),
        Some(Carry::Forward) => {
            format!(", carried forward from attempt {original} over a change of the source")
        }
    })
}
