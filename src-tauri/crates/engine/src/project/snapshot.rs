//! The source at one moment: its files, each with a hash of its content.

use super::files::{is_binary, is_export, is_of_an_output_kind, markdown_digest, name};
use super::listing::{Absent, Listing, Tracking};
use super::stamps::{is_executable, is_our_output_stream};
use super::{Project, git};
use countersign_files::open_file;
use countersign_model::{CreatedFiles, Digest, FileList, Fingerprint, SourceState};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const UNCOMMITTED_LISTED: usize = 300;
/// Follows the hash of a file that can be run.
const EXECUTABLE: &str = "x";
const UNREADABLE: &str = "unreadable";

/// Its paths and names start at `top`.
pub(crate) struct Snapshot {
    /// Its `tree` is None if git failed, and the list is then empty.
    pub(crate) state: SourceState,
    pub(crate) list: FileList,
    pub(crate) top: PathBuf,
    pub(crate) tracked: Vec<PathBuf>,
    pub(crate) untracked: Vec<PathBuf>,
    /// The untracked files that checks created, or that this process prints to. They are not in the list.
    pub(crate) outputs: HashSet<PathBuf>,
    pub(super) absent: Vec<Absent>,
    is_by_git: bool,
    /// The project's root from `top`, with its slash.
    root: String,
}

impl Project {
    /// As a first run would record it.
    pub fn source_state(&self) -> SourceState {
        self.snapshot(&CreatedFiles::new()).state
    }

    pub(crate) fn snapshot(&self, created: &CreatedFiles) -> Snapshot {
        // A file may vanish between being listed and being read.
        let mut tries = (0..3).map_while(|_| self.listing());
        tries.find_map(|listing| self.snapshot_of(listing, created)).unwrap_or_else(|| Snapshot {
            state: SourceState { branch: self.branch(), commit: self.commit(), ..self.whereabouts() },
            list: FileList::new(Vec::new()),
            top: self.root.clone(),
            tracked: Vec::new(),
            untracked: Vec::new(),
            outputs: HashSet::new(),
            absent: Vec::new(),
            is_by_git: false,
            root: String::new(),
        })
    }

    fn snapshot_of(&self, listing: Listing, created: &CreatedFiles) -> Option<Snapshot> {
        let Listing { top, is_by_git, branch, commit, files, mut uncommitted, absent } = listing;
        let (mut tracked, mut untracked, mut outputs) = (Vec::new(), Vec::new(), HashSet::new());
        let (mut hashes, mut unhashed, is_ours) = (Vec::new(), Vec::new(), is_our_output_stream());
        for (path, tracking) in files {
            match tracking {
                Tracking::Unchanged { hash, is_executable } => {
                    let hash = markdown_digest(&top, &path).map_or(hash, |digest| digest.to_string());
                    hashes.push((name(&path), with_mode(hash, is_executable)));
                    tracked.push(path);
                }
                Tracking::Changed { is_executable } => {
                    unhashed.push((path.clone(), is_executable));
                    tracked.push(path);
                }
                Tracking::Untracked => {
                    let full = top.join(&path);
                    if created.contains_key(&name(&path)) || is_ours(&full) {
                        outputs.insert(path);
                    } else if !is_export(&full) {
                        unhashed.push((path.clone(), is_executable(&full)));
                        untracked.push(path);
                    }
                }
            }
        }
        // A file that somebody saved during a run looks like a check's. So one that could be source is left out
        // only while it is as the run left it.
        let kinds: HashSet<_> =
            tracked.iter().chain(&untracked).filter_map(|path| path.extension()).collect();
        let could_be_source = |path: &PathBuf| {
            created.get(&name(path)).filter(|file| !file.hashes.contains(&None)).is_some_and(|file| {
                path.extension().is_some_and(|it| kinds.contains(it))
                    || !(file.is_certain || is_of_an_output_kind(path) || is_binary(&top.join(path)))
            })
        };
        let like_source = outputs.iter().filter(|path| could_be_source(path) && !is_ours(&top.join(path)));
        let like_source: Vec<_> =
            like_source.map(|path| (path.clone(), is_executable(&top.join(path)))).collect();
        for (file, hash) in like_source.iter().zip(self.hashes(&top, is_by_git, &like_source)?) {
            if created.get(&name(&file.0)).is_some_and(|left| !left.hashes.contains(&hash)) {
                outputs.remove(&file.0);
                untracked.push(file.0.clone());
                unhashed.push(file.clone());
            }
        }
        let read = self.hashes(&top, is_by_git, &unhashed)?;
        hashes.extend(unhashed.iter().zip(read).filter_map(|((path, _), hash)| Some((name(path), hash?))));
        let list = FileList::new(hashes);

        let is_output = |path: &PathBuf| outputs.contains(path) || self.is_own_output(&top, path);
        uncommitted.retain(|path| !is_output(path));
        let uncommitted = uncommitted.iter().filter(|path| !is_export(&top.join(path)));
        let state = SourceState {
            tree: Some(list.fingerprint().clone()),
            uncommitted: uncommitted.take(UNCOMMITTED_LISTED).map(|path| name(path)).collect(),
            branch: branch.or_else(|| is_by_git.then(|| self.branch_in_ci()).flatten()),
            commit,
            ..self.whereabouts()
        };
        let root = self
            .root
            .strip_prefix(&top)
            .iter()
            .flat_map(|it| it.iter())
            .map(|it| name(it.as_ref()) + "/")
            .collect();
        Some(Snapshot { state, list, top, tracked, untracked, outputs, absent, is_by_git, root })
    }

