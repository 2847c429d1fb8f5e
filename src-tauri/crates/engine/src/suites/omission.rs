//! Tests that do not run, and how that is said.

use serde::Serialize;
use std::fmt;
use ts_rs::TS;

/// How many of the files that are left out for one reason are named.
const FILES_NAMED: usize = 5;

/// Why a test file does not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    NotThisProjects,
    Excluded,
    Configured,
    Unmatched,
    PassedOver,
    NoRunner,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LeftOut {
    /// A category, or some files.
    pub what: String,
    pub reason: String,
    /// None for a category, which only a request leaves out.
    #[serde(skip)]
    #[ts(skip)]
    pub(super) omission: Option<Omission>,
}

impl Omission {
    /// None if there are no `files`.
    pub(super) fn of(self, files: &[impl AsRef<str>]) -> Option<LeftOut> {
        let named: Vec<_> = files.iter().take(FILES_NAMED).map(AsRef::as_ref).collect();
        let what = match files.len() - named.len() {
            0 => named.join(", "),
            more => format!("{} and {more} more", named.join(", ")),
        };
        (!files.is_empty()).then(|| LeftOut { what, reason: self.reason().to_owned(), omission: Some(self) })
    }

    fn reason(self) -> &'static str {
        match self {
            Self::NotThisProjects => "in a fixture, a vendored folder or another project",
            Self::Excluded => "excluded in countersign.toml",
            Self::Configured => "left to a command in countersign.toml",
            Self::Unmatched => "matched by none of the request's patterns",
            Self::PassedOver => {
                "passed over by their runner as it is set up; add a [[suite.category]] to countersign.toml"
            }
            Self::NoRunner => "no runner is known for these; add a [[suite.category]] to countersign.toml",
        }
    }
}

impl LeftOut {
    /// Whether a plain `countersign suite` would have run it.
    pub(super) fn is_by_request(&self) -> bool {
        matches!(self.omission, None | Some(Omission::Unmatched))
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.what, self.reason)
    }
}
