//! Which of a check's attempts speaks for it at the gate.
//!
//! It is the latest, unless that would hide a failure of the same text which nobody has accepted.

use crate::{AttemptSummary, CheckKey, Fingerprint, GateState, Scope, Standing, WorktreeId};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// A check as the worktree that asks has it now.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub key: &'a CheckKey,
    /// None for a check that has left its file.
    pub text: Option<&'a Fingerprint>,
    /// Within a round, only that round's attempts in that environment count.
    pub scope: &'a Scope,
    pub worktree: &'a WorktreeId,
}

#[derive(Clone, Copy)]
pub enum Among<'a> {
    All,
    /// Those that a person signed off or rejected.
    Reviewed,
    /// Those that failed or were decided for good. With a `branch` and outside a round, not those on another.
    Conclusive {
        branch: Option<&'a str>,
    },
}

/// What the rules ask of a store.
pub trait PastAttempts {
    type Error;

    /// The check's attempts that no other came after. There are several only after an import.
    ///
    /// Of those that a store has made itself, only the nearest worktree's count.
    fn last_attempts(&self, inquiry: Inquiry, among: Among) -> Result<Vec<AttemptSummary>, Self::Error>;

    /// The environments of `round` in which the check has an attempt.
    fn environments_tried(&self, key: &CheckKey, round: &str) -> Result<Vec<Option<String>>, Self::Error>;
}

type Found<Past> = Result<Option<AttemptSummary>, <Past as PastAttempts>::Error>;

impl Inquiry<'_> {
    /// None for a check that was never run. One on an earlier text speaks only if there is none on the present.
    pub fn speaking_attempt<Past: PastAttempts>(self, past: &Past) -> Found<Past> {
        let last = past.last_attempts(self, Among::All)?;
        let skip = last.iter().find(|it| it.state == GateState::Skipped).cloned();
        let Some(latest) = self.worst(last) else {
            return Ok(self.worst(past.last_attempts(Self { text: None, ..self }, Among::All)?));
        };
        if latest.state.standing() != Standing::SignedOff {
            return Ok(Some(latest));
        }
        let hidden = [
            self.rejection_overtaken(past, &latest)?,
            skip.map_or(Ok(None), |skip| self.failure_before_a_skip(past, &skip))?,
            self.failure_in_another_environment(past, &latest)?,
        ];
        Ok(hidden.into_iter().flatten().next().or(Some(latest)))
    }

    /// Whether the last word that a person has said on it is a rejection.
    pub fn stands_rejected<Past: PastAttempts>(self, past: &Past) -> Result<bool, Past::Error> {
        Ok(past.last_attempts(self, Among::Reviewed)?.iter().any(|last| last.state == GateState::Rejected))
    }

    /// A person may reject what she was reading after an agent has run it again. Only a person overrules her.
    fn rejection_overtaken<Past: PastAttempts>(self, past: &Past, latest: &AttemptSummary) -> Found<Past> {
        let is_of_another_worktree = |it: &AttemptSummary| !it.imported && !self.worktree.has_made(it);
        let gives_way = |it: &AttemptSummary| is_of_another_worktree(it) && self.worktree.has_made(latest);
        let mut reviewed = past.last_attempts(self, Among::Reviewed)?;
        reviewed.retain(|it| it.state == GateState::Rejected && !gives_way(it));
        Ok(self.worst(reviewed))
    }

    /// A skip mends nothing.
    fn failure_before_a_skip<Past: PastAttempts>(self, past: &Past, skip: &AttemptSummary) -> Found<Past> {
        let conclusive = past.last_attempts(self, Among::Conclusive { branch: skip.branch.as_deref() })?;
        Ok(self.worst(conclusive).filter(AttemptSummary::is_open_failure))
    }

    /// Seen from outside a round, a pass in one of its environments must not hide a failure in another.
    fn failure_in_another_environment<Past: PastAttempts>(
        self,
        past: &Past,
        latest: &AttemptSummary,
    ) -> Found<Past> {
        let is_in_question = self.scope.round.is_none() && latest.scope.environment.is_some();
        let Some(round) = latest.scope.round.as_ref().filter(|_| is_in_question) else { return Ok(None) };
        for environment in past.environments_tried(self.key, round)? {
            let scope = Scope { environment, ..latest.scope.clone() };
            let there = Inquiry { scope: &scope, ..self }.speaking_attempt(past)?;
            if let Some(failure) = there.filter(|it| it.text == latest.text && it.is_open_failure()) {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn worst(self, attempts: Vec<AttemptSummary>) -> Option<AttemptSummary> {
        worst_of(attempts, |attempt| self.worktree.has_made(attempt))
    }
}

/// The project's own gate, and each round and environment that one of `attempts` was made in.
pub fn scopes_tried(attempts: &[AttemptSummary]) -> Vec<Scope> {
    let scopes = attempts.iter().map(|it| (&it.scope.round, &it.scope.environment));
    let distinct = BTreeSet::from_iter(scopes.chain([(&None, &None)])).into_iter();
    distinct
        .map(|(round, environment)| Scope {
            round: round.clone(),
            environment: environment.clone(),
            build: None,
        })
        .collect()
}

/// Of attempts that nothing orders, the one that counts.
///
/// An attempt that `is_here` is not overruled by one that only waits for a person.
pub fn worst_of(
    attempts: Vec<AttemptSummary>,
    is_here: impl Fn(&AttemptSummary) -> bool,
) -> Option<AttemptSummary> {
    attempts.into_iter().max_by_key(|it| {
        let standing = it.state.standing();
        let failure = (standing == Standing::Failed, it.is_open_failure());
        (failure, is_here(it), standing, Reverse(it.state), it.attempt.clone())
    })
}
