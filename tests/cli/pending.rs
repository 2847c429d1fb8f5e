//! What `run --pending` starts, and what a run that is cut off leaves to be run again.

use crate::gate::states;
use crate::sandbox::{eventually, passing, subjective, task};
use crate::source::{approve_subjective, repository, running};
use crate::terminal::Terminal;
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use std::fs;

#[test]
fn pending_runs_only_what_a_machine_can_bring_nearer_to_its_sign_off() {
    let by_hand = task("T4", &["Action: Open the till", "Assert: It rings"]);
    let sandbox = repository(&[passing("T2"), subjective("T3"), by_hand].concat());
    sandbox.run(&["run", "tasks.md", "--task", "T1", "--task", "T3"]).exits(3);
    let ran = || -> Vec<Value> {
        let results = sandbox.run(&["run", "--pending", "--json"]).exits(3).json();
        results.as_array().unwrap().iter().map(|it| it["task_id"].clone()).collect()
    };
    assert_eq!(ran(), ["T2", "T4"]);
    assert!(ran().is_empty());
    sandbox.write("answer", "42 again");
    assert_eq!(ran(), ["T1", "T2", "T3"]);
    sandbox.run(&["run"]).exits(2);
}

#[test]
fn a_manual_task_that_pending_has_met_cannot_be_deleted_with_nobody_asked() {
    let sandbox = repository(&task("T2", &["Action: Open the till", "Assert: The bell is heard"]));
    sandbox.run(&["run", "--pending"]).exits(3);
    sandbox.write("tasks.md", running("T1", "grep 42 answer"));
    assert_eq!(states(&sandbox, &[], 3), json!({"T1": "approved", "T2": "removed"}));
}

#[test]
fn pending_with_wait_takes_a_person_through_a_new_manual_task() {
    let sandbox = repository(&task("T2", &["Setup: `true`", "Action: Open the till", "Assert: It rings"]));
    let run = sandbox.start(&["run", "--pending", "--wait"]);
    sandbox.wait_for_question("step");
    Terminal::review(&sandbox).answers("done", "done").answers("yes, no", "yes").decides("approve").exits(0);
    run.wait().exits(0);
    sandbox.run(&["run", "--pending", "--wait"]).exits(0);
    assert_eq!(sandbox.history().len(), 2);
}

#[test]
fn an_attempt_that_was_stopped_before_it_began_leaves_an_approval_standing() {
    cut_off_before_it_began(Signal::SIGINT);
}

#[test]
fn so_does_one_that_was_only_queued_when_its_run_was_killed() {
    cut_off_before_it_began(Signal::SIGKILL);
}

fn cut_off_before_it_began(stop: Signal) {
    let slow = running("T2", "test ! -e ~/slow || sleep 600");
    let sandbox = repository(&[slow, passing("T3"), subjective("T4")].concat());
    let home = sandbox.outside("home");
    sandbox.run(&["run", "tasks.md"]).exits(3);
    approve_subjective(&sandbox, 0);
    fs::write(home.join("slow"), "").unwrap();
    let run_and_stop = || {
        let run = sandbox.start(&["run", "tasks.md"]);
        let is_running =
            |it: &Value| it["task_id"] == "T2" && it["ending"].is_null() && !it["started_at"].is_null();
        eventually("its start", || sandbox.history().into_iter().find(is_running));
        run.signal(stop);
        run.wait();
        states(&sandbox, &[], 3)
    };
    assert_eq!(
        run_and_stop(),
        json!({"T1": "approved", "T2": "waiting", "T3": "approved", "T4": "approved"})
    );
    let hints = sandbox.run(&["gate"]).exits(3).says("`countersign run --pending`").stderr;
    assert!(!hints.contains("`countersign review`"), "{hints}");
    sandbox.write("answer", "42 again");
    assert_eq!(run_and_stop(), json!({"T1": "approved", "T2": "waiting", "T3": "stale", "T4": "stale"}));
}
