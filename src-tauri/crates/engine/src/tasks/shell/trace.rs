//! Learning a secret that no variable holds once its script has ended, as in `TOKEN=$(login) deploy`.
//!
//! Only bash's own trace shows such a value, so a script that computes a secret is traced to a private file.

use countersign_capture::secret_assignments;
use regex::Regex;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

/// Names the file.
pub(super) const VARIABLE: &str = "__countersign_trace";
pub(super) const START: &str =
    r#"export -n __countersign_trace; exec {BASH_XTRACEFD}>"$__countersign_trace"; set -x; "#;

/// A loop can trace without end, and every secret slows the search of all later output.
const BYTES_READ: u64 = 16 << 20;
const MOST_SECRETS: usize = 100;

/// Then the trace is part of the script's output, and not ours to take away.
pub(in crate::tasks) fn is_used_by(script: &str) -> bool {
    static OWN_TRACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\bset\s[^\n;&|]*[-+][a-z]*x|xtrace").expect("the pattern is valid")
    });
    OWN_TRACE.is_match(script)
}

pub(super) fn secrets_in(file: &Path) -> io::Result<Vec<(String, String)>> {
    let mut trace = Vec::new();
    File::open(file)?.take(BYTES_READ).read_to_end(&mut trace)?;
    let mut secrets = secret_assignments(&String::from_utf8_lossy(&trace));
    secrets.dedup();
    secrets.truncate(MOST_SECRETS);
    Ok(secrets)
}
