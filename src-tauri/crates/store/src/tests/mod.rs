//! Real stores, filled with made-up attempts.

pub(crate) mod growth;
mod views;

use crate::{Durability, Result, Store, Writer};
use countersign_model::*;
use std::sync::Arc;
use tempfile::TempDir;

pub(crate) fn new_store() -> (Store, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    (Store::open(dir.path()).unwrap(), dir)
}

fn write<T>(store: &Store, change: impl FnOnce(&mut Writer) -> Result<T>) -> T {
    store.write(Durability::Machine, change).unwrap()
}

fn check() -> Check {
    Check::new(CheckKind::Task, "tasks.md", "T1", "It signs in")
}

/// A run with one attempt at [`check`].
fn attempt(writer: &mut Writer, scope: Scope) -> Result<AttemptId> {
    let run = Arc::new(Run { scope, ..Run::new(Launcher::Terminal) });
    writer.append(&Entry::RunStarted(Run::clone(&run)))?;
    let blob = writer.put_blob(serde_json::to_vec(&check())?)?;
    let id = writer.queue(&run, check(), Queued::first(&run, &check(), blob))?.id;
    writer.append(&Entry::Attempt(id.clone(), Event::Finished(Finish::new(Ending::Completed))))?;
    writer.end_run(&run.id).map(|()| id)
}

fn assert_intact(store: &Store) {
    let faults = Store::verify(store.dir()).unwrap().faults;
    assert!(faults.is_empty(), "{faults:?}");
}
