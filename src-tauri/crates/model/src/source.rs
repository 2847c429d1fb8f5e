//! The files that an attempt ran on, and the files that checks have written.

use crate::{Digest, Fingerprint, RunId};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// Of the recipe of a [`FileList`]'s fingerprint. Attempts of format 1 have an earlier one, and no list.
const LIST_VERSION: u32 = 2;
/// An attempt names at most this many of the files that were written to while it ran.
pub const TOUCHED_FILES_NAMED: usize = 20;

/// Files by name, each with a hash of its content.
///
/// It is stored in chunks that end at names chosen by their hash, so an edit adds one chunk of about 256 lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileList {
    files: Vec<(String, String)>,
    chunks: Vec<(Digest, String)>,
    fingerprint: Fingerprint,
}

impl FileList {
    /// From names and hashes. Names that are not UTF-8 may read alike, and then share a line.
    pub fn new(mut files: Vec<(String, String)>) -> Self {
        files.sort_unstable();
        files.dedup_by(|(name, hash), (kept_name, kept)| {
            (name == kept_name).then(|| kept.push_str(hash)).is_some()
        });
        let chunks = files.split_inclusive(|(name, _)| blake3::hash(name.as_bytes()).as_bytes()[0] == 0);
        let chunks: Vec<_> = chunks
            .map(|lines| lines.iter().flat_map(|(name, hash)| [hash, " ", name, "\0"]).collect::<String>())
            .map(|text| (Digest::of(text.as_bytes()), text))
            .collect();
        let digests: String = chunks.iter().map(|(digest, _)| digest.as_str()).collect();
        Self { files, chunks, fingerprint: Fingerprint::new(LIST_VERSION, &Digest::of(digests.as_bytes())) }
    }

    pub fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, _)| name.as_str())
    }

    pub fn hash_of(&self, name: &str) -> Option<&str> {
        let found = self.files.binary_search_by(|(other, _)| other.as_str().cmp(name));
        found.ok().map(|index| self.files[index].1.as_str())
    }

    pub fn chunks(&self) -> &[(Digest, String)] {
        &self.chunks
    }

    /// The names and hashes in one chunk.
    pub fn lines_of(chunk: &str) -> impl Iterator<Item = (&str, &str)> {
        chunk.split('\0').filter_map(|line| line.split_once(' ')).map(|(hash, name)| (name, hash))
    }

    pub fn record(&self) -> ListedFiles {
        let chunks = self.chunks.iter().map(|(digest, _)| digest.clone()).collect();
        ListedFiles { fingerprint: self.fingerprint.clone(), chunks }
    }

    /// Whether `fingerprint` was made of a list, and not by the recipe of format 1.
    pub fn made(fingerprint: &Fingerprint) -> bool {
        fingerprint.as_str().starts_with(&format!("{LIST_VERSION}:"))
    }
}

/// A [`FileList`] as the log holds it. Its chunks are blobs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedFiles {
    pub fingerprint: Fingerprint,
    pub chunks: Vec<Digest>,
}

/// What an attempt ran on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TestedSource {
    pub tree: Option<Fingerprint>,
    /// Of the watched files that the tree leaves out, such as those that git ignores.
    pub watched: Option<Fingerprint>,
}

/// The files that are taken for those of checks, by their names.
pub type CreatedFiles = HashMap<String, CreatedFile>;

#[derive(Clone, Debug, Default)]
pub struct CreatedFile {
    /// Those that checks have left it with.
    pub hashes: HashSet<Option<String>>,
    /// It has not merely [appeared](FileWrite::Appeared).
    pub is_certain: bool,
}

/// What changed on the disk while a run's checks were at work. Names start at the top of the repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrittenFiles {
    pub run: RunId,
    pub files: Vec<(String, FileWrite)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileWrite {
    /// It is no source while it is untracked. The hash tells whether it was later committed as the check left it.
    Created(Option<String>),
    /// It turned up while a check ran, and nothing says who wrote it. It is no source while it is
    /// untracked. To track it says that it is source, and no check is known to have met it.
    Appeared(Option<String>),
    /// This run had created it, and it is gone again.
    Removed,
    /// It is listed under `rewritten`, with its hash before and after. None where it was not there.
    Rewritten(Option<String>, Option<String>),
    /// It is source, so the attempts that it met are stale.
    Touched,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(edited: Option<usize>) -> FileList {
        let hash = |number| if edited == Some(number) { "new" } else { "old" }.to_owned();
        FileList::new((0..5000).map(|number| (format!("src/a file {number}"), hash(number))).collect())
    }

    #[test]
    fn an_edit_changes_one_chunk_and_the_fingerprint() {
        let (before, after) = (list(None), list(Some(1234)));
        let new: Vec<_> = after.chunks().iter().filter(|chunk| !before.chunks().contains(chunk)).collect();
        assert!(before.chunks().len() > 5);
        assert_eq!(new.len(), 1);
        assert!(FileList::lines_of(&new[0].1).any(|line| line == ("src/a file 1234", "new")));
        assert_ne!(before.fingerprint(), after.fingerprint());
    }

    #[test]
    fn files_whose_names_read_alike_both_count() {
        let list = |second: &str| FileList::new(vec![("a".into(), "1".into()), ("a".into(), second.into())]);
        assert_ne!(list("2").fingerprint(), list("3").fingerprint());
    }
}
