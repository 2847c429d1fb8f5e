//! Runs, and noticing that a runner has died.

use crate::files;
use crate::{Durability, Reader, Result, Store, StoreError, Writer};
use countersign_model::{AttemptSummary, Ending, Entry, Event, Finish, Run, RunId, Timestamp};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

const LOCK: &str = "lock";

/// Held while a run is alive. The system lets go of it however the runner ends, which a pid cannot promise.
pub struct RunLock {
    _file: File,
    dir: PathBuf,
}

impl Drop for RunLock {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.dir);
    }
}

impl Store {
    /// Take it before the run's record is committed, and keep it until its end is recorded.
    pub fn lock_run(&self, run: &RunId) -> Result<RunLock> {
        let dir = self.run_dir(run);
        files::create_private_dir(&dir)?;
        self.keep_reserve();
        Ok(RunLock { _file: files::lock(&dir.join(LOCK))?, dir })
    }

    /// Records as interrupted whatever a dead runner left unfinished.
    pub fn close_dead_runs(&self) -> Result<()> {
        let open = self.read(|reader| reader.open_runs())?;
        for run in open.iter().filter(|run| self.is_dead(run)) {
            match self.write(Durability::Machine, |writer| writer.end_run(run)) {
                // Its attempts read as running until there is room, which opens no gate.
                Err(StoreError::Full) => break,
                ended => ended?,
            }
            let _ = fs::remove_dir_all(self.run_dir(run));
        }
        Ok(())
    }

    /// A lock that cannot be looked at, for lack of file descriptors say, is no sign of death.
    fn is_dead(&self, run: &RunId) -> bool {
        match File::open(self.run_dir(run).join(LOCK)) {
            Ok(lock) => lock.try_lock_shared().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
    }

    pub(crate) fn run_dir(&self, run: &RunId) -> PathBuf {
        self.dir.join("runs").join(file_name(run.as_str()))
    }
}

/// An imported id is another machine's text, and must not be able to name a path.
pub(crate) fn file_name(id: &str) -> String {
    format!("_{}", id.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

impl Reader<'_> {
    pub(crate) fn run(&self, id: &RunId) -> Result<Run> {
        let query = "SELECT body FROM records WHERE position = (SELECT record FROM runs WHERE id = ?)";
        match self.json_rows(query, [id.as_str()])?.pop() {
            Some(Entry::RunStarted(run)) => Ok(run),
            _ => Err(StoreError::Damaged(format!("the record of run {id} is missing"))),
        }
    }

    fn open_runs(&self) -> Result<Vec<RunId>> {
        let ids: Vec<(String,)> = self.rows("SELECT id FROM runs WHERE NOT ended", [])?;
        Ok(ids.into_iter().map(|(id,)| id.into()).collect())
    }

    pub fn is_run_alive(&self, run: &RunId) -> bool {
        !self.store.is_dead(run)
    }

    pub fn is_stop_requested(&self, run: &RunId) -> Result<bool> {
        Ok(self.value("SELECT stop_requested FROM runs WHERE id = ?", [run.as_str()])?.unwrap_or(false))
    }
}

impl Writer<'_> {
    /// Ends `run` unless it has ended. Its attempts that are still unfinished were interrupted.
    pub fn end_run(&mut self, run: &RunId) -> Result<()> {
        if self.value("SELECT ended FROM runs WHERE id = ?", [run.as_str()])?.unwrap_or(true) {
            return Ok(());
        }
        let live: Vec<AttemptSummary> =
            self.json_rows("SELECT summary FROM attempts WHERE live AND run = ?", [run.as_str()])?;
        for summary in live {
            let interrupted =
                summary.ending.is_none().then(|| Event::Finished(Finish::new(Ending::Interrupted)));
            for event in interrupted.into_iter().chain(summary.awaited.then_some(Event::Released)) {
                // A bundle may have brought its round's signature meanwhile, and it has to end all the same.
                self.append_at(&Entry::Attempt(summary.attempt.clone(), event), Timestamp::now())?;
            }
        }
        self.append(&Entry::RunEnded(run.clone()))
    }
}
