//! What a bundle holds, and how large that may be.

use countersign_model::{AttemptId, Digest, RecordHeader, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub(super) const FORMAT: &str = "countersign-bundle";
pub(super) const VERSION: u32 = 1;
pub(super) const MANIFEST: &str = "manifest.json";
pub(super) const RECORDS: &str = "records.jsonl";
pub(super) const BLOBS: &str = "blobs/";

pub(super) const LARGEST_BUNDLE: u64 = 20 << 30;
/// The manifest, a record or a blob: each is held in memory. The largest image is smaller.
pub(super) const LARGEST_PIECE: u64 = 512 << 20;

/// The part of the manifest that no later version may change.
#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub(super) format: String,
    pub(super) version: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    #[serde(flatten)]
    pub(super) label: Label,
    pub(super) exported_by: String,
    pub(super) exported_at: Timestamp,
    /// The attempts whose console and files had been pruned.
    pub(super) pruned: BTreeSet<AttemptId>,
    pub(super) entries: BTreeMap<String, Measure>,
}

/// Of an entry, unpacked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Measure {
    pub(super) size: u64,
    pub(super) blake3: Digest,
}

/// A line of `records.jsonl`. Without an entry it is only a link of its chain.
#[derive(Serialize, Deserialize)]
pub(super) struct RecordLine {
    pub(super) header: RecordHeader,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) entry: Option<Box<RawValue>>,
}

pub(super) fn blob_name(digest: &Digest) -> String {
    format!("{BLOBS}{digest}")
}

/// Whether a bundle may have an entry of this name. None is ever used as a path, and none could be a harmful one.
pub(super) fn is_entry_name(name: &str) -> bool {
    let is_digest = |text: &str| blake3::Hash::from_hex(text).is_ok();
    name == RECORDS || name.strip_prefix(BLOBS).is_some_and(is_digest)
}

/// A bundle that was saved inside the project is no change to its source.
pub(crate) fn is_bundle(path: &Path) -> bool {
    const FIRST_NAME_AT: usize = 30;
    let mut head = [0; FIRST_NAME_AT + RECORDS.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head.starts_with(b"PK\x03\x04")
        && head.ends_with(RECORDS.as_bytes())
}

/// Measures what is written through it.
pub(super) struct Measuring<W> {
    inner: W,
    hasher: blake3::Hasher,
}

impl<W: Write> Measuring<W> {
    pub(super) fn new(inner: W) -> Self {
        Self { inner, hasher: blake3::Hasher::new() }
    }

    pub(super) fn measure(&self) -> Measure {
        Measure { size: self.hasher.count(), blake3: self.hasher.finalize().to_string().into() }
    }
}

impl<W: Write> Write for Measuring<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
