//! Making jobs of a playbook's tests.

use super::host::{Host, TestRunner};
use super::report::PlannedCall;
use crate::input::open_file;
use crate::{Desk, Job, Project, Result, RunHandle, RunOptions, Source};
use countersign_formats::hooks::{Playbook, is_playbook, read_playbook};
use countersign_formats::text;
use countersign_model::hook::{HookOptions, path_locks};
use countersign_model::{Attempt, Diagnostic};
use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

const SNIFFED_BYTES: u64 = 32 * 1024;

/// A playbook that is ready to run.
pub struct PlaybookRun {
    pub source: Source,
    /// Each job's `test_number`.
    pub(super) numbers: Vec<u64>,
}

impl PlaybookRun {
    /// An error if the settings are broken, since no test could then say anything.
    pub fn jobs(&self) -> Result<Vec<Job>> {
        match self.source.problems.first() {
            Some(problem) => Err(problem.clone().into()),
            None => Ok(self.source.checks.clone()),
        }
    }
}

impl Project {
    /// Reads the playbook that [`Project::name_of`] calls `file`.
    pub fn playbook(&self, file: &str) -> Result<Playbook> {
        self.parse_playbook(file, &self.read_text(file)?)
    }

    pub fn parse_playbook(&self, file: &str, text: &str) -> Result<Playbook> {
        Ok(read_playbook(file, text, &|word| self.has_program(word))?)
    }

    /// A project may hold much JSON, so only the start of `file` is read.
    pub(crate) fn opens_like_a_playbook(&self, file: &str) -> bool {
        let mut start = Vec::new();
        let read =
            open_file(&self.root().join(file)).and_then(|it| it.take(SNIFFED_BYTES).read_to_end(&mut start));
        read.is_ok() && text::decode(file, &start).is_ok_and(|text| is_playbook(&text))
    }

    /// The call of each test, as written. It runs nothing and reads no settings.
    pub fn planned_calls(&self, playbook: &Playbook) -> Vec<PlannedCall> {
        playbook.entries.iter().map(|it| PlannedCall::of(it, self.key_in_repository(&it.check.key))).collect()
    }

    pub fn prepare_playbook(&self, playbook: Playbook, options: HookOptions) -> PlaybookRun {
        let numbers = playbook.entries.iter().map(|entry| entry.number).collect();
        let tests: Vec<_> = playbook.entries.iter().map(|entry| entry.test.clone()).collect();
        let locks = path_locks(&tests, &self.root().to_string_lossy());
        let mut file = playbook.into_check_file();

        let settings = self.hook_settings(options);
        match &settings {
            Ok(settings) => {
                let absence = settings.absence().map(|why| Diagnostic::new(&file.file, why));
                let help =
                    "register hooks under \"hooks\" in .claude/settings.json; a test needs one to pass";
                file.warnings
                    .extend(absence.map(|it| it.help(help)).into_iter().chain(settings.warnings.clone()));
            }
            Err(problem) => file.problems.push(Diagnostic::clone(problem)),
        }

        let host = Arc::new(Host::new(settings, options));
        let positions: HashMap<_, _> = file.checks.iter().map(|check| check.id.clone()).zip(0..).collect();
        let source = self.source(file, |check| {
            let position: usize = positions[&check.id];
            let runner = Arc::new(TestRunner { host: Arc::clone(&host), test: tests[position].clone() });
            let lane = Some(position / options.batch_size.max(1));
            Job { locks: locks[position].clone(), lane, ..Job::new(check, runner) }
        });
        PlaybookRun { source, numbers }
    }
}

impl Desk {
    pub fn start_playbook(&self, file: &str, hooks: HookOptions, options: RunOptions) -> Result<RunHandle> {
        self.start(self.project.prepare_playbook(self.project.playbook(file)?, hooks).jobs()?, options)
    }

    /// The playbook of `attempt`, to be run as it was then. Otherwise Retry would turn a failed simulation into a skip.
    pub(crate) fn playbook_of(&self, attempt: &Attempt) -> Result<Source> {
        let options = self.detail(attempt, HookOptions::NAME)?.unwrap_or_default();
        Ok(self.project.prepare_playbook(self.project.playbook(&attempt.check.file)?, options).source)
    }
}
