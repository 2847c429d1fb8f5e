//! A check's last attempts, as the rules of the gate ask for them.

use crate::order::{IS_CONCLUSIVE, IS_REVIEWED, Placed, Values};
use crate::{Reader, Result, StoreError};
use countersign_model::*;
use rusqlite::{ToSql, named_params};

impl PastAttempts for Reader<'_> {
    type Error = StoreError;

    fn last_attempts(&self, inquiry: Inquiry, among: Among) -> Result<Vec<AttemptSummary>> {
        let Inquiry { key, text, scope, .. } = inquiry;
        let (kind, branch) = match among {
            Among::All => ("true", None),
            Among::Reviewed => (IS_REVIEWED, None),
            Among::Conclusive { branch } => (IS_CONCLUSIVE, branch.filter(|_| scope.round.is_none())),
        };
        let on_branch = if branch.is_some() { "AND (branch IS NULL OR branch = :branch)" } else { "" };
        let condition = format!("{kind} {on_branch} AND (:text IS NULL OR text = :text)");
        let text = text.map(Fingerprint::as_str);
        let mut values = vec![(":text", &text as &dyn ToSql)];
        values.extend(branch.as_ref().map(|branch| (":branch", branch as &dyn ToSql)));
        self.summaries_of_heads(key, self.last_of_nearest_worktree(inquiry, &condition, &values)?)
    }

    fn environments_tried(&self, key: &CheckKey, round: &str) -> Result<Vec<Option<String>>> {
        let query =
            "SELECT DISTINCT environment FROM attempts WHERE key = ? AND round = ? ORDER BY environment";
        let environments: Vec<(Option<String>,)> = self.rows(query, [key.as_str(), round])?;
        Ok(environments.into_iter().map(|(environment,)| environment).collect())
    }
}

impl Reader<'_> {
    /// In each origin, the last attempt that meets an SQL `condition`, with this worktree's attempts before another's.
    fn last_of_nearest_worktree(
        &self,
        Inquiry { key, scope, worktree, .. }: Inquiry,
        condition: &str,
        values: Values,
    ) -> Result<Vec<Placed>> {
        let last_with = |origin: &OriginId, column: &str, value: &String| {
            let values = [values, named_params! { ":near": *value }].concat();
            self.last_in(origin, key, scope, &format!("{column} = :near AND {condition}"), &values)
        };
        let (mut found, mut own) = (Vec::new(), Vec::new());
        for origin in self.origins_of(key, scope)? {
            let is_imported = self.is_imported(&origin)?;
            let (nearness, last) = if let Some(last) = last_with(&origin, "folder", &worktree.folder)? {
                (Nearness::SameFolder, last)
            } else if !is_imported && let Some(last) = last_with(&origin, "lineage", &worktree.lineage)? {
                (Nearness::SameLineage, last)
            } else if let Some(last) = self.last_in(&origin, key, scope, condition, values)? {
                (Nearness::Elsewhere, last)
            } else {
                continue;
            };
            if is_imported { found.push(last) } else { own.push((nearness, last)) }
        }
        // A store that is moved or copied begins a new chain, and its earlier ones are still its own.
        let nearest = own.iter().map(|(nearness, _)| *nearness).max();
        found
            .extend(own.into_iter().filter(|(nearness, _)| Some(*nearness) == nearest).map(|(_, last)| last));
        Ok(found)
    }
}
