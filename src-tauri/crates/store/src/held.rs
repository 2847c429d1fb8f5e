//! The database files that this process has open, and that nothing else in it may open.
//!
//! SQLite's locks belong to the process. Closing any descriptor of such a file releases them all, and another
//! process would then take itself for the store's only user.

use crate::files::FileId;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Each once for every store that holds it. They are known by inode, so a link leads to the same.
static HELD: Mutex<Vec<FileId>> = Mutex::new(Vec::new());

/// Call it before opening any file that a user or a check names.
pub fn refuse_own_database(path: &Path) -> io::Result<()> {
    if FileId::of(path).is_ok_and(|file| held().contains(&file)) {
        let cause = "it is the database of Countersign's store, which is in use";
        return Err(io::Error::new(io::ErrorKind::ResourceBusy, cause));
    }
    Ok(())
}

/// The files of one database, for as long as it is open.
pub(crate) struct Held(Vec<FileId>);

impl Held {
    /// Its log and the log's index exist once it has been read.
    pub(crate) fn database(path: &Path) -> Self {
        let paths = ["", "-wal", "-shm"].map(|suffix| {
            let mut name = path.as_os_str().to_owned();
            name.push(suffix);
            name
        });
        let files: Vec<_> = paths.iter().filter_map(|path| FileId::of(path.as_ref()).ok()).collect();
        held().extend(&files);
        Self(files)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut held = held();
        for file in &self.0 {
            if let Some(index) = held.iter().position(|it| it == file) {
                held.swap_remove(index);
            }
        }
    }
}

fn held() -> MutexGuard<'static, Vec<FileId>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}
