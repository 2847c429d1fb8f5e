//! One look at the project, which gives each check its state.

use super::lineage::Lineage;
use super::source::{Comparison, PresentSource, Watch};
use super::{BoardRow, RECENT_RESULTS, oldest_first};
use crate::project::{Settings, Snapshot};
use crate::{Desk, Result};
use countersign_model::*;
use countersign_store::Reader;
use std::rc::Rc;
use std::sync::Arc;

/// The files that a row names. It counts the others.
const FILES_IN_A_ROW: usize = TOUCHED_FILES_NAMED;

/// It remembers what it has read of the files and of git, so make a new one for each request.
pub(crate) struct Assessor<'a> {
    pub(crate) desk: &'a Desk,
    pub(crate) settings: Arc<Settings>,
    pub(crate) source: PresentSource<'a>,
    pub(super) lineage: Lineage<'a>,
}

/// Why an attempt no longer counts, with the files that are the cause.
pub(crate) struct Staleness {
    pub(crate) cause: StaleCause,
    pub(crate) files: Rc<[String]>,
}

impl From<StaleCause> for Staleness {
    fn from(cause: StaleCause) -> Self {
        Self { cause, files: Rc::default() }
    }
}

impl<'a> Assessor<'a> {
    pub(crate) fn new(desk: &'a Desk) -> Result<Self> {
        Self::on(desk, Arc::new(desk.project.settings()?), None)
    }

    /// For the source as `snapshot` has it, if one is given.
    pub(crate) fn on(
        desk: &'a Desk,
        settings: Arc<Settings>,
        snapshot: Option<Arc<Snapshot>>,
    ) -> Result<Self> {
        let source = desk
            .store
            .read(|reader| PresentSource::new(&desk.project, Arc::clone(&settings), reader, snapshot))?;
        Ok(Self { desk, settings, source, lineage: Lineage::new(&desk.project) })
    }

    pub(crate) fn branch(&self) -> Option<&str> {
        self.lineage.branch()
    }

