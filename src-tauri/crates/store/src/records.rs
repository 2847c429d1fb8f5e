//! Adding to the hash chain, and walking along it.

use crate::{Reader, Result, StoreError, Writer};
use countersign_model::*;
use rusqlite::{Row, params};
use std::sync::Arc;

/// Bounds the memory of a walk, and lets its visitor write.
const RECORDS_PER_PAGE: i64 = 500;
pub(crate) const RECORD_COLUMNS: &str =
    "position, id, origin, sequence, previous, kind, version, rank, at, body_digest, hash, body, attempt";

pub(crate) struct ChainEnd {
    origin: OriginId,
    sequence: u64,
    hash: Option<Digest>,
    /// The highest in the whole store.
    rank: u64,
}

/// A row of `records`.
pub(crate) struct StoredRecord {
    pub(crate) position: i64,
    pub(crate) header: RecordHeader,
    pub(crate) hash: Digest,
    pub(crate) body: Option<String>,
    pub(crate) attempt: Option<AttemptId>,
}

impl TryFrom<&Row<'_>> for StoredRecord {
    type Error = rusqlite::Error;

    fn try_from(row: &Row) -> rusqlite::Result<Self> {
        let text = |column| row.get::<_, String>(column);
        let header = RecordHeader {
            id: text(1)?.into(),
            origin: text(2)?.into(),
            sequence: row.get::<_, i64>(3)? as u64,
            previous: row.get::<_, Option<String>>(4)?.map(Digest::from),
            kind: text(5)?,
            version: row.get(6)?,
            rank: row.get::<_, i64>(7)? as u64,
            at: Timestamp(row.get(8)?),
            body: text(9)?.into(),
        };
        let attempt = row.get::<_, Option<String>>(12)?.map(AttemptId::from);
        Ok(Self { position: row.get(0)?, header, hash: text(10)?.into(), body: row.get(11)?, attempt })
    }
}

/// The records that have a body, in order of arrival.
pub(crate) struct Walk {
    after: i64,
    page: std::vec::IntoIter<StoredRecord>,
}

impl Walk {
    pub(crate) fn after(position: i64) -> Self {
        Self { after: position, page: Vec::new().into_iter() }
    }

    pub(crate) fn next(&mut self, reader: &Reader) -> Result<Option<(StoredRecord, Entry)>> {
        if self.page.len() == 0 {
            let query = format!(
                "SELECT {RECORD_COLUMNS} FROM records WHERE position > ? AND body IS NOT NULL ORDER BY position LIMIT ?"
            );
            self.page = reader.rows(&query, [self.after, RECORDS_PER_PAGE])?.into_iter();
        }
        let Some(record) = self.page.next() else { return Ok(None) };
        self.after = record.position;
        let entry = serde_json::from_str(record.body.as_deref().unwrap_or_default())?;
        Ok(Some((record, entry)))
    }
}

