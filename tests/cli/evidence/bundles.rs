//! Evidence goes from CI to a desk and back.

use super::files_under;
use crate::sandbox::{Sandbox, eventually, failing, passing, subjective, task};
use crate::terminal::Terminal;

fn repository(tasks: &[String]) -> Sandbox {
    let sandbox = Sandbox::with_tasks(&tasks.concat());
    sandbox.commit();
    sandbox
}

#[test]
fn shards_a_desk_and_a_final_gate_agree() {
    let origin = repository(&[passing("T1"), passing("T2"), subjective("T3")]);
    // More shards than checks, so that one is empty.
    let shards = [1, 2, 3, 4].map(|index| {
        let job = Sandbox::clone_of(&origin);
        job.run(&["run", "tasks.md", "--shard", &format!("{index}/4")]);
        (job.bundle("shard.zip", &[]), job)
    });
    let (desk, last) = (Sandbox::clone_of(&origin), Sandbox::clone_of(&origin));
    desk.import(&shards.each_ref().map(|(bundle, _)| bundle.as_str()));
    desk.run(&["gate"]).exits(3);
    Terminal::review(&desk).answers("yes, no", "yes").decides("approve").exits(0);

    // As a CI job does, it keeps the bundle inside its checkout.
    std::fs::copy(desk.bundle("desk.zip", &[]), last.root.join("desk.zip")).unwrap();
    last.run(&["import", "desk.zip"]).exits(0).prints("3 new attempts and 1 decision by a person");
    last.run(&["gate", "--fresh"]).exits(0);
    last.is_intact();
    let host = last.history()[0]["host"].as_str().unwrap().to_owned();
    last.run(&["history"]).prints(&format!("from {host} at {}", &origin.git(&["rev-parse", "HEAD"])[..10]));
}

#[test]
fn a_lost_shard_is_named_even_if_a_whole_older_run_is_imported_after_it() {
    let origin = repository(&(1..9).map(|number| passing(&format!("T{number}"))).collect::<Vec<_>>());
    let shard = |part: &str| {
        let job = Sandbox::clone_of(&origin);
        job.run(&["run", "tasks.md", "--shard", part]).exits(0);
        (job.bundle("shard.zip", &[]), job)
    };
    let older = [shard("1/2"), shard("2/2")];
    origin.commit();
    let (newer, desk) = (shard("1/2"), Sandbox::clone_of(&origin));
    desk.import(&[&newer.0, &older[0].0, &older[1].0]);
    desk.run(&["gate"]).exits(3).prints("shard 2/2 is missing");
}

#[test]
fn importing_runs_nothing_writes_only_the_store_and_adds_nothing_twice() {
    let origin = repository(&[task("T1", &["Action: `touch ran`", "Assert: Exit code 0"])]);
    origin.run(&["run", "tasks.md"]).exits(0);
    let (bundle, desk) = (origin.bundle("ci.zip", &[]), Sandbox::clone_of(&origin));
    let outside_the_store = || {
        let files = files_under(&desk.outside("")).into_iter();
        files.filter(|file| !file.starts_with(desk.store())).collect::<std::collections::BTreeSet<_>>()
    };
    let before = outside_the_store();
    assert_eq!(desk.import(&[&bundle])[0]["attempts"], 1);
    assert_eq!(outside_the_store(), before);

    let records = desk.count("records");
    desk.run(&["import", &bundle, &bundle]).exits(0).prints("nothing new");
    assert_eq!((desk.count("records"), &origin.import(&[&bundle])[0]["records"]), (records, &0.into()));
    assert_eq!(desk.console_of(&desk.history()[0]), origin.console_of(&origin.history()[0]));
}

#[test]
fn a_bundle_holds_each_checks_latest_attempt_unless_asked_otherwise() {
    let origin = repository(&[passing("T1.1"), passing("T2.1")]);
    (0..3).for_each(|_| _ = origin.run(&["run", "tasks.md"]).exits(0));
    let desk = Sandbox::clone_of(&origin);
    for (options, attempts) in [(&["--cycle", "2"][..], 1), (&[], 2), (&["--all"], 6)] {
        desk.import(&[&origin.bundle("out.zip", options)]);
        assert_eq!(desk.history().len(), attempts);
        desk.is_intact();
    }
    origin.run(&["export", "--format", "bundle", "--out", "tasks.md"]).exits(2).says("holds checks");
    origin.run(&["export", "--format", "bundle", "--out", "x.zip", "absent.md"]).exits(2).says("absent.md");
}

