//! Decides whether a file holds tasks or a plan, and reads it.

use crate::tasks;
use countersign_model::{CheckFile, Diagnostic};

/// The checks of a Markdown, CSV or TSV file. `text` comes from [`crate::text::decode`].
///
/// A task file with no task is `Ok` with a problem, so that its warnings can still be shown.
pub fn read_checks(file: &str, text: &str) -> Result<CheckFile, Diagnostic> {
    Ok(tasks::read(file, text))
}
