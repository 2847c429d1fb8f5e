//! Freeing the console and files of old attempts that nothing rests on any more.

use crate::{Desk, Discovery, Result};
use countersign_model::*;
use countersign_store::{Durability, Predecessor, Reader};
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

pub const DEFAULT_DAYS_KEPT: u32 = 30;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// What a prune would remove, or has.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Pruning {
    pub attempts: Vec<AttemptSummary>,
    pub bytes: u64,
}

impl Desk {
    /// Changes nothing.
    pub fn preview_prune(&self, days_kept: u32) -> Result<Pruning> {
        let found = self.project.checks(&[])?;
        self.store.read(|reader| self.pruning(reader, &found, days_kept))
    }

    pub fn prune(&self, days_kept: u32) -> Result<Pruning> {
        let (found, reviewer) = (self.project.checks(&[])?, self.reviewer());
        let pruning = self.store.write(Durability::Person, |writer| -> Result<_> {
            let pruning = self.pruning(writer, &found, days_kept)?;
            writer.prune(&reviewer, pruning.attempts.iter().map(|summary| &summary.attempt))?;
            Ok(pruning)
        })?;
        self.store.wipe()?;
        self.project.remove_results_older_than(days_kept)?;
        Ok(pruning)
    }

    fn pruning(&self, reader: &Reader, found: &Discovery, days_kept: u32) -> Result<Pruning> {
        let kept = self.attempts_relied_on(reader, found)?;
        let cutoff = Timestamp(Timestamp::now().0 - i64::from(days_kept) * DAY_MS);
        let mut attempts = reader.replaced_attempts_with_evidence(cutoff)?;
        attempts.retain(|summary| !kept.contains(&summary.attempt));
        let bytes = reader.bytes_freed_by_pruning(&attempts.iter().map(|it| it.attempt.clone()).collect())?;
        Ok(Pruning { attempts, bytes })
    }

    /// Those that a gate, the inbox, a baseline or a signed round needs.
    fn attempts_relied_on(&self, reader: &Reader, found: &Discovery) -> Result<HashSet<AttemptId>> {
        let branch = self.project.branch();
        let mut current = Vec::new();
        for key in reader.attempted_keys()? {
            current.extend(reader.latest_attempts(&key)?);
            current.extend(reader.last_conclusive_attempt(&key, branch.as_deref(), &Scope::default())?);
        }
        for check in found.jobs().map(|job| &job.check) {
            let text = check.text_fingerprint();
            for scope in scopes_tried(&reader.latest_attempts(&check.key)?) {
                current.extend(self.attempts_behind(reader, &check.key, Some(&text), &scope)?);
            }
        }
        let mut kept = reader.shielded_attempts()?;
        kept.extend(reader.baseline_attempts()?);
        for shown_beside in [Predecessor::Baseline, Predecessor::Decided] {
            kept.extend(reader.predecessors(shown_beside, current.iter().filter(|it| it.needs_a_person()))?);
        }
        for summary in current {
            kept.extend(summary.decision.and_then(|decision| decision.carried_from));
            kept.insert(summary.attempt);
        }
        Ok(kept)
    }
}
