//! What a plan's reading does to the gate.

use crate::gate::states;
use crate::sandbox::{Sandbox, repository};
use crate::terminal::Terminal;
use serde_json::json;

const PLAN: &str = "# Till\n## TC-1: Pay\n**Goal:** Cards work\n\nExpected: Paid\n";

fn with_plan(file: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(file, text);
    sandbox.write("countersign.toml", format!("plans = [\"{file}\"]\n"));
    sandbox.commit();
    sandbox
}

/// Up to the end of a plan's one case, which has one question.
fn approving(sandbox: &Sandbox, arguments: &[&str]) -> Terminal {
    sandbox.run(&[&["run"], arguments].concat()).exits(3);
    let mut terminal = Terminal::review(sandbox);
    terminal.answers("yes, no", "yes").decides("approve");
    terminal
}

#[test]
fn a_list_in_no_case_closes_the_gate_until_a_person_has_seen_that_text() {
    let sandbox = with_plan("plan.md", &format!("{PLAN}## Later\n- Refunds\n"));
    sandbox.run(&["list"]).exits(0).prints("1 part not read").prints("not read  lines 6-7");
    sandbox.run(&["round", "start", "1.0"]).exits(0);
    let mut terminal = approving(&sandbox, &["plan.md", "--round", "1.0"]);
    terminal.shows("- Refunds").answers("go untested", "no").exits(0);
    assert!(terminal.screen().contains("Cards work"));
    for scope in [&[][..], &["plan.md"], &["--round", "1.0"]] {
        sandbox
            .run(&[&["gate"], scope].concat())
            .exits(3)
            .prints("plan.md: a list or a row is in no case (lines 6-7)");
    }

    Terminal::review(&sandbox).answers("go untested", "yes").exits(0);
    states(&sandbox, &["--round", "1.0"], 0);
    sandbox.write("plan.md", format!("\n\n{PLAN}## Later\n-   Refunds\n"));
    states(&sandbox, &[], 0);

    let (bundle, other) = (sandbox.outside("all.zip"), sandbox.outside("other-store"));
    let (bundle, other) = (bundle.to_str().unwrap(), other.to_str().unwrap());
    sandbox.run(&["export", "--format", "bundle", "--out", bundle]).exits(0);
    sandbox.run(&["--store", other, "import", bundle]).exits(0);
    sandbox.run(&["--store", other, "gate"]).exits(0);

    sandbox.write("plan.md", format!("{PLAN}## Later\n- Refunds\n- Tips\n"));
    assert_eq!(states(&sandbox, &[], 3), json!({"TC-1": "approved"}));
}

#[test]
fn a_plan_that_is_only_run_by_name_gets_its_look_too() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.md", format!("{PLAN}## Later\n- Refunds\n"));
    approving(&sandbox, &["plan.md"]).answers("go untested", "yes").exits(0);
    states(&sandbox, &["plan.md"], 0);
}

#[test]
fn an_edit_of_a_cases_notes_or_of_its_plans_mapping_needs_a_person() {
    let sheet = "ID,Title,Expected,Hint,Status\nTC-1,Pay,Paid,By card,Fail\n";
    let sandbox = with_plan("cases.csv", sheet);
    approving(&sandbox, &["cases.csv"]).exits(0);
    sandbox.write("cases.csv", sheet.replace("Fail", "Pass"));
    states(&sandbox, &[], 0);
    sandbox.write("cases.csv", sheet.replace("card", "cash"));
    assert_eq!(states(&sandbox, &[], 3), json!({"TC-1": "stale"}));

    sandbox.write("cases.csv", sheet);
    sandbox.write(
        "countersign.toml",
        "plans = [\"cases.csv\"]\n[mapping.\"./cases.csv\".names]\nStatus = \"tags\"\n",
    );
    assert_eq!(sandbox.run(&["list", "--json"]).json()["checks"][0]["fields"]["tags"], json!(["Fail"]));
    sandbox.run(&["gate"]).exits(3).prints("its plan's mapping in countersign.toml was changed");
    Terminal::review(&sandbox).shows("+ names.\"Status\" = \"tags\"").decides("approve").exits(0);
    states(&sandbox, &[], 0);
}

