//! Asking about past attempts.

use crate::{AttemptId, AttemptSummary, GateState, Status, Timestamp};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Every field that is given must match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct HistoryFilter {
    /// A check's key or id.
    pub check: Option<String>,
    pub file: Option<String>,
    pub state: Option<GateState>,
    pub status: Option<Status>,
    pub reviewer: Option<String>,
    pub branch: Option<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// The last attempt of the previous page.
    pub before: Option<AttemptId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SearchHit {
    #[serde(flatten)]
    pub summary: AttemptSummary,
    /// The console line that matched, counted from 0. None for a title, a note or a `Covers`.
    pub line: Option<u64>,
    pub excerpt: String,
}
