//! What checking a store or a bundle found.

use crate::{AttemptId, Digest, OriginId};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Verification {
    pub records: usize,
    pub blobs: usize,
    pub chains: Vec<ChainHead>,
    /// With none, it is intact.
    pub faults: Vec<Fault>,
}

/// The end of one origin's chain. Kept somewhere else, it shows later whether the chain was rewritten.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ChainHead {
    pub origin: OriginId,
    pub records: u64,
    pub hash: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Fault {
    pub kind: FaultKind,
    pub attempt: Option<AttemptId>,
    /// The id of the attempt's check, where that can still be read.
    pub task_id: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    ChangedRecord,
    RemovedRecord,
    ChangedBlob,
    LostBlob,
    /// A table that is derived from the records says something else than they do.
    ChangedView,
    DamagedDatabase,
    DamagedBundle,
}

impl Verification {
    pub fn add(&mut self, kind: FaultKind, attempt: Option<AttemptId>, message: String) {
        self.faults.push(Fault { kind, attempt, task_id: None, message });
    }
}
