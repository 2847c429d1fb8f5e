//! The state of the source tree at one moment.

use super::files::{is_export, markdown_digest, name};
use super::repository::is_linked_worktree;
use super::{Project, git};
use countersign_model::{Digest, Fingerprint, SourceState};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const TREE_VERSION: u32 = 1;
const UNCOMMITTED_LISTED: usize = 300;
const FILES_READ_OUTSIDE_GIT: usize = 2000;
const BYTES_READ_OUTSIDE_GIT: u64 = 32 * 1024 * 1024;

/// What git says of one working tree. Paths start at its top.
struct Status {
    branch: Option<String>,
    commit: Option<String>,
    changed: Vec<PathBuf>,
    staged: Vec<Staged>,
}

struct Staged {
    path: PathBuf,
    hash: String,
    /// Marked `assume-unchanged` or `skip-worktree`, so git reports no change to it.
    is_unwatched: bool,
}

impl Project {
    pub(crate) fn snapshot(&self) -> SourceState {
        self.snapshot_with_files().0
    }

    /// With the whole paths of what its fingerprint covers. A submodule is one of them.
    pub(super) fn snapshot_with_files(&self) -> (SourceState, Vec<PathBuf>) {
        let Some(top) = self.repository.as_ref().map(|repository| &repository.top) else {
            return self.snapshot_outside_git();
        };
        let Some(status) = self.status(top) else {
            return (
                SourceState { branch: self.branch(), commit: self.commit(), ..self.whereabouts() },
                Vec::new(),
            );
        };
        let files = status.staged.iter().map(|it| &it.path).chain(&status.changed);
        let files = files.map(|path| top.join(path)).collect();
        let source = SourceState {
            tree: self.tree_digest(top, &status).map(|digest| Fingerprint::new(TREE_VERSION, &digest)),
            uncommitted: status.changed.iter().take(UNCOMMITTED_LISTED).map(|path| name(path)).collect(),
            branch: status.branch.or_else(|| self.branch_in_ci()),
            commit: status.commit,
            ..self.whereabouts()
        };
        (source, files)
    }

    /// Less Countersign's own output, and other worktrees that lie inside this one.
    fn status(&self, top: &Path) -> Option<Status> {
        let mut status = Status::of(top)?;
        status.changed.retain(|path| {
            let full = top.join(path);
            !(self.is_own_output(top, path) || is_export(&full) || is_linked_worktree(&full))
        });
        status.staged.retain(|staged| !self.is_own_output(top, &staged.path));
        Some(status)
    }

    /// Files count by git's own hash of their content, so committing them changes nothing.
    fn tree_digest(&self, top: &Path, status: &Status) -> Option<Digest> {
        let mut hashes: BTreeMap<&Path, String> =
            status.staged.iter().map(|it| (it.path.as_path(), it.hash.clone())).collect();
        // What a sparse checkout leaves out has not been deleted.
        let unwatched = status.staged.iter().filter(|it| it.is_unwatched && top.join(&it.path).exists());
        let mut files = Vec::new();
        for path in status.changed.iter().chain(unwatched.map(|it| &it.path)).map(PathBuf::as_path) {
            let full = top.join(path);
            hashes.remove(path);
            if let Ok(target) = full.read_link() {
                let hash = hash_objects(top, "--stdin", target.as_os_str().as_encoded_bytes())?.pop()?;
                hashes.insert(path, hash);
            } else if is_repository(&full) {
                hashes.insert(path, self.submodule_hash(&full)?);
            } else if full.is_file() {
                files.push(path);
            }
        }
        if !files.is_empty() {
            let listed: Vec<u8> = files.iter().flat_map(|path| quoted_line(path)).collect();
            hashes.extend(files.into_iter().zip(hash_objects(top, "--stdin-paths", &listed)?));
        }
        let lines = hashes.into_iter().map(|(path, hash)| {
            let hash = markdown_digest(&top.join(path)).map_or(hash, |digest| digest.to_string());
            format!("{hash} {}\0", name(path))
        });
        Some(Digest::of(lines.collect::<String>().as_bytes()))
    }

