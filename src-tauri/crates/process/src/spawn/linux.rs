//! Finding processes on Linux, and signalling those that a helper has started. Nothing else is ever signalled.

use super::helper::ARGUMENT;
use super::table::{Entry, below, group_and_below, send};
use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::sys::socket::MsgFlags;
use nix::unistd::{Pid, getpid, getppid, setsid};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

/// Still names this program after an upgrade has replaced its file.
pub(super) fn this_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub(super) const SEND_FLAGS: MsgFlags = MsgFlags::MSG_NOSIGNAL;
pub(super) const RECEIVE_FLAGS: MsgFlags = MsgFlags::MSG_CMSG_CLOEXEC;

/// Leaves the runner's terminal and process group, and becomes the parent of every orphan below.
pub(super) fn adopt_orphans() -> io::Result<()> {
    setsid()?;
    let (_, hard_limit) = getrlimit(Resource::RLIMIT_LOCKS)?;
    // Where that is too low, only the death of this helper goes unguarded.
    _ = setrlimit(Resource::RLIMIT_LOCKS, mark(getppid(), getpid()), hard_limit);
    Ok(nix::sys::prctl::set_child_subreaper(true)?)
}

/// Asks that this thread, which works in short bursts, need not wait behind a command when it wakes.
///
/// Its share of the processor stays the same, and what it starts is not affected. Linux before 6.12 ignores it.
#[allow(unsafe_code)]
pub fn ask_for_short_time_slices() {
    const SHORTEST_SLICE_NS: u64 = 100_000;
    // SAFETY: the structure holds only integers, and each call stays within its size.
    unsafe {
        let mut now: libc::sched_attr = std::mem::zeroed();
        let is_known = libc::syscall(libc::SYS_sched_getattr, 0, &raw mut now, size_of_val(&now), 0) == 0;
        // The flag would also take from a command any higher priority that the user has given us.
        if is_known && now.sched_policy == libc::SCHED_OTHER as u32 && now.sched_nice >= 0 {
            let sched_flags = libc::SCHED_FLAG_RESET_ON_FORK as u64;
            let wanted = libc::sched_attr { sched_flags, sched_runtime: SHORTEST_SLICE_NS, ..now };
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const wanted, 0);
        }
    }
}

/// A command inherits the helper's mark.
pub(super) fn mark_command(_: &mut Command) {}

/// Whether a descendant lives on under another parent, which a subreaper's never does.
pub(super) fn has_orphans() -> bool {
    false
}

/// The limit on file locks that a helper's descendants inherit, and by which the runner finds them if the helper is killed.
///
/// Linux has long ignored that limit. Unlike a session or a variable, it outlasts `setsid` and `env -i`.
fn mark(runner: Pid, helper: Pid) -> u64 {
    let id = |pid: Pid| u64::from(pid.as_raw().cast_unsigned());
    (1 << 50) | (id(runner) << 24) | id(helper)
}

fn marked(helper: u32) -> Vec<Pid> {
    let mark = mark(getpid(), Pid::from_raw(helper.cast_signed())).to_string();
    let has_mark = |entry: &&Entry| {
        let limits = fs::read_to_string(format!("/proc/{}/limits", entry.pid)).unwrap_or_default();
        limits.split_whitespace().any(|word| word == mark)
    };
    process_table()
        .iter()
        .filter(|entry| entry.state != 'Z')
        .filter(has_mark)
        .map(|entry| entry.pid)
        .collect()
}

/// Signals what a helper of this process had started.
pub(super) fn signal_marked(helper: u32, signal: Signal) {
    send(&marked(helper), signal);
}

pub(super) fn is_any_marked(helper: u32) -> bool {
    !marked(helper).is_empty()
}

/// Another reading end of the pipe that `writer` writes to.
pub(super) fn reader_of(writer: &OwnedFd) -> io::Result<fs::File> {
    fs::File::open(format!("/proc/self/fd/{}", writer.as_raw_fd()))
}

pub(super) fn signal_descendants(signal: Signal) {
    send(&below(&[getpid()], &process_table()), signal);
}

/// Signals the descendants in `group`, and those of their children that have left it, as `timeout` does.
pub(super) fn signal_group(group: Pid, signal: Signal) {
    let table = process_table();
    let ours = below(&[getpid()], &table);
    send(&group_and_below(group, &ours, &table), signal);
}

/// The ids of the processes that any run or Run button keeps, unless this process is itself one that it keeps.
pub fn supervised_processes() -> Vec<i32> {
    let is_helper = |entry: &&Entry| {
        let arguments = fs::read(format!("/proc/{}/cmdline", entry.pid)).unwrap_or_default();
        arguments.split(|&byte| byte == 0).nth(1) == Some(ARGUMENT.as_bytes())
    };
    let table = process_table();
    let families = table.iter().filter(is_helper).map(|helper| below(&[helper.pid], &table));
    families.filter(|family| !family.contains(&getpid())).flatten().map(Pid::as_raw).collect()
}

pub(super) fn descendants(pid: u32) -> Vec<i32> {
    let table = process_table();
    let has_ended = |pid: &Pid| table.iter().any(|entry| entry.pid == *pid && entry.state == 'Z');
    below(&[Pid::from_raw(pid as i32)], &table)
        .into_iter()
        .filter(|pid| !has_ended(pid))
        .map(Pid::as_raw)
        .collect()
}

/// Whether a process of `group` wants a processor or the disk, or its leader has ended.
pub(super) fn is_busy(group: Pid) -> bool {
    let table = process_table();
    table.iter().any(|entry| entry.group == group && matches!(entry.state, 'R' | 'D'))
        || !table.iter().any(|entry| entry.pid == group && entry.state != 'Z')
}

fn process_table() -> Vec<Entry> {
    let folders = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes =
        folders.filter(|folder| folder.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit));
    let stats = processes.filter_map(|folder| fs::read(folder.path().join("stat")).ok());
    stats.filter_map(|stat| parse_stat(&String::from_utf8_lossy(&stat))).collect()
}

/// Reads `pid (name) state parent group …`, where the name may hold anything.
fn parse_stat(stat: &str) -> Option<Entry> {
    let pid = |text: &str| text.parse().ok().map(Pid::from_raw);
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some(Entry {
        pid: pid(stat.split_once(' ')?.0)?,
        state: fields.next()?.chars().next()?,
        parent: pid(fields.next()?)?,
        group: pid(fields.next()?)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(pid: i32, parent: i32, group: i32) -> Entry {
        Entry {
            pid: Pid::from_raw(pid),
            state: 'S',
            parent: Pid::from_raw(parent),
            group: Pid::from_raw(group),
        }
    }

    #[test]
    fn a_name_with_brackets_does_not_shift_the_fields() {
        assert_eq!(parse_stat("40 (a) S 7 8 (b) S 30 35 35 0"), Some(entry(40, 30, 35)));
    }

    #[test]
    fn siblings_and_ancestors_are_not_descendants() {
        let table = [entry(1, 0, 1), entry(9, 7, 9), entry(5, 1, 5), entry(6, 1, 5), entry(7, 5, 7)];
        assert_eq!(below(&[Pid::from_raw(5)], &table), [7, 9].map(Pid::from_raw));
    }
}
