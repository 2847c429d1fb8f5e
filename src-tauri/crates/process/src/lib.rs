//! Child processes, and their output: console streams and redaction.

#[cfg(any(target_os = "macos", test))]
mod bash;
mod console;
mod redact;
mod spawn;

#[cfg(any(target_os = "macos", test))]
pub use bash::find_recent_bash;
pub use console::{Console, Delay};
pub use redact::{BadPattern, Redactor, computes_a_secret, is_secret, secret_assignments, suggests_a_secret};
pub use spawn::{
    Exit, ExitCause, Family, Limits, Listener, Process, Recovery, Spec, Status, Supervisor,
    ask_for_short_time_slices, become_supervisor_if_asked, supervised_processes,
};
