//! Whether everything is signed off, and what is not.

mod pending;
#[cfg(test)]
mod tests;

use crate::assess::Assessments;
use crate::assess::{Assessor, UnseenText};
use crate::desk::service;
use crate::rounds::Rounds;
use crate::{Discovery, Result};
use countersign_model::*;
use serde::Serialize;
use std::sync::Arc;

const WHY_REMOVED: &str = "it has left the checks; put it back, or have a person retire it";
const WHY_FROZEN: &str = "it was left open in a round that is signed off, so it has to be run again";

#[derive(Clone, Debug, Default)]
pub struct GateRequest {
    /// With none, the whole project.
    pub files: Vec<String>,
    pub cycle: Option<u32>,
    /// Approvals must have been given on the present source tree.
    pub fresh: bool,
    pub round: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    pub open: bool,
    pub checks: Vec<GateEntry>,
    /// Invalid checks and unreadable files. They keep it closed.
    pub problems: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub missing_shards: Vec<Shard>,
    /// What keeps it closed that no single check shows.
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct GateEntry {
    #[serde(skip)]
    pub(crate) check: Arc<Check>,
    pub id: String,
    pub key: CheckKey,
    pub file: String,
    pub title: String,
    pub cycle: Option<u32>,
    pub environment: Option<String>,
    pub state: GateState,
    pub attempt: Option<AttemptId>,
    /// As [`crate::BoardRow::frozen`].
    #[serde(skip)]
    pub frozen: bool,
    /// Why it is in that state, where the state does not say.
    pub reason: Option<String>,
    /// The first of the files that make it stale.
    pub changed_files: Vec<String>,
    /// What brings it nearer to its sign-off.
    #[serde(skip)]
    pub next: Option<NextStep>,
}

impl Gate {
    pub fn standing(&self) -> Standing {
        let least = if self.open { Standing::SignedOff } else { Standing::Waiting };
        self.checks.iter().map(|entry| entry.state.standing()).fold(least, Standing::max)
    }

    fn of(
        checks: Vec<GateEntry>,
        found: &Discovery,
        missing_shards: Vec<Shard>,
        absent: Vec<Diagnostic>,
    ) -> Self {
        let problems: Vec<_> = found.all_problems().cloned().collect();
        let count = GateCount::of(checks.iter().map(|entry| entry.state), problems.len());
        let mut reasons: Vec<_> =
            missing_shards.iter().map(|shard| format!("shard {shard} is missing")).collect();
        reasons.extend(absent.iter().map(|it| format!("{it}; {}", it.help.as_deref().unwrap_or_default())));
        if !count.open && !checks.is_empty() && count.outstanding() == 0 {
            reasons.push("every check was skipped, so nothing was tested".to_owned());
        }
        let warnings = found.all_warnings().cloned().collect();
        Self { open: count.open && reasons.is_empty(), checks, problems, warnings, missing_shards, reasons }
    }
}

impl GateEntry {
    pub(crate) fn new(
        check: &Check,
        environment: Option<String>,
        state: GateState,
        attempt: Option<AttemptId>,
    ) -> Self {
        let Check { id, key, file, title, cycle, .. } = check.clone();
        let check = Arc::new(check.clone());
        Self {
            check,
            id,
            key,
            file,
            title,
            cycle,
            environment,
            state,
            attempt,
            frozen: false,
            reason: None,
            changed_files: Vec::new(),
            next: NextStep::of(state, None),
        }
    }
}

service! {
    /// Says whether a project or a round is signed off.
    Gates
}

impl Gates<'_> {
    pub fn gate(&self, request: &GateRequest) -> Result<Gate> {
        let assessor = Assessor::new(self.desk)?;
        let (found, mut checks) = match &request.round {
            Some(name) => self.round_entries(name, request)?,
            None => self.project_entries(&assessor, request)?,
        };
        checks.retain(|entry| request.cycle.is_none_or(|cycle| entry.cycle == Some(cycle)));
        if request.fresh && request.round.is_some() {
            checks.iter_mut().try_for_each(|entry| self.require_fresh(&assessor, entry))?;
        }
        checks.iter_mut().try_for_each(|entry| self.explain(entry))?;
        let results = checks.iter().map(|entry| (&entry.key, entry.state, entry.attempt.as_ref()));
        let missing_shards = Assessments::of(self.desk).missing_shards(request.round.as_deref(), results)?;
        let found = found.in_cycle(request.cycle);
        let mut found = if checks.is_empty() { found.require_checks() } else { found };
        let is_whole = request.round.is_none() && request.files.is_empty();
        let mut absent = if is_whole { assessor.absent_checks()? } else { Vec::new() };
        absent.extend(Assessments::of(self.desk).unseen_in(&found)?.iter().map(UnseenText::obstacle));
        // A round has them among its problems, but they only wait for a person.
        absent.extend(found.problems.extract_if(.., |problem| UnseenText::made(problem)));
        Ok(Gate::of(checks, &found, missing_shards, absent))
    }

