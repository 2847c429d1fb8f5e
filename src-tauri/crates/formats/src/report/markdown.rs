//! An attempt as Markdown: the report that a run prints, and a bug report to paste into a tracker.

use super::escape::{cell, code, inline, plain, shortened};
use crate::outline::fenced;
use countersign_model::*;

const MAX_CELL_CHARS: usize = 300;
const MAX_CONSOLE_LINE_CHARS: usize = 1000;

/// A heading and three lines if all passed and nobody has to look. Otherwise all that a reviewer needs.
pub fn attempt(attempt: &Attempt, console: &ConsoleExcerpt) -> String {
    let is_settled = match attempt.verdict() {
        Some(verdict) => verdict == Verdict::Approved && !approval_is_waiver(attempt),
        None => checkpoint_reason(attempt).is_none(),
    };
    if attempt.status() == Status::Pass && is_settled { short(attempt) } else { rich(attempt, console) }
}

/// The steps, what was expected and what happened, where it ran, and the console.
pub fn bug_report(attempt: &Attempt, console: &ConsoleExcerpt) -> String {
    let check = &attempt.check;
    let failed: Vec<_> = check.asserts().filter(|(step, _)| attempt.holds(*step) == Some(false)).collect();
    let shown = if failed.is_empty() { check.asserts().collect() } else { failed };
    let expected = shown.iter().map(|(_, step)| inline(&step.text));
    let seen = shown.iter().filter_map(|&(step, _)| actual(attempt, step)).map(|text| inline(&text));
    let note = attempt.decision().and_then(|decision| decision.note.as_deref()).map(inline);
    let troubles = halt(attempt).into_iter().chain(remarks(attempt, Severity::Fault));
    document([
        Some(format!("## {}: {}", inline(&check.id), inline(&check.title))),
        Some(field("Result", &result(attempt))),
        steps_to_reproduce(attempt),
        list("Expected", expected),
        list("Actual", seen.chain(troubles).chain(note)),
        list("Environment", environment(attempt)),
        adjustments(attempt),
        files(attempt),
        (!console.head.is_empty()).then(|| console_output(attempt, console)),
    ])
}

fn short(attempt: &Attempt) -> String {
    let matched = attempt.results.iter().flatten().filter(|result| result.spot.is_some());
    let matched: Vec<_> = matched
        .filter_map(|result| result.actual.as_deref())
        .map(|line| format!("matched: {}", brief(line)))
        .collect();
    let result = [result(attempt)].into_iter().chain(matched).collect::<Vec<_>>().join("; ");
    let advice = decision(attempt).map_or_else(|| advice(attempt), |decision| format!("Approve. {decision}"));
    let lines =
        [field("Result", &result), field("Duration", &duration(attempt)), field("Recommendation", &advice)];
    document([
        Some(format!("## Verification: {} - PASS", inline(&attempt.check.id))),
        Some(lines.join("\n")),
        adjustments(attempt),
        list("Warnings", remarks(attempt, Severity::Warning)),
    ])
}

fn rich(attempt: &Attempt, console: &ConsoleExcerpt) -> String {
    let check = &attempt.check;
    let classification =
        format!("{}, because {}", check.classification, inline(&check.classification_reason));
    let why = checkpoint_reason(attempt).map(|reason| inline(&reason.to_string()));
    let summary = [
        Some(field("Check", &format!("{} ({})", inline(&check.title), place(check)))),
        Some(field("Result", &result(attempt))),
        Some(field("Classification", &classification)),
        why.map(|why| field("Why a person is needed", &why)),
        decision(attempt).map(|decision| field("Decision", &decision)),
    ];
    document([
        Some(format!("## Verification: {} - NEEDS REVIEW", inline(&check.id))),
        Some(summary.into_iter().flatten().collect::<Vec<_>>().join("\n")),
        Some(assert_table(attempt)),
        list("Human Review", check.human_review.iter().map(|question| inline(question))),
        adjustments(attempt),
        list("Problems", halt(attempt).into_iter().chain(remarks(attempt, Severity::Fault))),
        list("Warnings", remarks(attempt, Severity::Warning)),
        files(attempt),
        Some(console_output(attempt, console)),
        Some(timing(attempt)),
        Some(field("Recommendation", &advice(attempt))),
    ])
}

