//! A release round: the same checks tested again for one release, in each of its environments.

use crate::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Something that happened to the round that its entry names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoundEvent {
    Started(RoundPlan),
    BuildChanged(Option<String>),
    Signed(SignOff),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RoundPlan {
    /// Every check in these files is in the round, also one added later. With no file and no key, all are.
    pub files: Vec<String>,
    /// Single checks from other files.
    pub keys: Vec<CheckKey>,
    /// With none, there is one that has no name.
    pub environments: Vec<String>,
    pub build: Option<String>,
}

impl RoundPlan {
    pub fn includes(&self, file: &str, key: &CheckKey) -> bool {
        self.is_whole_project() || self.files.iter().any(|chosen| chosen == file) || self.keys.contains(key)
    }

    pub fn is_whole_project(&self) -> bool {
        self.files.is_empty() && self.keys.is_empty()
    }
}

/// A round as it stood when a person put her name to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignOff {
    pub signature: Signature,
    pub rows: Vec<RoundRow>,
    /// The checks and files that were invalid.
    pub problems: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Signature {
    pub signer: String,
    pub at: Timestamp,
    /// Why it was signed although its gate was closed.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RoundRow {
    pub check: Check,
    /// One for each environment, in the round's order.
    pub cells: Vec<RoundCell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RoundCell {
    pub environment: Option<String>,
    pub state: GateState,
    pub attempt: Option<AttemptId>,
    /// Of the attempt and its decision.
    pub build: Option<String>,
    pub reviewer: Option<String>,
    pub note: Option<String>,
    /// The round's earlier attempts in this environment that were rejected, oldest first.
    pub rejections: Vec<AttemptId>,
}

impl RoundRow {
    /// The worst of its environments, so that a pass in one hides nothing in another.
    pub fn standing(&self) -> Standing {
        self.cells.iter().map(|cell| cell.state.standing()).max().unwrap_or(Standing::Waiting)
    }

    /// Whether it failed anywhere, be that waived or not.
    fn is_failing(&self) -> bool {
        self.standing() == Standing::Failed || self.cells.iter().any(|cell| cell.state == GateState::Waived)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub name: String,
    /// With the build as last updated.
    pub plan: RoundPlan,
    pub started_at: Timestamp,
    pub sign_off: Option<SignOff>,
}

impl Round {
    /// None unless `events` hold its start. What comes after the sign-off changes nothing.
    pub fn replay(name: &str, events: impl IntoIterator<Item = (RoundEvent, Timestamp)>) -> Option<Self> {
        events.into_iter().fold(None, |round: Option<Self>, (event, at)| match (round, event) {
            (None, RoundEvent::Started(plan)) => {
                Some(Self { name: name.to_owned(), plan, started_at: at, sign_off: None })
            }
            (Some(round), RoundEvent::BuildChanged(build)) if round.sign_off.is_none() => {
                Some(Self { plan: RoundPlan { build, ..round.plan }, ..round })
            }
            (Some(round), RoundEvent::Signed(sign_off)) if round.sign_off.is_none() => {
                Some(Self { sign_off: Some(sign_off), ..round })
            }
            (round, _) => round,
        })
    }

    /// One for each environment.
    pub fn scopes(&self) -> Vec<Scope> {
        let scope = |environment| Scope {
            round: Some(self.name.clone()),
            environment,
            build: self.plan.build.clone(),
        };
        match self.plan.environments.as_slice() {
            [] => vec![scope(None)],
            named => named.iter().map(|environment| scope(Some(environment.clone()))).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RoundChange {
    NewlyFailing,
    Fixed,
    New,
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ChangedCheck {
    pub change: RoundChange,
    pub key: CheckKey,
    pub id: String,
    pub title: String,
}

/// How the checks fare `now`, beside the round `before`.
pub fn compare_rounds(before: &[RoundRow], now: &[RoundRow]) -> Vec<ChangedCheck> {
    let by_key = |rows: &[RoundRow]| -> std::collections::HashMap<CheckKey, bool> {
        rows.iter().map(|row| (row.check.key.clone(), row.is_failing())).collect()
    };
    let (failed_before, present) = (by_key(before), by_key(now));
    let changes = now.iter().filter_map(|row| match failed_before.get(&row.check.key) {
        None => Some((RoundChange::New, row)),
        Some(false) if row.is_failing() => Some((RoundChange::NewlyFailing, row)),
        Some(true) if !row.is_failing() && row.standing() == Standing::SignedOff => {
            Some((RoundChange::Fixed, row))
        }
        Some(_) => None,
    });
    let dropped = before.iter().filter(|row| !present.contains_key(&row.check.key));
    let mut changes: Vec<_> = changes
        .chain(dropped.map(|row| (RoundChange::Dropped, row)))
        .map(|(change, RoundRow { check, .. })| ChangedCheck {
            change,
            key: check.key.clone(),
            id: check.id.clone(),
            title: check.title.clone(),
        })
        .collect();
    changes.sort_by_key(|changed| changed.change);
    changes
}

/// Why a round cannot be used as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoundError {
    #[error("there is no round called \"{given}\"; {}", listed("rounds", .known))]
    Unknown { given: String, known: Vec<String> },
    #[error("round {round} {}; {}", lacks(.given.as_deref()), listed("named environments", .known))]
    UnknownEnvironment { round: String, given: Option<String>, known: Vec<String> },
    #[error("an environment belongs to a round, and no round was given")]
    EnvironmentWithoutRound,
    #[error("there is already a round called \"{0}\"")]
    Exists(String),
    #[error("round {0} has been signed off, and can no longer change")]
    Signed(String),
    #[error("round {0} has attempts that are still running or being answered")]
    StillRunning(String),
    #[error("the gate of round {round} is closed:\n{}", .open.join("\n"))]
    GateClosed { round: String, open: Vec<String> },
}

impl RoundError {
    pub fn help(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "choose one of those, or start it",
            Self::UnknownEnvironment { .. } => "choose one of the round's own environments",
            Self::EnvironmentWithoutRound => "name the round too",
            Self::Exists(_) => "choose another name",
            Self::Signed(_) => "start a new round to test again",
            Self::StillRunning(_) => "decide or stop them, then sign",
            Self::GateClosed { .. } => "finish these, or give a reason for signing without them",
        }
    }
}

fn listed(things: &str, known: &[String]) -> String {
    if known.is_empty() {
        format!("there are no {things}")
    } else {
        format!("the {things} are {}", known.join(", "))
    }
}

fn lacks(environment: Option<&str>) -> String {
    environment
        .map_or_else(|| "needs an environment".to_owned(), |name| format!("has no environment \"{name}\""))
}