#[test]
fn the_lines_that_a_refusal_shows_make_the_plan_readable() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "qa/testy.xlsx",
        std::fs::read(repository().join("tests/fixtures/plans/labels-polish.xlsx.sample")).unwrap(),
    );
    let said = sandbox.run(&["list", "qa/testy.xlsx"]).exits(2).stderr;
    sandbox.write("countersign.toml", &said[said.find("[mapping").unwrap()..]);
    sandbox.run(&["list", "qa/testy.xlsx"]).exits(0).prints("3 cases from 2 sheets").prints("Zwróć książkę");
}

#[test]
fn an_approval_with_the_first_releases_fingerprint_stands_until_the_case_is_tested_again() {
    const FIRST_FINGERPRINT: &str = "1:f49b394c397460f4726b7cd8f197e1d39aac9f5836325d4d3483edf98339338f";
    let sandbox = with_plan("plan.md", PLAN);
    approving(&sandbox, &["plan.md"]).exits(0);
    let store = rusqlite::Connection::open(sandbox.root.join(".git/countersign/store.sqlite")).unwrap();
    let as_it_was =
        "UPDATE records SET body = replace(body, (SELECT text FROM attempts), ?) WHERE kind = 'queued'";
    assert_eq!(store.execute(as_it_was, [FIRST_FINGERPRINT]).unwrap(), 1);
    store.execute("UPDATE views_version SET version = 0", []).unwrap();
    drop(store);
    states(&sandbox, &[], 0);
    sandbox.write("plan.md", PLAN.replace("Paid", "Refused"));
    assert_eq!(states(&sandbox, &[], 3), json!({"TC-1": "stale"}));

    // Once there is a later attempt, no edit of the notes brings the old approval back.
    sandbox.write("plan.md", PLAN.replace("Cards", "Coins"));
    sandbox.run(&["run", "plan.md"]).exits(3);
    sandbox.write("plan.md", PLAN.replace("Cards", "Cheques"));
    states(&sandbox, &[], 3);
}

#[test]
fn a_recording_is_taken_for_no_plan_and_no_task_file() {
    let sandbox = with_plan("plan.md", PLAN);
    sandbox.write("qa/tests.md.steps.md", format!("{PLAN}{}", crate::sandbox::passing("T1")));
    let listing = sandbox.run(&["list", "--json"]).exits(0).json();
    assert_eq!((listing["files"].as_array().unwrap().len(), &listing["suggested_plans"]), (1, &json!([])));
    sandbox.run(&["list", "qa/tests.md.steps.md"]).exits(2).says("a recording");
}

#[test]
fn an_edit_of_the_text_around_a_case_waits_for_one_answer_and_voids_no_approval() {
    for (file, text) in [
        ("plan.md", "# Till\nUse the staging shop.\n\nTester: Ada\n\n## TC-1: Pay\nExpected: Paid\n"),
        ("cases.csv", "Use the staging shop.,,\nTester: Ada,,\nID,Title,Expected\nTC-1,Pay,Paid\n"),
        (
            "till.feature",
            "# Tester: Ada\nFeature: Till\n  Use the staging shop.\n\n  Scenario: TC-1 Pay\n    Then it is paid\n",
        ),
    ] {
        let sandbox = with_plan(file, text);
        approving(&sandbox, &[file]).exits(0);
        sandbox.write(file, text.replace("Ada", "Bo").replace("the staging", "the  staging"));
        states(&sandbox, &[], 0);
        sandbox.write(file, text.replace("staging", "live"));
        sandbox.run(&["gate"]).exits(3).prints("(the text around it was changed");
        Terminal::review(&sandbox).shows("+ Use the live shop.").decides("approve").exits(0);
        assert_eq!(states(&sandbox, &[], 0), json!({"TC-1": "approved"}));
    }
}
