//! The fingerprint of the files under a check's `Watches` globs.

use super::Project;
use countersign_model::Fingerprint;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use std::path::{Path, PathBuf};

const WATCHES_VERSION: u32 = 1;
/// They only keep an ignored folder in git.
const PLACEHOLDERS: &[&str] = &[".gitignore", ".gitkeep", ".keep"];

#[derive(Default)]
pub(crate) struct Watched<'a> {
    /// None for a check that watches nothing.
    pub fingerprint: Option<Fingerprint>,
    /// The globs that match no file.
    pub unmatched: Vec<&'a String>,
}

impl Project {
    pub(crate) fn watched<'a>(&self, globs: &'a [String]) -> Watched<'a> {
        if globs.is_empty() {
            return Watched::default();
        }
        let files = self.files_under(globs);
        let sources = files.iter().flatten().filter(|file| self.is_source(file)).cloned();
        Watched {
            fingerprint: Some(Fingerprint::new(WATCHES_VERSION, &self.digest_of_files(sources))),
            unmatched: globs
                .iter()
                .zip(&files)
                .filter(|(_, it)| it.is_empty())
                .map(|(glob, _)| glob)
                .collect(),
        }
    }

    /// For each glob, the files that it watches.
    ///
    /// `src/**` does not mean the caches that running leaves there, and `dist/**` can only mean what git ignores.
    /// So ignored files count for a glob that matches nothing else.
    fn files_under(&self, globs: &[String]) -> Vec<Vec<PathBuf>> {
        let (unignored, forced): (Vec<_>, Vec<_>) =
            (self.walk().collect(), self.tracked_despite_ignore_rules().collect());
        let under = |glob: &String| {
            let set = glob_set(std::slice::from_ref(glob)).unwrap_or_default();
            let mut files: Vec<_> = unignored.iter().filter(|file| set.is_match(file)).cloned().collect();
            if files.iter().all(|file| PLACEHOLDERS.iter().any(|name| file.ends_with(name))) {
                files.extend(self.walk_all(&fixed_start(glob)).filter(|file| set.is_match(file)));
            }
            files.extend(forced.iter().filter(|file| set.is_match(file)).cloned());
            files
        };
        globs.iter().map(under).collect()
    }
}

/// A glob that names a folder covers all below it. Brackets also stand for themselves, as in `app/[id]`.
pub(super) fn glob_set(globs: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for glob in globs.iter().map(|glob| from_the_root(glob)) {
        let literal = glob.contains('[').then(|| glob.replace('[', "\\[").replace(']', "\\]"));
        for pattern in literal.into_iter().chain([glob]).flat_map(|it| [format!("{it}/**"), it]) {
            set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
        }
    }
    set.build()
}

/// A glob with no slash matches at any depth, and `**.py` means `**/*.py`.
fn from_the_root(glob: &str) -> String {
    let anywhere = if glob.trim_end_matches('/').contains('/') { "" } else { "**/" };
    format!("{anywhere}{}", glob.trim_start_matches("./").trim_matches('/').replace("**.", "**/*."))
}

/// The path before the first wildcard, below which all its matches lie.
fn fixed_start(glob: &str) -> PathBuf {
    let is_fixed = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{', '\\']);
    Path::new(&from_the_root(glob)).iter().take_while(is_fixed).collect()
}