    fn project_entries(
        &self,
        assessor: &Assessor,
        request: &GateRequest,
    ) -> Result<(Discovery, Vec<GateEntry>)> {
        let found =
            assessor.source.snapshot_during(|| self.desk.project.checks_to_sign_off(&request.files))?;
        let (mut entries, scope) = (Vec::new(), Scope::default());
        for check in found.checks() {
            let row = if request.fresh {
                assessor.fresh_row(check, &scope)?
            } else {
                assessor.row(check, &scope)?
            };
            let next = pending::next_step(check, &row);
            let entry = GateEntry::new(check, None, row.state, row.latest.map(|latest| latest.attempt));
            let changed = row.changed.filter(|_| row.state.standing() == Standing::Waiting).map(|what| {
                format!("{what} changed after it had run; undo that, or have a person accept it")
            });
            let left_open = (row.frozen && row.state == GateState::Waiting).then(|| WHY_FROZEN.to_owned());
            let reason = match (row.stale_reason, changed) {
                (Some(stale), Some(changed)) => Some(format!("{stale}; {changed}")),
                (stale, changed) => stale.or(changed).or(left_open),
            };
            entries.push(GateEntry {
                frozen: row.frozen,
                reason,
                changed_files: row.changed_files,
                next,
                ..entry
            });
        }
        for summary in assessor.removed_checks(&found, &request.files, &scope)? {
            let last = self.desk.attempt(&summary.attempt)?;
            let state = if !last.listed && Assessments::of(self.desk).was_never_listed(&last.check) {
                summary.state
            } else {
                GateState::Removed
            };
            entries.push(GateEntry::new(&last.check, None, state, Some(summary.attempt)));
        }
        Ok((found, entries))
    }

    fn round_entries(&self, name: &str, request: &GateRequest) -> Result<(Discovery, Vec<GateEntry>)> {
        let round = Rounds::of(self.desk).round(name)?;
        let is_asked_for = |file: &String| request.files.is_empty() || request.files.contains(file);
        let rows = round.rows.iter().filter(|row| is_asked_for(&row.check.file));
        let entries = rows.flat_map(|RoundRow { check, cells }| {
            cells
                .iter()
                .map(|cell| GateEntry::new(check, cell.environment.clone(), cell.state, cell.attempt.clone()))
        });
        let frozen = round.summary.signature.is_some();
        let entries = entries.map(|entry| GateEntry { frozen, ..entry }).collect();
        let mut problems: Vec<_> =
            round.problems.into_iter().filter(|problem| is_asked_for(&problem.file)).collect();
        let is_in_round = |file: &&String| {
            round.rows.iter().any(|row| row.check.file == **file)
                || problems.iter().any(|it| it.file == **file)
        };
        let strangers = request.files.iter().filter(|file| !is_in_round(file)).map(|file| {
            Diagnostic::new(file, format!("round {name} has no check in this file"))
                .help("check its path; `countersign round show` lists the round's checks")
        });
        problems.extend(Vec::from_iter(strangers));
        Ok((Discovery { problems, ..Discovery::default() }, entries))
    }

    /// For a round, whose results are its own whatever the source.
    fn require_fresh(&self, assessor: &Assessor, entry: &mut GateEntry) -> Result<()> {
        let Some(approved) =
            self.desk.summary_of(entry.attempt.as_ref().filter(|_| entry.state.is_approval()))?
        else {
            return Ok(());
        };
        let whole = assessor.source.whole(&entry.check);
        if let Some(stale) =
            self.desk.store.read(|reader| assessor.stale_by_source(reader, &approved, &whole))?
        {
            let reason =
                self.desk.store.read(|reader| assessor.explain(reader, Some(&approved.run), &stale))?;
            (entry.state, entry.reason) = (GateState::Stale, Some(reason));
        }
        Ok(())
    }

    fn explain(&self, entry: &mut GateEntry) -> Result<()> {
        let attempt = entry.attempt.as_ref().filter(|_| entry.state != GateState::Approved);
        let attempt = attempt.map(|id| self.desk.attempt(id)).transpose()?;
        entry.reason = entry.reason.take().or_else(|| match (entry.state, attempt) {
            (GateState::Removed, _) => Some(WHY_REMOVED.to_owned()),
            (GateState::Stale, _) | (_, None) => None,
            (_, Some(attempt)) => match attempt.decision() {
                Some(decision) => decision.note.clone(),
                None => checkpoint_reason(&attempt).map(|reason| reason.to_string()),
            },
        });
        Ok(())
    }
}
