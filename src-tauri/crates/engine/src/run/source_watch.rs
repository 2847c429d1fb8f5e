//! Crediting each attempt of a run to the source that it ran on, and telling what its checks wrote.
//!
//! A snapshot costs more than a task, so one serves until there is cause to doubt it. Nothing tells who wrote a file.
//! So a new one counts as a check's if it appeared while one was at work, and not while all of them were waiting,
//! unless it is code among the project's code and nothing says that a check writes it. Such a guess holds only until
//! the file is tracked.

use super::added_code::is_code_among_code;
use crate::Project;
use crate::project::{Settings, Snapshot, Stamp, Watched, is_binary, name};
use countersign_model::*;
use countersign_shell::{Redirect, RedirectKind, Script};
use countersign_store::Journal;
use globset::GlobSet;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

/// After a look at the files, the next waits this many times as long as that took.
const REST: u32 = 50;
/// Beyond this many at once, as in a build, created files are recorded without their hashes.
const CREATED_FILES_HASHED: usize = 1000;

/// A snapshot, and how its files were when they were last looked at. Paths start at its top.
pub(super) struct StampedSnapshot {
    pub(super) snapshot: Arc<Snapshot>,
    source: Vec<(PathBuf, Option<Stamp>)>,
    /// The untracked files among them, and those that appeared while no check was at work.
    untracked: HashSet<PathBuf>,
    outputs: HashMap<PathBuf, Option<Stamp>>,
    next_look: Instant,
}

impl StampedSnapshot {
    pub(super) fn take(project: &Project, created: &CreatedFiles) -> Self {
        let (began, clock) = (SystemTime::now(), Instant::now());
        let snapshot = project.snapshot(created);
        let meanwhile = began..SystemTime::now();
        let stamped = |path: &PathBuf| {
            // The snapshot may have missed so late a change, and with a wrong stamp the file will count as touched.
            let spoil = |it: Stamp| {
                if meanwhile.contains(&it.changed_at) { Stamp { changed_at: UNIX_EPOCH, ..it } } else { it }
            };
            let stamp = Stamp::of(&snapshot.top.join(path)).map(spoil);
            (path.clone(), stamp)
        };
        // An output that is not on record yet, such as the file that we print to, gets there at the first look.
        let output = |path: &PathBuf| {
            if created.contains_key(&name(path)) { stamped(path) } else { (path.clone(), None) }
        };
        Self {
            source: snapshot.tracked.iter().chain(&snapshot.untracked).map(stamped).collect(),
            untracked: snapshot.untracked.iter().cloned().collect(),
            outputs: snapshot.outputs.iter().map(output).collect(),
            next_look: Instant::now() + clock.elapsed() * REST,
            snapshot: Arc::new(snapshot),
        }
    }
}

pub(super) struct SourceWatch {
    project: Arc<Project>,
    journal: Journal,
    run: RunId,
    seen: StampedSnapshot,
    is_in_doubt: bool,
    created: CreatedFiles,
    /// The files that the settings say the checks write to.
    rewritten: GlobSet,
    /// The commands of the checks that have started.
    commands: Vec<String>,
    /// Those that we write to ourselves.
    excused: HashSet<PathBuf>,
    /// What the project's `watches` cover beyond the snapshot. It is the same for many checks.
    watched_by_project: Option<Arc<Watched>>,
    running: Vec<AttemptId>,
    /// Since the last look.
    ended: Vec<AttemptId>,
    /// The attempts whose steps or Cleanup are under way, and not waiting for a person.
    working: HashSet<AttemptId>,
    /// Those that wait for a person with their programs still open.
    paused: HashSet<AttemptId>,
    /// Since the last look.
    has_worked: bool,
    unfinished: usize,
}

