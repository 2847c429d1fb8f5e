//! The edits that are made while a run goes on.

use crate::gate::states;
use crate::sandbox::{Sandbox, eventually, passing};
use crate::source::running;
use serde_json::json;
use std::fs;

/// Passes if `file` holds 42 once the test lets it look, and ends when the test lets it.
fn paced(file: &str) -> String {
    let wait = |name| format!("until test -e ~/{name}; do sleep 0.02; done");
    let (look, end) = (wait("look"), wait("end"));
    running("T1", &format!("touch ~/began; {look}; grep 42 {file} && touch ~/seen && {end}"))
}

fn mend_only_while_it_runs(sandbox: &Sandbox, file: &str) {
    let home = sandbox.outside("home");
    let pace = |awaited: &str, content, allowed| {
        eventually(awaited, || home.join(awaited).exists().then_some(()));
        sandbox.write(file, content);
        fs::write(home.join(allowed), "").unwrap();
    };
    let run = sandbox.start(&["run", "tasks.md"]);
    pace("began", "42", "look");
    pace("seen", "41", "end");
    run.wait().exits(0);
    states(sandbox, &["--fresh"], 3);
    sandbox.run(&["gate"]).exits(3).prints(&format!("{file} was written to while it ran"));
    sandbox.run(&["verify"]).exits(0);
}

#[test]
fn an_edit_that_is_made_and_undone_during_an_attempt_is_noticed() {
    let preparations: [fn(&Sandbox); 3] = [Sandbox::commit, |it| _ = it.git(&["init", "-q"]), |_| {}];
    for prepare in preparations {
        let sandbox = Sandbox::with_tasks(&paced("answer"));
        sandbox.write("answer", "41");
        prepare(&sandbox);
        mend_only_while_it_runs(&sandbox, "answer");
    }
}

#[test]
fn so_is_one_in_a_submodule() {
    let sandbox = Sandbox::with_tasks(&paced("library/answer"));
    sandbox.write("library/answer", "41");
    for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "Save"]] {
        sandbox.git(&[&["-C", "library"], arguments].concat());
    }
    sandbox.commit();
    mend_only_while_it_runs(&sandbox, "library/answer");
}

#[test]
fn a_file_that_is_put_back_with_its_old_time_is_noticed() {
    let swap = "mv answer kept; echo 42 > answer";
    let tasks = [running("T1", swap), running("T2", "grep 42 answer"), running("T3", "mv kept answer")];
    let sandbox = Sandbox::with_tasks(&tasks.concat());
    sandbox.write("answer", "41");
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(0);
    assert_eq!(states(&sandbox, &["--fresh"], 3), json!({"T1": "stale", "T2": "stale", "T3": "stale"}));
}

#[test]
fn a_file_that_the_checks_rewrite_can_be_named_and_then_counts_only_by_its_content() {
    let sandbox = Sandbox::with_tasks(&(running("T1", "printf same > app/lock") + &passing("T2")));
    sandbox.write("app/lock", "same");
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.run(&["gate", "--fresh"]).exits(3).prints("list it under `rewritten`");

    sandbox.write("countersign.toml", "rewritten = ['lock']");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
    sandbox.write("app/lock", "other");
    states(&sandbox, &["--fresh"], 3);
}

#[test]
fn scratch_files_ignored_files_ticks_and_commits_are_no_edits() {
    let busy = "date > scratch; rm scratch; date > built; sed -i '1s/ ]/x]/' tasks.md; git commit -qam Tick";
    let sandbox = Sandbox::with_tasks(&running("T1", busy));
    sandbox.write(".gitignore", "built");
    sandbox.write("built", "");
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
}

/// A project that has `committed`, in which somebody adds `files` while its one check runs.
fn added_beside(committed: &[(&str, &str)], command: &str, files: &[&str]) -> Sandbox {
    let waits = "touch ~/began; until test -e ~/end; do sleep 0.02; done";
    let sandbox = Sandbox::with_tasks(&running("T1", &format!("{command}; {waits}")));
    committed.iter().for_each(|(file, content)| sandbox.write(file, content));
    sandbox.commit();
    let (home, run) = (sandbox.outside("home"), sandbox.start(&["run", "tasks.md"]));
    eventually("its start", || home.join("began").exists().then_some(()));
    let content = |file: &str| if file.ends_with(".png") { "untested\0" } else { "untested" };
    files.iter().for_each(|file| sandbox.write(file, content(file)));
    fs::write(home.join("end"), "").unwrap();
    run.wait().exits(0);
    sandbox
}

fn added_during_a_run(command: &str, files: &[&str]) -> Sandbox {
    added_beside(&[("src/app.py", "")], command, files)
}

