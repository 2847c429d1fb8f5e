//! Setup and cleanup, batches, and the attempts that a run leaves.

use super::*;
use crate::sandbox::eventually;
use nix::sys::signal::Signal;

#[test]
fn a_failed_setup_is_an_error_and_cleanup_still_runs() {
    let sandbox = project("PreToolUse", "touch ran");
    let steps =
        json!({"setup_commands": ["echo no disk; exit 1", "touch ran"], "cleanup_commands": ["touch clean"]});
    let result = sandbox.expect(advisory("touch ran", &[]).with(steps), "error", "setup failed");
    assert_eq!(result["execution_details"], json!({"setup_output": "no disk\n"}));
    assert!(sandbox.has("clean") && !sandbox.has("ran"));
}

#[test]
fn a_failed_cleanup_changes_no_result() {
    let sandbox = project("PreToolUse", GUARD);
    sandbox.expect(
        blocking("ls", &[]).with(json!({"cleanup_commands": ["false", "touch clean"]})),
        "pass",
        "",
    );
    assert!(sandbox.has("clean"));
    assert_eq!(sandbox.history()[0]["state"], "approved");
}

#[test]
fn batches_run_side_by_side_and_their_tests_in_order() {
    let sandbox = project("PreToolUse", "true");
    // Its paths are out of the playbook's sight, so that no test has to wait for another.
    sandbox.write("step", "echo $1 >> order; while [ $1 = a ] && ! grep -q d order; do sleep 0.05; done");
    let tests = ["a", "b", "c", "d"].map(|name| advisory(&format!("sh step {name}"), &[]));
    let report = sandbox.run_playbook(&tests, &["--batch-size", "2", "--jobs", "2"]).exits(0).json();
    assert_eq!(sandbox.read("order").replace("a\n", ""), "c\nd\nb\n");
    assert_eq!(each(report["batch_results"].as_array().unwrap(), "test_number"), json!([1, 2, 3, 4]));
}

#[test]
fn tests_that_name_the_same_path_never_overlap() {
    let sandbox = project("PreToolUse", "sleep 0.1; exit 2");
    let test = blocking("ls", &[])
        .with(json!({"setup_commands": ["mkdir work"], "cleanup_commands": ["rmdir work"]}));
    sandbox.run_playbook(&vec![test; 4], &["--batch-size", "1", "--jobs", "4"]).exits(0);
}

#[test]
fn a_daemon_that_a_hook_starts_serves_the_later_tests() {
    let hook = "if [ -e pid ]; then kill -0 $(cat pid) && exit 2; else sleep 600 >/dev/null 2>&1 & echo $! > pid; fi";
    project("PreToolUse", hook).run_playbook(&[advisory("true", &[]), blocking("ls", &[])], &[]).exits(0);
}

#[test]
fn passes_are_approved_and_failures_wait_with_their_evidence() {
    let sandbox = project("PreToolUse", GUARD);
    let report = sandbox
        .run_playbook(&[blocking("ls", &["refused"]), blocking("pwd", &["absent"])], &[])
        .exits(1)
        .json();
    let history = sandbox.history();
    assert_eq!(each(&history, "state"), json!(["failed", "approved"]));
    assert_eq!(history[0]["question"]["kind"], "checkpoint");
    let console = sandbox.console_of(&report["batch_results"][1]);
    assert!(
        console.contains(r#""tool_input":{"command":"pwd"}"#) && console.contains("refused\n"),
        "{console}"
    );
    assert_eq!(sandbox.run(&["search", "refused", "--json"]).exits(0).json().as_array().unwrap().len(), 2);
}

#[test]
fn an_interrupted_test_is_cleaned_up_and_does_not_pass() {
    let sandbox = with_hooks(
        json!({"PreToolUse": [group(&["true"])], "PostToolUse": [group(&["touch waiting; sleep 600"])]}),
    );
    sandbox.write_playbook(&[
        advisory("Write('a.txt', 'x')", &[]).with(json!({"cleanup_commands": ["touch clean"]}))
    ]);
    let running = sandbox.start(&["hooks", PLAYBOOK, "--json"]);
    eventually("the hook", || sandbox.has("waiting").then_some(()));
    running.signal(Signal::SIGINT);
    assert_eq!(results(&running.wait().exits(1)), json!(["error"]));
    assert!(sandbox.has("clean") && !sandbox.has("a.txt"));
}

#[test]
fn the_gate_follows_a_test_through_renumbering_but_not_through_an_edit() {
    let sandbox = project("PreToolUse", GUARD);
    let test = blocking("ls", &["refused"]);
    sandbox.run_playbook(std::slice::from_ref(&test), &[]).exits(0);
    sandbox.write_playbook(&[test.clone().with(json!({"test_number": 9}))]);
    sandbox.run(&["gate"]).exits(0);
    sandbox.write_playbook(&[test.with(json!({"expected_message_patterns": []}))]);
    assert_eq!(sandbox.run(&["gate", "--json"]).exits(3).json()["checks"][0]["state"], "stale");
}
