//! The helper process: it starts commands for the runner, and cleans up when the runner has gone.

use super::protocol::{Answer, Reply, Request, receive_reply_pipe};
use super::{Recovery, Spec, Status, platform};
use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use tokio::net::UnixStream;
use tokio::signal::unix::{self as signals, SignalKind};
use tokio::time::timeout;

/// The only argument of a helper.
pub(super) const ARGUMENT: &str = "be_the_supervisor";
/// Names the run's temporary folder, which may not exist yet. As an argument, other users could read it and get there first.
pub(super) const FOLDER: &str = "__countersign_run_folder";
pub(super) const FOLDER_PREFIX: &str = "countersign-run-";

const GRACE: Duration = Duration::from_secs(1);
/// No signal tells of the end of a process that has another parent.
const ORPHAN_INTERVAL: Duration = Duration::from_millis(50);
const KILL_INTERVAL: Duration = Duration::from_millis(50);
/// A process of another user, or one stuck in the kernel, cannot be killed, and must not hang the run.
const KILL_ROUNDS: u32 = 100;

/// Call first in `main`. If this process was started as a [`Supervisor`](super::Supervisor)'s helper, it
/// does that job and exits.
pub fn become_supervisor_if_asked() {
    let is_asked = std::env::args_os().nth(1).is_some_and(|first| first == ARGUMENT);
    let Some(folder) = std::env::var_os(FOLDER).filter(|_| is_asked) else { return };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let served = runtime.and_then(|runtime| runtime.block_on(serve(Path::new(&folder))));
    std::process::exit(i32::from(served.is_err()));
}

async fn serve(folder: &Path) -> io::Result<()> {
    let socket = std::os::unix::net::UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Started by hand, it has no runner, and the folder is not its to remove.
    socket.peer_addr()?;
    socket.set_nonblocking(true)?;
    let mut replies = receive_reply_pipe(&socket)?;
    platform::adopt_orphans()?;
    platform::ask_for_short_time_slices();
    // Caught and not ignored, since commands would inherit an ignored signal.
    for kind in [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup(), SignalKind::quit()] {
        drop(signals::signal(kind)?);
    }
    let mut socket = UnixStream::from_std(socket)?;
    let mut children = Children {
        changed: signals::signal(SignalKind::child())?,
        exits: Vec::new(),
        has_orphans: false,
        standby: None,
    };
    while answer_next(&mut socket, &mut replies, &mut children).await.is_ok() {}
    let _held = children.recover().await;
    children.clear().await;
    remove_run_folder(folder);
    Ok(())
}

async fn answer_next(socket: &mut UnixStream, replies: &mut File, children: &mut Children) -> io::Result<()> {
    let request = tokio::select! {
        () = children.next_change() => None,
        _ = socket.readable() => match Request::receive(socket).await? {
            None => return Ok(()),
            request => request,
        },
    };
    let answer = match request {
        Some(request) => Some(children.carry_out(request).await),
        None => None,
    };
    // Exits wait for the next reply after a start, so that the runner knows a process before its end.
    let idle = !matches!(answer, Some(Answer::Started(_))) && children.reap();
    let (exits, has_recovery) = (std::mem::take(&mut children.exits), children.standby.is_some());
    let mut line = serde_json::to_vec(&Reply { answer, exits, idle, has_recovery })?;
    line.push(b'\n');
    replies.write_all(&line)
}

struct Children {
    changed: signals::Signal,
    /// Not yet reported.
    exits: Vec<(i32, Status)>,
    /// When it last looked, it had no child, but a descendant lived on under another parent.
    has_orphans: bool,
    standby: Option<Standby>,
}

/// A recovery, and what it needs.
#[derive(Default)]
struct Standby {
    /// Read only when it is needed.
    json: Vec<u8>,
    held: Vec<OwnedFd>,
    next_process: Option<i32>,
    /// Without them, a server that a Cleanup calls would die at its first line of output.
    pipes: Vec<File>,
}

impl Children {
    async fn carry_out(&mut self, request: Request) -> Answer {
        match request {
            Request::Spawn(spec, stdio) => {
                let Some(standby) = &mut self.standby else { return spawn(spec, stdio) };
                #[cfg(target_os = "linux")]
                standby.pipes.extend(stdio[1..].iter().flat_map(platform::reader_of));
                let answer = spawn(spec, stdio);
                if let Answer::Started(pid) = answer {
                    standby.next_process.get_or_insert(pid);
                }
                return answer;
            }
            Request::SetRecovery(json, held) => {
                let mut pipes = self.standby.take().unwrap_or_default().pipes;
                if self.reap() {
                    pipes.clear();
                }
                self.standby = Some(Standby { json, held, next_process: None, pipes });
            }
            #[cfg(target_os = "macos")]
            Request::HoldPipes(readers) => {
                if let Some(standby) = &mut self.standby {
                    standby.pipes.extend(readers.into_iter().map(File::from));
                }
            }
            Request::Terminate(pid) => platform::signal_group(Pid::from_raw(pid), Signal::SIGTERM),
            Request::Kill(pid) => platform::signal_group(Pid::from_raw(pid), Signal::SIGKILL),
            Request::Clear => {
                self.standby = None;
                self.clear().await;
            }
        }
        Answer::Done
    }

