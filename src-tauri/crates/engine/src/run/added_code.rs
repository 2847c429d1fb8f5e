//! Telling a file that somebody adds to the project during a run from one that a check creates.
//!
//! Nothing says who wrote a file. But checks leave logs, reports and builds, and people and agents add code to code.

use crate::project::{Snapshot, is_binary, is_of_an_output_kind};
use std::path::Path;

/// Whether `file`, named from the top, is code, and the source has more of its kind beside it or in the same one of
/// the project's top folders.
pub(super) fn is_code_among_code(snapshot: &Snapshot, file: &Path) -> bool {
    let is_output = file.extension().is_none() || is_of_an_output_kind(file);
    let Some(folder) = file.parent().filter(|_| !is_output) else { return false };
    let in_project = |path: &Path| Some(Path::new(snapshot.in_project(path.to_str()?)?).to_owned());
    let top_folder = |path: &Path| {
        let path = in_project(path)?;
        path.parent()?.iter().next().map(ToOwned::to_owned)
    };
    let own_top = top_folder(file);
    // What a compiler writes beside its input is of another kind.
    let is_near = |it: &Path| it.parent() == Some(folder) || (own_top.is_some() && top_folder(it) == own_top);
    snapshot.others_of_its_kind(file).any(is_near) && !is_binary(&snapshot.top.join(file))
}