impl Writer<'_> {
    /// It is refused if it would change a signed round.
    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        match self.signed_round_changed_by(entry)? {
            Some(round) => Err(StoreError::RoundSigned(round)),
            None => self.append_at(entry, Timestamp::now()),
        }
    }

    /// Says on an attempt what a purge did to it, which a signed round allows too.
    pub fn note_purge(&mut self, attempt: &AttemptId, remark: Remark) -> Result<()> {
        self.append_at(&Entry::Attempt(attempt.clone(), Event::Remarked(remark)), Timestamp::now())
    }

    /// Records a new attempt at `check`, which is the text that `queued` names.
    pub fn queue(&mut self, run: &Arc<Run>, check: Check, queued: Queued) -> Result<Attempt> {
        let (id, now) = (AttemptId::random(), Timestamp::now());
        let attempt = Attempt::new(id.clone(), Arc::clone(run), Arc::new(check), queued.clone(), now);
        self.being_queued = Some((Arc::clone(run), AttemptSummary::of(&attempt)));
        self.append_at(&Entry::Attempt(id, Event::Queued(queued)), now)?;
        Ok(attempt)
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
            rank: end.rank + 1,
            at,
            body: Digest::of(body.as_bytes()),
        };
        let hash = header.hash();
        let position = self.insert_record(&header, &hash, Some((entry, &body)))?;
        let (place, rank) = (header.place(), header.rank);
        self.chain_end = Some(ChainEnd {
            origin: header.origin.clone(),
            sequence: place.sequence,
            hash: Some(hash),
            rank,
        });
        if let Entry::Attempt(_, Event::Queued(queued)) = entry {
            self.follow_other_origins(&queued.key, &place)?;
        }
        self.update_views(position, &header, entry)
    }

    /// `content` is the entry and its JSON. Returns the record's position.
    pub(crate) fn insert_record(
        &self,
        header: &RecordHeader,
        hash: &Digest,
        content: Option<(&Entry, &str)>,
    ) -> Result<i64> {
        self.execute(
            "INSERT INTO records (id, origin, sequence, previous, kind, version, rank, at, body_digest, hash, body, attempt)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                header.id.as_str(),
                header.origin.as_str(),
                header.sequence as i64,
                header.previous.as_ref().map(Digest::as_str),
                header.kind,
                header.version,
                header.rank as i64,
                header.at.0,
                header.body.as_str(),
                hash.as_str(),
                content.map(|(_, json)| json),
                content.and_then(|(entry, _)| entry.attempt()).map(AttemptId::as_str),
            ],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    fn load_chain_end(&self) -> Result<ChainEnd> {
        let origin = self.store.own_origin(self.connection)?;
        let query = "SELECT sequence, hash, (SELECT max(rank) FROM origins) FROM origins WHERE id = ?";
        let rows: Vec<(i64, Option<String>, i64)> = self.rows(query, [origin.as_str()])?;
        let (sequence, hash, rank) = rows.into_iter().next().unwrap_or_default();
        Ok(ChainEnd { origin, sequence: sequence as u64, hash: hash.map(Digest::from), rank: rank as u64 })
    }

    pub(crate) fn save_chain_end(&mut self) -> Result<()> {
        if let Some(ChainEnd { origin, sequence, hash, rank }) = self.chain_end.take() {
            let values =
                params![sequence as i64, hash.as_ref().map(Digest::as_str), rank as i64, origin.as_str()];
            self.execute("UPDATE origins SET sequence = ?, hash = ?, rank = ? WHERE id = ?", values)?;
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// Where the log now ends.
    pub fn last_position(&self) -> Result<i64> {
        Ok(self.value("SELECT coalesce(max(position), 0) FROM records", [])?.unwrap_or(0))
    }

    pub fn chain_ends(&self) -> Result<ChainEnds> {
        let ends: Vec<(String, i64)> = self.rows("SELECT id, sequence FROM origins", [])?;
        Ok(ends.into_iter().map(|(origin, end)| (origin.into(), end as u64)).collect())
    }

    /// The entry that a view's row points to.
    pub(crate) fn entry_at(&self, position: i64) -> Result<Entry> {
        let found = self.json_rows("SELECT body FROM records WHERE position = ?", [position])?.pop();
        found.ok_or_else(|| StoreError::Damaged(format!("record {position} is missing")))
    }

    /// Whether the chain of `origin` is written by another store.
    pub(crate) fn is_imported(&self, origin: &OriginId) -> Result<bool> {
        Ok(self.value("SELECT home IS NULL FROM origins WHERE id = ?", [origin.as_str()])?.unwrap_or(true))
    }

    /// Shows `visit` the records that meet an SQL `condition`, one at a time. It must not write.
    pub(crate) fn visit_records<E: From<StoreError>>(
        &self,
        condition: &str,
        mut visit: impl FnMut(StoredRecord) -> Result<(), E>,
    ) -> Result<(), E> {
        let query = format!("SELECT {RECORD_COLUMNS} FROM records WHERE {condition}");
        let mut statement = self.connection.prepare(&query).map_err(StoreError::from)?;
        let mut records =
            statement.query_map([], |row| StoredRecord::try_from(row)).map_err(StoreError::from)?;
        records.try_for_each(|record| visit(record.map_err(StoreError::from)?))
    }
}
