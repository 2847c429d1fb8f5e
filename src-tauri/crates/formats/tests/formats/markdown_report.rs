//! The Markdown report and the bug report.

use crate::task_with;
use countersign_formats::report::{bug, markdown};
use countersign_model::*;
use proptest::prelude::*;
use pulldown_cmark::{Event as Markdown, Options, Parser, Tag};
use std::sync::Arc;

pub(crate) fn queued_attempt(check: Check) -> Attempt {
    let run = Run {
        host: "desk".into(),
        os: "Debian 12".into(),
        source: SourceState { commit: Some("c0ffee".into()), ..SourceState::default() },
        ..Run::new(Launcher::Terminal)
    };
    let queued = Queued::first(&run, &check, Digest::of(b""));
    let id = AttemptId::from("0123456789abcdef".to_owned());
    Attempt::new(id, Arc::new(run), Arc::new(check), queued, Timestamp(0))
}

/// A finished attempt at `make`, whose asserts ended in these states having seen `actual`.
fn attempt(asserts: &[(&str, Option<StepState>)], actual: &str) -> Attempt {
    let fields: Vec<_> = asserts.iter().map(|(assert, _)| format!("Assert: {assert}")).collect();
    let fields: Vec<_> = ["Action: `make`"].into_iter().chain(fields.iter().map(String::as_str)).collect();
    let check = task_with(&fields).checks.remove(0);
    let mut attempt = queued_attempt(check);
    attempt.results[0] =
        Some(StepResult { duration_ms: 1200, exit_code: Some(0), ..StepResult::new(0, StepState::Passed) });
    for ((_, state), step) in asserts.iter().zip(1..) {
        attempt.results[step] = state.map(|state| StepResult {
            expected: Some("contains it".into()),
            actual: Some(actual.into()),
            spot: Some(ConsoleSpot { line: 0, text: None }),
            ..StepResult::new(step, state)
        });
    }
    attempt.finish = Some(Finish { duration_ms: 1240, ..Finish::new(Ending::Completed) });
    attempt
}

fn console(head: &str, omitted: u64, tail: &str) -> ConsoleExcerpt {
    let line =
        |text: &str| ConsoleLine { number: 0, step: 0, stream: Stream::Stdout, at_ms: 0, text: text.into() };
    ConsoleExcerpt { head: head.lines().map(line).collect(), omitted, tail: tail.lines().map(line).collect() }
}

const HOLDS: (&str, Option<StepState>) = ("Console contains \"paid\"", Some(StepState::Passed));
const FAILS: (&str, Option<StepState>) = ("Console contains \"sent\"", Some(StepState::Failed));

#[test]
fn a_pass_is_a_heading_and_three_lines() {
    let expected = "## Verification: T1.1 - PASS\n\n\
        **Result**: PASS (1/1, 100%); matched: order paid\n\
        **Duration**: 1.24s\n\
        **Recommendation**: Approve. Every assert holds.\n";
    assert_eq!(markdown::attempt(&attempt(&[HOLDS], "order paid"), &console("order paid", 0, "")), expected);
}

#[test]
fn a_pass_still_shows_its_warnings() {
    let mut attempt = attempt(&[HOLDS], "unpaid");
    attempt.remarks.push(Remark::new(Severity::Warning, None, "inside a longer word"));
    assert!(markdown::attempt(&attempt, &ConsoleExcerpt::default()).ends_with("\n- inside a longer word\n"));
}

