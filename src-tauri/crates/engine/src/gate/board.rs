//! Every check with its sign-off.

use crate::review::is_checklist;
use crate::{Desk, Discovery, Result, Source};
use countersign_model::*;
use countersign_store::Reader;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};
use ts_rs::TS;

pub(crate) const RECENT_RESULTS: u32 = 10;

/// Many checks watch the same globs, and each fingerprint reads their files.
pub(crate) type WatchedFiles<'a> = HashMap<&'a [String], Option<Fingerprint>>;

/// Every check of the project, with its sign-off.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Board {
    pub files: Vec<BoardFile>,
    /// Files that look like test plans and have not been added.
    pub suggested_plans: Vec<String>,
    /// The last attempts of checks that had failed and are gone. Each keeps the gate closed until it is retired.
    pub removed: Vec<AttemptSummary>,
    /// Files that could not be read at all.
    pub problems: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub gate: GateCount,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BoardFile {
    pub kind: CheckKind,
    pub file: String,
    pub title: Option<String>,
    pub reading: Option<String>,
    /// Every row is one question, answered in the list itself.
    pub is_checklist: bool,
    pub rows: Vec<BoardRow>,
    pub cycles: Vec<CycleGate>,
    pub problems: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub gate: GateCount,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CycleGate {
    pub cycle: u32,
    pub gate: GateCount,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BoardRow {
    pub key: CheckKey,
    pub id: String,
    pub title: String,
    pub line: u32,
    pub cycle: Option<u32>,
    pub headings: Vec<String>,
    pub classification: Classification,
    pub classification_reason: String,
    pub state: GateState,
    pub signed_off: bool,
    pub next: Option<NextStep>,
    pub stale_because: Option<StaleCause>,
    /// The attempt that the state comes from.
    pub latest: Option<AttemptSummary>,
    /// That attempt's round is signed off, so only a new attempt can change the state.
    pub frozen: bool,
    /// The last ten, oldest first.
    pub recent: Vec<RecentResult>,
    pub flaky: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RecentResult {
    pub attempt: AttemptId,
    pub status: Status,
    pub state: GateState,
}

impl Board {
    /// For what keeps the gate closed and is in no row.
    pub(crate) fn closed_by(mut self, obstacle: Diagnostic) -> Self {
        self.gate.open = false;
        self.warnings.push(obstacle);
        self
    }
}

impl Desk {
    /// Of the whole project.
    pub fn board(&self) -> Result<Board> {
        self.board_of(&self.project.checks_to_sign_off(&[])?, &Scope::default())
    }

    pub(crate) fn board_of(&self, found: &Discovery, scope: &Scope) -> Result<Board> {
        let mut watched = WatchedFiles::new();
        let files = found.sources.iter().map(|source| self.board_file(source, scope, &mut watched));
        let files = files.collect::<Result<Vec<_>>>()?;
        let states = files.iter().flat_map(|file| &file.rows).map(|row| row.state);
        let removed = self.removed_checks(found, scope)?;
        let states = states.chain(removed.iter().map(|_| GateState::Removed));
        let results = files.iter().flat_map(|file| &file.rows);
        let results = results.map(|row| (&row.key, row.state, row.latest.as_ref().map(|it| &it.attempt)));
        let missing = self.missing_shards(scope.round.as_deref(), results)?.into_iter().map(|shard| {
            Diagnostic::new(".", format!("shard {shard} is missing"))
                .help("import its bundle, or run its checks here")
        });
        let board = Board {
            gate: GateCount::of(states, found.all_problems().count()),
            files,
            removed,
            suggested_plans: found.suggested_plans.clone(),
            problems: found.problems.clone(),
            warnings: found.warnings.clone(),
        };
        Ok(missing.fold(board, Board::closed_by))
    }

    fn board_file<'a>(
        &self,
        file: &'a Source,
        scope: &Scope,
        watched: &mut WatchedFiles<'a>,
    ) -> Result<BoardFile> {
        let rows = file
            .checks
            .iter()
            .map(|job| self.board_row(job.check(), scope, watched))
            .collect::<Result<Vec<_>>>()?;
        let cycles =
            rows.iter().filter_map(|row| row.cycle).chain(file.problems.iter().filter_map(|it| it.cycle));
        let cycles = BTreeSet::from_iter(cycles).into_iter().map(|cycle| {
            let states = rows.iter().filter(|row| row.cycle == Some(cycle)).map(|row| row.state);
            let invalid = file.problems.iter().filter(|problem| problem.cycle == Some(cycle)).count();
            CycleGate { cycle, gate: GateCount::of(states, invalid) }
        });
        Ok(BoardFile {
            kind: file.kind,
            file: file.file.clone(),
            title: file.title.clone(),
            reading: file.reading.clone(),
            is_checklist: is_checklist(file),
            cycles: cycles.collect(),
            problems: file.problems.clone(),
            warnings: file.warnings.clone(),
            gate: GateCount::of(rows.iter().map(|row| row.state), file.problems.len()),
            rows,
        })
    }

    pub(crate) fn inquiry<'a>(
        &'a self,
        key: &'a CheckKey,
        text: Option<&'a Fingerprint>,
        scope: &'a Scope,
    ) -> Inquiry<'a> {
        Inquiry { key, text, scope, worktree: self.project.worktree_id() }
    }

    /// The attempts that another store, or this one later, needs in order to give a check the same state.
    pub(crate) fn attempts_behind(
        &self,
        reader: &Reader,
        key: &CheckKey,
        text: Option<&Fingerprint>,
        scope: &Scope,
    ) -> Result<Vec<AttemptSummary>> {
        let inquiry = self.inquiry(key, text, scope);
        let mut attempts = reader.last_attempts(inquiry, Among::All)?;
        if attempts.is_empty() {
            attempts = reader.last_attempts(Inquiry { text: None, ..inquiry }, Among::All)?;
        }
        attempts.extend(inquiry.speaking_attempt(reader)?);
        Ok(attempts)
    }

    fn is_frozen(&self, scope: &Scope) -> Result<bool> {
        let Some(round) = &scope.round else { return Ok(false) };
        Ok(self.store.read(|reader| reader.is_round_signed(round))?)
    }

    pub(crate) fn board_row<'a>(
        &self,
        check: &'a Check,
        scope: &Scope,
        watched: &mut WatchedFiles<'a>,
    ) -> Result<BoardRow> {
        let text = check.text_fingerprint();
        let inquiry = self.inquiry(&check.key, Some(&text), scope);
        let (latest, recent) = self.store.read(|reader| -> Result<_> {
            Ok((inquiry.speaking_attempt(reader)?, reader.recent_attempts(&check.key, RECENT_RESULTS)?))
        })?;
        let watched =
            watched.entry(&check.watches).or_insert_with(|| self.project.watched(&check.watches).fingerprint);
        let stale_because = latest.as_ref().and_then(|attempt| stale_cause(attempt, &text, watched.as_ref()));
        let state = GateState::of_check(latest.as_ref(), stale_because);
        let frozen = latest.as_ref().map_or(Ok(false), |attempt| self.is_frozen(&attempt.scope))?;
        Ok(BoardRow {
            key: check.key.clone(),
            id: check.id.clone(),
            title: check.title.clone(),
            line: check.line,
            cycle: check.cycle,
            headings: check.headings.clone(),
            classification: check.classification,
            classification_reason: check.classification_reason.clone(),
            state,
            signed_off: state.standing() == Standing::SignedOff,
            next: NextStep::of(state, latest.as_ref().filter(|_| !frozen)),
            stale_because,
            latest,
            frozen,
            flaky: is_flaky(&recent),
            recent: oldest_first(&recent),
        })
    }
}

pub(crate) fn oldest_first(recent: &[AttemptSummary]) -> Vec<RecentResult> {
    let result = |it: &AttemptSummary| RecentResult {
        attempt: it.attempt.clone(),
        status: it.status,
        state: it.state,
    };
    recent.iter().rev().map(result).collect()
}
