//! The fingerprint of the files under a check's `Watches` globs.

use super::Project;
use super::snapshot::markdown_digest;
use countersign_model::{Digest, Fingerprint};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use std::fs::File;
use std::path::Path;

const WATCHES_VERSION: u32 = 1;

impl Project {
    /// None for a check that watches nothing. Files that git ignores are left out, as they differ between clones.
    pub(crate) fn watched_fingerprint(&self, globs: &[String]) -> Option<Fingerprint> {
        if globs.is_empty() {
            return None;
        }
        let set = glob_set(globs).unwrap_or_default();
        let watched = self.files().into_iter().filter(|file| set.is_match(file));
        Some(Fingerprint::new(WATCHES_VERSION, &self.digest_of_files(watched)))
    }

    pub(crate) fn unmatched_watches<'a>(&self, globs: &'a [String]) -> Vec<&'a String> {
        let matches = |glob: &String| {
            glob_set(std::slice::from_ref(glob)).is_ok_and(|set| self.walk().any(|file| set.is_match(file)))
        };
        globs.iter().filter(|glob| !matches(glob)).collect()
    }

    /// Of their names and contents.
    pub(super) fn digest_of_files(&self, files: impl IntoIterator<Item = String>) -> Digest {
        let lines =
            files.into_iter().map(|file| format!("{} {file}\0", content_digest(&self.root.join(&file))));
        Digest::of(lines.collect::<String>().as_bytes())
    }
}

/// A glob that names a folder covers all below it, and one with no slash matches at any depth.
pub(super) fn glob_set(globs: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let anywhere = if glob.trim_end_matches('/').contains('/') { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_matches('/');
        for pattern in [format!("{anywhere}{glob}"), format!("{anywhere}{glob}/**")] {
            set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
        }
    }
    set.build()
}

fn content_digest(path: &Path) -> Digest {
    markdown_digest(path).unwrap_or_else(|| {
        let mut hasher = blake3::Hasher::new();
        // A file that cannot be read counts as empty, which still differs from what it held.
        let _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        hasher.finalize().to_hex().to_string().into()
    })
}
