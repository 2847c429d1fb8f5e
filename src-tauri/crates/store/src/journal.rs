//! A runner's way to the store: a thread that commits many records at once, so that no task waits for the disk.

use crate::blobs::PackedBlob;
use crate::{Durability, Result, Store, StoreError};
use countersign_model::{Digest, Entry, Event, FileList, Timestamp};
use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

/// The most that a kill can lose.
const BATCH_TIME: Duration = Duration::from_millis(25);
const QUEUED_MESSAGES: usize = 512;
/// Bounds memory: a command that prints faster than we can store is made to wait.
const QUEUED_LARGE_BLOBS: usize = 16;
const LARGE_BLOBS_IN_A_BATCH: usize = 64;
const LARGE_BLOB: usize = 8 * 1024;

/// The write-ahead log goes into the database in small parts during the run, so that little is left for its end.
const CHECKPOINT_PAGES: u32 = 200;

enum Message {
    Entries(Vec<Entry>, Timestamp),
    Blob(Digest, Vec<u8>),
    FileList(FileList),
    Flush(SyncSender<()>),
    AfterCommit(Callback),
}

type Callback = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Journal {
    sender: SyncSender<Message>,
    /// Holds one item for each large blob in the queue.
    blob_places: SyncSender<()>,
    /// The writer sleeps while a batch gathers, since waking it costs more than a record. This cuts that short.
    alarm: SyncSender<()>,
    failure: Arc<OnceLock<StoreError>>,
    /// Last, so that the senders are gone by the time that it is waited for.
    _writer: Arc<WriterThread>,
}

/// Waited for, since only the last connection to close moves the write-ahead log into the database file.
struct WriterThread(Option<JoinHandle<()>>);

impl Drop for WriterThread {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Journal {
    pub fn start(store: Store) -> Self {
        let (sender, receiver) = sync_channel(QUEUED_MESSAGES);
        let (blob_places, taken_places) = sync_channel(QUEUED_LARGE_BLOBS);
        let (alarm, alarmed) = sync_channel(1);
        let failure = Arc::new(OnceLock::new());
        let failed = Arc::clone(&failure);
        let writer = std::thread::spawn(move || {
            _ = store.connection().pragma_update(None, "wal_autocheckpoint", CHECKPOINT_PAGES);
            let mut unnamed = HashMap::new();
            while let Ok(first) = receiver.recv() {
                let _ = alarmed.recv_timeout(BATCH_TIME);
                let mut waiting = [first].into_iter().chain(receiver.try_iter().take(QUEUED_MESSAGES));
                let mut large_blobs = 0;
                let messages = std::iter::from_fn(|| {
                    let message = (large_blobs < LARGE_BLOBS_IN_A_BATCH).then(|| waiting.next())??;
                    if matches!(&message, Message::Blob(_, bytes) if bytes.len() >= LARGE_BLOB) {
                        let _ = taken_places.try_recv();
                        large_blobs += 1;
                    }
                    Some(message)
                });
                let batch = Batch::of(messages, &mut unnamed);
                // After a gap, later records could make an attempt look better than it was.
                if failed.get().is_none() {
                    match batch.commit(&store) {
                        Ok(()) => {
                            batch.callbacks.into_iter().for_each(|callback| callback());
                            // What is not indexed here is indexed later.
                            _ = batch.waiters.is_empty().then(|| store.index_if_quick());
                        }
                        Err(error) => _ = failed.set(error),
                    }
                }
            }
        });
        Self { sender, blob_places, alarm, failure, _writer: Arc::new(WriterThread(Some(writer))) }
    }

    /// The entries are committed together, after everything sent before them.
    pub fn append(&self, entries: Vec<Entry>) {
        self.send(&self.sender, Message::Entries(entries, Timestamp::now()));
    }

    /// Send a blob before the entry that names it.
    pub fn put_blob(&self, digest: Digest, bytes: Vec<u8>) {
        if bytes.len() >= LARGE_BLOB {
            self.send(&self.blob_places, ());
        }
        self.send(&self.sender, Message::Blob(digest, bytes));
    }

    /// Calls `callback` once everything sent so far is committed, and never if that fails. It does not block.
    pub fn after_commit(&self, callback: impl FnOnce() + Send + 'static) {
        self.send(&self.sender, Message::AfterCommit(Box::new(callback)));
    }

    /// As [`crate::Writer::keep_file_list`].
    pub fn keep_file_list(&self, list: FileList) {
        self.send(&self.sender, Message::FileList(list));
    }

