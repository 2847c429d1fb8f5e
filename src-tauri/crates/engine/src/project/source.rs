//! Reading one file into checks that are ready to run.

use super::discovery::is_json;
use super::watches::glob_set;
use super::{Project, SETTINGS_FILE};
use crate::tasks::task_job;
use crate::{Job, Result};
use countersign_model::hook::HookOptions;
use countersign_model::{Check, CheckFile, CheckKey, Diagnostic};

/// A file whose checks have each been made a job.
pub type Source = CheckFile<Job>;

impl Project {
    /// Reads `file`, named as [`Project::name_of`] does, as whichever kind of check it holds.
    pub fn load(&self, file: &str) -> Result<Source> {
        if file == SETTINGS_FILE {
            return self.whole_suite();
        }
        self.parse(file, &self.read_text(file)?)
    }

    pub(crate) fn parse(&self, file: &str, text: &str) -> Result<Source> {
        if is_json(file) {
            return Ok(self
                .prepare_playbook(self.parse_playbook(file, text)?, HookOptions::default())
                .source);
        }
        Ok(self.source(countersign_formats::read_checks(file, text)?, task_job))
    }

    /// Every kind of check passes through here, so that all are keyed alike.
    pub(crate) fn source(&self, mut file: CheckFile, job: impl FnMut(Check) -> Job) -> Source {
        let problems = &mut file.problems;
        file.checks.retain(|check| invalid_watches(check).map(|problem| problems.push(problem)).is_none());
        file.checks.iter_mut().for_each(|check| check.key = self.key_in_repository(&check.key));
        file.map(job)
    }

    /// Projects in different folders of one repository share a store, so a key's path starts at the git root.
    pub(crate) fn key_in_repository(&self, key: &CheckKey) -> CheckKey {
        let below =
            self.repository.as_ref().and_then(|repository| self.root.strip_prefix(&repository.top).ok());
        let prefix: String =
            below.iter().flat_map(|path| path.iter()).map(|it| format!("{}/", it.display())).collect();
        key.as_str().replacen(':', &format!(":{prefix}"), 1).into()
    }

    /// Whether a check that its project calls `file` is this project's, and not another's in the same repository.
    pub(crate) fn owns(&self, key: &CheckKey, file: &str) -> bool {
        let kind = key.as_str().split(':').next().unwrap_or_default();
        key.as_str().starts_with(self.key_in_repository(&format!("{kind}:{file}#").into()).as_str())
    }
}

fn invalid_watches(check: &Check) -> Option<Diagnostic> {
    let error = glob_set(&check.watches).err()?;
    let problem =
        Diagnostic::new(&check.file, format!("{} has an invalid Watches glob: {}", check.id, error.kind()));
    Some(problem.at(check.line).about(&check.id, check.cycle).help("write globs such as `src/**/*.ts`"))
}
