//! Whether a check is signed off.

use crate::{Attempt, AttemptSummary, Ending, Fingerprint, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GateState {
    Approved,
    Waived,
    NotApplicable,
    Skipped,
    Rejected,
    Failed,
    Waiting,
    Stale,
    NeverRun,
    Removed,
}

/// What a state means for a caller, from best to worst. The worst of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    SignedOff,
    Waiting,
    Failed,
}

impl GateState {
    /// Of one attempt, whatever has changed since.
    pub fn of(attempt: &Attempt) -> Self {
        match attempt.decision().map(|decision| (decision.verdict, decision.waiver)) {
            Some((Verdict::Approved, false)) => Self::Approved,
            Some((Verdict::Approved, true)) => Self::Waived,
            Some((Verdict::Rejected, _)) => Self::Rejected,
            Some((Verdict::NotApplicable, _)) => Self::NotApplicable,
            // Should the check come back, it has to be run again.
            Some((Verdict::Retired, _)) => Self::Stale,
            Some((Verdict::Retry | Verdict::Withdrawn, _)) => Self::Waiting,
            None if attempt.is_disputed() => Self::Waiting,
            None if attempt.ending() == Some(Ending::Skipped) => Self::Skipped,
            None if attempt.has_failed() => Self::Failed,
            None => Self::Waiting,
        }
    }

    /// Of a check, from the attempt that speaks for it and what the check and its watched files are now.
    pub fn of_check(
        latest: Option<&AttemptSummary>,
        text: &Fingerprint,
        watched: Option<&Fingerprint>,
    ) -> Self {
        match latest {
            None => Self::NeverRun,
            Some(attempt) if attempt.text != *text => Self::Stale,
            Some(attempt) if attempt.state.is_approval() && attempt.watched.as_ref() != watched => {
                Self::Stale
            }
            Some(attempt) => attempt.state,
        }
    }

    pub fn is_approval(self) -> bool {
        matches!(self, Self::Approved | Self::Waived)
    }

    pub fn standing(self) -> Standing {
        match self {
            Self::Approved | Self::Waived | Self::NotApplicable | Self::Skipped => Standing::SignedOff,
            Self::Rejected | Self::Failed => Standing::Failed,
            Self::Waiting | Self::Stale | Self::NeverRun | Self::Removed => Standing::Waiting,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Approved => "approved",
            Self::Waived => "waived",
            Self::NotApplicable => "not_applicable",
            Self::Skipped => "skipped",
            Self::Rejected => "rejected",
            Self::Failed => "failed",
            Self::Waiting => "waiting",
            Self::Stale => "stale",
            Self::NeverRun => "never_run",
            Self::Removed => "removed",
        }
    }
}
