//! Noticing that a source file has been written to, even if it now holds what it held before.

use super::snapshot::is_repository;
use super::{Project, git};
use countersign_model::SourceState;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) struct Stamps {
    /// When each of a snapshot's files last changed. None for one that was not there.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    /// What it took to read them, and so about what it takes to compare them.
    pub(crate) cost: Duration,
}

impl Project {
    pub(crate) fn stamped_snapshot(&self) -> (SourceState, Stamps) {
        let began = SystemTime::now();
        let (source, mut files) = self.snapshot_with_files();
        let meanwhile = began..SystemTime::now();
        let mut stamps = Vec::with_capacity(files.len());
        while let Some(file) = files.pop() {
            match file.symlink_metadata().ok() {
                Some(folder) if folder.is_dir() => files.extend(files_of_submodule(&file)),
                // The snapshot may have missed so late a change, and with no stamp the file will count as touched.
                found => stamps.push((file, found.map(changed_at).filter(|at| !meanwhile.contains(at)))),
            }
        }
        (source, Stamps { files: stamps, cost: meanwhile.end.elapsed().unwrap_or_default() })
    }
}

impl Stamps {
    /// The files that have been written to, replaced, removed or put back since.
    pub(crate) fn touched(&self) -> impl Iterator<Item = &Path> {
        let touched =
            self.files.iter().filter(|(file, then)| file.symlink_metadata().ok().map(changed_at) != *then);
        touched.map(|(file, _)| file.as_path())
    }
}

/// Unlike the time of modification, no program can set it back.
fn changed_at(file: Metadata) -> SystemTime {
    UNIX_EPOCH + Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32)
}

fn files_of_submodule(top: &Path) -> Vec<PathBuf> {
    let arguments = ["ls-files", "--cached", "--others", "--exclude-standard", "-z"];
    let listed = is_repository(top).then(|| git::run(top, &arguments, b"").ok()).flatten();
    git::entries(&listed.unwrap_or_default()).map(|file| top.join(git::path_from(file))).collect()
}
