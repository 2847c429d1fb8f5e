//! An approval counts for the source that it was given on, and honest work is not held up by that.

use crate::gate::states;
use crate::sandbox::{Sandbox, Started, eventually, passing, subjective, task};
use crate::terminal::Terminal;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;

pub(crate) fn running(id: &str, command: &str) -> String {
    task(id, &[&format!("Action: `{command}`"), "Assert: Exit code 0"])
}

/// Its first check passes while `answer` holds 42.
pub(crate) fn repository(more: &str) -> Sandbox {
    let sandbox = Sandbox::with_tasks(&(running("T1", "grep 42 answer") + more));
    sandbox.write("answer", "42");
    sandbox.commit();
    sandbox
}

fn first_check(sandbox: &Sandbox) -> Value {
    sandbox.run(&["gate", "--json"]).json()["checks"][0].take()
}

pub(crate) fn approve_subjective(sandbox: &Sandbox, code: i32) {
    Terminal::review(sandbox).answers("yes, no", "yes").decides("approve").exits(code);
}

#[test]
fn a_committed_change_makes_the_approval_stale_and_the_gate_names_the_files() {
    let sandbox = repository("");
    sandbox.write("gone", "");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.write("answer", "41");
    sandbox.write("src/new.py", "");
    fs::remove_file(sandbox.root.join("gone")).unwrap();
    sandbox.commit();
    sandbox
        .run(&["gate"])
        .exits(3)
        .prints("the source has changed: answer, gone, src/new.py")
        .says("run --pending");
    assert_eq!(first_check(&sandbox)["changed_files"], json!(["answer", "gone", "src/new.py"]));
}

#[test]
fn so_does_a_lost_run_bit() {
    let sandbox = repository("");
    let set_mode =
        |mode| fs::set_permissions(sandbox.root.join("answer"), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o755);
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.commit();
    states(&sandbox, &[], 0);
    set_mode(0o644);
    states(&sandbox, &[], 3);
}

#[test]
fn going_back_to_a_source_brings_back_its_approvals_and_its_failures() {
    let sandbox = repository("");
    sandbox.git(&["switch", "-qc", "broken"]);
    sandbox.write("answer", "41");
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(1);
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.git(&["switch", "-q", "broken"]);
    assert_eq!(states(&sandbox, &[], 1), json!({"T1": "failed"}));
    sandbox.run(&["run", "tasks.md"]).exits(1);
    sandbox.git(&["switch", "-q", "main"]);
    states(&sandbox, &[], 0);
}

#[test]
fn a_failure_counts_for_its_source_though_a_file_was_written_to_meanwhile() {
    let sandbox = repository(&running("T2", "! test -e ~/broken || { touch answer; false; }"));
    sandbox.run(&["run", "tasks.md"]).exits(0);
    fs::write(sandbox.outside("home").join("broken"), "").unwrap();
    sandbox.run(&["run", "tasks.md", "--task", "T2"]).exits(1);
    assert_eq!(states(&sandbox, &[], 1), json!({"T1": "approved", "T2": "failed"}));
}

#[test]
fn a_rejection_binds_on_every_source_until_a_person_lifts_it() {
    let sandbox = repository("");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.write("answer", "41");
    sandbox.run(&["run", "tasks.md"]).exits(1);
    Terminal::review(&sandbox).decides("reject Wrong").exits(1);
    sandbox.write("answer", "42");
    assert_eq!(states(&sandbox, &[], 1), json!({"T1": "rejected"}));
    sandbox.run(&["run", "--pending"]).exits(3).prints("rejected an earlier attempt");
    Terminal::review(&sandbox).decides("approve").exits(0);
    states(&sandbox, &[], 0);
    sandbox.write("answer", "41");
    assert_eq!(states(&sandbox, &[], 1), json!({"T1": "rejected"}));
}

#[test]
fn what_a_sparse_checkout_or_a_plain_clone_leaves_out_closes_the_gate_by_name_until_it_is_excluded() {
    let (sandbox, library) = (repository(""), Sandbox::with_tasks(&passing("T3")));
    library.commit();
    sandbox.write("qa/more.md", passing("T2"));
    sandbox.write("qa/test_till.py", "def test_it(): assert False");
    sandbox.write("qa/notes.md", "No checks here.");
    let (from, url) = (sandbox.root.to_str().unwrap(), library.root.to_str().unwrap());
    sandbox.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", url, "library"]);
    sandbox.commit();

    let clone = Sandbox::new();
    clone.git(&["clone", "-q", "--sparse", from, "."]);
    clone.run(&["run", "--pending"]).exits(3);
    let closed =
        clone.run(&["gate"]).exits(3).prints("qa/more.md: git tracks").prints("library: this submodule");
    assert!(closed.stdout.contains("qa/test_till.py") && !closed.stdout.contains("notes.md"));
    clone.write("countersign.toml", "exclude = ['qa']");
    clone.run(&["gate"]).exits(3).prints("library: this submodule");
    clone.write("countersign.toml", "exclude = ['qa', 'library/**']");
    states(&clone, &[], 0);
}

