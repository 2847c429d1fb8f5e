//! What all the attempts of a run share, and the run's watch on the store.

use super::RunEvent;
use super::source_watch::SourceWatch;
use crate::desk::POLL_INTERVAL;
use crate::project::Settings;
use crate::{Desk, Result};
use countersign_model::{Check, Run};
use countersign_process::{Redactor, Supervisor};
use countersign_store::{Durability, Journal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

pub(super) struct RunContext {
    pub(super) desk: Desk,
    pub(super) run: Arc<Run>,
    pub(super) source: Mutex<SourceWatch>,
    /// As the run found them.
    pub(super) settings: Arc<Settings>,
    pub(super) journal: Journal,
    pub(super) supervisor: Supervisor,
    pub(super) browser: countersign_browser::SharedBrowser,
    pub(super) variables: Mutex<std::collections::BTreeMap<String, String>>,
    pub(super) redactor: Redactor,
    /// A secret was masked after it had been stored, and free pages may still hold it.
    pub(super) needs_a_wipe: AtomicBool,
    pub(super) stop: CancellationToken,
    /// Ticks when the store has changed.
    pub(super) changes: watch::Receiver<u64>,
    pub(super) started: watch::Sender<Option<Arc<Check>>>,
    pub(super) events: mpsc::UnboundedSender<RunEvent>,
    pub(super) signals: mpsc::UnboundedSender<Signal>,
}

/// From an attempt to the queue.
pub(super) enum Signal {
    WaitsForPerson(usize),
    Done(usize),
}

impl RunContext {
    /// Nobody has to be listening.
    pub(super) fn announce(&self, event: RunEvent) {
        let _ = self.events.send(event);
    }

    /// For an event that tells of a result, which must not be told unless it is stored.
    pub(super) fn announce_once_stored(&self, event: RunEvent) {
        let events = self.events.clone();
        self.journal.after_commit(move || _ = events.send(event));
    }

    pub(super) fn signal(&self, signal: Signal) {
        let _ = self.signals.send(signal);
    }

    pub(super) fn source(&self) -> MutexGuard<'_, SourceWatch> {
        self.source.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn flush(&self) -> Result<()> {
        let journal = self.journal.clone();
        Ok(tokio::task::spawn_blocking(move || journal.flush()).await??)
    }

    /// Passes on the store's changes until it fails or somebody asks the run to stop.
    async fn watch_store(&self, changes: watch::Sender<u64>) -> Result<()> {
        let store = &self.desk.store;
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            self.journal.health()?;
            self.source().look_if_due();
            let revision = store.revision()?;
            let has_changed = changes.send_if_modified(|seen| std::mem::replace(seen, revision) != revision);
            if has_changed && store.read(|reader| reader.is_stop_requested(&self.run.id))? {
                return Ok(());
            }
        }
    }

    /// Does `work` while watching the store, and has it stop when the watch ends.
    pub(super) async fn watched<T>(
        &self,
        changed: watch::Sender<u64>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut work = std::pin::pin!(work);
        let watch = tokio::select! {
            outcome = &mut work => return outcome,
            watch = self.watch_store(changed) => watch,
        };
        self.stop.cancel();
        let outcome = work.await;
        watch.and(outcome)
    }

    /// Ends every process, and records that the run is over.
    pub(super) async fn end(&self) -> Result<()> {
        self.journal.wake_writer();
        self.supervisor.shutdown().await;
        self.source().look();
        self.flush().await?;
        let (desk, run) = (self.desk.clone(), self.run.id.clone());
        let needs_a_wipe = self.needs_a_wipe.load(Ordering::Relaxed);
        let record_end = move || {
            desk.store.write(Durability::Machine, |writer| writer.end_run(&run))?;
            // The results are stored, so a store that is busy or full must not fail the run.
            _ = needs_a_wipe.then(|| desk.store.wipe());
            desk.store.update_search_index()
        };
        Ok(tokio::task::spawn_blocking(record_end).await??)
    }
}
