//! Narrowing a project's checks to those that were asked for.

use super::Discovery;
use crate::Job;
use countersign_model::{Check, Diagnostic, Shard};

const IDS_SUGGESTED: usize = 12;

/// With nothing set, everything is selected.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Ids or keys.
    pub ids: Vec<String>,
    pub cycle: Option<u32>,
}

impl Selection {
    fn is_everything(&self) -> bool {
        self.ids.is_empty() && self.cycle.is_none()
    }

    fn has(&self, names: &[&str], cycle: Option<u32>) -> bool {
        (self.ids.is_empty() || self.ids.iter().any(|id| names.contains(&id.as_str())))
            && (self.cycle.is_none() || self.cycle == cycle)
    }

    fn has_check(&self, check: &Check) -> bool {
        self.has(&[&check.id, check.key.as_str()], check.cycle)
    }

    /// A problem with a whole file concerns every selection.
    fn has_problem(&self, problem: &Diagnostic) -> bool {
        problem.id.as_deref().is_none_or(|id| self.has(&[id], problem.cycle))
    }
}

impl Discovery {
    /// Keeps only what `selection` names. Naming what is not there is a problem.
    pub fn narrow(mut self, selection: &Selection) -> Self {
        if selection.is_everything() {
            return self;
        }
        let known: Vec<String> =
            self.checks().map(|check| check.id.clone()).take(IDS_SUGGESTED + 1).collect();
        let place = self.sources.iter().map(|source| source.file.as_str()).collect::<Vec<_>>().join(", ");
        self.retain(|check| selection.has_check(check), |problem| selection.has_problem(problem));
        if !self.sources.is_empty() {
            let missing = self.unmatched(selection);
            let problem = |message| Diagnostic::new(&place, message).help(list_of(&known));
            self.problems.extend(missing.into_iter().map(problem));
        }
        self
    }

    /// Keeps one shard's checks. Every shard keeps the problems, so that none passes over them.
    pub fn in_shard(mut self, shard: Option<Shard>) -> Self {
        self.retain(|check| shard.is_none_or(|shard| Shard::of(&check.key, shard.count) == shard), |_| true);
        self
    }

    /// Unlike [`Self::narrow`], it does not mind if the cycle has no check.
    pub(crate) fn in_cycle(mut self, cycle: Option<u32>) -> Self {
        let selection = Selection { ids: Vec::new(), cycle };
        self.retain(|check| selection.has_check(check), |problem| selection.has_problem(problem));
        self
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(&Check) -> bool, concerns: impl Fn(&Diagnostic) -> bool) {
        self.problems.retain(&concerns);
        for source in &mut self.sources {
            source.checks.retain(|job| keeps(job.check()));
            source.problems.retain(&concerns);
            source.warnings.retain(&concerns);
        }
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.sources.iter().flat_map(|source| &source.checks)
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.jobs().map(Job::check)
    }

    /// For a caller that has named one task, and can give only one result.
    pub fn require_one_check(&self) -> Result<(), Diagnostic> {
        let checks: Vec<&Check> = self.checks().collect();
        match checks.as_slice() {
            [] => self.all_problems().next().cloned().map_or(Ok(()), Err),
            [_] => Ok(()),
            [first, ..] => {
                let keys: Vec<&str> = checks.iter().map(|check| check.key.as_str()).collect();
                let problem = Diagnostic::new(&first.file, "several files have a task with that id");
                Err(problem.help(format!("give one of {}", keys.join(", "))))
            }
        }
    }

    fn unmatched(&self, selection: &Selection) -> Vec<String> {
        let names = self.checks().flat_map(|check| [check.id.as_str(), check.key.as_str()]);
        let names: Vec<&str> = names.chain(self.all_problems().filter_map(|it| it.id.as_deref())).collect();
        let in_cycle = selection.cycle.map(|cycle| format!(" in cycle {cycle}")).unwrap_or_default();
        if selection.ids.is_empty() {
            return Vec::from_iter(
                names.is_empty().then(|| format!("there is no verification task{in_cycle}")),
            );
        }
        let missing = selection.ids.iter().filter(|id| !names.contains(&id.as_str()));
        missing
            .map(|id| format!("{id} is not a verification task{in_cycle}: no **TEST:** marker has that id"))
            .collect()
    }
}

fn list_of(ids: &[String]) -> String {
    match ids.len() {
        0 => "mark a task with **TEST:** to make it a check".to_owned(),
        1..=IDS_SUGGESTED => format!("the checks there are {}", ids.join(", ")),
        _ => format!(
            "the checks there are {}, …; `countersign list` shows them all",
            ids[..IDS_SUGGESTED].join(", ")
        ),
    }
}