fn document<const N: usize>(blocks: [Option<String>; N]) -> String {
    blocks.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}

fn field(name: &str, value: &str) -> String {
    format!("**{name}**: {value}")
}

/// None if there are no items.
pub(super) fn list(name: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: String = items.into_iter().map(|item| format!("\n- {}", as_item(&item))).collect();
    (!items.is_empty()).then(|| format!("**{name}**:\n{items}"))
}

/// A list item's text starts a block, where more characters have a meaning.
fn as_item(text: &str) -> String {
    let rest = text.trim_start_matches(|char: char| char.is_ascii_digit());
    let number = &text[..text.len() - rest.len()];
    let opens_a_block = match number {
        "" => rest.starts_with(['#', '>', '-', '+', '[', '~']),
        _ => rest.starts_with(". ") || rest.starts_with(") "),
    };
    format!("{number}{}{rest}", if opens_a_block { "\\" } else { "" })
}

fn brief(text: &str) -> String {
    inline(&shortened(&plain(text), MAX_CELL_CHARS))
}

pub(super) fn place(check: &Check) -> String {
    code(&format!("{}:{}", check.file, check.line))
}

fn result(attempt: &Attempt) -> String {
    let (status, tally) = (attempt.status(), attempt.tally());
    let gloss = if status == Status::Partial { " - Needs Human Judgment" } else { "" };
    format!("{status}{gloss} ({tally}, {}%)", tally.percent())
}

fn advice(attempt: &Attempt) -> String {
    let (button, what_to_do) = recommendation(attempt);
    format!("{button}. {what_to_do}")
}

