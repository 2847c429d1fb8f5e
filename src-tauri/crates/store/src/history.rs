//! Past attempts, chosen by a filter, and what a filter can choose from.

use crate::{Reader, Result};
use countersign_model::{AttemptId, AttemptSummary, HistoryFilter};
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use std::ops::Range;

impl Reader<'_> {
    /// Newest first. `rows` are counted from 0 among those that match.
    pub fn history(&self, filter: &HistoryFilter, rows: Range<u32>) -> Result<Vec<AttemptSummary>> {
        let (clauses, values) = conditions(filter);
        let query = format!(
            "SELECT summary FROM attempts INDEXED BY history WHERE true{clauses} ORDER BY position DESC LIMIT ? OFFSET ?"
        );
        let page = [Value::from(rows.end.saturating_sub(rows.start)), Value::from(rows.start)];
        self.json_rows(&query, params_from_iter(values.into_iter().chain(page)))
    }

    /// No record before this position belongs to an attempt that passes. None if no attempt does.
    pub(crate) fn first_position_passing(&self, filter: &HistoryFilter) -> Result<Option<i64>> {
        let (clauses, values) = conditions(filter);
        let query = format!(
            "SELECT position FROM attempts INDEXED BY history WHERE true{clauses} ORDER BY position LIMIT 1"
        );
        self.value(&query, params_from_iter(values))
    }

    pub(crate) fn passes_filter(&self, attempt: &AttemptId, filter: &HistoryFilter) -> Result<bool> {
        let (clauses, values) = conditions(filter);
        let query = format!("SELECT true FROM attempts WHERE true{clauses} AND id = ?");
        let values = values.into_iter().chain([Value::from(attempt.to_string())]);
        Ok(self.value(&query, params_from_iter(values))?.unwrap_or(false))
    }

    /// The same check's attempts just before and just after this one, up to `reach` on each side.
    pub fn neighbours(&self, attempt: &AttemptId, reach: u32) -> Result<Vec<AttemptSummary>> {
        let side = |comparison, order| {
            let query = format!(
                "SELECT other.summary FROM attempts this JOIN attempts other USING (key)
                 WHERE this.id = ? AND other.position {comparison} this.position ORDER BY other.position {order} LIMIT ?"
            );
            self.json_rows(&query, (attempt.as_str(), reach))
        };
        Ok([side("<", "DESC")?, side(">", "ASC")?].concat())
    }

    pub fn reviewers(&self) -> Result<Vec<String>> {
        self.distinct("reviewer")
    }

    pub fn branches(&self) -> Result<Vec<String>> {
        self.distinct("branch")
    }

    /// Hops through the column's index from one value to the next, where `DISTINCT` would read all of it.
    fn distinct(&self, column: &str) -> Result<Vec<String>> {
        let query = format!("SELECT {column} FROM attempts WHERE {column} > ? ORDER BY {column} LIMIT 1");
        let mut values: Vec<String> = Vec::new();
        while let Some(next) = self.value(&query, [values.last().map_or("", String::as_str)])? {
            values.push(next);
        }
        Ok(values)
    }
}

/// A clause that starts with `AND` for each given field, and their values.
fn conditions(filter: &HistoryFilter) -> (String, Vec<Value>) {
    let text = |value: &str| Value::Text(value.to_owned());
    let conditions = [
        // It comes first, so its value is the first.
        ("(key = ?1 OR task_id = ?1)", filter.check.as_deref().map(text)),
        ("file = ?", filter.file.as_deref().map(text)),
        ("state = ?", filter.state.map(|state| text(state.as_str()))),
        ("status = ?", filter.status.map(|status| text(&status.to_string()))),
        ("reviewer = ?", filter.reviewer.as_deref().map(text)),
        ("branch = ?", filter.branch.as_deref().map(text)),
        ("round = ?", filter.round.as_deref().map(text)),
        ("environment = ?", filter.environment.as_deref().map(text)),
        ("queued_at >= ?", filter.since.map(|at| Value::Integer(at.0))),
        ("queued_at < ?", filter.until.map(|at| Value::Integer(at.0))),
        (
            "position < (SELECT position FROM attempts WHERE id = ?)",
            filter.before.as_ref().map(|id| text(id.as_str())),
        ),
    ];
    conditions.into_iter().filter_map(|(clause, value)| Some((format!(" AND {clause}"), value?))).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;
    use countersign_model::{GateState, Status, Timestamp};

    #[test]
    fn a_filter_is_answered_from_the_index_alone() {
        let any = || Some("any".to_owned());
        let (clauses, values) = conditions(&HistoryFilter {
            check: any(),
            file: any(),
            state: Some(GateState::Approved),
            status: Some(Status::Pass),
            reviewer: any(),
            branch: any(),
            round: any(),
            environment: any(),
            since: Some(Timestamp(0)),
            until: Some(Timestamp(0)),
            before: Some(AttemptId::random()),
        });
        let query = format!(
            "EXPLAIN QUERY PLAN SELECT position FROM attempts INDEXED BY history WHERE true{clauses}"
        );
        let (store, _dir) = crate::tests::new_store();
        let plan: Vec<(i64, i64, i64, String)> =
            store.read(|reader| reader.rows(&query, params_from_iter(values))).unwrap();
        assert!(plan[0].3.contains("COVERING INDEX history"), "{plan:?}");
    }
}
