//! Keeping the tables that are views of the record log in step with it.
//!
//! A change to what they hold for the same records needs a higher `VIEWS_VERSION`.

use crate::{Result, Writer};
use countersign_model::{
    Acceptance, AttemptId, AttemptSummary, Entry, Event, Fingerprint, Queued, RecordHeader, RoundEvent,
    Succession,
};
use rusqlite::types::Value;
use rusqlite::{params, params_from_iter};
use std::sync::{Arc, LazyLock};

/// The columns of `attempts` that follow from the summary.
const SUMMARY_COLUMNS: &str =
    "text, queued_at, task_id, file, status, state, live, needs_person, reviewer, decided_at,
                               source, version, changed_from, baseline, reviewed, objection, summary";
const SUMMARY_PLACES: &str = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?";

impl Writer<'_> {
    pub(crate) fn update_views(&mut self, position: i64, header: &RecordHeader, entry: &Entry) -> Result<()> {
        match entry {
            Entry::RunStarted(run) => {
                // Another machine's run is not ours to wait for, to stop or to declare dead.
                self.execute(
                    "INSERT INTO runs (id, record, sharded, ended) VALUES (?, ?, ?, ?)",
                    params![
                        run.id.as_str(),
                        position,
                        run.shard.is_some(),
                        self.is_imported(&header.origin)?
                    ],
                )?;
            }
            Entry::StopRequested(run) => {
                if !self.is_imported(&header.origin)? {
                    self.execute("UPDATE runs SET stop_requested = 1 WHERE id = ?", [run.as_str()])?;
                }
            }
            Entry::RunEnded(run) => {
                if !self.is_imported(&header.origin)? {
                    self.execute("UPDATE runs SET ended = 1 WHERE id = ?", [run.as_str()])?;
                }
            }
            Entry::Ordered(succession) => self.add_succession(position, succession)?,
            Entry::Purged(_) => {}
            Entry::Listed(listed) => {
                self.execute(
                    "INSERT INTO file_lists VALUES (?, ?)",
                    params![position, listed.fingerprint.as_str()],
                )?;
            }
            Entry::Written(written) => self.add_written_files(position, written)?,
            Entry::Accepted(Acceptance { key, attempt, from, to, .. }) => {
                let to = to.as_ref().map(Fingerprint::as_str);
                let values = params![position, key.as_str(), attempt.as_str(), from.as_str(), to];
                self.execute("INSERT INTO acceptances VALUES (?, ?, ?, ?, ?)", values)?;
            }
            Entry::ComparisonRule(rule) => {
                self.execute(
                    "INSERT INTO comparison_rules VALUES (?, ?)",
                    params![position, rule.key.as_str()],
                )?;
            }
            Entry::Defect(id, _) => {
                self.execute("INSERT INTO defect_records VALUES (?, ?)", params![position, id.as_str()])?;
            }
            // It accepts a text as it is, and is about no attempt.
            Entry::Seen(seen) => {
                let values = params![position, seen.plan.as_str(), seen.text.as_str()];
                self.execute("INSERT INTO acceptances VALUES (?1, ?2, '', ?3, ?3)", values)?;
            }
            Entry::Round(name, event) => {
                let enrols = matches!(event, RoundEvent::Enrolled(_));
                let signs = matches!(event, RoundEvent::Signed(_));
                self.execute(
                    "INSERT INTO round_records VALUES (?, ?, ?, ?)",
                    params![position, name, enrols, signs],
                )?;
            }
            Entry::Attempt(attempt, Event::Console(chunk)) => {
                let (first_line, lines) = (chunk.first_line as i64, chunk.line_count() as i64);
                self.execute(
                    "INSERT INTO chunks (record, attempt, step, first_line, line_count, size) VALUES (?, ?, ?, ?, ?, ?)",
                    params![position, attempt.as_str(), chunk.step as i64, first_line, lines, chunk.size as i64],
                )?;
            }
            Entry::Attempt(attempt, Event::Queued(queued)) => {
                self.add_attempt(position, header, attempt, queued)?
            }
            Entry::Attempt(attempt, event) => {
                if matches!(event, Event::Pruned { .. }) {
                    self.execute("DELETE FROM chunks WHERE attempt = ?", [attempt.as_str()])?;
                }
                self.touched.insert(attempt.clone());
            }
        }
        Ok(())
    }

    fn add_attempt(
        &mut self,
        position: i64,
        header: &RecordHeader,
        id: &AttemptId,
        queued: &Queued,
    ) -> Result<()> {
        static INSERT: LazyLock<String> = LazyLock::new(|| {
            format!(
                "INSERT INTO attempts (position, id, origin, sequence, run, key, retries, folder, lineage, branch,
                                       round, environment, {SUMMARY_COLUMNS})
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {SUMMARY_PLACES})"
            )
        });
        // Writing the row a second time, with all its indexes, would cost more than the first.
        let (run, summary) = match self.being_queued.take() {
            Some((run, summary)) => (run, summary_values(&summary)?),
            None => {
                self.touched.insert(id.clone());
                let mut values = vec![text(queued.text.as_str()), header.at.0.into()];
                values.resize(SUMMARY_COLUMNS.split(',').count(), Value::Null);
                (Arc::new(self.run(&queued.run)?), values)
            }
        };
        let (worktree, scope) = (&run.source.worktree_id, &run.scope);
        let place = params![
            position,
            id.as_str(),
            header.origin.as_str(),
            header.sequence as i64,
            run.id.as_str(),
            queued.key.as_str(),
            queued.retries.as_ref().map(AttemptId::as_str),
            worktree.folder,
            worktree.lineage,
            run.source.branch,
            scope.round,
            scope.environment,
        ];
        self.execute(
            &INSERT,
            params_from_iter(place.iter().copied().chain(summary.iter().map(|it| it as _))),
        )?;
        self.unsettled.insert(queued.key.clone());
        Ok(())
    }

    fn add_succession(
        &mut self,
        position: i64,
        Succession { key, earlier, later }: &Succession,
    ) -> Result<()> {
        let (from, to) = (earlier.sequence as i64, later.sequence as i64);
        self.execute(
            "INSERT INTO successions VALUES (?, ?, ?, ?, ?, ?)",
            params![position, key.as_str(), earlier.origin.as_str(), from, later.origin.as_str(), to],
        )?;
        self.unsettled.insert(key.clone());
        Ok(())
    }

    /// Does what is otherwise left to the end of the transaction, so that this one can read its own summaries.
    pub fn complete_views(&mut self) -> Result<()> {
        self.refresh_touched_attempts()?;
        self.settle_latest()
    }

    fn refresh_touched_attempts(&mut self) -> Result<()> {
        static UPDATE: LazyLock<String> = LazyLock::new(|| {
            format!("UPDATE attempts SET ({SUMMARY_COLUMNS}) = ({SUMMARY_PLACES}) WHERE id = ?")
        });
        for id in std::mem::take(&mut self.touched) {
            if let Some(attempt) = self.attempt_without_console(&id)? {
                let values = summary_values(&AttemptSummary::of(&attempt))?;
                self.execute(&UPDATE, params_from_iter(values.into_iter().chain([text(id.as_str())])))?;
            }
        }
        Ok(())
    }
}

/// For [`SUMMARY_COLUMNS`].
fn summary_values(summary: &AttemptSummary) -> Result<Vec<Value>> {
    let decision = summary.decision.as_ref();
    Ok(vec![
        text(summary.text.as_str()),
        // The history's filter by date reads this column, and goes by the time that the list shows.
        summary.ran_at().0.into(),
        text(&summary.task_id),
        text(&summary.file),
        summary.status.to_string().into(),
        text(summary.state.as_str()),
        summary.is_live().into(),
        summary.needs_a_person().into(),
        decision.and_then(|decision| decision.reviewer.clone()).into(),
        decision.map(|decision| decision.at.0).into(),
        serde_json::to_string(&summary.source())?.into(),
        text(summary.version.as_str()),
        summary.changed_from.as_ref().map(AttemptId::to_string).into(),
        summary.is_baseline().into(),
        summary.is_reviewed().into(),
        summary.objection.into(),
        serde_json::to_string(summary)?.into(),
    ])
}

fn text(text: &str) -> Value {
    text.to_owned().into()
}
