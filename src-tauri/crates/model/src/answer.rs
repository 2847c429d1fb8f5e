//! What a person is asked during an attempt, and what she says.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    /// The runner waits for a manual step to be done or an assert to be judged.
    Step { step: usize },
    /// The runner waits for the values of variables that the step's command uses.
    Variables { step: usize, names: Vec<String> },
    /// The machine has finished: Approve, Reject or Retry.
    Checkpoint,
    /// Nothing is running, and somebody has to start it.
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Done,
    Blocked,
    Holds,
    DoesNotHold,
    /// An assert passed over by "Done up to here".
    NotChecked,
}

impl Reply {
    pub fn is_for_an_assert(self) -> bool {
        matches!(self, Self::Holds | Self::DoesNotHold | Self::NotChecked)
    }
}

/// A person's word on one step. A later answer to the same step replaces it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Answer {
    pub step: usize,
    pub reply: Reply,
    pub reviewer: String,
    pub note: Option<String>,
    pub ticket: Option<String>,
}

impl Answer {
    pub fn objects(&self) -> bool {
        matches!(self.reply, Reply::DoesNotHold | Reply::Blocked)
    }
}

/// A press of the Run button beside a manual step's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SnippetRequest {
    pub step: usize,
    pub snippet: usize,
}
