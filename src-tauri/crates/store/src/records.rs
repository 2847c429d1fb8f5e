//! Adding to the hash chain.

use crate::{Reader, Result, StoreError, Writer};
use countersign_model::{Digest, ENTRY_VERSION, Entry, OriginId, RecordHeader, RecordId, Timestamp};
use rusqlite::params;

pub(crate) struct ChainEnd {
    origin: OriginId,
    sequence: u64,
    hash: Option<Digest>,
}

impl Writer<'_> {
    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        self.append_at(entry, Timestamp::now())
    }

    pub(crate) fn append_at(&mut self, entry: &Entry, at: Timestamp) -> Result<()> {
        let end = match self.chain_end.take() {
            Some(end) => end,
            None => self.load_chain_end()?,
        };
        let body = serde_json::to_string(entry)?;
        let header = RecordHeader {
            id: RecordId::random(),
            origin: end.origin,
            sequence: end.sequence + 1,
            previous: end.hash,
            kind: entry.kind().to_owned(),
            version: ENTRY_VERSION,
            at,
            body: Digest::of(body.as_bytes()),
        };
        let hash = header.hash();
        self.insert_record(&header, &hash, Some((entry, &body)))?;
        self.chain_end =
            Some(ChainEnd { origin: header.origin, sequence: header.sequence, hash: Some(hash) });
        Ok(())
    }

    /// `content` is the entry and its JSON as hashed.
    fn insert_record(
        &mut self,
        header: &RecordHeader,
        hash: &Digest,
        content: Option<(&Entry, &str)>,
    ) -> Result<()> {
        let attempt = match content {
            Some((Entry::Attempt(attempt, _), _)) => Some(attempt.as_str()),
            _ => None,
        };
        self.execute(
            "INSERT INTO records (id, origin, sequence, previous, kind, version, at, body_digest, hash, body, attempt)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                header.id.as_str(),
                header.origin.as_str(),
                header.sequence as i64,
                header.previous.as_ref().map(Digest::as_str),
                header.kind,
                header.version,
                header.at.0,
                header.body.as_str(),
                hash.as_str(),
                content.map(|(_, json)| json),
                attempt,
            ],
        )?;
        let position = self.connection.last_insert_rowid();
        content.map_or(Ok(()), |(entry, _)| self.update_views(position, entry, header.at))
    }

    fn load_chain_end(&self) -> Result<ChainEnd> {
        let origin = self.store.own_origin(self.connection)?;
        let rows: Vec<(i64, Option<String>)> =
            self.rows("SELECT sequence, hash FROM origins WHERE id = ?", [origin.as_str()])?;
        let (sequence, hash) = rows.into_iter().next().unwrap_or_default();
        Ok(ChainEnd { origin, sequence: sequence as u64, hash: hash.map(Digest::from) })
    }

    pub(crate) fn save_chain_end(&self) -> Result<()> {
        if let Some(ChainEnd { origin, sequence, hash }) = &self.chain_end {
            let values = params![*sequence as i64, hash.as_ref().map(Digest::as_str), origin.as_str()];
            self.execute("UPDATE origins SET sequence = ?, hash = ? WHERE id = ?", values)?;
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// Where the log now ends.
    pub fn last_position(&self) -> Result<i64> {
        Ok(self.value("SELECT coalesce(max(position), 0) FROM records", [])?.unwrap_or(0))
    }

    /// The entry that a view's row points to.
    pub(crate) fn entry_at(&self, position: i64) -> Result<Entry> {
        let found = self.json_rows("SELECT body FROM records WHERE position = ?", [position])?.pop();
        found.ok_or_else(|| StoreError::Damaged(format!("record {position} is missing")))
    }
}
