//! Keeping the tables that are views of the record log in step with it.

use crate::{Result, Writer};
use countersign_model::{AttemptId, AttemptSummary, Entry, Event, Queued, RoundEvent, Timestamp};
use rusqlite::params;

impl Writer<'_> {
    pub(crate) fn update_views(&mut self, position: i64, entry: &Entry, at: Timestamp) -> Result<()> {
        match entry {
            Entry::RunStarted(run) => {
                self.execute(
                    "INSERT INTO runs (id, record, sharded) VALUES (?, ?, ?)",
                    params![run.id.as_str(), position, run.shard.is_some()],
                )?;
            }
            Entry::StopRequested(run) => {
                self.execute("UPDATE runs SET stop_requested = 1 WHERE id = ?", [run.as_str()])?;
            }
            Entry::RunEnded(run) => {
                self.execute("UPDATE runs SET ended = 1 WHERE id = ?", [run.as_str()])?;
            }
            Entry::Round(name, event) => {
                let signs = matches!(event, RoundEvent::Signed(_));
                self.execute("INSERT INTO round_records VALUES (?, ?, ?)", params![position, name, signs])?;
            }
            Entry::Attempt(attempt, Event::Console(chunk)) => {
                let (first_line, lines) = (chunk.first_line as i64, chunk.line_count() as i64);
                self.execute(
                    "INSERT INTO chunks (record, attempt, step, first_line, line_count, size) VALUES (?, ?, ?, ?, ?, ?)",
                    params![position, attempt.as_str(), chunk.step as i64, first_line, lines, chunk.size as i64],
                )?;
            }
            Entry::Attempt(attempt, event) => {
                if let Event::Queued(queued) = event {
                    self.add_attempt(position, attempt, queued, at)?;
                }
                self.touched.insert(attempt.clone());
            }
        }
        Ok(())
    }

    fn add_attempt(&self, position: i64, id: &AttemptId, queued: &Queued, at: Timestamp) -> Result<()> {
        let run = self.run(&queued.run)?;
        let (key, retries) = (queued.key.as_str(), queued.retries.as_ref().map(AttemptId::as_str));
        let (host, worktree, scope) = (&run.host, &run.source.worktree, &run.scope);
        self.execute(
            "UPDATE attempts SET latest = 0
             WHERE key = ? AND latest AND (id = ? OR (host = ? AND worktree = ? AND round IS ? AND environment IS ?))",
            params![key, retries, host, worktree, scope.round, scope.environment],
        )?;
        self.execute(
            "INSERT INTO attempts (position, id, run, key, text, retries, host, worktree, branch, round, environment, queued_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                position,
                id.as_str(),
                run.id.as_str(),
                key,
                queued.text.as_str(),
                retries,
                host,
                worktree,
                run.source.branch,
                scope.round,
                scope.environment,
                at.0,
            ],
        )?;
        Ok(())
    }

    pub(crate) fn refresh_touched_attempts(&mut self) -> Result<()> {
        for id in std::mem::take(&mut self.touched) {
            if let Some(attempt) = self.attempt_without_console(&id)? {
                self.save_summary(&AttemptSummary::of(&attempt))?;
            }
        }
        Ok(())
    }

    fn save_summary(&self, summary: &AttemptSummary) -> Result<()> {
        let decision = summary.decision.as_ref();
        self.execute(
            "UPDATE attempts SET task_id = ?, file = ?, status = ?, state = ?, live = ?, needs_person = ?,
                                 reviewer = ?, decided_at = ?, summary = ?
             WHERE id = ?",
            params![
                summary.task_id,
                summary.file,
                summary.status.to_string(),
                summary.state.as_str(),
                summary.ending.is_none() || summary.awaited,
                summary.needs_a_person(),
                decision.and_then(|decision| decision.reviewer.as_ref()),
                decision.map(|decision| decision.at.0),
                serde_json::to_string(summary)?,
                summary.attempt.as_str(),
            ],
        )?;
        Ok(())
    }

    /// Throws every view away and derives it from the records again.
    pub fn rebuild_views(&mut self) -> Result<()> {
        self.connection.execute_batch(
            "DELETE FROM runs; DELETE FROM round_records; DELETE FROM attempts; DELETE FROM chunks",
        )?;
        self.clear_search_index()?;
        let mut last = 0;
        loop {
            let page: Vec<(i64, i64, String)> = self.rows(
                "SELECT position, at, body FROM records WHERE position > ? AND body IS NOT NULL LIMIT 1000",
                [last],
            )?;
            if page.is_empty() {
                return Ok(());
            }
            for (position, at, body) in page {
                self.update_views(position, &serde_json::from_str(&body)?, Timestamp(at))?;
                last = position;
            }
        }
    }
}
