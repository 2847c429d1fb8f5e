//! Starts a program by its path. `posix_spawn` would first reset each signal in turn, which costs a twentieth of a bash.
//!
//! A helper has no need of that: its handlers only wake it, which does no harm from a child that shares its memory.

use super::Spec;
use nix::errno::Errno;
use nix::libc::{self, c_char, c_int, c_void};
use nix::sys::wait::waitpid;
use nix::unistd::Pid;
use std::collections::BTreeMap;
use std::ffi::{CString, OsStr};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

/// With room for a signal's handler.
const STACK_BYTES: usize = 64 * 1024;

/// All that the child needs, since it must not allocate.
struct Launch {
    arguments: Vec<*const c_char>,
    variables: Vec<*const c_char>,
    folder: CString,
    stdio: [c_int; 3],
    failure: Option<Errno>,
}

/// In a process group of its own. None of `stdio` may be a standard stream of this process.
pub(super) fn start(spec: &Spec, stdio: &[OwnedFd; 3]) -> io::Result<Pid> {
    let arguments = [&spec.program].into_iter().chain(&spec.args).map(|it| CString::new(it.as_bytes()));
    let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
    // The last value of a name counts.
    let variables: BTreeMap<&OsStr, &OsStr> =
        spec.env.iter().map(|(name, value)| (&**name, &**value)).collect();
    let variables = variables.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    let variables = variables.map(CString::new).collect::<Result<Vec<_>, _>>()?;
    let pointers = |all: &[CString]| all.iter().map(|it| it.as_ptr()).chain([std::ptr::null()]).collect();
    let mut launch = Launch {
        arguments: pointers(&arguments),
        variables: pointers(&variables),
        folder: CString::new(spec.cwd.as_os_str().as_bytes())?,
        stdio: stdio.each_ref().map(AsRawFd::as_raw_fd),
        failure: None,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this thread is suspended until the child has called `execve` or exited, so `stack`, `launch` and the
    // strings outlive their use, and nothing else touches them meanwhile.
    #[allow(unsafe_code)]
    let pid =
        unsafe { libc::clone(execute, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut launch).cast()) };
    let pid = Pid::from_raw(Errno::result(pid)?);
    match launch.failure {
        Some(error) => {
            // Collected here, it is not taken for an orphan that has failed.
            _ = waitpid(pid, None);
            Err(error.into())
        }
        None => Ok(pid),
    }
}

/// The child. It returns, and so exits, only after a failure.
#[allow(unsafe_code)]
extern "C" fn execute(launch: *mut c_void) -> c_int {
    // SAFETY: `start` passes a `Launch` whose lists hold C strings and end in null. These are plain system calls,
    // which take no lock and change only the child's own descriptors, folder and signals.
    unsafe {
        let launch = &mut *launch.cast::<Launch>();
        // Rust ignores it, and a program would inherit that.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        if libc::setpgid(0, 0) == 0
            && (0..).zip(launch.stdio).all(|(standard, given)| libc::dup2(given, standard) == standard)
            && libc::chdir(launch.folder.as_ptr()) == 0
        {
            libc::execve(*launch.arguments.as_ptr(), launch.arguments.as_ptr(), launch.variables.as_ptr());
        }
        launch.failure = Some(Errno::last());
    }
    127
}