#[test]
fn a_rerun_leaves_a_persons_approval_standing_unless_something_differs() {
    let shown = task("T2", &["Action: `cat ~/receipt`", "Assert: The receipt looks tidy"]);
    let sandbox = repository(&shown);
    let receipt = |text| fs::write(sandbox.outside("home").join("receipt"), text).unwrap();
    receipt("tidy");
    sandbox.run(&["run", "tasks.md"]).exits(3);
    approve_subjective(&sandbox, 0);
    for _ in 0..2 {
        sandbox.run(&["run", "tasks.md"]).exits(0);
        states(&sandbox, &["--fresh"], 0);
    }
    receipt("garbled");
    sandbox.run(&["run", "tasks.md"]).exits(3);
    receipt("tidy");
    sandbox.write("answer", "42 and more");
    sandbox.run(&["run", "tasks.md"]).exits(3);
}

#[test]
fn nor_does_it_void_her_approval_of_what_she_did_by_hand() {
    let sandbox = repository(&task("T2", &["Action: Open the till", "Assert: It rings"]));
    sandbox.run(&["run", "tasks.md"]).exits(3);
    Terminal::review(&sandbox).answers("done", "done").answers("yes, no", "yes").decides("approve").exits(0);
    sandbox.run(&["run", "tasks.md"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
    sandbox.write("answer", "42 and more");
    sandbox.run(&["run", "tasks.md"]).exits(3);
}

#[test]
fn files_that_checks_create_are_no_source_here_or_in_a_clone_and_may_be_committed() {
    let sandbox = repository(&running("T2", "mkdir -p out && date +%N >> out/log"));
    for _ in 0..2 {
        sandbox.run(&["run", "tasks.md"]).exits(0);
        states(&sandbox, &["--fresh"], 0);
    }
    let (bundle, clone) = (sandbox.outside("evidence.zip"), Sandbox::new());
    sandbox.run(&["export", "--format", "bundle", "--out", bundle.to_str().unwrap()]).exits(0);
    clone.git(&["clone", "-q", sandbox.root.to_str().unwrap(), "."]);
    clone.write("out/log", "left over");
    clone.run(&["import", bundle.to_str().unwrap()]).exits(0);
    states(&clone, &[], 0);
    clone.write("answer", "41");
    clone.run(&["gate"]).exits(3).prints("changed: answer)");

    sandbox.commit();
    states(&sandbox, &["--fresh"], 0);
    sandbox.write("out/log", "edited");
    sandbox.run(&["gate"]).exits(3).prints("changed: out/log)");
}

#[test]
fn an_untracked_database_and_our_own_redirected_output_are_no_source() {
    let sandbox = repository(&running("T2", "date +%N >> shop.db"));
    sandbox.write("shop.db", b"SQLite\0");
    let countersign = sandbox.command(&[]).get_program().to_owned();
    let script = r#""$0" run tasks.md --json > run.json 2> run.log && "$0" gate > gate.txt"#;
    Started::new(sandbox.program("sh").args(["-c", script]).arg(countersign)).wait().exits(0);
}

#[test]
fn nor_is_what_tee_or_an_earlier_gate_has_saved() {
    let sandbox = repository("");
    let countersign = sandbox.command(&[]).get_program().to_owned();
    let script = r#""$0" run tasks.md 2>&1 | tee run.log results; "$0" gate --json > gate.json; "$0" gate > gate.txt; "$0" gate"#;
    Started::new(sandbox.program("sh").args(["-c", script]).arg(countersign)).wait().exits(0);
}

#[test]
fn a_file_like_the_source_that_appeared_during_a_run_counts_once_it_is_edited() {
    let sandbox = repository(&running("T2", "date +%N | tee -a out.log > lib.py"));
    sandbox.write("app.py", "");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.write("out.log", "from a run by hand");
    states(&sandbox, &[], 0);
    sandbox.write("lib.py", "broken");
    sandbox.run(&["gate"]).exits(3).prints("changed: lib.py)");
    sandbox.run(&["run", "--pending"]).exits(0);
}

#[test]
fn a_file_that_appears_while_the_run_waits_for_a_person_is_source() {
    let sandbox = Sandbox::with_tasks(&subjective("T1"));
    sandbox.commit();
    let run = sandbox.start(&["run", "tasks.md", "--wait"]);
    sandbox.wait_for_question("checkpoint");
    sandbox.write("src/new.py", "broken");
    let mut reviewer = Terminal::review(&sandbox);
    reviewer.shows("It ran on older source").shows("src/new.py");
    reviewer.answers("yes, no", "yes").decides("approve").exits(0);
    run.wait().exits(0);
    sandbox.run(&["gate"]).exits(3).prints("changed: src/new.py)");
}

#[test]
fn a_tracked_file_that_a_check_rewrites_is_stale_until_the_printed_line_is_added() {
    let sandbox = repository(&running("T2", "date +%N > stamp"));
    sandbox.write("stamp", "");
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.run(&["gate"]).exits(3).prints(r#"rewritten = ["stamp"]"#);
    sandbox.write("countersign.toml", r#"rewritten = ["stamp"]"#);
    states(&sandbox, &[], 3);
    sandbox.run(&["run", "--pending"]).exits(0);
    sandbox.run(&["run", "tasks.md", "--task", "T2"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
    sandbox.write("stamp", "by hand");
    sandbox.run(&["run", "tasks.md", "--task", "T2"]).exits(0);
    assert_eq!(states(&sandbox, &[], 3), json!({"T1": "stale", "T2": "approved"}));
}

#[test]
fn watches_in_the_settings_narrows_what_counts_but_not_for_fresh() {
    for (watches, after_the_readme, after_the_answer) in
        [("['answer']", 0, 3), ("[]", 0, 0), ("['anwser']", 3, 3)]
    {
        let sandbox = repository("");
        sandbox.write("countersign.toml", format!("watches = {watches}"));
        sandbox.run(&["run", "tasks.md"]).exits(0);
        sandbox.write("README", "words");
        states(&sandbox, &[], after_the_readme);
        states(&sandbox, &["--fresh"], 3);
        sandbox.run(&["run", "--pending", "--fresh"]).exits(0);
        sandbox.write("answer", "41");
        states(&sandbox, &[], after_the_answer);
    }
}

#[test]
fn editing_or_adding_checks_makes_no_other_check_stale() {
    let sandbox = repository(&passing("T2"));
    sandbox.write("qa/plan.md", "- [ ] The till rings\n");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.write("tasks.md", sandbox.read("tasks.md") + "  - Assert: Console does not contain \"oops\"\n");
    sandbox.write("more/tasks.md", passing("T3"));
    sandbox.write("countersign.toml", "plans = ['qa/plan.md']");
    sandbox.write("qa/plan.md", "- [ ] The till rings twice\n");
    let states = states(&sandbox, &[], 3);
    assert_eq!([&states["T1"], &states["T2"], &states["T3"]], ["approved", "stale", "never_run"]);
}

#[test]
fn outside_git_a_large_folder_is_no_different() {
    let sandbox = Sandbox::with_tasks(&running("T1", "date +%N > left-behind"));
    (0..2500).for_each(|number| sandbox.write(&format!("data/{number}"), number.to_string()));
    sandbox.write("video", vec![1; 40 << 20]);
    sandbox.run(&["run", "tasks.md"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
    sandbox.write("data/1234", "other");
    sandbox.run(&["gate"]).exits(3).prints("changed: data/1234)");
}

#[test]
fn a_project_in_a_folder_that_git_ignores_goes_stale_too() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "scratch/");
    sandbox.commit();
    sandbox.write("scratch/tasks.md", passing("T1"));
    sandbox.run(&["-C", "scratch", "run", "tasks.md"]).exits(0);
    sandbox.run(&["-C", "scratch", "gate", "tasks.md"]).exits(0);
    sandbox.write("scratch/app.py", "new");
    sandbox.run(&["-C", "scratch", "gate", "tasks.md"]).exits(3).prints("app.py");
}

#[test]
fn a_person_sees_what_changed_and_carries_chosen_approvals_forward_but_no_waiver() {
    let sandbox = repository(&[subjective("T2"), subjective("T3"), running("T4", "false")].concat());
    sandbox.run(&["run", "tasks.md"]).exits(1);
    let mut reviewer = Terminal::review(&sandbox);
    reviewer.answers("yes, no", "yes").decides("approve").answers("yes, no", "yes").decides("approve");
    reviewer.decides("approve Known").exits(0);
    sandbox.write("README", "words");
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", "Explain the till"]);

    let mut reviewer = Terminal::start(sandbox.command(&["review", "--carry"]));
    reviewer.shows("1. T2").shows("2. T3").shows("Explain the till").shows("README");
    assert!(!reviewer.screen().contains("T4") && !reviewer.screen().contains("T1"));
    reviewer.answers("carry all", "carry 2").exits(3);
    assert_eq!(
        states(&sandbox, &[], 3),
        json!({"T1": "stale", "T2": "stale", "T3": "approved", "T4": "stale"})
    );
    assert_eq!(states(&sandbox, &["--fresh"], 3)["T3"], "stale");
    assert_eq!(sandbox.history()[0]["decision"]["carry"], "forward");
    sandbox.run(&["export", "--format", "markdown", "--out", "-"]).prints("carried forward");
    sandbox.run(&["verify"]).exits(0);
}

#[test]
fn an_approval_is_not_carried_over_a_later_failure_an_edited_text_or_a_change_that_she_was_not_shown() {
    let judged =
        task("T1", &["Action: `grep 42 answer`", "Assert: Exit code 0", "Human-Review: Is it clear?"]);
    let approved = || {
        let sandbox = Sandbox::with_tasks(&judged);
        sandbox.write("answer", "42");
        sandbox.run(&["run", "tasks.md"]).exits(3);
        Terminal::review(&sandbox).decides("approve").exits(0);
        sandbox.write("answer", "41");
        sandbox
    };
    let carry = |sandbox: &Sandbox| Terminal::start(sandbox.command(&["review", "--carry"]));

    let failed = approved();
    failed.run(&["run", "tasks.md"]).exits(1);
    failed.write("answer", "42 again");
    carry(&failed).shows("no approval to carry").exits(0);

    let edited = approved();
    edited.write("tasks.md", judged.replace("grep 42", "grep 4"));
    carry(&edited).shows("no approval to carry").exits(0);

    let moved_on = approved();
    let mut reviewer = carry(&moved_on);
    reviewer.shows("answer");
    moved_on.write("unseen", "");
    reviewer.answers("carry all", "carry all").shows("look once more").exits(2);
}

#[test]
fn a_round_ignores_the_source_and_its_report_counts_the_results_of_each_commit() {
    let sandbox = repository(&(passing("T2") + &passing("T3")));
    sandbox.run(&["round", "start", "1.0", "--build", "101"]).exits(0);
    sandbox.run(&["run", "tasks.md", "--round", "1.0"]).exits(0);
    let first = sandbox.git(&["rev-parse", "--short=7", "HEAD"]);
    sandbox.write("answer", "42 again");
    sandbox.commit();
    states(&sandbox, &["--round", "1.0"], 0);
    sandbox.run(&["run", "tasks.md", "--task", "T1", "--round", "1.0"]).exits(0);
    let second = sandbox.git(&["rev-parse", "--short=7", "HEAD"]);
    let report = sandbox.run(&["export", "--round", "1.0", "--format", "markdown", "--out", "-"]).exits(0);
    let report = report.prints(&format!("2 from build 101, commit {}", first.trim()));
    report.prints(&format!("1 from build 101, commit {}", second.trim()));
}

const SHOP: &str = r#"
import http.server, sqlite3, sys
db = sqlite3.connect("shop.db")
db.execute("create table if not exists orders (item)")
class Shop(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        db.execute("insert into orders values ('pear')"); db.commit()
        self.send_response(200); self.end_headers(); self.wfile.write(b"ordered a pear\n")
http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Shop).serve_forever()
"#;

#[test]
fn the_honest_path_asks_nothing_and_needs_no_setting() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (serve, order) = (
        format!("Setup: `python3 -m shop {port}` (background)"),
        format!("Action: `curl -s localhost:{port}/order`"),
    );
    let count = r#"Action: `python3 -c "import sqlite3; print(*sqlite3.connect('shop.db').execute('select distinct item from orders'))"`"#;
    let tasks = [
        task(
            "T1",
            &[
                "Action: `mkdir -p dist && tar czf dist/shop.tgz shop.py`",
                "Assert: File exists: dist/shop.tgz",
            ],
        ),
        task("T2", &[&serve, &order, "Assert: Response status: 200"]),
        task("T3", &[&serve, &order, "Assert: Output includes \"ordered a pear\""]),
        task("T4", &[count, "Assert: Console contains \"pear\""]),
        task("T5", &["Action: `python3 -m py_compile shop.py && date >> build.log`", "Assert: Exit code 0"]),
    ];
    let sandbox = Sandbox::with_tasks(&tasks.concat());
    sandbox.write("shop.py", SHOP);
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(0);
    eventually("the leftovers", || (sandbox.has("shop.db") && sandbox.has("__pycache__")).then_some(()));
    states(&sandbox, &[], 0);
    sandbox.write("shop.py", format!("# The shop\n{SHOP}"));
    sandbox.run(&["gate"]).exits(3).prints("the source has changed: shop.py)");
    sandbox.run(&["run", "--pending"]).exits(0);
    states(&sandbox, &[], 0);
}
