//! Noticing a command that could not start when bash's complaint is thrown away, as in `missing 2>/dev/null | wc -l`.

use regex::Regex;
use std::sync::LazyLock;

/// Names the file that [`WATCH`] makes.
pub(super) const VARIABLE: &str = "__countersign_muted";
pub(super) const WATCH: &str = include_str!("muted.bash");

/// Whether `script` may hide a complaint, and does not itself provide for a command that is missing.
pub(super) fn needs_watching(script: &str) -> bool {
    static FALLBACK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\|\||\b(?:if|until|while)\s").expect("the pattern is valid"));
    // A line added to an unfinished script would finish it.
    let may_be_unfinished = script.contains("<<") || script.trim_end().ends_with(['&', '|', '\\']);
    (script.contains("2>") || script.contains("&>") || script.contains(">&"))
        && !may_be_unfinished
        && !FALLBACK.is_match(script)
        && !super::trace::is_used_by(script)
}