    /// Its commit, as its parent would record it, unless it has changes of its own.
    fn submodule_hash(&self, top: &Path) -> Option<String> {
        let status = self.status(top)?;
        match &status.commit {
            Some(commit) if status.changed.is_empty() => Some(commit.clone()),
            _ => self.tree_digest(top, &status).map(|digest| digest.to_string()),
        }
    }

    /// Outside git nothing says which files have changed, so all are read, if that is quick.
    fn snapshot_outside_git(&self) -> (SourceState, Vec<PathBuf>) {
        let files: Vec<PathBuf> = self.walk().take(FILES_READ_OUTSIDE_GIT + 1).collect();
        let sizes = files.iter().filter_map(|file| self.root.join(file).metadata().ok()).map(|it| it.len());
        if files.len() > FILES_READ_OUTSIDE_GIT || sizes.sum::<u64>() > BYTES_READ_OUTSIDE_GIT {
            return (self.whereabouts(), Vec::new());
        }
        let files = Vec::from_iter(files.into_iter().filter(|file| self.is_source(file)));
        let paths = files.iter().map(|file| self.root.join(file)).collect();
        let tree = Some(Fingerprint::new(TREE_VERSION, &self.digest_of_files(files)));
        (SourceState { tree, ..self.whereabouts() }, paths)
    }
}

impl Status {
    fn of(top: &Path) -> Option<Self> {
        let ask = |arguments: &[&str]| git::run(top, arguments, b"").ok();
        let (status, index) = std::thread::scope(|scope| {
            let index = scope.spawn(|| ask(&["ls-files", "--stage", "-v", "-z"]));
            let status = ask(&[
                "status",
                "--porcelain=v2",
                "--branch",
                "--no-ahead-behind",
                "--untracked-files=all",
                "--ignore-submodules=none",
                "--no-renames",
                "-z",
            ]);
            status.zip(index.join().ok().flatten())
        })?;
        let header = |name: &str, none: &str| {
            let value = git::entries(&status).find_map(|entry| entry.strip_prefix(name.as_bytes()))?;
            (value != none.as_bytes()).then(|| String::from_utf8_lossy(value).into_owned())
        };
        Some(Self {
            branch: header("# branch.head ", "(detached)"),
            commit: header("# branch.oid ", "(initial)"),
            changed: git::entries(&status).filter_map(changed_path).collect(),
            staged: git::entries(&index).filter_map(Staged::read).collect(),
        })
    }
}

impl Staged {
    /// From `TAG MODE HASH STAGE`, a tab and the path.
    fn read(entry: &[u8]) -> Option<Self> {
        let (details, path) = entry.split_at(memchr::memchr(b'\t', entry)?);
        let mut fields = str::from_utf8(details).ok()?.split(' ');
        let is_unwatched = matches!(fields.next()?, "h" | "s" | "S");
        Some(Self { path: git::path_from(&path[1..]), hash: fields.nth(1)?.to_owned(), is_unwatched })
    }
}

/// The path of an entry of `git status --porcelain=v2`, which comes after a fixed number of fields.
fn changed_path(entry: &[u8]) -> Option<PathBuf> {
    let fields_before = match entry.first()? {
        b'1' => 8,
        b'u' => 10,
        b'?' => 1,
        _ => return None,
    };
    entry.splitn(fields_before + 1, |&byte| byte == b' ').nth(fields_before).map(git::path_from)
}

/// In a folder whose `.git` is broken, git would answer for the repository above it.
pub(super) fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
        && git::ask(folder, &["rev-parse", "--show-prefix"]).is_some_and(|it| it.is_empty())
}

fn hash_objects(top: &Path, source: &str, input: &[u8]) -> Option<Vec<String>> {
    let hashes = git::run(top, &["hash-object", source], input).ok()?;
    Some(String::from_utf8_lossy(&hashes).lines().map(str::to_owned).collect())
}

/// In the C style that `--stdin-paths` reads, with every byte in octal so that none can be misread.
fn quoted_line(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    format!("\"{}\"\n", bytes.map(|byte| format!("\\{byte:03o}")).collect::<String>()).into_bytes()
}
