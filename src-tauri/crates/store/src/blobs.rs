//! Content-addressed bytes. Small ones live in the database, since a file each would cost more than the task.

use crate::files::{self, write_whole};
use crate::{Durability, Reader, Result, Store, StoreError, Writer};
use countersign_model::{Digest, Entry};
use rusqlite::params;
use std::fs;
use std::path::PathBuf;

/// Of a row of `records`.
pub(crate) const NAMES_A_BLOB: &str = "kind IN ('queued', 'console', 'attached', 'marked_up', 'compared', 'listed', 'defect') AND body IS NOT NULL";
/// Below this, setting up the compressor and each decompressor costs more than the bytes saved.
const WORTH_COMPRESSING: usize = 2048;
const LARGEST_INLINE: usize = 64 * 1024;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

/// A blob made ready for storing, which needs no lock.
pub(crate) struct PackedBlob {
    digest: Digest,
    size: usize,
    compressed: bool,
    pub(crate) data: Vec<u8>,
}

impl PackedBlob {
    pub(crate) fn new(digest: Digest, bytes: Vec<u8>) -> Self {
        let worthwhile = bytes.len() >= WORTH_COMPRESSING && !bytes.starts_with(PNG_SIGNATURE);
        let packed = worthwhile.then(|| zstd::bulk::compress(&bytes, 1).ok()).flatten();
        let mut packed = packed.filter(|packed| packed.len() < bytes.len());
        packed.iter_mut().for_each(Vec::shrink_to_fit);
        Self { digest, size: bytes.len(), compressed: packed.is_some(), data: packed.unwrap_or(bytes) }
    }
}

impl Writer<'_> {
    pub fn put_blob(&self, bytes: Vec<u8>) -> Result<Digest> {
        let blob = PackedBlob::new(Digest::of(&bytes), bytes);
        self.put_packed(&blob)?;
        Ok(blob.digest)
    }

    pub(crate) fn put_packed(&self, blob: &PackedBlob) -> Result<()> {
        let inline = (blob.data.len() <= LARGEST_INLINE).then_some(&blob.data);
        let added = self.execute(
            "INSERT INTO blobs (digest, size, compressed, data) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            params![blob.digest.as_str(), blob.size as i64, blob.compressed, inline],
        )?;
        // A power cut can leave a row whose file is missing or empty, and the same bytes mend that.
        if inline.is_none() && (added > 0 || self.stored_size(&blob.digest)? == 0) {
            let path = self.blob_path(&blob.digest);
            write_whole(&path, &blob.data)?;
            self.new_files.borrow_mut().push(path);
        }
        Ok(())
    }

    /// A person's word must not outlast, in a power cut, the files that she gave it on.
    pub(crate) fn sync_evidence(&self) -> Result<()> {
        if self.durability == Durability::Machine {
            return Ok(());
        }
        let query = format!("SELECT body FROM records WHERE attempt = ? AND {NAMES_A_BLOB}");
        let is_a_file = "SELECT data IS NULL FROM blobs WHERE digest = ?";
        let mut paths = self.new_files.borrow().clone();
        for attempt in &self.touched {
            for digest in self.json_rows(&query, [attempt.as_str()])?.iter().flat_map(Entry::blobs) {
                if self.value(is_a_file, [digest.as_str()])?.unwrap_or(false) {
                    paths.push(self.blob_path(digest));
                }
            }
        }
        files::sync(&paths, &self.store.dir)
    }
}

impl Store {
    /// A copy of an image under `images/`, for programs that read files. None if the store no longer has it.
    pub fn image_file(&self, digest: &Digest) -> Result<Option<PathBuf>> {
        let Some(png) = self.read(|reader| reader.blob(digest))? else { return Ok(None) };
        let path = self.dir.join("images").join(format!("{digest}.png"));
        write_whole(&path, &png).map(|()| Some(path))
    }
}

impl Reader<'_> {
    pub fn blob(&self, digest: &Digest) -> Result<Option<Vec<u8>>> {
        let rows: Vec<(bool, Option<Vec<u8>>)> =
            self.rows("SELECT compressed, data FROM blobs WHERE digest = ?", [digest.as_str()])?;
        let Some((compressed, inline)) = rows.into_iter().next() else { return Ok(None) };
        let damaged = |error| StoreError::Damaged(format!("blob {digest} cannot be read ({error})"));
        let data = inline.map_or_else(|| fs::read(self.blob_path(digest)), Ok).map_err(damaged)?;
        Ok(Some(if compressed { zstd::decode_all(data.as_slice()).map_err(damaged)? } else { data }))
    }

    pub fn has_blob(&self, digest: &Digest) -> Result<bool> {
        Ok(self.value::<bool>("SELECT 1 FROM blobs WHERE digest = ?", [digest.as_str()])?.is_some())
    }

    /// The bytes that it takes on the disk: 0 if it is not there.
    pub(crate) fn stored_size(&self, digest: &Digest) -> Result<u64> {
        let query = "SELECT length(data) FROM blobs WHERE digest = ?";
        Ok(match self.value::<Option<i64>>(query, [digest.as_str()])? {
            Some(Some(inline)) => inline as u64,
            Some(None) => fs::metadata(self.blob_path(digest)).map_or(0, |file| file.len()),
            None => 0,
        })
    }

    pub fn required_blob(&self, digest: &Digest) -> Result<Vec<u8>> {
        self.blob(digest)?.ok_or_else(|| StoreError::Damaged(format!("blob {digest} is missing")))
    }

    /// Only for a digest that has a row, which is therefore one that we computed.
    fn blob_path(&self, digest: &Digest) -> PathBuf {
        let (folder, name) = digest.as_str().split_at(2);
        self.store.dir.join("blobs").join(folder).join(name)
    }
}