#[test]
fn code_that_somebody_adds_during_an_attempt_is_source_and_what_checks_leave_is_not() {
    let leaves = "mkdir -p dist && touch src/run.log result.json dist/$(echo a).py; : > src/named.py";
    let sandbox = added_beside(&[("src/app.py", ""), ("package.json", "{}")], leaves, &["src/cart/new.py"]);
    sandbox.run(&["gate"]).exits(3).prints("(src/cart/new.py was written to while it ran");
    sandbox.run(&["run", "--pending"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
}

#[test]
fn text_of_a_kind_that_no_list_has_is_source_too_and_a_binary_is_not() {
    let committed = [("db/001.sql", ""), ("db/schema.png", "a\0")];
    let sandbox = added_beside(&committed, r"printf 'a\0' > db/$(echo new).png", &["db/002.sql"]);
    sandbox.run(&["gate"]).exits(3).prints("(db/002.sql was written to while it ran");
    sandbox.run(&["run", "--pending"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
}

#[test]
fn a_file_that_nothing_shows_to_be_a_checks_own_is_source_once_it_is_tracked() {
    let files = ["Dockerfile", "billing/tax.py", "docs/a.md", "logo.png", "src/de.json"];
    let sandbox = added_during_a_run(r"date > named.txt; printf 'a\0' > named.bin", &files);
    states(&sandbox, &["--fresh"], 0);
    sandbox.commit();
    assert_eq!(sandbox.run(&["gate", "--json"]).exits(3).json()["checks"][0]["changed_files"], json!(files));
}

#[test]
fn so_it_is_once_it_is_edited_unless_it_is_like_a_log() {
    let files = ["Dockerfile", "db/001.sql", "server.log"];
    let sandbox = added_during_a_run("true", &files);
    files.iter().for_each(|file| sandbox.write(file, "edited"));
    assert_eq!(
        sandbox.run(&["gate", "--json"]).exits(3).json()["checks"][0]["changed_files"],
        json!(files[..2])
    );
    sandbox.run(&["run", "--pending"]).exits(0);
}

#[test]
fn a_binary_counts_once_it_is_replaced_if_the_source_has_its_kind() {
    let leaves = r"printf 'a\0' > $(echo shop).sqlite";
    let sandbox = added_beside(&[("icons/cart.png", "a\0")], leaves, &["logo.png"]);
    sandbox.write("shop.sqlite", "used by hand\0");
    states(&sandbox, &["--fresh"], 0);
    sandbox.write("logo.png", "another\0");
    sandbox.run(&["gate"]).exits(3).prints("changed: logo.png)");
}

#[test]
fn an_empty_or_binary_file_that_somebody_saves_over_during_a_run_is_source_once_it_is_tracked() {
    let sandbox = Sandbox::with_tasks(&running("T1", "cp ~/text Dockerfile; cp ~/picture logo.png"));
    sandbox.commit();
    for (file, content) in [("text", "FROM scratch"), ("picture", "new\0")] {
        fs::write(sandbox.outside("home").join(file), content).unwrap();
    }
    sandbox.write("Dockerfile", "");
    sandbox.write("logo.png", "old\0");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    states(&sandbox, &["--fresh"], 0);
    sandbox.commit();
    sandbox.run(&["gate"]).exits(3).prints("changed: Dockerfile, logo.png)");
}

#[test]
fn a_file_that_a_command_only_names_is_not_taken_for_its_own() {
    let sandbox = added_during_a_run("test ! -e src/plugin.py", &["src/plugin.py"]);
    sandbox.run(&["gate"]).exits(3).prints("src/plugin.py was written to while it ran");

    let sandbox = added_during_a_run("test ! -e config.json", &["config.json"]);
    sandbox.commit();
    sandbox.run(&["gate"]).exits(3).prints("config.json");
}

#[test]
fn the_line_to_add_names_all_that_the_run_has_rewritten() {
    let sandbox = Sandbox::with_tasks(&(running("T1", "date > a") + &running("T2", "sleep 2; date > b")));
    ["a", "b"].iter().for_each(|file| sandbox.write(file, "old"));
    sandbox.commit();
    sandbox.run(&["run", "tasks.md"]).exits(0);
    let gate = sandbox.run(&["gate", "--json"]).exits(3).json();
    let reasons = gate["checks"].as_array().unwrap().iter().map(|it| it["reason"].as_str().unwrap());
    let lines = Vec::from_iter(reasons.filter_map(|it| Some(it.split_once("rewritten = ")?.1)));
    assert!(!lines.is_empty() && lines.iter().all(|it| *it == r#"["a", "b"]"#), "{lines:?}");
}