fn decision(attempt: &Attempt) -> Option<String> {
    let decision = attempt.decision()?;
    let verdict = match decision.verdict {
        Verdict::Approved if decision.waiver => "Approved as a waiver of its failure",
        Verdict::Approved => "Approved",
        Verdict::Rejected => "Rejected",
        Verdict::Retry => "Retry asked for",
        Verdict::NotApplicable => "Marked not applicable",
        Verdict::Retired => "Retired",
        Verdict::Withdrawn => "Undone",
    };
    let who = decision
        .reviewer
        .as_deref()
        .map_or("automatically".to_owned(), |name| format!("by {}", inline(name)));
    let unchecked = match decision.unchecked {
        0 => String::new(),
        count => format!(", with {count} of its asserts not checked one by one"),
    };
    let note = decision.note.as_deref().map_or(".".to_owned(), |note| format!(": {}", inline(note)));
    Some(format!("{verdict} {who}{unchecked}{note}"))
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
            [&step.text, expected, &actual].map(|it| cell(&shortened(&plain(it), MAX_CELL_CHARS)));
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

/// Why it did not run to its end.
fn halt(attempt: &Attempt) -> Option<String> {
    let finish = attempt.finish.as_ref().filter(|finish| finish.ending != Ending::Completed)?;
    finish.reason.as_deref().map(inline)
}

fn remarks(attempt: &Attempt, severity: Severity) -> impl Iterator<Item = String> {
    attempt
        .remarks
        .iter()
        .filter(move |remark| remark.severity == severity)
        .map(|remark| inline(&remark.message))
}

fn adjustments(attempt: &Attempt) -> Option<String> {
    list("Adjustments", attempt.adjustment.as_ref()?.describe().iter().map(|change| inline(change)))
}

fn files(attempt: &Attempt) -> Option<String> {
    let described = attempt.evidence.iter().filter_map(|evidence| match evidence.kind {
        EvidenceKind::Image { width, height, .. } => {
            Some(format!("{} ({width}×{height})", code(&evidence.name)))
        }
        EvidenceKind::Text => Some(format!("{} ({} bytes)", code(&evidence.name), evidence.size)),
        EvidenceKind::Detail => None,
    });
    list("Evidence", described)
}

fn console_output(attempt: &Attempt, console: &ConsoleExcerpt) -> String {
    let shown = |line: &ConsoleLine| shortened(&plain(&line.text), MAX_CONSOLE_LINE_CHARS).into_owned();
    let gap = (console.omitted > 0).then(|| format!("… {} lines omitted …", console.omitted));
    let lines: Vec<_> =
        console.head.iter().map(shown).chain(gap).chain(console.tail.iter().map(shown)).collect();
    if lines.is_empty() {
        return field("Console Output", "none");
    }
    let (block, id) = (fenced("text", &lines.join("\n")), attempt.id.short());
    format!("**Console Output**:\n\n{block}\n\nAll of it: `countersign show {id} --console`")
}

fn timing(attempt: &Attempt) -> String {
    let steps = doings(attempt).map(|(index, step)| {
        format!("\n- {}: {} ({})", step.field.label(), brief(&step.text), step_outcome(attempt, index))
    });
    let steps: String = steps.collect();
    field(
        "Timing",
        &format!("{} in all{}{steps}", duration(attempt), if steps.is_empty() { "" } else { "\n" }),
    )
}

/// The steps that are not asserts.
fn doings(attempt: &Attempt) -> impl Iterator<Item = (usize, &Step)> {
    attempt.check.steps.iter().enumerate().filter(|(_, step)| step.field != Field::Assert)
}

fn step_outcome(attempt: &Attempt, step: usize) -> String {
    match (attempt.answer(step), attempt.result(step)) {
        (None, Some(result)) => match (result.state, result.exit_code, seconds(result.duration_ms)) {
            (StepState::TimedOut, _, time) => format!("timed out after {time}"),
            (StepState::Started, ..) => "in the background".to_owned(),
            (_, Some(code), time) => format!("{time}, exit code {code}"),
            (StepState::Failed, None, time) => format!("{time}, failed"),
            (_, None, time) => time,
        },
        _ => actual(attempt, step).map_or_else(|| "not carried out".to_owned(), |said| inline(&said)),
    }
}

fn duration(attempt: &Attempt) -> String {
    seconds(attempt.finish.as_ref().map_or(0, |finish| finish.duration_ms))
}

fn seconds(ms: u64) -> String {
    format!("{:.2}s", ms as f64 / 1000.0)
}

fn steps_to_reproduce(attempt: &Attempt) -> Option<String> {
    let steps = doings(attempt).filter(|(_, step)| step.field != Field::Cleanup).zip(1..).map(
        |((index, step), number)| {
            // A script of several lines would change its meaning on one.
            let text = match step.command().map(|command| command.scripts.join("\n")) {
                Some(script) if step.text.contains('\n') => {
                    format!("Run\n{}", fenced("bash", &plain(&script))).replace('\n', "\n    ")
                }
                _ => as_item(&inline(&step.text)),
            };
            let blocked = attempt.answer(index).filter(|answer| answer.reply == Reply::Blocked);
            let outcome = blocked.map(|_| format!(" ({})", step_outcome(attempt, index))).unwrap_or_default();
            format!("\n{number}. {text}{outcome}")
        },
    );
    let steps: String = steps.collect();
    (!steps.is_empty()).then(|| format!("**Steps to reproduce**:\n{steps}"))
}

fn environment(attempt: &Attempt) -> impl Iterator<Item = String> {
    let Run { source, scope, os, host, .. } = &*attempt.run;
    let changed = if source.uncommitted.is_empty() { "" } else { ", with uncommitted changes" };
    let facts = [
        ("Commit", source.commit.as_deref().map(|commit| code(commit) + changed)),
        ("Branch", source.branch.as_deref().map(code)),
        ("Build", scope.build.as_deref().map(inline)),
        ("Environment", scope.environment.as_deref().map(inline)),
        ("OS", Some(inline(os))),
        ("Host", Some(inline(host))),
        ("Check", Some(place(&attempt.check))),
        ("Attempt", Some(code(attempt.id.short()))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
}
