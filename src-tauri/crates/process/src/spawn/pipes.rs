//! Reads a process's standard output and error.

use super::Listener;
use countersign_model::Stream;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use std::future::poll_fn;
use std::io;
use std::os::fd::OwnedFd;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe;

const READ_SIZE: usize = 64 * 1024;
/// The most that a pipe can be made to hold.
const PIPE_CAPACITY: usize = 1024 * 1024;

/// The reading ends of a process's output. Each is None once it has closed.
pub(super) struct Pipes {
    stdout: Option<pipe::Receiver>,
    stderr: Option<pipe::Receiver>,
    buffer: Vec<u8>,
}

impl Pipes {
    /// Also returns the writing ends, for standard output and error.
    pub(super) fn open(merged: bool) -> io::Result<(Self, [OwnedFd; 2])> {
        let open = || -> io::Result<_> {
            let (reader, writer) = io::pipe()?;
            fcntl(&reader, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
            Ok((Some(pipe::Receiver::from_owned_fd_unchecked(reader.into())?), OwnedFd::from(writer)))
        };
        let (stdout, out) = open()?;
        let (stderr, err) = if merged { (None, out.try_clone()?) } else { open()? };
        Ok((Self { stdout, stderr, buffer: Vec::with_capacity(READ_SIZE) }, [out, err]))
    }

    #[cfg(target_os = "macos")]
    pub(super) fn clone_readers(&self) -> io::Result<Vec<OwnedFd>> {
        use std::os::fd::AsFd;
        self.stdout.iter().chain(&self.stderr).map(|pipe| pipe.as_fd().try_clone_to_owned()).collect()
    }

    /// Loses nothing if it is dropped half-way.
    pub(super) async fn read_to_end(&mut self, listener: &mut impl Listener) {
        poll_fn(|context| {
            while self.stdout.is_some() || self.stderr.is_some() {
                // Each gets a turn in every round, so that a flood on one cannot starve the other.
                let out = poll_pipe(context, &mut self.stdout, &mut self.buffer, Stream::Stdout, listener);
                let err = poll_pipe(context, &mut self.stderr, &mut self.buffer, Stream::Stderr, listener);
                if out.is_pending() && err.is_pending() {
                    return Poll::Pending;
                }
            }
            Poll::Ready(())
        })
        .await;
    }

    /// A slow listener may have used up the wait before all that the process wrote was read.
    pub(super) fn read_what_is_there(&mut self, listener: &mut impl Listener) {
        let mut buffer = vec![0; PIPE_CAPACITY];
        for (stream, pipe) in [(Stream::Stdout, &self.stdout), (Stream::Stderr, &self.stderr)] {
            if let Some(Ok(read @ 1..)) = pipe.as_ref().map(|pipe| nix::unistd::read(pipe, &mut buffer)) {
                listener.output(stream, &buffer[..read]);
            }
        }
    }
}

/// Passes on one read, or closes the pipe at its end. A closed pipe is always pending.
fn poll_pipe(
    context: &mut Context<'_>,
    pipe: &mut Option<pipe::Receiver>,
    buffer: &mut Vec<u8>,
    stream: Stream,
    listener: &mut impl Listener,
) -> Poll<()> {
    let Some(open) = pipe else { return Poll::Pending };
    let mut buffer = ReadBuf::uninit(buffer.spare_capacity_mut());
    match ready!(Pin::new(open).poll_read(context, &mut buffer)) {
        Ok(()) if !buffer.filled().is_empty() => listener.output(stream, buffer.filled()),
        _ => *pipe = None,
    }
    Poll::Ready(())
}
