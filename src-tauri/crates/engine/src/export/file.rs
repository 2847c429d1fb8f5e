//! Writing the file that the user has named, and knowing it again.

use countersign_formats::report::sign_off;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

const REPORT_EXTENSIONS: &[&str] = &["html", "md", "xml", "csv"];
const OPENING_BYTES: u64 = 128;

/// A report that was saved inside the project is no change to its source.
pub(crate) fn is_saved_report(path: &Path) -> bool {
    let mut head = Vec::new();
    REPORT_EXTENSIONS.iter().any(|extension| path.extension().is_some_and(|it| it == *extension))
        && path.is_file()
        && File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut head)).is_ok()
        && sign_off::is_report(&String::from_utf8_lossy(&head))
}

/// Has `write` fill a file beside `path`, then puts that in its place. After a failure `path` is as it was.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A pipe or a device is written to, and never replaced.
        return fill(&File::options().write(true).open(path)?);
    }
    // A link stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary one could be read by its owner alone.
    let partial = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    existing.map_or(Ok(()), |it| partial.as_file().set_permissions(it.permissions()))?;
    fill(partial.as_file())?;
    partial.persist(path).map(drop).map_err(|failure| failure.error)
}
