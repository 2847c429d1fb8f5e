//! A launch of some checks, and the circumstances that all its attempts share.

use crate::{Fingerprint, RunId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Launcher {
    Terminal,
    Window,
    Agent,
}

/// The source tree as a run found it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SourceState {
    pub worktree: String,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// Paths with uncommitted changes; only the first few hundred.
    pub uncommitted: Vec<String>,
    /// Of the files' contents, less checkboxes and Countersign's own output. None outside git.
    pub tree: Option<Fingerprint>,
}

/// The release round, environment and build that a run counts towards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Scope {
    pub round: Option<String>,
    pub environment: Option<String>,
    pub build: Option<String>,
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Run {
    pub id: RunId,
    pub launcher: Launcher,
    /// The runner stays for a person's answers, and keeps the checks' processes alive meanwhile.
    pub attended: bool,
    pub host: String,
    pub os: String,
    pub source: SourceState,
    pub scope: Scope,
    pub shard: Option<Shard>,
}
