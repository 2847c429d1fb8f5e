//! Views that another build has derived.

use super::*;
use crate::StoreError;
use rusqlite::{Connection, OpenFlags};

/// Its one attempt has a summary that this build would not write.
fn store_of_an_earlier_build() -> (AttemptId, TempDir) {
    let (store, dir) = new_store();
    let id = write(&store, |writer| attempt(writer, Scope::default()));
    let age = "UPDATE views_version SET version = version - 1; UPDATE attempts SET summary = '{}'";
    store.connection().execute_batch(age).unwrap();
    (id, dir)
}

fn title(store: &Store, id: &AttemptId) -> Result<String> {
    store.read(|reader| Ok(reader.summary(id)?.unwrap().title))
}

#[test]
fn older_views_are_rebuilt_once_however_many_open_the_store() {
    let (id, dir) = store_of_an_earlier_build();
    let open = || {
        let store = Store::open(dir.path()).unwrap();
        assert_eq!(title(&store, &id).unwrap(), check().title);
        store.connection().total_changes() > 0
    };
    let rebuilt =
        std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(open)).map(|it| it.join().unwrap()));
    assert_eq!(rebuilt.into_iter().filter(|&it| it).count(), 1);

    let store = Store::open(dir.path()).unwrap();
    assert_eq!(store.search("signs", false, 10).unwrap().len(), 1);
    assert_intact(&store);
}

#[test]
fn verify_neither_rebuilds_older_views_nor_takes_them_for_damage() {
    let (id, dir) = store_of_an_earlier_build();
    let store = Store::connect(dir.path()).unwrap();
    assert_intact(&store);
    assert!(title(&store, &id).is_err());
}

#[test]
fn a_read_only_store_is_read_through_views_of_its_own() {
    let (id, dir) = store_of_an_earlier_build();
    let store = Store::connect(dir.path()).unwrap();
    let database = dir.path().join("store.sqlite");
    *store.connection() = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    store.upgrade_views().unwrap();
    assert_eq!(title(&store, &id).unwrap(), check().title);
    let written = store.write(Durability::Machine, |writer| attempt(writer, Scope::default()));
    assert!(matches!(written, Err(StoreError::ReadOnly(_))), "{written:?}");
}

#[test]
fn newer_views_are_refused_also_by_a_process_that_has_the_store_open() {
    let (store, dir) = new_store();
    store.connection().execute_batch("UPDATE views_version SET version = version + 1").unwrap();
    let written = store.write(Durability::Machine, |writer| attempt(writer, Scope::default()));
    assert!(matches!(written, Err(StoreError::NewerViews(_))));
    assert!(matches!(Store::open(dir.path()), Err(StoreError::NewerViews(_))));
}
