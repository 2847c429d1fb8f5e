//! Counting the files that code makes while a person is asked as created by a check, and so as no source.

use super::added_code::is_code_among_code;
use crate::project::name;
use crate::{Desk, Result};
use countersign_model::{Entry, FileWrite, RunId, WrittenFiles};
use countersign_store::Durability;
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

/// The pauses between looks. A server may run for hours, and a file that appears later may be anybody's.
const PAUSES_MS: [u64; 6] = [100, 200, 400, 800, 1500, 3000];

pub(crate) struct NewFiles {
    desk: Desk,
    known: HashSet<PathBuf>,
}

impl NewFiles {
    /// Call it before the code starts.
    pub(crate) fn from_now_on(desk: &Desk) -> Self {
        Self { desk: desk.clone(), known: HashSet::from_iter(desk.project.untracked_files()) }
    }

    pub(crate) fn record_in_the_background(mut self) {
        std::thread::spawn(move || {
            // A file that could not be recorded only makes an approval stale.
            PAUSES_MS.iter().try_for_each(|&pause| {
                std::thread::sleep(Duration::from_millis(pause));
                self.record()
            })
        });
    }

    fn record(&mut self) -> Result<()> {
        let mut new = self.desk.project.untracked_files();
        new.retain(|path| self.known.insert(path.clone()));
        if new.is_empty() {
            return Ok(());
        }
        let project = &self.desk.project;
        let snapshot = project.snapshot(&self.desk.store.read(|it| it.created_files())?);
        new.retain(|path| !is_code_among_code(&snapshot, path));
        let hashes = project.hashes_now(&snapshot, &new);
        let files =
            new.iter().zip(hashes).map(|(path, hash)| (name(path), FileWrite::Appeared(hash))).collect();
        let written = Entry::Written(WrittenFiles { run: RunId::random(), files });
        Ok(self.desk.store.write(Durability::Machine, |writer| writer.append(&written))?)
    }
}