    /// What the list of a snapshot like `like` would have for each of `paths`. None for one that is not there.
    pub(crate) fn hashes_now(&self, like: &Snapshot, paths: &[PathBuf]) -> Vec<Option<String>> {
        let files: Vec<_> =
            paths.iter().map(|path| (path.clone(), is_executable(&like.top.join(path)))).collect();
        self.hashes(&like.top, like.is_by_git, &files).unwrap_or_else(|| vec![None; paths.len()])
    }

    /// In git, files count by git's own hash of their content, so committing them changes nothing.
    fn hashes(&self, top: &Path, is_by_git: bool, files: &[(PathBuf, bool)]) -> Option<Vec<Option<String>>> {
        let (mut hashes, mut for_git) = (Vec::new(), Vec::new());
        for (index, (path, _)) in files.iter().enumerate() {
            let full = top.join(path);
            let markdown = is_by_git.then(|| markdown_digest(top, path)).flatten();
            hashes.push(match full.read_link() {
                _ if !is_by_git => full.is_file().then(|| self.content_digest(&full).to_string()),
                _ if markdown.is_some() => markdown.map(|digest| digest.to_string()),
                Ok(target) => hash_objects(top, "--stdin", target.as_os_str().as_encoded_bytes())?.pop(),
                Err(_) if !full.is_file() => None,
                Err(_) => {
                    for_git.extend(open_file(&full).is_ok().then_some(index));
                    Some(UNREADABLE.to_owned())
                }
            });
        }
        if !for_git.is_empty() {
            let lines: Vec<u8> = for_git.iter().flat_map(|&index| quoted_line(&files[index].0)).collect();
            for (index, hash) in for_git.into_iter().zip(hash_objects(top, "--stdin-paths", &lines)?) {
                hashes[index] = Some(hash);
            }
        }
        Some(hashes.into_iter().zip(files).map(|(hash, file)| Some(with_mode(hash?, file.1))).collect())
    }

    /// The paths of the untracked files that are there now, from the top.
    pub(crate) fn untracked_files(&self) -> Vec<PathBuf> {
        let files = self.listing().unwrap_or_default().files.into_iter();
        files.filter(|(_, tracking)| matches!(tracking, Tracking::Untracked)).map(|(path, _)| path).collect()
    }
}

impl Snapshot {
    /// A name from the top, as the project's root names it. None for a file outside the project.
    pub(crate) fn in_project<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(&self.root)
    }

    /// The other source files with the extension of `file`. None if it has no extension.
    pub(crate) fn others_of_its_kind<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        let files = self.tracked.iter().chain(&self.untracked).map(PathBuf::as_path);
        files.filter(move |it| *it != file && it.extension().is_some_and(|it| Some(it) == file.extension()))
    }

    pub(crate) fn has(&self, file_of_project: &str) -> bool {
        self.list.hash_of(&format!("{}{file_of_project}", self.root)).is_some()
    }

    /// What an attempt of format 1 has as its `tree`, if it ran on these files.
    pub(crate) fn tree_of_format_1(&self) -> Fingerprint {
        let mut names: Vec<&str> = self.list.names().collect();
        names.sort_by_key(|&name| Path::new(name));
        let hash = |name| self.list.hash_of(name).unwrap_or_default().trim_end_matches(EXECUTABLE);
        let lines: String = names.into_iter().flat_map(|name| [hash(name), " ", name, "\0"]).collect();
        Fingerprint::new(1, &Digest::of(lines.as_bytes()))
    }
}

fn with_mode(hash: String, is_executable: bool) -> String {
    if is_executable { hash + EXECUTABLE } else { hash }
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
