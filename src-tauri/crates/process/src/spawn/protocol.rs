//! What the runner and a helper say to each other.
//!
//! A request is a length and then NUL-separated words, since arguments and variables need not be UTF-8.
//! A reply is a line of JSON, in a pipe: reading it from the socket would wake the helper.

use super::{Spec, Status, platform};
use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, recvmsg, sendmsg};
use serde::{Deserialize, Serialize};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use tokio::io::{AsyncReadExt, Interest};
use tokio::net::UnixStream;
use tokio::net::unix::pipe;

/// Linux passes no more in one message.
pub(super) const MOST_DESCRIPTORS: usize = 253;

pub(super) enum Request {
    /// With the process's standard input, output and error.
    Spawn(Spec, [OwnedFd; 3]),
    /// Reading ends of the next process's output, for a recovery. On Linux the helper opens its own.
    #[cfg(target_os = "macos")]
    HoldPipes(Vec<OwnedFd>),
    /// TERM to the group that this process leads.
    Terminate(i32),
    /// KILL to the group that this process leads.
    Kill(i32),
    /// A [`Recovery`](super::Recovery) as JSON, with the files to keep open until it is carried out.
    SetRecovery(Vec<u8>, Vec<OwnedFd>),
    /// End every process, and forget the recovery.
    Clear,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Answer {
    Started(i32),
    /// With the system's error number.
    Refused(i32),
    Done,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reply {
    /// To the oldest open request. None when the helper only reports exits.
    pub answer: Option<Answer>,
    pub exits: Vec<(i32, Status)>,
    /// The helper has no descendant left.
    pub idle: bool,
    /// It stays with its family even so.
    pub has_recovery: bool,
}

impl Request {
    pub(super) async fn send(self, socket: &std::os::unix::net::UnixStream) -> io::Result<()> {
        let words = self.encode();
        let frame = [&words.len().to_ne_bytes()[..], &words].concat();
        let fds: Vec<RawFd> = match &self {
            Self::Spawn(_, stdio) => stdio.iter().map(AsRawFd::as_raw_fd).collect(),
            Self::SetRecovery(_, held) => held.iter().map(AsRawFd::as_raw_fd).collect(),
            #[cfg(target_os = "macos")]
            Self::HoldPipes(readers) => readers.iter().map(AsRawFd::as_raw_fd).collect(),
            _ => Vec::new(),
        };
        let mut sent = 0;
        while sent < frame.len() {
            let (data, rights) = ([IoSlice::new(&frame[sent..])], [ControlMessage::ScmRights(&fds)]);
            let rights = if fds.is_empty() || sent > 0 { &[][..] } else { &rights };
            match sendmsg::<()>(socket.as_raw_fd(), &data, rights, platform::SEND_FLAGS, None) {
                // Watched all the time, the socket would wake the runner whenever a request is read.
                Err(Errno::EAGAIN) => UnixStream::from_std(socket.try_clone()?)?.writable().await?,
                written => sent += written?,
            }
        }
        Ok(())
    }

    /// Call once the socket is readable. Fails when the runner has gone.
    pub(super) async fn receive(socket: &mut UnixStream) -> io::Result<Option<Self>> {
        let mut length = [0; size_of::<usize>()];
        let (read, fds) = match socket.try_io(Interest::READABLE, || read_with_fds(socket, &mut length)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
            received => received?,
        };
        socket.read_exact(&mut length[read..]).await?;
        let mut words = vec![0; usize::from_ne_bytes(length)];
        socket.read_exact(&mut words).await?;
        Self::decode(&words, fds).map(Some).ok_or_else(|| ErrorKind::InvalidData.into())
    }

    fn encode(&self) -> Vec<u8> {
        match self {
            Self::Spawn(spec, _) => {
                let head = format!("spawn\0{}", spec.args.len());
                let mut words =
                    vec![head.as_bytes(), spec.program.as_bytes(), spec.cwd.as_os_str().as_bytes()];
                words.extend(spec.args.iter().map(|arg| arg.as_bytes()));
                words.extend(spec.env.iter().flat_map(|(name, value)| [name.as_bytes(), value.as_bytes()]));
                words.join(&0)
            }
            #[cfg(target_os = "macos")]
            Self::HoldPipes(_) => b"pipes".to_vec(),
            Self::Terminate(pid) => format!("terminate\0{pid}").into_bytes(),
            Self::Kill(pid) => format!("kill\0{pid}").into_bytes(),
            Self::SetRecovery(json, _) => [b"recovery\0", &json[..]].concat(),
            Self::Clear => b"clear".to_vec(),
        }
    }

    fn decode(bytes: &[u8], fds: Vec<OwnedFd>) -> Option<Self> {
        let mut words = bytes.split(|&byte| byte == 0).map(OsStr::from_bytes);
        Some(match words.next()?.to_str()? {
            "spawn" => {
                let count = words.next()?.to_str()?.parse().ok()?;
                let spec = Spec::new(words.next()?, words.next()?).args(words.by_ref().take(count));
                let variables = std::iter::from_fn(|| words.next().zip(words.next()));
                Self::Spawn(spec.envs(variables), fds.try_into().ok()?)
            }
            #[cfg(target_os = "macos")]
            "pipes" => Self::HoldPipes(fds),
            "terminate" => Self::Terminate(words.next()?.to_str()?.parse().ok()?),
            "kill" => Self::Kill(words.next()?.to_str()?.parse().ok()?),
            "recovery" => Self::SetRecovery(words.next()?.as_bytes().to_vec(), fds),
            "clear" => Self::Clear,
            _ => return None,
        })
    }
}

/// Makes the pipe for replies. Its writing end is the first thing that the helper gets.
pub(super) fn send_reply_pipe(socket: &impl AsRawFd) -> io::Result<pipe::Receiver> {
    let (reader, writer) = io::pipe()?;
    let (data, fds) = ([IoSlice::new(&[0])], [writer.as_raw_fd()]);
    sendmsg::<()>(socket.as_raw_fd(), &data, &[ControlMessage::ScmRights(&fds)], platform::SEND_FLAGS, None)?;
    pipe::Receiver::from_owned_fd(reader.into())
}

pub(super) fn receive_reply_pipe(socket: &impl AsRawFd) -> io::Result<File> {
    read_with_fds(socket, &mut [0])?.1.pop().map(File::from).ok_or_else(|| ErrorKind::InvalidData.into())
}

/// No process can be given a NUL, and here it would shift the words that follow.
pub(super) fn refuse_nul(spec: &Spec) -> io::Result<()> {
    let variables = spec.env.iter().flat_map(|(name, value)| [name, value]);
    let words = spec.args.iter().chain(variables).chain([&spec.program]).map(|word| word.as_bytes());
    if words.chain([spec.cwd.as_os_str().as_bytes()]).any(|word| word.contains(&0)) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "the command or a variable holds a NUL byte"));
    }
    Ok(())
}

fn read_with_fds(socket: &impl AsRawFd, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = nix::cmsg_space!([RawFd; MOST_DESCRIPTORS]);
    let mut data = [IoSliceMut::new(buffer)];
    let message = recvmsg::<()>(socket.as_raw_fd(), &mut data, Some(&mut space), platform::RECEIVE_FLAGS)?;
    let fds = message.cmsgs()?.flat_map(|control| match control {
        ControlMessageOwned::ScmRights(fds) => fds,
        _ => Vec::new(),
    });
    // SAFETY: the kernel has just opened these descriptors for this process, and nothing else knows them.
    #[allow(unsafe_code)]
    let owned: Vec<_> = fds.map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }).collect();
    #[cfg(target_os = "macos")]
    owned.iter().try_for_each(platform::close_on_exec)?;
    Ok((message.bytes, owned))
}
