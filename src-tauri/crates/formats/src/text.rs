//! The one way in for text files.

use countersign_model::Diagnostic;
use encoding_rs::{Encoding, WINDOWS_1252};
use std::borrow::Cow;

/// The largest task file, plan, playbook or request.
pub const MAX_TEXT_BYTES: u64 = 32 * 1024 * 1024;

/// The text of `file`, with `\n` line ends. A byte-order mark decides the encoding; without one it is UTF-8,
/// or else Windows-1252.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let text = match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (Some((encoding, _)), _) => encoding.decode_with_bom_removal(bytes).0,
        (None, Ok(text)) => Cow::Borrowed(text),
        (None, Err(_)) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    };
    if text.contains('\0') {
        return Err(Diagnostic::new(file, "this is a binary file, not text")
            .help("give a text file; UTF-16 needs a byte-order mark"));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// Such as "1 attempt" or "2 attempts".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
