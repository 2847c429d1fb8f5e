//! Which asserts the machine checks.

use crate::{assert_diagnostics, steps, task_with};
use countersign_model::{
    CheckFile, Classification, Condition, Condition::*, MachineAssert, StepBody, Streams,
};

fn with_assert(assert: &str) -> CheckFile {
    task_with(&["**Action**: `make`", &format!("**Assert**: {assert}")])
}

fn machine(assert: &str) -> MachineAssert {
    match &with_assert(assert).checks[0].steps[1].body {
        StepBody::Machine(machine) => machine.clone(),
        _ => panic!("left to a person: {assert}"),
    }
}

fn contains(text: &str) -> Condition {
    ConsoleContains { streams: Streams::Both, text: text.into() }
}

#[test]
fn every_pattern_is_understood() {
    let patterns = [
        ("Console contains \"ok\"", contains("ok")),
        ("The output prints 'ok'.", contains("ok")),
        ("stderr contains `ok`", ConsoleContains { streams: Streams::Stderr, text: "ok".into() }),
        ("stdout does not contain “no”", ConsoleLacks { streams: Streams::Stdout, text: "no".into() }),
        (
            r"Console matches /^a\/b \d+$/i",
            ConsoleMatches { streams: Streams::Both, pattern: r"(?i)^a\/b \d+$".into() },
        ),
        ("Exit code 0", ExitCode { code: 0 }),
        ("exit code: 2", ExitCode { code: 2 }),
        ("Exit code is `3`", ExitCode { code: 3 }),
        ("Exit code is non-zero", ExitNonZero),
        ("File exists: out/my report.pdf", FileExists { path: "out/my report.pdf".into() }),
        ("File exists: `terms and rules.txt`", FileExists { path: "terms and rules.txt".into() }),
        ("File does not exist: $TMP/é.lock", FileAbsent { path: "$TMP/é.lock".into() }),
        (
            "File a b.txt contains \"x contains y\"",
            FileContains { path: "a b.txt".into(), text: "x contains y".into() },
        ),
        ("Response status: 201", ResponseStatus { status: 201 }),
    ];
    for (assert, condition) in patterns {
        assert_eq!(machine(assert), MachineAssert { conditions: vec![condition], within_ms: None });
    }
}

#[test]
fn quotes_within_a_quotation_are_kept() {
    let quotations = [
        (r#""\"n\": \"A-""#, r#""n": "A-"#),
        (r#""size":"large""#, r#"size":"large"#),
        (r#""{"a": 1, "b": "c", "d": true}""#, r#"{"a": 1, "b": "c", "d": true}"#),
        (r#""say "hi" twice""#, r#"say "hi" twice"#),
        (r#""done, exit code 0 (within 5s)""#, "done, exit code 0 (within 5s)"),
        (r#""a  *b* <!-- c --> C:\d""#, r"a  *b* <!-- c --> C:\d"),
    ];
    for (quoted, text) in quotations {
        assert_eq!(machine(&format!("Console contains {quoted}")).conditions, [contains(text)]);
    }
}

#[test]
fn clauses_must_all_hold() {
    let conditions = vec![ExitCode { code: 0 }, contains("a and b"), FileExists { path: "x.txt".into() }];
    let found = machine("Exit code 0, console contains \"a and b\" and File exists: x.txt (within 1.5s)");
    assert_eq!(found, MachineAssert { conditions, within_ms: Some(1500) });
}

#[test]
fn anything_that_a_pattern_does_not_cover_is_for_a_person() {
    let prose = [
        "Console contains only open orders",
        "Console contains \"a\" twice",
        "Console contains \"\"",
        "Console contains \"a\" or \"b\"",
        "Console contains \"a\" after pressing \"Save\"",
        "Console does not contain \"a\", \"b\"",
        "Console does not contain \"a\":\"b\" or \"c\":\"d\"",
        "Console matches /a/ or /b/",
        "Exit code 0 and the mail arrives",
        "Exit code 0 or 1",
        "Exit code 0 (and no warnings)",
        "Response status: 2xx",
        "Response status: 200 with the new order",
        "File exists: out.csv with three rows",
        "File does not exist: app.lock afterwards",
        "File does not exist: cache after the second run",
        "File does not exist: a.tmp, b.tmp",
        "File does not exist: the lock file",
        "File exists:",
        "Page contains \"a\"",
        "`wc -l out` prints 3",
        "Console contains:\n    - \"a\"\n    - \"b\"",
        "Exit code 0\n    ```\n    and this\n    ```",
    ];
    for assert in prose {
        assert_eq!(with_assert(assert).checks[0].steps[1].body, StepBody::Human, "{assert}");
    }
}

#[test]
fn a_prose_assert_beside_a_passing_one_keeps_the_task_from_the_machine() {
    let check = &with_assert("Exit code 0\n    - The totals add up").checks[0];
    assert_eq!(steps(check)[1..], ["Assert machine: Exit code 0", "Assert: The totals add up"]);
    assert_eq!(check.classification, Classification::Subjective);
}

#[test]
fn a_slip_sends_the_assert_to_a_person_with_a_warning() {
    for (assert, warning) in
        [("Console matches /(a/", "not a valid regular"), ("Exit code 0 (withn 5s)", "(within 5s)?")]
    {
        let found = with_assert(assert);
        assert_eq!(found.checks[0].steps[1].body, StepBody::Human);
        assert_diagnostics(&found.warnings, &[(3, warning)]);
    }
}

#[test]
fn a_negative_assert_that_an_editor_may_have_changed_is_for_a_person() {
    let doubts = [
        ("Console does not contain “won’t”", "typographic"),
        (r#"Exit code 0 and stderr does not contain "NO\_KEY""#, "Markdown escape"),
        (r#"Console does not contain "&lt;nil&gt;""#, "HTML entity"),
        ("Console does not contain \"e\u{301}chec\"", "accent"),
        (r#"Console does not contain "ERROR|FATAL""#, "regular expression"),
        (r#"Console does not contain "ERROR: ...""#, "placeholder"),
        (r#"Console does not contain "one\ntwo""#, "backslash"),
        (r#"Console does not contain "`ERROR`""#, "backticks inside"),
        ("File does not exist: report-YYYY.csv", "placeholder"),
        ("File does not exist: any temp file", "sentence"),
        (r"File does not exist: old\_db.lock", "backslash"),
        (r"File does not exist: `.\db.lock`", "backslash"),
        ("File does not exist: [db.lock](db.lock)", "Markdown link"),
        ("File does not exist: db.lock,db.pid", "list of files"),
    ];
    for (assert, cause) in doubts {
        let found = with_assert(assert);
        assert_eq!(found.checks[0].steps[1].body, StepBody::Human, "{assert}");
        assert_diagnostics(&found.warnings, &[(3, cause)]);
    }
}

#[test]
fn a_negative_assert_in_backticks_or_plain_text_is_taken_as_written() {
    for (written, text) in [(r"`won’t \_`", r"won’t \_"), (r#""C:\d, \"__a__\"""#, r#"C:\d, "__a__""#)] {
        let lacks = ConsoleLacks { streams: Streams::Both, text: text.into() };
        assert_eq!(machine(&format!("Console does not contain {written}")).conditions, [lacks]);
    }
    for (written, path) in [("`a,b.txt`", "a,b.txt"), ("__pycache__", "__pycache__")] {
        let absent = FileAbsent { path: path.into() };
        assert_eq!(machine(&format!("File does not exist: {written}")).conditions, [absent]);
    }
}