#[test]
fn a_decision_made_elsewhere_comes_back_and_wakes_the_runner_that_waits_for_it() {
    let origin = repository(&[subjective("T1")]);
    let waiting = origin.start(&["run", "tasks.md", "--wait"]);
    origin.wait_for_question("checkpoint");
    let desk = Sandbox::clone_of(&origin);
    desk.import(&[&origin.bundle("ask.zip", &[])]);
    Terminal::review(&desk).answers("yes, no", "no").decides("reject Too cold").exits(1);
    origin.import(&[&desk.bundle("answer.zip", &[])]);
    waiting.wait().exits(1).prints("Too cold");
    origin.is_intact();
}

#[test]
fn an_attempt_exported_while_running_reads_interrupted_only_on_the_other_side() {
    let origin = repository(&[task(
        "T1",
        &["Action: `touch ../began; until [ -e ../go ]; do sleep 0.05; done`", "Assert: Exit code 0"],
    )]);
    let running = origin.start(&["run", "tasks.md"]);
    eventually("the start", || origin.outside("began").exists().then_some(()));
    let desk = Sandbox::clone_of(&origin);
    desk.import(&[&origin.bundle("early.zip", &[])]);
    assert_eq!(desk.history()[0]["ending"], "interrupted");
    desk.run(&["gate"]).exits(3);

    origin.import(&[&desk.bundle("back.zip", &[])]);
    assert!(origin.history()[0]["ending"].is_null());
    std::fs::write(origin.outside("go"), "").unwrap();
    running.wait().exits(0);
    desk.import(&[&origin.bundle("late.zip", &[])]);
    for side in [&origin, &desk] {
        side.run(&["gate"]).exits(0);
        side.is_intact();
    }
}

#[test]
fn a_failing_task_that_was_deleted_keeps_the_other_machines_gate_closed_too() {
    let origin = repository(&[passing("T1"), failing("T2")]);
    origin.run(&["run", "tasks.md"]).exits(1);
    origin.write("tasks.md", passing("T1"));
    origin.commit();
    let last = Sandbox::clone_of(&origin);
    last.import(&[&origin.bundle("out.zip", &[])]);
    last.run(&["gate"]).exits(3).prints("removed");
}

#[test]
fn a_round_travels_with_its_attempts_and_its_signature() {
    let origin = repository(&[passing("T1")]);
    origin.run(&["round", "start", "2.0", "--environment", "Docker"]).exits(0);
    let job = Sandbox::clone_of(&origin);
    job.import(&[&origin.bundle("round.zip", &[])]);
    job.run(&["run", "tasks.md", "--round", "2.0", "--environment", "Docker"]).exits(0);
    origin.import(&[&job.bundle("job.zip", &[])]);
    Terminal::start(origin.command(&["round", "sign", "2.0"])).answers("Sign it off", "yes").exits(0);
    origin.run(&["run", "tasks.md"]).exits(0);

    let auditor = Sandbox::clone_of(&origin);
    auditor.import(&[&origin.bundle("signed.zip", &[])]);
    auditor.run(&["gate", "--round", "2.0"]).exits(0);
    auditor.run(&["round", "list"]).prints("Test Reviewer");
    auditor.is_intact();
}

#[test]
fn a_copy_of_a_store_and_its_original_can_go_on_and_then_merge() {
    let origin = repository(&[passing("T1"), passing("T2")]);
    origin.run(&["run", "tasks.md", "--task", "T1"]).exits(0);
    let copy = Sandbox::clone_of(&origin);
    assert!(copy.program("cp").arg("-r").args([origin.store(), copy.store()]).status().unwrap().success());
    for side in [&origin, &copy] {
        side.run(&["run", "tasks.md", "--task", "T2"]).exits(0);
    }
    for (from, to) in [(&origin, &copy), (&copy, &origin)] {
        to.import(&[&from.bundle("out.zip", &["--all"])]);
        assert_eq!(to.history().len(), 3);
        to.is_intact();
    }
}
