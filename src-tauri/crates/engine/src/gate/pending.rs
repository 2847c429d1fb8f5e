//! The checks that the gate is waiting for and that a machine can start.

use super::Gates;
use crate::assess::{Assessor, BoardRow};
use crate::{Discovery, Result};
use countersign_model::*;
use std::collections::HashSet;

impl Gates<'_> {
    /// Keeps those of `found` that a run would bring nearer to their sign-off in `scope`.
    pub fn only_pending(&self, mut found: Discovery, scope: &Scope, fresh: bool) -> Result<Discovery> {
        let (assessor, mut pending) = (Assessor::new(self.desk)?, HashSet::new());
        for check in found.checks().filter(|check| check.kind == CheckKind::Task || !needs_hands(check)) {
            let row = if fresh { assessor.fresh_row(check, scope)? } else { assessor.row(check, scope)? };
            // Until a manual task has an attempt, nobody knows of it, and it could be deleted with nobody asked.
            let is_chosen =
                if needs_hands(check) { row.state == GateState::NeverRun } else { is_pending(&row) };
            pending.extend(is_chosen.then(|| check.key.clone()));
        }
        found.retain(|check| pending.contains(&check.key), |_| true);
        Ok(found)
    }
}

fn is_pending(row: &BoardRow) -> bool {
    let is_running = row.latest.as_ref().is_some_and(|it| it.ending.is_none());
    (matches!(row.next, Some(NextStep::Test | NextStep::Retest)) && !is_running) || was_cut_off(row)
}

/// A check that was cut off needs no person if a machine can start it again.
pub(super) fn next_step(check: &Check, row: &BoardRow) -> Option<NextStep> {
    if was_cut_off(row) && !needs_hands(check) { Some(NextStep::Test) } else { row.next }
}

/// It asks a person only to start it again.
fn was_cut_off(row: &BoardRow) -> bool {
    let ending = row.latest.as_ref().and_then(|it| it.ending);
    row.next == Some(NextStep::Review) && matches!(ending, Some(Ending::Interrupted | Ending::Stopped))
}

fn needs_hands(check: &Check) -> bool {
    check.has_manual_step() || check.is_done_by_hand()
}
