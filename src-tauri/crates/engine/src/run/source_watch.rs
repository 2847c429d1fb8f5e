//! Crediting each attempt of a run to the source that it ran on, or to none.
//!
//! A snapshot costs more than a task, so one serves until there is cause to doubt it. Nothing tells an edit that
//! was undone from a write that changed nothing, so either takes the credit from the attempts that it may have met.

use crate::Project;
use crate::project::Stamps;
use countersign_model::{AttemptId, Entry, Event, SourceState};
use countersign_store::Journal;
use globset::GlobSet;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// After a look at the files, the next waits this many times as long as that took.
const REST: u32 = 50;

pub(super) struct SourceWatch {
    project: Arc<Project>,
    journal: Journal,
    source: SourceState,
    stamps: Stamps,
    is_in_doubt: bool,
    /// The files that the settings say the checks write to.
    rewritten: GlobSet,
    /// Those that we write to ourselves.
    excused: HashSet<PathBuf>,
    running: Vec<AttemptId>,
    /// Since the last look.
    ended: Vec<AttemptId>,
    next_look: Instant,
}

impl SourceWatch {
    pub(super) fn new(
        project: Arc<Project>,
        journal: Journal,
        (source, stamps): (SourceState, Stamps),
        rewritten: GlobSet,
    ) -> Self {
        Self {
            next_look: Instant::now() + stamps.cost * REST,
            project,
            journal,
            source,
            stamps,
            is_in_doubt: false,
            rewritten,
            excused: HashSet::new(),
            running: Vec::new(),
            ended: Vec::new(),
        }
    }

    pub(super) fn excuse(&mut self, file: PathBuf) {
        self.excused.insert(file);
    }

    /// There has been a wait, with time to edit and commit.
    pub(super) fn doubt(&mut self) {
        self.is_in_doubt = true;
    }

    /// Returns the source that `attempt` starts on.
    pub(super) fn begin(&mut self, attempt: AttemptId) -> &SourceState {
        if self.is_in_doubt {
            let began = Instant::now();
            self.look();
            let (SourceState { commit, uncommitted, tree, .. }, stamps) = self.project.stamped_snapshot();
            self.source = SourceState { commit, uncommitted, tree, ..self.source.clone() };
            (self.stamps, self.is_in_doubt) = (stamps, false);
            self.rest_after(began);
        }
        self.running.push(attempt);
        &self.source
    }

    pub(super) fn end(&mut self, attempt: &AttemptId) {
        self.ended.extend(self.running.extract_if(.., |running| running == attempt));
        self.look_if_due();
    }

    pub(super) fn look_if_due(&mut self) {
        let began = Instant::now();
        if !self.ended.is_empty() && began >= self.next_look {
            self.look();
            self.rest_after(began);
        }
    }

    pub(super) fn look(&mut self) {
        let mut met = std::mem::take(&mut self.ended);
        if met.is_empty() && self.running.is_empty() {
            return;
        }
        let Some(file) = self.stamps.touched().find(|file| !self.is_excused(file)) else { return };
        let touched = Event::SourceTouched(self.project.name_of(file));
        met.append(&mut self.running);
        self.journal.append(met.into_iter().map(|id| Entry::Attempt(id, touched.clone())).collect());
        self.doubt();
    }

    fn is_excused(&self, file: &Path) -> bool {
        self.excused.contains(file)
            || self.rewritten.is_match(file.strip_prefix(self.project.root()).unwrap_or(file))
    }

    fn rest_after(&mut self, began: Instant) {
        self.next_look = Instant::now() + began.elapsed() * REST;
    }
}
