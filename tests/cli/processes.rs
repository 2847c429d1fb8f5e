//! No process and no temporary file outlives a task, however it ends.

use crate::sandbox::{Sandbox, Started, eventually, task};
use crate::terminal::Terminal;
use nix::sys::signal::Signal;

/// Leaves processes in other groups and sessions, one of which ignores TERM.
const STRAYS: &str = "Setup: `timeout 600 sleep 600 & (trap '' TERM; env -i setsid sleep 600 &); export A=1`";

/// Starts a task that hangs, and waits until its output is in the store.
fn hanging() -> (Sandbox, Started) {
    let fields =
        [STRAYS, "Action: `echo so''far; sleep 600`", "Assert: Exit code 0", "Cleanup: `touch cleaned`"];
    let sandbox = Sandbox::with_tasks(&task("T1", &fields));
    let running = sandbox.start(&["run", "tasks.md"]);
    eventually("its output", || {
        sandbox.history().pop().filter(|it| sandbox.console_of(it).contains("sofar"))
    });
    assert!(sandbox.processes().len() >= 5);
    (sandbox, running)
}

#[test]
fn a_step_ends_with_its_shell_though_a_child_holds_the_pipe() {
    let fields = [STRAYS, "Action: `sleep 600 & echo hi`", "Assert: Console contains \"hi\""];
    let sandbox = Sandbox::with_tasks(&task("T1", &fields));
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_command_that_ignores_term_times_out_and_keeps_its_output() {
    let action =
        "Action: `trap 'echo no''ted' TERM; echo so''far; while :; do sleep 600 & wait; done` (timeout 3s)";
    let sandbox = Sandbox::with_tasks(&task("T1", &[action, "Assert: Console contains \"sofar\""]));
    sandbox.run(&["run", "tasks.md"]).exits(1).prints("TIMEOUT").prints("sofar\nnoted");
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_task_that_ends_spares_the_processes_of_one_beside_it() {
    let daemon = "Setup: `(setsid sleep 600 & echo $! > $NAME.tmp; mv $NAME.tmp $NAME)`";
    let first = [
        "Setup: `NAME=one`",
        daemon,
        "Action: `until test -f two; do sleep 0.05; done`",
        "Assert: Exit code 0",
    ];
    let outlive = "Action: `until test -f one && ! test -d /proc/$(cat one); do sleep 0.05; done`";
    let second =
        ["Setup: `NAME=two`", daemon, outlive, "Action: `test -d /proc/$(cat two)`", "Assert: Exit code 0"];
    let sandbox = Sandbox::with_tasks(&(task("T1", &first) + &task("T2", &second)));
    sandbox.run(&["run", "tasks.md", "--jobs", "2"]).exits(0);
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_background_setup_that_fails_stops_the_task() {
    let fields =
        ["Setup: `exit 3` (background)", "Action: `true`", "Assert: File exists: never (within 280s)"];
    let sandbox = Sandbox::with_tasks(&task("T1", &fields));
    sandbox.run(&["run", "tasks.md"]).exits(1).prints("ERROR").prints("exited with code 3");
}

#[test]
fn ctrl_c_runs_the_cleanup_and_leaves_nothing() {
    let (sandbox, running) = hanging();
    running.signal(Signal::SIGINT);
    assert_ne!(running.wait().code, Some(0));
    sandbox.assert_nothing_is_left();
    assert!(sandbox.has("cleaned"));
    assert_eq!(sandbox.history()[0]["ending"], "stopped");
}

#[test]
fn a_killed_runner_leaves_nothing_but_an_interrupted_attempt_with_its_output() {
    let (sandbox, running) = hanging();
    running.signal(Signal::SIGKILL);
    running.wait();
    sandbox.wait_until_nothing_is_left();
    let attempt = &sandbox.history()[0];
    assert_eq!(attempt["ending"], "interrupted");
    assert!(sandbox.console_of(attempt).contains("sofar"));
}

#[test]
fn a_background_process_lives_through_a_manual_step() {
    let fields = [
        "Setup: `echo $$ > pid; sleep 600` (background)",
        "Action: Look at the lamp",
        "Action: `until test -s pid; do sleep 0.05; done; test -d /proc/$(cat pid)`",
        "Assert: Exit code 0",
    ];
    let sandbox = Sandbox::with_tasks(&task("T1", &fields));
    let waiting = sandbox.start(&["run", "tasks.md", "--task", "T1", "--wait", "--json"]);
    sandbox.wait_for_question("step");
    Terminal::review(&sandbox).answers("done", "done").decides("approve").exits(0);
    assert_eq!(waiting.wait().exits(0).json()["execution"]["status"], "PASS");
    sandbox.assert_nothing_is_left();
}