impl SourceWatch {
    pub(super) fn new(
        project: Arc<Project>,
        journal: Journal,
        run: RunId,
        (seen, created): (StampedSnapshot, CreatedFiles),
        rewritten: GlobSet,
        attempts: usize,
    ) -> Self {
        Self {
            project,
            journal,
            run,
            seen,
            is_in_doubt: false,
            created,
            rewritten,
            commands: Vec::new(),
            excused: HashSet::new(),
            watched_by_project: None,
            running: Vec::new(),
            ended: Vec::new(),
            working: HashSet::new(),
            paused: HashSet::new(),
            has_worked: false,
            unfinished: attempts,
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
    pub(super) fn begin(&mut self, attempt: AttemptId, check: &Check) -> Arc<Snapshot> {
        self.commands.extend(check.commands().map(str::to_owned));
        if self.is_in_doubt {
            self.look();
            let seen = StampedSnapshot::take(&self.project, &self.created);
            if seen.snapshot.list != self.seen.snapshot.list {
                self.keep(&seen.snapshot.list);
            }
            (self.seen, self.is_in_doubt, self.watched_by_project) = (seen, false, None);
        }
        self.running.push(attempt.clone());
        self.working.insert(attempt);
        self.has_worked = true;
        Arc::clone(&self.seen.snapshot)
    }

    /// What the globs of `check`, or else the project's, cover beyond the snapshot.
    pub(super) fn watched(&mut self, check: &Check, settings: &Settings) -> Arc<Watched> {
        let is_by_project = check.watches.is_empty();
        if let Some(watched) = self.watched_by_project.as_ref().filter(|_| is_by_project) {
            return Arc::clone(watched);
        }
        let watched =
            self.project.watched(&self.seen.snapshot, settings.watches_of(check).unwrap_or_default());
        watched.unlisted.iter().for_each(|list| self.keep(list));
        let watched = Arc::new(watched);
        if is_by_project {
            self.watched_by_project = Some(Arc::clone(&watched));
        }
        watched
    }

    fn keep(&self, list: &FileList) {
        self.journal.keep_file_list(list.clone());
    }

    /// Its steps are over.
    pub(super) fn stop_work(&mut self, attempt: &AttemptId) {
        self.working.remove(attempt);
    }

    /// It begins to wait for a person, and files that appear meanwhile may be anybody's.
    pub(super) fn pause_work(&mut self, attempt: &AttemptId) {
        self.stop_work(attempt);
        self.paused.insert(attempt.clone());
        self.look();
    }

    pub(super) fn resume_work(&mut self, attempt: AttemptId) {
        self.paused.remove(&attempt);
        if !self.has_worked {
            self.seen.untracked.extend(self.project.untracked_files());
        }
        self.working.insert(attempt);
        self.has_worked = true;
    }

    /// The machine's part of `attempt` is over. Whoever attends the run acts at once on a question or on the last result,
    /// so what the checks wrote must be on record before those are.
    pub(super) fn end(&mut self, attempt: &Attempt) {
        self.ended.extend(self.running.extract_if(.., |running| *running == attempt.id));
        self.unfinished = self.unfinished.saturating_sub(1);
        let is_acted_on = attempt.run.attended && (self.unfinished == 0 || attempt.question().is_some());
        if is_acted_on { self.look() } else { self.look_if_due() }
    }

    pub(super) fn look_if_due(&mut self) {
        if Instant::now() >= self.seen.next_look {
            self.look();
        }
    }

    pub(super) fn look(&mut self) {
        if !self.has_worked && self.running.is_empty() && self.ended.is_empty() && self.paused.is_empty() {
            return;
        }
        let began = Instant::now();
        let (mut written, mut touched) = self.written_source();
        let added = self.sort_new_files();
        written.extend(added.iter().map(|name| (name.clone(), FileWrite::Touched)));
        touched.extend(added);
        touched.truncate(TOUCHED_FILES_NAMED);
        written.extend(self.written_outputs());
        let met = std::mem::take(&mut self.ended);
        let mut entries = Vec::new();
        if !written.is_empty() {
            entries.push(Entry::Written(WrittenFiles { run: self.run.clone(), files: written }));
        }
        if !touched.is_empty() {
            let event = Event::FilesTouched(touched);
            entries
                .extend(met.iter().chain(&self.running).map(|id| Entry::Attempt(id.clone(), event.clone())));
            self.doubt();
        }
        if !entries.is_empty() {
            self.journal.append(entries);
        }
        self.has_worked = !self.working.is_empty();
        self.seen.next_look = Instant::now() + began.elapsed() * REST;
    }

    /// The source files that were written to since the last look, and the names of those that nothing excuses.
    fn written_source(&mut self) -> (Vec<(String, FileWrite)>, Vec<String>) {
        let snapshot = Arc::clone(&self.seen.snapshot);
        let (mut rewritten, mut touched, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        self.seen.source.retain_mut(|(path, stamp)| {
            let full = snapshot.top.join(&*path);
            let before = std::mem::replace(stamp, Stamp::of(&full));
            if before == *stamp || self.excused.contains(&full) {
                return true;
            }
            // People and agents edit text that is there. A database or the empty file of a `tee` is a program's.
            if self.has_worked
                && self.seen.untracked.contains(path)
                && (self.created.contains_key(&name(path)) || was_empty(before) || is_binary(&full))
                && !is_somebodys(&snapshot, path, &self.created, &self.rewritten, &self.commands)
            {
                let file = self.created.entry(name(path)).or_default();
                // `tee` goes on writing after the run, so its file has no hash to be held to.
                if was_empty(before) && snapshot.others_of_its_kind(path).next().is_none() {
                    file.hashes.insert(None);
                    unfinished.push((name(path), FileWrite::Appeared(None)));
                }
                self.seen.outputs.insert(path.clone(), None);
                return false;
            }
            match snapshot.in_project(&name(path)).is_some_and(|file| self.rewritten.is_match(file)) {
                true => rewritten.push(path.clone()),
                false => touched.push(name(path)),
            }
            // An attempt that has met it needs no second word, and the next one gets a new snapshot.
            rewritten.last() == Some(path)
        });
        let hashes = self.project.hashes_now(&snapshot, &rewritten);
        let rewrites = rewritten.iter().map(|path| name(path)).zip(hashes).filter_map(|(name, after)| {
            let before = snapshot.list.hash_of(&name).map(str::to_owned);
            (before != after).then_some((name, FileWrite::Rewritten(before, after)))
        });
        touched.truncate(TOUCHED_FILES_NAMED);
        let touches = touched.iter().map(|name| (name.clone(), FileWrite::Touched));
        (rewrites.chain(touches).chain(unfinished).collect(), touched)
    }

    /// Takes the files that have appeared during work for outputs. Returns the names of those that are source instead.
    fn sort_new_files(&mut self) -> Vec<String> {
        let StampedSnapshot { snapshot, untracked, outputs, .. } = &mut self.seen;
        let mut added = Vec::new();
        for path in if self.has_worked { self.project.untracked_files() } else { Vec::new() } {
            if untracked.contains(&path)
                || outputs.contains_key(&path)
                || self.excused.contains(&snapshot.top.join(&path))
            {
                continue;
            }
            if is_somebodys(snapshot, &path, &self.created, &self.rewritten, &self.commands) {
                added.push(name(&path));
                untracked.insert(path);
            } else {
                outputs.insert(path, None);
            }
        }
        added.truncate(TOUCHED_FILES_NAMED);
        added
    }

    /// The files that checks have created, changed again or removed since the last look.
    fn written_outputs(&mut self) -> Vec<(String, FileWrite)> {
        let StampedSnapshot { snapshot, outputs, .. } = &mut self.seen;
        let (mut changed, mut written) = (Vec::new(), Vec::new());
        for (path, stamp) in outputs {
            match (std::mem::replace(stamp, Stamp::of(&snapshot.top.join(path))), *stamp) {
                (before, after) if before == after => {}
                (_, Some(_)) => changed.push(path.clone()),
                (_, None) => written.push((name(path), FileWrite::Removed)),
            }
        }
        changed.sort();
        let hashes = if changed.len() <= CREATED_FILES_HASHED {
            self.project.hashes_now(snapshot, &changed)
        } else {
            changed.retain(|path| self.created.get(&name(path)).is_none_or(|it| !it.hashes.contains(&None)));
            vec![None; changed.len()]
        };
        written.iter().for_each(|(name, _)| _ = self.created.remove(name));
        for (path, hash) in changed.iter().zip(hashes) {
            let file = self.created.entry(name(path)).or_default();
            // A file with no hash is never found to be as it was left, so it is not worth asking.
            file.is_certain |= hash.is_some() && is_declared(snapshot, path, &self.rewritten, &self.commands);
            file.hashes.insert(hash.clone());
            let write = if file.is_certain { FileWrite::Created(hash) } else { FileWrite::Appeared(hash) };
            written.push((name(path), write));
        }
        written
    }
}

fn was_empty(before: Option<Stamp>) -> bool {
    before.is_some_and(|it| it.size == 0)
}

/// Whether `file` is code that no check is known to write: by an earlier run, by the settings, or by a redirection.
fn is_somebodys(
    snapshot: &Snapshot,
    file: &Path,
    created: &CreatedFiles,
    rewritten: &GlobSet,
    commands: &[String],
) -> bool {
    !created.contains_key(&name(file))
        && is_code_among_code(snapshot, file)
        && !is_declared(snapshot, file, rewritten, commands)
}

/// Whether the settings list `file` as one that checks write, or one of the `commands` redirects output to its name.
/// Any other mention may be of a file that it reads.
fn is_declared(snapshot: &Snapshot, file: &Path, rewritten: &GlobSet, commands: &[String]) -> bool {
    let own_name = file.file_name().unwrap_or_default();
    let writes_it = |it: &Redirect| {
        matches!(it.kind, RedirectKind::Write | RedirectKind::WriteBoth)
            && Path::new(&it.target.unquoted).file_name() == Some(own_name)
    };
    let mentions = commands.iter().filter(|it| it.contains(&*own_name.to_string_lossy()));
    snapshot.in_project(&name(file)).is_some_and(|file| rewritten.is_match(file))
        || (mentions.filter_map(|it| Script::parse(it).ok()))
            .any(|script| script.commands().flat_map(|it| &it.redirects).any(writes_it))
}