#[test]
fn a_step_that_may_have_been_cut_off_is_not_said_to_have_been_left_out() {
    for (ending, words) in [
        (Ending::Stopped, "(not finished)"),
        (Ending::Interrupted, "(not finished)"),
        (Ending::Errored, "(not carried out)"),
    ] {
        let mut attempt = attempt(&[("Exit code 0", None)], "");
        (attempt.results[0], attempt.finish) = (None, Some(Finish::new(ending)));
        let report = markdown::attempt(&attempt, &ConsoleExcerpt::default());
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn anything_else_shows_all_that_a_reviewer_needs() {
    let attempt = attempt(&[HOLDS, FAILS, ("The totals add up", None)], "paid");
    let expected = "## Verification: T1.1 - NEEDS REVIEW\n\n\
        **Check**: Title (`tasks.md:1`)\n\
        **Result**: PARTIAL - Needs Human Judgment (1/3, 33%)\n\
        **Classification**: SUBJECTIVE, because an assert is for a person to judge\n\
        **Why a person is needed**: 1 of its 3 asserts failed\n\n\
        | Assert | Expected | Actual | Status |\n|---|---|---|---|\n\
        | Console contains \"paid\" | contains it | paid | PASS |\n\
        | Console contains \"sent\" | contains it | paid | FAIL |\n\
        | The totals add up | A person confirms it | - | NEEDS REVIEW |\n\n\
        **Console Output**:\n\n```text\npaid\n… 70 lines omitted …\nbye\n```\n\n\
        All of it: `countersign show 0123456789 --console`\n\n\
        **Timing**: 1.24s in all\n\n- Action: `make` (1.20s, exit code 0)\n\n\
        **Recommendation**: Reject. Compare expected with actual, and send it back with a note.\n";
    assert_eq!(markdown::attempt(&attempt, &console("\x1b[32mpaid\x1b[0m", 70, "bye")), expected);
}

#[test]
fn passing_asserts_do_not_make_a_pass_of_a_fault_or_an_adjustment() {
    let (mut faulty, mut adjusted) = (attempt(&[HOLDS], "paid"), attempt(&[HOLDS], "paid"));
    faulty.remarks.push(Remark::new(Severity::Fault, None, "the server died"));
    adjusted.adjustment = Some(Adjustment { timeout_ms: Some(90_000), ..Adjustment::default() });
    for (attempt, words) in [(faulty, "- the server died"), (adjusted, "- timeout 90 s")] {
        let report = markdown::attempt(&attempt, &ConsoleExcerpt::default());
        assert!(
            report.starts_with("## Verification: T1.1 - NEEDS REVIEW") && report.contains(words),
            "{report}"
        );
    }
}

#[test]
fn a_waiver_is_shown_as_one() {
    let mut attempt = attempt(&[FAILS], "paid");
    let decision =
        Decision::new(Verdict::Approved, Some("Ada".into()), attempt.evidence_fingerprint(), Timestamp(0));
    attempt.decisions.push(Decision { waiver: true, note: Some("known".into()), ..decision });
    let report = markdown::attempt(&attempt, &ConsoleExcerpt::default());
    assert!(report.contains("**Decision (waiver)**: Failure waived by Ada: known"), "{report}");
}

/// `text` is her note, an error of the page and the console.
fn bug_report(attempt: &Attempt, text: &str) -> String {
    let mut attempt = attempt.clone();
    attempt.page_errors.push(PageError { step: 0, kind: PageErrorKind::Uncaught, text: text.to_owned() });
    let mut report = bug::report_of(&attempt, &console(text, 0, ""), "Ada");
    report.note = text.replace('\n', " ");
    bug::markdown(&Defect::new(DefectId::random(), report, Timestamp(0)))
}

#[test]
fn a_bug_report_has_steps_expected_actual_commit_os_and_log() {
    let report = bug_report(&attempt(&[HOLDS, FAILS], "not in the output"), "oops");
    let parts = [
        "**Steps to reproduce**:\n\n1. `make`\n",
        "**Expected**:\n\n- Console contains \"sent\"\n\n",
        "**Actual**:\n\n- not in the output\n",
        "- Commit: c0ffee\n- OS: Debian 12\n",
        "**Page errors**:\n\n- `oops`\n",
        "```text\noops\n```",
    ];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

/// The kinds of element in `report`, other than text and code spans.
fn structure(report: &str) -> Vec<String> {
    let elements = Parser::new_ext(report, Options::ENABLE_TABLES).filter_map(|event| match event {
        Markdown::Start(Tag::CodeBlock(_)) => Some("code block".to_owned()),
        Markdown::Start(tag) => Some(format!("{tag:?}")),
        Markdown::Html(_) | Markdown::InlineHtml(_) | Markdown::Rule => Some("markup".to_owned()),
        Markdown::Text(text) if &*text == "FAIL" => Some("status".to_owned()),
        _ => None,
    });
    elements.collect()
}

proptest! {
    #![proptest_config(crate::properties::seeded(256))]

    #[test]
    fn no_output_can_change_the_structure_of_a_report(
        text in r"(\||`|```|~~~|\\|\n|<b>|<!--|\*\*|_|\[a\]\(b\)|# |1\. |- |> |'|\x1b\[31m|\r| |a){0,12}z"
    ) {
        let report = |text: &str| {
            let mut attempt = attempt(&[FAILS], text);
            attempt.remarks.push(Remark::new(Severity::Warning, None, text));
            markdown::attempt(&attempt, &console(text, 0, ""))
        };
        prop_assert_eq!(structure(&report(&text)), structure(&report("z")));
        let bug = |text: &str| structure(&bug_report(&attempt(&[FAILS], text), text));
        prop_assert_eq!(bug(&text), bug("z"));
        prop_assert!(!report(&text).contains(['\x1b', '\r']), "it has control characters");
    }
}
