//! Checks that were changed or removed after they had run, in a way that a person has yet to accept.

use super::Assessor;
use crate::desk::known_attempt;
use crate::{Error, Result};
use countersign_model::*;
use countersign_store::{Baseline, Reader};
use countersign_tasks::condition::Condition;
use std::path::Path;

impl Assessor<'_> {
    pub(crate) fn version_of(&self, check: &Check, text: &Fingerprint) -> Fingerprint {
        check_version(check.kind, text, Some(&self.settings.of_check(check)))
    }

    /// The attempts from which `check`, whose fingerprint is `text`, differs in more than what is harmless.
    pub(crate) fn changed_from(
        &self,
        reader: &Reader,
        check: &Check,
        text: &Fingerprint,
    ) -> Result<Vec<AttemptSummary>> {
        let version = self.version_of(check, text);
        if !reader.has_other_version(&check.key, &version)? {
            return Ok(Vec::new());
        }
        let (mut changed, mut is_vouched_for) = (Vec::new(), false);
        for (summary, earlier) in self.standing_baselines(reader, &check.key)? {
            let is_settled = summary.version == version
                || reader.is_change_accepted(&check.key, &summary.version, &version)?
                || (!reader.is_change_held_back(&summary, &version)?
                    && self.is_harmless(reader, &earlier, check)?);
            // Another store's automatic approval of the new text knew nothing of the old.
            is_vouched_for |= is_settled && (!summary.imported || summary.is_reviewed());
            changed.extend((!is_settled).then_some(summary));
        }
        // After a merge, one side may have had the check as it is now. That does not excuse a failure on the other.
        changed.retain(|earlier| !is_vouched_for || earlier.is_open_failure());
        Ok(changed)
    }

    /// What differs between `earlier` and `check`. It completes "… changed".
    pub(super) fn what_changed(
        &self,
        reader: &Reader,
        earlier: &AttemptSummary,
        check: &Check,
    ) -> Result<String> {
        if !check.has_text(&earlier.text) && check.kind != CheckKind::Category {
            return Ok("it was".to_owned());
        }
        let then = reader.attempt_without_console(&earlier.attempt)?.and_then(|it| it.settings);
        let (then, now) = (then.unwrap_or_default(), self.settings.of_check(check));
        let keys = [
            (then.watches != now.watches, "`watches`"),
            (then.rewritten != now.rewritten, "`rewritten`"),
            (then.suite != now.suite || then.command != now.command, "`[suite]`"),
            (then.mapping != now.mapping, "its plan's mapping"),
        ];
        let keys = keys.into_iter().filter(|it| it.0).map(|(_, key)| format!("{key} in {SETTINGS_FILE}"));
        let text = (then.surroundings != now.surroundings).then(|| "the text around it".to_owned());
        Ok(match &Vec::from_iter(text.into_iter().chain(keys))[..] {
            [] => "its settings were".to_owned(),
            [one] => format!("{one} was"),
            several => format!("{} were", several.join(" and ")),
        })
    }

    fn is_harmless(&self, reader: &Reader, earlier: &Attempt, check: &Check) -> Result<bool> {
        let (scope, settings) = (Scope::default(), self.settings.of_check(check));
        let (watch, inquiry) =
            (self.source.watch(check, &scope), self.inquiry(&check.key, Some(&earlier.text), &scope));
        let fails_here =
            self.speaking_attempt(reader, inquiry, watch.as_deref())?.is_some_and(|it| it.is_open_failure());
        let mut touched = Vec::new();
        if earlier.settings.as_ref().is_some_and(|then| then.rewritten != settings.rewritten) {
            let whole = self.source.whole(check);
            let sources = inquiry.present_sources(reader, |it| self.source.is_present(reader, it, &whole))?;
            // Otherwise the file that is rewritten may be the very one that made it fail.
            if !reader.has_failure(&check.key, None, Some(&sources))? {
                touched = reader.touched_files()?;
            }
        }
        let is_written =
            |entry: &str| touched.iter().any(|name| Path::new(name).ends_with(entry.trim_start_matches('/')));
        Ok(is_harmless_change(earlier, check, &settings, fails_here, is_written, needs_all_output))
    }

    /// The attempts by which a check that is not among the project's once was.
    pub(crate) fn removed_from(&self, reader: &Reader, key: &CheckKey) -> Result<Vec<AttemptSummary>> {
        let standing = self.standing_baselines(reader, key)?.into_iter();
        let is_switched_off = |earlier: &Attempt| {
            earlier
                .settings
                .as_ref()
                .is_some_and(|then| then.suite != self.settings.of_check(&earlier.check).suite)
        };
        Ok(standing.filter(|(_, it)| it.listed || is_switched_off(it)).map(|(summary, _)| summary).collect())
    }

    /// The last that this checkout's history has of the check: one attempt, or after a merge or an import several.
    fn standing_baselines(&self, reader: &Reader, key: &CheckKey) -> Result<Vec<(AttemptSummary, Attempt)>> {
        let mut standing: Vec<(Baseline, Attempt)> = Vec::new();
        for baseline in reader.baselines(key)? {
            let earlier = &baseline.summary;
            let replaces_it = |(Baseline { summary: later, origin }, _): &(Baseline, Attempt)| {
                let knew_it = *origin == baseline.origin || !later.imported || later.is_reviewed();
                // Of many CI jobs that passed on one version, the last stands for all.
                let repeats_it = (&later.version, later.state) == (&earlier.version, earlier.state);
                let has_arrived = || {
                    self.lineage.has_arrived_since(earlier.commit.as_ref(), later.commit.as_ref())
                        || (earlier.branch != later.branch
                            && self.lineage.is_copied_since(earlier, later.commit.as_ref()))
                };
                repeats_it || (knew_it && !has_arrived())
            };
            if standing.iter().any(replaces_it) {
                continue;
            }
            let attempt = reader.attempt_without_console(&earlier.attempt)?;
            let attempt = attempt.ok_or_else(|| Error::UnknownAttempt(earlier.attempt.to_string()))?;
            if self.lineage.includes(&attempt, true) || self.lineage.is_copied_since(earlier, None) {
                standing.push((baseline, attempt));
            }
        }
        let mut open = Vec::new();
        for (Baseline { summary, .. }, attempt) in standing {
            let is_retired = attempt.verdict() == Some(Verdict::Retired)
                || reader.is_removal_accepted(key, &attempt.id)?;
            open.extend((!is_retired).then_some((summary, attempt)));
        }
        Ok(open)
    }

    /// Whether the check of `removed` has only moved to another file, with its id and text.
    pub(super) fn has_moved(
        &self,
        reader: &Reader,
        removed: &AttemptSummary,
        present: &[&Check],
    ) -> Result<bool> {
        let mut namesakes =
            present.iter().filter(|check| check.id == removed.task_id && check.kind == removed.kind);
        Ok(removed.kind != CheckKind::Category
            && namesakes.any(|check| check.has_text(&removed.text))
            && !known_attempt(reader, &removed.attempt)?.has_failed())
    }
}

fn needs_all_output(step: &Step) -> bool {
    Condition::all_of(step).iter().any(Condition::is_easier_with_less_output)
}
