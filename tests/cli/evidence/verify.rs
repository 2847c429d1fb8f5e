//! `verify` names what was changed, removed or lost.

use super::{LONG_OUTPUT, files_under};
use crate::sandbox::{Ran, Sandbox, failing, task};
use std::fs;

fn with_evidence() -> Sandbox {
    let long = task("T2", &[&format!("Action: `{LONG_OUTPUT}`"), "Assert: Exit code 0"]);
    let sandbox = Sandbox::with_tasks(&[failing("T1"), long].concat());
    sandbox.run(&["run", "tasks.md"]).exits(1);
    sandbox.is_intact();
    sandbox
}

#[track_caller]
fn after(sql: &str) -> Ran {
    let sandbox = with_evidence();
    assert!(sandbox.database().execute(sql, []).unwrap() > 0);
    sandbox.run(&["verify"]).exits(1)
}

#[test]
fn a_changed_record_is_named_with_its_check() {
    let sql = "UPDATE records SET body = replace(body, '\"failed\"', '\"passed\"') WHERE kind = 'step_ended'";
    after(sql).prints("T1, attempt ").prints("(step_ended) was changed");
}

#[test]
fn a_changed_date_or_a_record_filed_under_another_attempt_is_named() {
    after("UPDATE records SET at = at - 1 WHERE sequence = 2").prints("record 2 of origin");
    after("UPDATE records SET attempt = NULL WHERE kind = 'finished'").prints("(finished) was changed");
}

#[test]
fn a_removed_record_is_named() {
    after("DELETE FROM records WHERE sequence = 4").prints("record 4 of origin").prints("was removed");
    after("UPDATE records SET body = NULL, attempt = NULL WHERE sequence = 4").prints("has lost its content");
}

#[test]
fn a_removed_last_record_is_named_even_after_more_were_added() {
    let sandbox = with_evidence();
    let last = sandbox.count("records");
    sandbox.database().execute("DELETE FROM records WHERE sequence = ?", [last]).unwrap();
    sandbox.run(&["verify"]).exits(1).prints(&format!("record {last} of origin"));
    sandbox.run(&["run", "tasks.md", "--task", "T1"]).exits(1);
    sandbox.run(&["verify"]).exits(1).prints(&format!("record {last} of origin"));
}

#[test]
fn a_changed_or_lost_blob_in_the_database_is_named() {
    let broken = blake3::hash(b"").to_string();
    let chosen = "WHERE NOT compressed AND CAST(data AS TEXT) LIKE '%broken%'";
    after(&format!("UPDATE blobs SET data = CAST('fine' AS BLOB) {chosen}"))
        .prints("T1, attempt ")
        .prints("was changed");
    after(&format!("UPDATE blobs SET digest = '{broken}' || rowid {chosen}")).prints("is lost");
}

#[test]
fn a_changed_or_lost_blob_file_is_named() {
    let sandbox = with_evidence();
    let file = files_under(&sandbox.store().join("blobs")).pop().unwrap();
    let name = file.file_name().unwrap().to_str().unwrap();
    let mut bytes = fs::read(&file).unwrap();
    bytes[5000] ^= 1;
    fs::write(&file, bytes).unwrap();
    sandbox.run(&["verify"]).exits(1).prints(&format!("{name} was changed"));
    sandbox.run(&["export", "--format", "bundle", "--out", "out.zip"]).exits(2).says(name);
    assert!(!sandbox.has("out.zip"));

    fs::remove_file(&file).unwrap();
    let found = sandbox.run(&["verify", "--json"]).exits(1).json();
    assert_eq!((&found["intact"], &found["faults"][0]["kind"]), (&false.into(), &"lost_blob".into()));
    assert_eq!(found["faults"][0]["task_id"], "T2");
}

#[test]
fn editing_the_table_that_the_gate_reads_does_not_pass() {
    let sql = "UPDATE attempts SET state = 'approved', summary = json_set(summary, '$.state', 'approved') WHERE task_id = 'T1'";
    after(sql).prints("T1, attempt ").prints("`attempts` is not what the records say");
    after("DELETE FROM attempts WHERE task_id = 'T1'").prints("`attempts` is not what the records say");
    after("DELETE FROM chunks").prints("`chunks` is not what the records say");
}

#[test]
fn a_database_that_cannot_be_read_is_not_intact_and_none_is_not_made() {
    let sandbox = with_evidence();
    fs::write(sandbox.store().join("store.sqlite"), "not a database at all".repeat(50)).unwrap();
    sandbox.run(&["verify"]).exits(1).prints("the database cannot be read");
    fs::remove_dir_all(sandbox.store()).unwrap();
    sandbox.run(&["verify"]).exits(2).says("no store");
    assert!(!sandbox.store().exists());
}

#[test]
fn a_purge_does_not_launder_a_changed_record() {
    let sandbox = with_evidence();
    let sql = "UPDATE records SET body = json_set(body, '$.attempt[1].finished.reason', 'marker') WHERE kind = 'finished'";
    sandbox.database().execute(sql, []).unwrap();
    sandbox.run(&["purge", "marker"]).exits(2).says("has been changed");
    sandbox.run(&["verify"]).exits(1);
}
