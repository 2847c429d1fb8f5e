//! A folder of checks: where it is, its settings, and its files.

mod discovery;
mod files;
mod git;
mod programs;
mod repository;
mod selection;
mod settings;
mod snapshot;
mod source;
mod stamps;
mod watches;
mod worktree;

pub use discovery::Discovery;
pub use selection::Selection;
pub(crate) use settings::SETTINGS_FILE;
pub use source::Source;
pub(crate) use stamps::Stamps;

use crate::{Result, input};
use countersign_formats::text;
use countersign_model::{Diagnostic, SourceState, WorktreeId};
use repository::Repository;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

const STORE_OUTSIDE_GIT: &str = ".countersign";

#[derive(Clone)]
pub struct Project {
    root: PathBuf,
    repository: Option<Repository>,
    worktree_id: WorktreeId,
    store_dir: PathBuf,
    /// Why `store_dir` cannot be relied on to be where the evidence is.
    store_doubt: Option<Diagnostic>,
    environment: Vec<(OsString, OsString)>,
}

impl Project {
    /// The project whose root is `dir`.
    pub fn at(dir: &Path) -> Result<Self> {
        let root = existing_folder(dir)?;
        Ok(Self::new(Repository::around(&root), root))
    }

    /// The project that `dir` is in: the git root above it, else `dir` itself.
    pub fn around(dir: &Path) -> Result<Self> {
        let dir = existing_folder(dir)?;
        let found = Repository::around(&dir);
        let root = found.iter().flatten().next().map_or(dir, |repository| repository.top.clone());
        Ok(Self::new(found, root))
    }

    fn new(found: Result<Option<Repository>, Diagnostic>, root: PathBuf) -> Self {
        let (repository, store_doubt) = found.map_or_else(|doubt| (None, Some(doubt)), |it| (it, None));
        let project = Self {
            worktree_id: worktree::identify(&root, repository.as_ref()),
            store_dir: repository
                .as_ref()
                .map_or_else(|| root.join(STORE_OUTSIDE_GIT), Repository::store_dir),
            store_doubt,
            environment: Vec::new(),
            repository,
            root,
        };
        project.with_environment(std::env::vars_os().collect())
    }

    /// Keeps the evidence in `dir`, if one is given.
    pub fn with_store(self, dir: Option<PathBuf>) -> Self {
        let Some(dir) = dir else { return self };
        // Scans of the project must know the store however it was named: reading it would release its locks.
        Self { store_dir: real_path(&dir), store_doubt: None, ..self }
    }

    /// Gives the checks' commands `environment` in place of this process's.
    pub fn with_environment(self, mut environment: Vec<(OsString, OsString)>) -> Self {
        // Run from a git hook, a check that makes a scratch repository would otherwise commit to the real one.
        if self.repository.is_some() {
            environment.retain(|(name, _)| !git::REPOSITORY_VARIABLES.iter().any(|it| name == it));
        }
        Self { environment, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Its folder's name.
    pub(crate) fn name(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    pub fn store_dir(&self) -> &Path {
        &self.store_dir
    }

    pub(crate) fn environment(&self) -> &[(OsString, OsString)] {
        &self.environment
    }

    pub(crate) fn require_known_store(&self) -> Result<()> {
        self.store_doubt.clone().map_or(Ok(()), |doubt| Err(doubt.into()))
    }

    pub(crate) fn worktree_id(&self) -> &WorktreeId {
        &self.worktree_id
    }

    /// Where it is, with nothing yet about its files.
    pub fn whereabouts(&self) -> SourceState {
        let (worktree, worktree_id) = (self.root.to_string_lossy().into_owned(), self.worktree_id.clone());
        SourceState { worktree, worktree_id, ..SourceState::default() }
    }

    /// The project that a run found as `source`, if that is another folder of this repository and is still there.
    pub(crate) fn sibling(&self, source: &SourceState) -> Option<Self> {
        let own = self.repository.as_ref()?;
        let was_at = Path::new(&source.worktree);
        let is_own = source.worktree_id.lineage == self.worktree_id.lineage;
        if is_own && was_at == self.root {
            return None;
        }
        let at = |root: PathBuf| {
            let repository = Repository::around(&root).ok()?.filter(|it| it.common_dir == own.common_dir)?;
            let worktree_id = worktree::identify(&root, Some(&repository));
            let is_same = worktree_id.lineage == source.worktree_id.lineage;
            is_same.then(|| Self { root, repository: Some(repository), worktree_id, ..self.clone() })
        };
        let moved = || if is_own { None } else { own.worktrees().into_iter().find_map(&at) };
        at(was_at.to_owned()).or_else(moved)
    }

    /// How checks and messages name `path`: from the root if it is below it, with forward slashes.
    pub fn name_of(&self, path: &Path) -> String {
        let path = self.root.join(path);
        // A link keeps its own name, as it does when the project is scanned.
        let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
        let path =
            folder.zip(path.file_name()).map_or_else(|| path.clone(), |(folder, name)| folder.join(name));
        let name = files::name(path.strip_prefix(&self.root).unwrap_or(&path));
        if name.is_empty() { ".".to_owned() } else { name }
    }

    /// The text of the file that [`Self::name_of`] calls `file`.
    pub(crate) fn read_text(&self, file: &str) -> Result<String> {
        Ok(text::decode(file, &self.read_bytes(file)?)?)
    }

    pub(crate) fn read_bytes(&self, file: &str) -> Result<Vec<u8>> {
        Ok(text::read(file, input::open(&self.root.join(file), file)?)?)
    }
}

fn existing_folder(dir: &Path) -> Result<PathBuf> {
    let folder = fs::canonicalize(dir).ok().filter(|folder| folder.is_dir());
    let missing = || {
        Diagnostic::new(&dir.to_string_lossy(), "there is no such folder").help("give the project's folder")
    };
    Ok(folder.ok_or_else(missing)?)
}

/// Absolute, and without links or `..` as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |start: &Path| {
        let mut real = start.canonicalize().ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.clone())
}