    pub(crate) fn inquiry<'i>(
        &'i self,
        key: &'i CheckKey,
        text: Option<&'i Fingerprint>,
        scope: &'i Scope,
    ) -> Inquiry<'i> {
        Inquiry { key, text, sources: None, scope, worktree: self.desk.project.worktree_id() }
    }

    /// The fingerprint by which the attempts of `check` are found. Those of an earlier recipe are compared by
    /// that, until there is one of the present recipe.
    pub(crate) fn text_of(&self, reader: &Reader, check: &Check, scope: &Scope) -> Result<Fingerprint> {
        let is_present = check.kind != CheckKind::Case || reader.has_later_fingerprint(&check.key, scope)?;
        Ok(if is_present { check.text_fingerprint() } else { check.first_fingerprint() })
    }

    pub(crate) fn row(&self, check: &Check, scope: &Scope) -> Result<BoardRow> {
        self.row_under(check, scope, self.source.watch(check, scope))
    }

    /// As `--fresh` has it: an approval must also have been given on the whole present source.
    pub(crate) fn fresh_row(&self, check: &Check, scope: &Scope) -> Result<BoardRow> {
        let row = self.row(check, scope)?;
        if !row.state.is_approval() {
            return Ok(row);
        }
        // On the whole source another attempt may speak, and it is no better for failing under the narrower watch.
        let row = self.row_under(check, scope, Some(self.source.whole(check)))?;
        let carry = row.latest.as_ref().and_then(|it| it.decision.as_ref()?.carry);
        let is_forward = row.state.is_approval() && carry == Some(Carry::Forward);
        if !is_forward {
            return Ok(row);
        }
        self.desk.store.read(|reader| self.as_stale(reader, row, StaleCause::CarriedForward.into()))
    }

    fn row_under(&self, check: &Check, scope: &Scope, watch: Option<Rc<Watch>>) -> Result<BoardRow> {
        self.desk.store.read(|reader| {
            let text = self.text_of(reader, check, scope)?;
            let latest = self.speaking_attempt(
                reader,
                self.inquiry(&check.key, Some(&text), scope),
                watch.as_deref(),
            )?;
            let stale = latest
                .as_ref()
                .map(|it| self.staleness(reader, it, &text, watch.as_deref()))
                .transpose()?
                .flatten();
            let round = latest.as_ref().and_then(|it| it.scope.round.as_deref());
            let frozen = round.map_or(Ok(false), |round| reader.is_round_signed(round))?;
            let recent = reader.recent_attempts(&check.key, RECENT_RESULTS)?;
            let present_text =
                if check.kind == CheckKind::Case { check.text_fingerprint() } else { text.clone() };
            let mut changed_from = self.changed_from(reader, check, &present_text)?;
            // The settings that make an approval stale play no part in a round.
            changed_from.retain(|earlier| scope.round.is_none() || !check.has_text(&earlier.text));

            let mut state = GateState::of_check(latest.as_ref(), None);
            let mut next = NextStep::of(state, latest.as_ref().filter(|_| !frozen));
            if !changed_from.is_empty() && state.standing() == Standing::SignedOff {
                (state, next) = (GateState::Waiting, Some(NextStep::Accept));
            }
            let row = BoardRow {
                key: check.key.clone(),
                id: check.id.clone(),
                title: check.title.clone(),
                line: check.line,
                cycle: check.cycle,
                headings: check.headings.clone(),
                fields: CaseFields { columns: Vec::new(), ..check.fields.clone() },
                classification: check.classification,
                classification_reason: check.classification_reason.clone(),
                state,
                signed_off: state.standing() == Standing::SignedOff,
                next,
                stale_because: None,
                stale_reason: None,
                changed_files: Vec::new(),
                changed: changed_from.first().map(|it| self.what_changed(reader, it, check)).transpose()?,
                latest,
                frozen,
                is_asking: false,
                can_start: true,
                flaky: is_flaky(&recent),
                recent: oldest_first(&recent),
            };
            let row = match stale {
                Some(stale) => self.as_stale(reader, row, stale)?,
                None => row,
            };
            let has_question = row.latest.as_ref().is_some_and(|it| it.question.is_some());
            let is_asking = has_question && row.state != GateState::Stale && !frozen;
            let can_start = row.latest.as_ref().is_none_or(|it| it.allows_another(is_asking));
            Ok(BoardRow { is_asking, can_start, ..row })
        })
    }

    fn as_stale(&self, reader: &Reader, row: BoardRow, stale: Staleness) -> Result<BoardRow> {
        Ok(BoardRow {
            state: GateState::Stale,
            signed_off: false,
            next: Some(NextStep::Test),
            stale_because: Some(stale.cause),
            stale_reason: Some(self.explain(reader, row.latest.as_ref().map(|it| &it.run), &stale)?),
            changed_files: stale.files.iter().take(FILES_IN_A_ROW).cloned().collect(),
            ..row
        })
    }

    pub(crate) fn speaking_attempt(
        &self,
        reader: &Reader,
        inquiry: Inquiry,
        watch: Option<&Watch>,
    ) -> Result<Option<AttemptSummary>> {
        let is_present = |tested: &TestedSource| {
            watch.map_or(Ok(true), |watch| self.source.is_present(reader, tested, watch))
        };
        Ok(inquiry.speaking_attempt_on(reader, is_present)?)
    }

    fn staleness(
        &self,
        reader: &Reader,
        attempt: &AttemptSummary,
        text: &Fingerprint,
        watch: Option<&Watch>,
    ) -> Result<Option<Staleness>> {
        if let Some(cause) = attempt.stale_by_text(text) {
            return Ok(Some(cause.into()));
        }
        if let Some(Decision { carried_from: Some(original), carry: Some(_), .. }) = &attempt.decision
            && reader.summary(original)?.is_none_or(|it| it.state.standing() != Standing::SignedOff)
        {
            return Ok(Some(StaleCause::OriginalUndone.into()));
        }
        watch
            .filter(|_| attempt.can_go_stale())
            .map_or(Ok(None), |watch| self.stale_by_source(reader, attempt, watch))
    }

    pub(crate) fn stale_by_source(
        &self,
        reader: &Reader,
        attempt: &AttemptSummary,
        watch: &Watch,
    ) -> Result<Option<Staleness>> {
        let touched = self.source.touched(attempt, watch);
        let changed =
            if watch.is_narrowed() { StaleCause::WatchedFileChanged } else { StaleCause::SourceChanged };
        Ok(match self.source.compare(reader, &attempt.source(), watch)? {
            Comparison::Changed(files) if !files.iter().any(|file| touched.contains(file)) => {
                Some(Staleness { cause: changed, files })
            }
            _ if !touched.is_empty() => {
                Some(Staleness { cause: StaleCause::SourceTouched, files: touched.into() })
            }
            Comparison::Unknown => Some(StaleCause::SourceUnknown.into()),
            Comparison::Same | Comparison::Changed(_) => None,
        })
    }

    pub(crate) fn explain(&self, reader: &Reader, run: Option<&RunId>, stale: &Staleness) -> Result<String> {
        let Staleness { cause, files } = stale;
        let named = match &files[..] {
            [] => return Ok(cause.to_string()),
            [first, second, third, _, _, ..] => {
                format!("{first}, {second}, {third} and {} more", files.len() - 3)
            }
            few => few.join(", "),
        };
        if *cause != StaleCause::SourceTouched {
            return Ok(format!("{cause}: {named}"));
        }
        // One line that does for all the run's checks.
        let of_the_run = run.map(|run| reader.files_touched_in(run)).transpose()?.unwrap_or_default();
        let of_the_run = of_the_run.iter().map(|name| self.source.shown(name));
        let mut new = std::collections::BTreeSet::from_iter(of_the_run.chain(files.iter().cloned()));
        new.retain(|it| !self.settings.rewritten.contains(it));
        let line = toml::Value::from(Vec::from_iter(self.settings.rewritten.iter().cloned().chain(new)));
        let was = if files.len() == 1 { "was" } else { "were" };
        Ok(format!(
            "{named} {was} written to while it ran; if a check does that, list it under `rewritten` in {SETTINGS_FILE}, \
             and run it again: rewritten = {line}"
        ))
    }

    /// The attempts that another store, or this one later, needs in order to give `check` the same state.
    pub(crate) fn attempts_behind(
        &self,
        reader: &Reader,
        key: &CheckKey,
        check: Option<&Check>,
        scope: &Scope,
    ) -> Result<Vec<AttemptSummary>> {
        let text = check.map(|check| self.text_of(reader, check, scope)).transpose()?;
        let inquiry = self.inquiry(key, text.as_ref(), scope);
        let mut attempts = reader.last_attempts(inquiry, Among::All)?;
        if attempts.is_empty() {
            attempts = reader.last_attempts(Inquiry { text: None, ..inquiry }, Among::All)?;
        }
        let watches = check
            .into_iter()
            .flat_map(|check| [self.source.watch(check, scope), Some(self.source.whole(check))]);
        for watch in watches.chain([None]) {
            attempts.extend(self.speaking_attempt(reader, inquiry, watch.as_deref())?);
        }
        attempts.extend(inquiry.objection(reader)?);
        attempts.extend(match check {
            Some(check) => self.changed_from(reader, check, &check.text_fingerprint())?,
            None => self.removed_from(reader, key)?,
        });
        Ok(attempts)
    }
}
