//! Lists of attempts: one check's, and the inbox.

use crate::{Reader, Result};
use countersign_model::{AttemptId, AttemptSummary, CheckKey, Fingerprint, RunId, Scope, Timestamp};
use rusqlite::params;

impl Reader<'_> {
    pub fn summary(&self, id: &AttemptId) -> Result<Option<AttemptSummary>> {
        Ok(self.json_rows("SELECT summary FROM attempts WHERE id = ?", [id.as_str()])?.pop())
    }

    /// The check's last attempts anywhere, newest first.
    pub fn recent_attempts(&self, key: &CheckKey, limit: u32) -> Result<Vec<AttemptSummary>> {
        let query = "SELECT summary FROM attempts WHERE key = ? AND summary IS NOT NULL ORDER BY position DESC LIMIT ?";
        self.json_rows(query, params![key.as_str(), limit])
    }

    /// The attempt that speaks for a check: the latest on its present `text`, this `worktree`'s before another's,
    /// or failing that the latest on any text. Within a round, only that round's in that environment count.
    pub fn speaking_attempt(
        &self,
        key: &CheckKey,
        text: &Fingerprint,
        (host, worktree): (&str, &str),
        scope: &Scope,
    ) -> Result<Option<AttemptSummary>> {
        let query = "SELECT summary FROM attempts
                     WHERE key = ?1 AND (?2 IS NULL OR text = ?2) AND (?3 IS NULL OR (host = ?3 AND worktree = ?4))
                       AND (?5 IS NULL OR (round = ?5 AND environment IS ?6))
                     ORDER BY position DESC LIMIT 1";
        let text = Some(text.as_str());
        for (text, host) in [(text, Some(host)), (text, None), (None, None)] {
            let values = params![key.as_str(), text, host, worktree, scope.round, scope.environment];
            if let Some(found) = self.json_rows(query, values)?.pop() {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The check's last attempt that a person signed off or rejected.
    pub fn last_reviewed_attempt(&self, key: &CheckKey) -> Result<Option<AttemptSummary>> {
        let query =
            "SELECT summary FROM attempts WHERE key = ? AND reviewer IS NOT NULL AND state != 'waiting'
                     ORDER BY position DESC LIMIT 1";
        Ok(self.json_rows(query, [key.as_str()])?.pop())
    }

    /// The check's last attempt before `attempt` that was approved or rejected, by anyone.
    pub fn last_decided_before(&self, key: &CheckKey, attempt: &AttemptId) -> Result<Option<AttemptId>> {
        let query = "SELECT id FROM attempts
                     WHERE key = ? AND state IN ('approved', 'waived', 'rejected')
                       AND position < (SELECT position FROM attempts WHERE id = ?)
                     ORDER BY position DESC LIMIT 1";
        Ok(self.value::<String>(query, [key.as_str(), attempt.as_str()])?.map(AttemptId::from))
    }

    pub fn retry_of(&self, attempt: &AttemptId) -> Result<Option<AttemptId>> {
        let query = "SELECT id FROM attempts WHERE retries = ? ORDER BY position DESC LIMIT 1";
        Ok(self.value::<String>(query, [attempt.as_str()])?.map(AttemptId::from))
    }

    /// A later attempt takes an item out of the inbox, unless a runner still waits for it.
    pub fn waiting_attempts(&self) -> Result<Vec<AttemptSummary>> {
        let query = "SELECT summary FROM attempts INDEXED BY inbox
                     WHERE needs_person AND (latest OR live)
                       AND (round IS NULL OR round NOT IN (SELECT name FROM round_records WHERE signs))
                     ORDER BY live DESC, position";
        self.json_rows(query, [])
    }

    pub fn attempts_of_run(&self, run: &RunId) -> Result<Vec<AttemptSummary>> {
        self.json_rows("SELECT summary FROM attempts WHERE run = ? ORDER BY position", [run.as_str()])
    }

    pub fn running_attempts(&self) -> Result<Vec<AttemptSummary>> {
        let query = "SELECT summary FROM attempts INDEXED BY live_attempts
                     WHERE live AND NOT needs_person AND decided_at IS NULL ORDER BY position";
        self.json_rows(query, [])
    }

    /// The latest `limit` attempts decided since `since`, and how many there are in all.
    pub fn decided_since(&self, since: Timestamp, limit: u32) -> Result<(Vec<AttemptSummary>, u32)> {
        let filter = "FROM attempts WHERE decided_at >= ?1 AND state != 'waiting'";
        let query = format!("SELECT summary {filter} ORDER BY decided_at DESC, position DESC LIMIT ?2");
        let count = self.value(&format!("SELECT count(*) {filter}"), [since.0])?;
        Ok((self.json_rows(&query, params![since.0, limit])?, count.unwrap_or(0)))
    }

    /// The check's last approved attempt before this one that has an image, in the same environment.
    pub fn baseline_of(&self, attempt: &AttemptId) -> Result<Option<AttemptId>> {
        let query = "SELECT other.id FROM attempts this JOIN attempts other USING (key)
                     WHERE this.id = ? AND other.position < this.position AND other.environment IS this.environment
                       AND +other.state IN ('approved', 'waived')
                       AND EXISTS (SELECT true FROM records WHERE attempt = other.id AND kind = 'attached'
                                     AND body ->> '$.attempt[1].attached.kind.type' = 'image')
                     ORDER BY other.position DESC LIMIT 1";
        Ok(self.value::<String>(query, [attempt.as_str()])?.map(AttemptId::from))
    }
}
