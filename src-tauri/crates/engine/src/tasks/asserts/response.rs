//! The HTTP status that an Action's client received.

use regex::bytes::Regex;
use std::ffi::OsStr;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const SHIM: &str = include_str!("curl.bash");

/// What one Action showed of its last response.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::tasks) enum Response {
    /// It seems to have made no request.
    #[default]
    None,
    /// It got no response, or does not show which.
    Unknown,
    Status(u16),
}

impl Response {
    /// Takes in the status lines among whole `lines` that a client printed.
    pub(super) fn read_printed(&mut self, lines: &[u8]) {
        for status in status_lines(lines) {
            *self = match *self {
                Self::None | Self::Status(100..200 | 300..400) => Self::Status(status),
                Self::Status(same) if same == status => *self,
                // The second may as well be a line of the first one's body.
                _ => Self::Unknown,
            };
        }
    }
}

fn status_lines(text: &[u8]) -> impl Iterator<Item = u16> {
    static STATUS_LINE: LazyLock<Regex> = LazyLock::new(|| {
        let lead = r"[< ]*HTTP/\d(?:\.\d)?|HTTP request sent, awaiting response\.\.\.";
        Regex::new(&format!(r"(?m-u)^(?:{lead}) ([1-5]\d\d)\b( (?i:connection established))?"))
            .expect("it is valid")
    });
    let from_servers = STATUS_LINE.captures_iter(text).filter(|found| found.get(2).is_none());
    from_servers.filter_map(|found| str::from_utf8(&found[1]).ok()?.parse().ok())
}

/// A folder that holds a stand-in for curl, to go first in one Action's `PATH`.
pub(in crate::tasks) struct CurlShim {
    pub folder: PathBuf,
}

impl CurlShim {
    pub(in crate::tasks) fn install(folder: PathBuf, bash: &Path) -> io::Result<Self> {
        fs::create_dir(&folder)?;
        let mut file =
            OpenOptions::new().write(true).create_new(true).mode(0o700).open(folder.join("curl"))?;
        file.write_all(&[b"#!", bash.as_os_str().as_bytes(), b"\n", SHIM.as_bytes()].concat())?;
        Ok(Self { folder })
    }

    /// What the last curl received. None if there was none, or its headers went to no file.
    pub(in crate::tasks) fn response(&self) -> Option<Response> {
        let call = fs::read(self.folder.join("last-call")).ok()?;
        let mut paths = call.split(|&byte| byte == 0).map(|path| Path::new(OsStr::from_bytes(path)));
        let (ours, theirs) = (self.folder.join(paths.next()?), paths.next()?.join(paths.next()?));
        // Our own /dev/stdout is not the command's.
        let file = [ours, theirs].into_iter().find(|file| file.is_file() && !file.starts_with("/dev"))?;
        let last = status_lines(&fs::read(file).ok()?).last();
        Some(last.map_or(Response::Unknown, Response::Status))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_status_counts_only_when_it_is_unmistakable() {
        let cases = [
            ("HTTP/1.1 302 Found\r\n\r\nHTTP/2 404\r\n", Response::Status(404)),
            ("HTTP/1.1 200 Connection established\n  HTTP/1.1 500 Oops\n", Response::Status(500)),
            ("HTTP request sent, awaiting response... 201 Created\n", Response::Status(201)),
            ("HTTP/1.1 500 Oops\n\nHTTP/1.1 200 OK\n", Response::Unknown),
            ("{\"status\": 200}\n200\n\"GET / HTTP/1.1\" 200 -\n", Response::None),
        ];
        for (printed, expected) in cases {
            let mut response = Response::None;
            response.read_printed(printed.as_bytes());
            assert_eq!(response, expected, "{printed}");
        }
    }
}
