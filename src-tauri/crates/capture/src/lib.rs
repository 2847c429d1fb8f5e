//! Child processes, console streams, redaction, screenshots and image comparison.

pub mod ansi;
mod console;
mod diff;
mod picture;
mod process;
mod redact;
pub mod screen;

pub use console::{Console, Delay};
pub use diff::Diff;
pub use picture::{Picture, PictureError};
pub use process::{
    Exit, ExitCause, Family, Limits, Listener, Process, Spec, Status, Supervisor, become_supervisor_if_asked,
    supervised_processes,
};
pub use redact::{BadPattern, Redactor, computes_a_secret, secret_assignments};
