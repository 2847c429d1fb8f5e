//! The Run button beside code in a plan's prose, such as the command that starts the program under test.
//!
//! It belongs to no attempt, so its output is not stored. The last lines are kept for the reviewer to read.

use super::open_shells::Owner;
use super::snippets::Snippet;
use crate::{Desk, Result};
use countersign_capture::Console;
use countersign_formats::plans::prose_code;
use countersign_model::*;
use serde::Deserialize;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use ts_rs::TS;

const LINES_KEPT: usize = 200;

/// The prose around one check.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct PlanProse {
    pub file: String,
    pub key: CheckKey,
    /// The attempt that it is shown beside, which may be of another worktree.
    pub attempt: Option<AttemptId>,
}

/// The spans and blocks of `markdown` that get a Run button, as a reader sees them.
pub fn runnable_code(markdown: &str) -> Vec<String> {
    prose_code(markdown).into_iter().map(|code| code.shown).collect()
}

impl Desk {
    /// Starts the code that was `shown`, if the local file still has it. Call it inside a tokio runtime.
    pub fn run_plan_code(&self, prose: &PlanProse, shown: &str) -> Result<()> {
        let (desk, plan) = self.home_of(prose)?;
        let (check, redactor) = (desk.check(&prose.file, &prose.key)?, desk.redactor()?);
        let is_as_shown =
            |local: &str| local == shown || redactor.redact(local.as_bytes()) == shown.as_bytes();
        let local = prose_code(check.context.as_deref().unwrap_or_default());
        let code = local.into_iter().find(|code| is_as_shown(&code.shown)).ok_or_else(|| {
            Diagnostic::new(&check.file, "this code has changed")
                .help("retry the check, to see the plan as it is now written")
        })?;
        desk.run_in_open_shell(Owner::Plan(plan.clone()), Snippet::loose(code.script), || {
            printed().remove(&plan);
            Ok(Console::new(redactor, move |_, text| keep(plan.clone(), &text)))
        })
    }

    /// The last lines that the plan's code has printed. None unless its shell is open.
    pub fn plan_output(&self, prose: &PlanProse) -> Result<Option<Vec<String>>> {
        let (_, plan) = self.home_of(prose)?;
        let is_open = Owner::Plan(plan.clone()).has_a_shell();
        Ok(is_open.then(|| printed().get(&plan).cloned().unwrap_or_default().into()))
    }

    /// The desk of its worktree, and its file there.
    fn home_of(&self, prose: &PlanProse) -> Result<(Self, PathBuf)> {
        let attempt = prose.attempt.as_ref().map(|id| self.attempt(id)).transpose()?;
        let desk = attempt.map_or_else(|| self.clone(), |attempt| self.desk_of(&attempt));
        let plan = desk.project.root().join(&prose.file);
        Ok((desk, plan))
    }
}

fn keep(plan: PathBuf, text: &[u8]) {
    let mut printed = printed();
    let lines = printed.entry(plan).or_default();
    lines.extend(String::from_utf8_lossy(text).lines().map(|line| without_escapes(line).into_owned()));
    lines.drain(..lines.len().saturating_sub(LINES_KEPT));
}

fn printed() -> MutexGuard<'static, BTreeMap<PathBuf, VecDeque<String>>> {
    static PRINTED: Mutex<BTreeMap<PathBuf, VecDeque<String>>> = Mutex::new(BTreeMap::new());
    PRINTED.lock().unwrap_or_else(PoisonError::into_inner)
}
