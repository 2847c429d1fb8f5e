//! Loading one attempt by replaying its records.

use crate::{Reader, Result, StoreError};
use countersign_model::{Attempt, AttemptId, Check, Digest, Entry, Event, Timestamp};
use std::sync::Arc;

impl Reader<'_> {
    pub fn attempt(&self, id: &AttemptId) -> Result<Option<Attempt>> {
        self.replay(id, "SELECT at, body FROM records WHERE attempt = ? ORDER BY position")
    }

    /// Quicker where only its state matters. Its console counts as empty.
    pub fn attempt_without_console(&self, id: &AttemptId) -> Result<Option<Attempt>> {
        self.replay(
            id,
            "SELECT at, body FROM records WHERE attempt = ? AND kind != 'console' ORDER BY position",
        )
    }

    /// The ids that start with `prefix`; two at most, which is enough to know that it is ambiguous.
    pub fn attempts_starting_with(&self, prefix: &str) -> Result<Vec<AttemptId>> {
        let ids: Vec<(String,)> =
            self.rows("SELECT id FROM attempts WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2", [prefix])?;
        Ok(ids.into_iter().filter(|(id,)| id.starts_with(prefix)).map(|(id,)| id.into()).collect())
    }

    pub(crate) fn check(&self, blob: &Digest) -> Result<Check> {
        Ok(serde_json::from_slice(&self.required_blob(blob)?)?)
    }

    fn replay(&self, id: &AttemptId, query: &str) -> Result<Option<Attempt>> {
        let mut attempt: Option<Attempt> = None;
        for (at, body) in self.rows::<(i64, String)>(query, [id.as_str()])? {
            let Entry::Attempt(_, event) = serde_json::from_str(&body)? else { continue };
            match (&mut attempt, event) {
                (Some(attempt), event) => attempt.apply(event, Timestamp(at)),
                (None, Event::Queued(queued)) => {
                    let (run, check) = (self.run(&queued.run)?, self.check(&queued.check)?);
                    attempt =
                        Some(Attempt::new(id.clone(), Arc::new(run), Arc::new(check), queued, Timestamp(at)));
                }
                (None, _) => {
                    return Err(StoreError::Damaged(format!("the first record of attempt {id} is missing")));
                }
            }
        }
        Ok(attempt)
    }
}
