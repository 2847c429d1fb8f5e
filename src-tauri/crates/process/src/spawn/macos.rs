//! Finding processes on macOS, and signalling those that a helper has started. Nothing else is ever signalled.

use super::helper::ARGUMENT;
use super::posix::{Helper, Processes};
use super::table::{group_and_below, send};
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::sys::signal::Signal;
use nix::sys::socket::MsgFlags;
use nix::unistd::{Pid, getpid, getppid, setsid};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::process::Command;
use std::sync::LazyLock;

pub(super) use super::posix::is_busy;
pub(super) use std::env::current_exe as this_executable;

/// Rust programs ignore SIGPIPE, so a closed socket is an error without a flag.
pub(super) const SEND_FLAGS: MsgFlags = MsgFlags::empty();
/// No flag does what [`close_on_exec`] does. A helper starts nothing in between.
pub(super) const RECEIVE_FLAGS: MsgFlags = MsgFlags::empty();

/// Kept, since the parent changes when the runner is killed.
static THIS_HELPER: LazyLock<Helper> = LazyLock::new(|| Helper { runner: getppid(), pid: getpid() });

/// Leaves the runner's terminal and process group, for a session in which the orphans below stay.
pub(super) fn adopt_orphans() -> io::Result<()> {
    LazyLock::force(&THIS_HELPER);
    setsid()?;
    Ok(())
}

/// macOS has no such request.
pub fn ask_for_short_time_slices() {}

pub(super) fn mark_command(command: &mut Command) {
    THIS_HELPER.mark(command);
}

/// Whether a descendant lives on under another parent. Ask when no child is left.
pub(super) fn has_orphans() -> bool {
    !Processes::read().started_by(*THIS_HELPER).is_empty()
}

fn started_by(helper: u32) -> Vec<Pid> {
    Processes::read().started_by(Helper { runner: getpid(), pid: Pid::from_raw(helper.cast_signed()) })
}

/// Signals what a helper of this process had started.
pub(super) fn signal_marked(helper: u32, signal: Signal) {
    send(&started_by(helper), signal);
}

pub(super) fn is_any_marked(helper: u32) -> bool {
    !started_by(helper).is_empty()
}

pub(super) fn descendants(helper: u32) -> Vec<i32> {
    started_by(helper).into_iter().map(Pid::as_raw).collect()
}

pub(super) fn signal_descendants(signal: Signal) {
    send(&Processes::read().started_by(*THIS_HELPER), signal);
}

/// Signals the descendants in `group`, and those of their children that have left it.
pub(super) fn signal_group(group: Pid, signal: Signal) {
    let processes = Processes::read();
    send(&group_and_below(group, &processes.started_by(*THIS_HELPER), &processes.table), signal);
}

/// The ids of the processes that any run or Run button keeps, unless this process is itself one that it keeps.
pub fn supervised_processes() -> Vec<i32> {
    let processes = Processes::read();
    let families = processes.helpers(ARGUMENT).map(|helper| processes.started_by(helper));
    families.filter(|family| !family.contains(&getpid())).flatten().map(Pid::as_raw).collect()
}

pub(super) fn close_on_exec(descriptor: &OwnedFd) -> io::Result<()> {
    fcntl(descriptor, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
    Ok(())
}

/// A pipe from the runner shares its flags with the runner's own, so call this only once that has gone.
pub(super) fn make_blocking(pipe: &File) {
    _ = fcntl(pipe, FcntlArg::F_SETFL(OFlag::empty()));
}
