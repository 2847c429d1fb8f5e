//! Paging through an attempt's console.

use crate::{Reader, Result, StoreError};
use countersign_model::{AttemptId, ConsoleChunk, ConsoleLine, Entry, Event};
use rusqlite::params;

impl Reader<'_> {
    pub fn console_length(&self, attempt: &AttemptId) -> Result<u64> {
        let query =
            "SELECT first_line + line_count FROM chunks WHERE attempt = ? ORDER BY first_line DESC LIMIT 1";
        Ok(self.value::<i64>(query, [attempt.as_str()])?.unwrap_or(0) as u64)
    }

    /// Up to `count` lines, starting at line `from`.
    pub fn console_lines(&self, attempt: &AttemptId, from: u64, count: u64) -> Result<Vec<ConsoleLine>> {
        let wanted = from..from.saturating_add(count);
        let bound = |line: u64| i64::try_from(line).unwrap_or(i64::MAX);
        let records: Vec<(i64,)> = self.rows(
            "SELECT record FROM chunks
             WHERE attempt = ?1 AND first_line < ?3
               AND first_line >= (SELECT coalesce(max(first_line), 0) FROM chunks WHERE attempt = ?1 AND first_line <= ?2)
             ORDER BY first_line",
            params![attempt.as_str(), bound(wanted.start), bound(wanted.end)],
        )?;
        let mut lines = Vec::new();
        for (record,) in records {
            let (chunk, text) = self.chunk_at(record)?;
            lines.extend(chunk.lines(&text).filter(|line| wanted.contains(&line.number)));
        }
        Ok(lines)
    }

    /// The first chunk that starts at or after `line`, and its text.
    pub fn console_chunk_from(
        &self,
        attempt: &AttemptId,
        line: u64,
    ) -> Result<Option<(ConsoleChunk, Vec<u8>)>> {
        let query =
            "SELECT record FROM chunks WHERE attempt = ? AND first_line >= ? ORDER BY first_line LIMIT 1";
        self.value(query, params![attempt.as_str(), line as i64])?
            .map(|record| self.chunk_at(record))
            .transpose()
    }

    /// The last chunk that starts before `line`, and its text.
    pub fn console_chunk_before(
        &self,
        attempt: &AttemptId,
        line: u64,
    ) -> Result<Option<(ConsoleChunk, Vec<u8>)>> {
        let query =
            "SELECT record FROM chunks WHERE attempt = ? AND first_line < ? ORDER BY first_line DESC LIMIT 1";
        self.value(query, params![attempt.as_str(), line as i64])?
            .map(|record| self.chunk_at(record))
            .transpose()
    }

    /// A chunk and its text.
    pub(crate) fn chunk_at(&self, record: i64) -> Result<(ConsoleChunk, Vec<u8>)> {
        let Entry::Attempt(_, Event::Console(chunk)) = self.entry_at(record)? else {
            return Err(StoreError::Damaged(format!("record {record} should be console output")));
        };
        let text = self.required_blob(&chunk.blob)?;
        Ok((chunk, text))
    }
}
