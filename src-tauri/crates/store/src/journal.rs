//! A runner's way to the store: a thread that commits many records at once, so that no task waits for the disk.

use crate::blobs::PackedBlob;
use crate::{Durability, Result, Store, StoreError};
use countersign_model::{Digest, Entry, Timestamp};
use std::collections::HashMap;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The most that a kill can lose.
const BATCH_TIME: Duration = Duration::from_millis(25);
const BATCH_BYTES: usize = 4 * 1024 * 1024;
/// Bounds memory: a command that prints faster than we can store is made to wait.
const QUEUE_LENGTH: usize = 48;

enum Message {
    Entries(Vec<Entry>, Timestamp),
    Blob(Digest, Vec<u8>),
    Flush(SyncSender<()>),
}

#[derive(Clone)]
pub struct Journal {
    sender: SyncSender<Message>,
    failure: Arc<OnceLock<StoreError>>,
}

impl Journal {
    pub fn start(store: Store) -> Self {
        let (sender, receiver) = sync_channel(QUEUE_LENGTH);
        let failure = Arc::new(OnceLock::new());
        let failed = Arc::clone(&failure);
        std::thread::spawn(move || {
            let mut unnamed = HashMap::new();
            while let Some(batch) = Batch::collect(&receiver, &mut unnamed) {
                // After a gap, later records could make an attempt look better than it was.
                if failed.get().is_none()
                    && let Err(error) = batch.commit(&store)
                {
                    let _ = failed.set(error);
                }
            }
        });
        Self { sender, failure }
    }

    /// The entries are committed together, after everything sent before them.
    pub fn append(&self, entries: Vec<Entry>) {
        self.send(Message::Entries(entries, Timestamp::now()));
    }

    /// Send a blob before the entry that names it.
    pub fn put_blob(&self, digest: Digest, bytes: Vec<u8>) {
        self.send(Message::Blob(digest, bytes));
    }

    /// Blocks until everything sent so far is committed.
    pub fn flush(&self) -> Result<()> {
        let (waiter, batch_done) = sync_channel(0);
        self.send(Message::Flush(waiter));
        let _ = batch_done.recv();
        self.health()
    }

    /// The first failure, after which nothing more is written.
    pub fn health(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn send(&self, message: Message) {
        if self.sender.send(message).is_err() {
            let _ = self.failure.set(StoreError::Database("its writer has stopped".to_owned()));
        }
    }
}

#[derive(Default)]
struct Batch {
    blobs: Vec<PackedBlob>,
    entries: Vec<(Entry, Timestamp)>,
    /// Dropping it wakes whoever flushes.
    _waiter: Option<SyncSender<()>>,
}

impl Batch {
    /// A blob waits in `unnamed` for its entry: committed alone, a purge or a prune could sweep it away.
    fn collect(receiver: &Receiver<Message>, unnamed: &mut HashMap<Digest, PackedBlob>) -> Option<Self> {
        let mut next = Some(receiver.recv().ok()?);
        let (mut batch, mut bytes, deadline) = (Self::default(), 0, Instant::now() + BATCH_TIME);
        while let Some(message) = next {
            match message {
                Message::Entries(entries, at) => {
                    batch
                        .blobs
                        .extend(entries.iter().flat_map(Entry::blobs).filter_map(|it| unnamed.remove(it)));
                    batch.entries.extend(entries.into_iter().map(|entry| (entry, at)));
                }
                Message::Blob(digest, data) => {
                    let blob = PackedBlob::new(digest.clone(), data);
                    bytes += blob.data.len();
                    unnamed.insert(digest, blob);
                }
                Message::Flush(waiter) => return Some(Self { _waiter: Some(waiter), ..batch }),
            }
            let patience = deadline.checked_duration_since(Instant::now()).filter(|_| bytes < BATCH_BYTES);
            next = patience.and_then(|patience| receiver.recv_timeout(patience).ok());
        }
        Some(batch)
    }

    fn commit(&self, store: &Store) -> Result<()> {
        if self.blobs.is_empty() && self.entries.is_empty() {
            return Ok(());
        }
        store.write(Durability::Machine, |writer| {
            self.blobs.iter().try_for_each(|blob| writer.put_packed(blob))?;
            self.entries.iter().try_for_each(|(entry, at)| writer.append_at(entry, *at))
        })
    }
}
