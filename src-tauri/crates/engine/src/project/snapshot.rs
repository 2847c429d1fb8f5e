//! The state of the source tree, taken once for a whole run.

use super::git::{git, git_with_input};
use super::{Project, STORE_OUTSIDE_GIT};
use crate::bundle::is_bundle;
use crate::export::is_saved_report;
use countersign_formats::tasks::without_ticks;
use countersign_model::{Digest, Fingerprint, SourceState};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

const TREE_VERSION: u32 = 1;
const UNCOMMITTED_LISTED: usize = 300;
const FILES_READ_OUTSIDE_GIT: usize = 2000;
const BYTES_READ_OUTSIDE_GIT: u64 = 32 * 1024 * 1024;
const CI_BRANCH_VARIABLES: &[&str] =
    &["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BRANCH_NAME"];

impl Project {
    pub(crate) fn snapshot(&self) -> SourceState {
        let worktree = self.root.to_string_lossy().into_owned();
        let Some(top) = self.repository.as_ref().map(|repository| &repository.top) else {
            return SourceState { worktree, tree: self.folder_fingerprint(), ..SourceState::default() };
        };
        let (status, index) = std::thread::scope(|scope| {
            let index = scope.spawn(|| git(top, &["ls-files", "--stage", "-z"]));
            let arguments =
                ["status", "--porcelain=v2", "--branch", "--untracked-files=all", "--no-renames", "-z"];
            (git(top, &arguments), index.join().ok().flatten())
        });
        let entries = || status.iter().flat_map(|status| status.split('\0'));
        let header = |name| entries().find_map(|it| it.strip_prefix(name)).filter(|it| !it.starts_with('('));
        let is_source = |path: &&str| !self.is_own_output(top, path) && !is_export(&top.join(path));
        let changed: Vec<_> = entries().filter_map(changed_path).filter(is_source).collect();
        SourceState {
            worktree,
            branch: header("# branch.head ").map(str::to_owned).or_else(|| self.branch_in_ci()),
            commit: header("# branch.oid ").map(str::to_owned),
            uncommitted: changed.iter().take(UNCOMMITTED_LISTED).map(|&path| path.to_owned()).collect(),
            tree: index
                .filter(|_| status.is_some())
                .and_then(|index| self.tree_fingerprint(top, &index, &changed)),
        }
    }

    /// Without the cost of a snapshot, like [`Self::commit`].
    pub(crate) fn branch(&self) -> Option<String> {
        self.repository.as_ref()?;
        self.ask_git(&["branch", "--show-current"]).or_else(|| self.branch_in_ci())
    }

    pub(crate) fn commit(&self) -> Option<String> {
        self.repository.as_ref().and_then(|_| self.ask_git(&["rev-parse", "--verify", "HEAD"]))
    }

    /// The commits that lead from `commit` to the present one. None if git does not know it.
    pub(crate) fn commits_since(&self, commit: &str) -> HashSet<String> {
        // It may come from a bundle, and must not be able to pass for an option.
        let is_hash = self.repository.is_some() && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        let listed =
            is_hash.then(|| self.ask_git(&["rev-list", "--ancestry-path", &format!("{commit}..HEAD"), "--"]));
        listed.flatten().unwrap_or_default().lines().map(str::to_owned).collect()
    }

    pub(crate) fn has_branch(&self, name: &str) -> bool {
        git(&self.root, &["show-ref", "--verify", &format!("refs/heads/{name}")]).is_some()
    }

    /// Whether `commit` is the present one, or one of its ancestors.
    pub(crate) fn descends_from(&self, commit: &str) -> bool {
        git(&self.root, &["merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"]).is_some()
    }

    /// CI systems check out a bare commit, and name its branch in a variable.
    fn branch_in_ci(&self) -> Option<String> {
        let value = |name| self.environment.iter().find(|(key, value)| key == name && !value.is_empty());
        CI_BRANCH_VARIABLES.iter().find_map(value).map(|(_, branch)| branch.to_string_lossy().into_owned())
    }

    pub(crate) fn git_user(&self) -> Option<String> {
        self.ask_git(&["config", "user.name"])
    }

    fn ask_git(&self, arguments: &[&str]) -> Option<String> {
        git(&self.root, arguments).map(|answer| answer.trim().to_owned()).filter(|answer| !answer.is_empty())
    }

    /// Files count by git's own hash of their content, so committing them changes nothing.
    fn tree_fingerprint(&self, top: &Path, index: &str, changed: &[&str]) -> Option<Fingerprint> {
        let staged = index.split('\0').filter_map(|entry| {
            let (details, path) = entry.split_once('\t')?;
            Some((path, details.split(' ').nth(1)?))
        });
        let mut hashes: BTreeMap<&str, &str> =
            staged.filter(|(path, _)| !self.is_own_output(top, path)).collect();
        changed.iter().for_each(|path| _ = hashes.remove(path));

        let present: Vec<&str> = changed.iter().copied().filter(|path| top.join(path).is_file()).collect();
        let quoted: String = present.iter().map(|path| format!("\"{}\"\n", c_escaped(path))).collect();
        let fresh = match present.is_empty() {
            true => String::new(),
            false => git_with_input(top, &["hash-object", "--stdin-paths"], &quoted)?,
        };
        hashes.extend(present.into_iter().zip(fresh.lines()));

        let lines = hashes.into_iter().map(|(path, hash)| match markdown_digest(&top.join(path)) {
            Some(digest) => format!("{digest} {path}\0"),
            None => format!("{hash} {path}\0"),
        });
        Some(Fingerprint::new(TREE_VERSION, &Digest::of(lines.collect::<String>().as_bytes())))
    }

    /// Outside git nothing says which files have changed, so all are read, if that is quick.
    fn folder_fingerprint(&self) -> Option<Fingerprint> {
        let mut files: Vec<String> = self.walk().take(FILES_READ_OUTSIDE_GIT + 1).collect();
        let sizes = files.iter().filter_map(|file| self.root.join(file).metadata().ok()).map(|it| it.len());
        if files.len() > FILES_READ_OUTSIDE_GIT || sizes.sum::<u64>() > BYTES_READ_OUTSIDE_GIT {
            return None;
        }
        files.retain(|file| !self.is_own_output(&self.root, file) && !is_export(&self.root.join(file)));
        files.sort();
        Some(Fingerprint::new(TREE_VERSION, &self.digest_of_files(files)))
    }

    fn is_own_output(&self, top: &Path, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        path.split('/').any(|folder| folder == STORE_OUTSIDE_GIT)
            || (name.starts_with("test_results_") && name.ends_with(".json"))
            || self.store_dir.strip_prefix(top).is_ok_and(|store| Path::new(path).starts_with(store))
    }
}

fn is_export(path: &Path) -> bool {
    is_saved_report(path) || is_bundle(path)
}

/// The digest of a Markdown file without its ticks, since ticking a box changes no source. None for other files.
pub(super) fn markdown_digest(path: &Path) -> Option<Digest> {
    path.extension().filter(|extension| extension.eq_ignore_ascii_case("md"))?;
    Some(Digest::of(&without_ticks(&std::fs::read(path).ok()?)))
}

/// The path of an entry of `git status --porcelain=v2`, which comes after a fixed number of fields.
fn changed_path(entry: &str) -> Option<&str> {
    let fields_before = match entry.bytes().next()? {
        b'1' => 8,
        b'u' => 10,
        b'?' => 1,
        _ => return None,
    };
    entry.splitn(fields_before + 1, ' ').nth(fields_before)
}

fn c_escaped(path: &str) -> String {
    path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}
