//! Starts processes so that none of them can outlive its attempt, whatever happens to the runner.
//!
//! The runner never starts a command itself. A helper does: this executable, started again as a
//! subreaper, so that even a daemon stays its descendant. A helper serves one [`Family`] for as long as
//! that has a live process, which is how one attempt's orphans are told from another's. A run whose
//! attempts take turns therefore has one helper, and any other has as many as run at once.
//!
//! macOS has no subreaper, so there a helper knows its orphans by their session or by a variable.
//!
//! If the runner is killed, each helper carries out its family's [`Recovery`]. If a helper is killed, the runner
//! ends what that had started.

mod child;
mod family;
mod helper;
mod link;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod linux_vfork;
#[cfg(target_os = "macos")]
mod macos;
mod pipes;
#[cfg(any(target_os = "macos", test))]
mod posix;
mod protocol;
mod recovery;
mod spec;
mod supervisor;
mod table;

#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(target_os = "macos")]
use macos as platform;

pub use child::{Exit, ExitCause, Limits, Listener, Process, Status};
pub use family::Family;
pub use helper::become_supervisor_if_asked;
pub use platform::{ask_for_short_time_slices, supervised_processes};
pub use recovery::Recovery;
pub use spec::Spec;
pub use supervisor::Supervisor;