    /// Blocks until everything sent so far is committed.
    pub fn flush(&self) -> Result<()> {
        let (waiter, batch_done) = sync_channel(0);
        self.send(&self.sender, Message::Flush(waiter));
        self.wake_writer();
        let _ = batch_done.recv();
        self.health()
    }

    /// The first failure, after which nothing more is written.
    pub fn health(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn send<T>(&self, queue: &SyncSender<T>, message: T) {
        let is_sent = match queue.try_send(message) {
            Err(TrySendError::Full(message)) => {
                self.wake_writer();
                queue.send(message).is_ok()
            }
            sent => sent.is_ok(),
        };
        if !is_sent {
            let _ = self.failure.set(StoreError::Database("its writer has stopped".to_owned()));
        }
    }

    /// Has what was sent so far committed now, without waiting for that.
    pub fn wake_writer(&self) {
        // One alarm that has not been heard yet is as good as two.
        let _ = self.alarm.try_send(());
    }
}

#[derive(Default)]
struct Batch {
    blobs: Vec<PackedBlob>,
    file_lists: Vec<FileList>,
    entries: Vec<(Entry, Timestamp)>,
    callbacks: Vec<Callback>,
    /// Dropping them wakes whoever flushes.
    waiters: Vec<SyncSender<()>>,
}

impl Batch {
    /// A blob waits in `unnamed` for its entry: committed alone, a purge or a prune could sweep it away.
    fn of(messages: impl Iterator<Item = Message>, unnamed: &mut HashMap<Digest, PackedBlob>) -> Self {
        let mut batch = Self::default();
        for message in messages {
            match message {
                Message::Entries(entries, at) => {
                    let named = entries.iter().flat_map(Entry::blobs);
                    batch.blobs.extend(named.filter_map(|it| unnamed.remove(it)));
                    entries.into_iter().for_each(|entry| batch.push(entry, at));
                }
                Message::Blob(digest, data) => {
                    _ = unnamed.insert(digest.clone(), PackedBlob::new(digest, data))
                }
                Message::FileList(list) => batch.file_lists.push(list),
                Message::Flush(waiter) => batch.waiters.push(waiter),
                Message::AfterCommit(callback) => batch.callbacks.push(callback),
            }
        }
        batch
    }

    /// The start of a step shares a record with the end of the one before.
    fn push(&mut self, entry: Entry, at: Timestamp) {
        if let Entry::Attempt(attempt, Event::StepStarted { step }) = &entry
            && let Some((Entry::Attempt(_, last), _)) =
                self.entries.iter_mut().rfind(|(it, _)| it.attempt() == Some(attempt))
            && let Event::StepEnded(ended) = last
        {
            *last = Event::StepFollowed { ended: ended.clone(), next: *step };
        } else {
            self.entries.push((entry, at));
        }
    }

    fn commit(&self, store: &Store) -> Result<()> {
        if self.blobs.is_empty() && self.file_lists.is_empty() && self.entries.is_empty() {
            return Ok(());
        }
        store.write(Durability::Machine, |writer| {
            self.blobs.iter().try_for_each(|blob| writer.put_packed(blob))?;
            self.file_lists.iter().try_for_each(|list| writer.keep_file_list(list))?;
            let mut unsigned = HashSet::new();
            for (entry, at) in &self.entries {
                // What a program goes on printing after its round was signed is no evidence of that round.
                if entry.attempt().is_some_and(|id| unsigned.contains(id))
                    || writer.signed_round_changed_by(entry)?.is_none()
                {
                    unsigned.extend(entry.attempt());
                    writer.append_at(entry, *at)?;
                }
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use countersign_model::{AttemptId, StepResult, StepState};

    #[test]
    fn a_step_s_start_joins_only_the_end_that_its_own_attempt_recorded_last() {
        let (one, other) = (AttemptId::random(), AttemptId::random());
        let (ended, started) = (StepResult::new(0, StepState::Passed), Event::StepStarted { step: 1 });
        let of = |attempt: &AttemptId, event: &Event| Entry::Attempt(attempt.clone(), event.clone());
        let (end, between) = (Event::StepEnded(ended.clone()), Event::OnPrivateDisplay);
        let sent = [of(&one, &end), of(&other, &end), of(&other, &between), of(&other, &started)];
        let mut batch = Batch::default();
        sent.iter().chain([&of(&one, &started)]).for_each(|it| batch.push(it.clone(), Timestamp(0)));
        let stored = Vec::from_iter(batch.entries.into_iter().map(|(entry, _)| entry));
        assert_eq!(stored[0], of(&one, &Event::StepFollowed { ended, next: 1 }));
        assert_eq!(stored[1..], sent[1..]);
    }
}