    /// Carries out the recovery, if there is one. Returns the files to keep open until every process has ended.
    async fn recover(&mut self) -> Option<Vec<OwnedFd>> {
        let Standby { json, held, next_process, pipes } = self.standby.take()?;
        let recovery: Recovery = serde_json::from_slice(&json).ok()?;
        for mut pipe in pipes {
            #[cfg(target_os = "macos")]
            platform::make_blocking(&pipe);
            _ = std::thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut io::sink()));
        }
        if let Some((pid, limit)) = next_process.zip(recovery.next_process_limit) {
            self.wait_or_stop(pid, limit).await;
        }
        for (mut spec, limit) in recovery.commands {
            let null = || File::options().write(true).open("/dev/null").map(OwnedFd::from);
            if let (Ok(stdin), Ok(stdout), Ok(stderr)) =
                (super::family::feed(spec.stdin.take().unwrap_or_default()), null(), null())
                && let Answer::Started(pid) = spawn(spec, [stdin, stdout, stderr])
            {
                self.wait_or_stop(pid, limit).await;
            }
        }
        Some(held)
    }

    async fn wait_or_stop(&mut self, pid: i32, limit: Duration) {
        let pid = Pid::from_raw(pid);
        for (patience, signal) in [(limit, Signal::SIGTERM), (GRACE, Signal::SIGKILL)] {
            let ended = async {
                while !self.reap() && kill(pid, None).is_ok() {
                    self.next_change().await;
                }
            };
            if timeout(patience, ended).await.is_ok() {
                return;
            }
            platform::signal_group(pid, signal);
        }
    }

    /// Returns when a descendant may have ended.
    async fn next_change(&mut self) {
        if self.has_orphans {
            _ = timeout(ORPHAN_INTERVAL, self.changed.recv()).await;
        } else {
            self.changed.recv().await;
        }
    }

    /// Collects the children that have ended, and says whether none is left.
    fn reap(&mut self) -> bool {
        loop {
            match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::Exited(pid, code)) => self.exits.push((pid.as_raw(), Status::Code(code))),
                Ok(WaitStatus::Signaled(pid, signal, _)) => {
                    self.exits.push((pid.as_raw(), Status::Signal(signal as i32)));
                }
                Ok(WaitStatus::StillAlive) => return false,
                Err(Errno::ECHILD) => {
                    self.has_orphans = platform::has_orphans();
                    return !self.has_orphans;
                }
                Ok(_) | Err(_) => {}
            }
        }
    }

    async fn clear(&mut self) {
        for (signal, patience) in signals_in_turn() {
            if self.reap() {
                return;
            }
            platform::signal_descendants(signal);
            _ = timeout(patience, self.until_none_is_left()).await;
        }
    }

    async fn until_none_is_left(&mut self) {
        while !self.reap() {
            self.next_change().await;
        }
    }
}

/// Each with the time that it gets to end the processes.
pub(super) fn signals_in_turn() -> impl Iterator<Item = (Signal, Duration)> {
    std::iter::once((Signal::SIGTERM, GRACE))
        .chain((0..KILL_ROUNDS).map(|_| (Signal::SIGKILL, KILL_INTERVAL)))
}

fn spawn(spec: Spec, stdio: [OwnedFd; 3]) -> Answer {
    match start(spec, stdio) {
        Ok(pid) => Answer::Started(pid.as_raw()),
        Err(error) => Answer::Refused(error.raw_os_error().unwrap_or(Errno::EINVAL as i32)),
    }
}

fn start(spec: Spec, stdio: [OwnedFd; 3]) -> io::Result<Pid> {
    #[cfg(target_os = "linux")]
    if spec.program.as_encoded_bytes().contains(&b'/') {
        return super::linux_vfork::start(&spec, &stdio);
    }
    let [stdin, stdout, stderr] = stdio;
    let mut command = Command::new(spec.program);
    command.args(spec.args).current_dir(spec.cwd).env_clear().envs(spec.env).process_group(0);
    platform::mark_command(&mut command);
    let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
    Ok(Pid::from_raw(child.id().cast_signed()))
}

/// Each helper of a run does this last, so the slowest finds nobody writing there any more.
fn remove_run_folder(folder: &Path) {
    if folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(FOLDER_PREFIX)) {
        super::family::remove_folder(folder);
    }
}
