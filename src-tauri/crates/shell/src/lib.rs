//! Says what a bash script reads, sets and calls, without running it.
//!
//! A caller that gets a [`ParseError`] knows nothing about the script, and leaves it to a person. Parsing does not
//! tell prose from shell: `touch every stale file` parses.

mod command;
mod limits;
mod path;
mod script;
mod text;
mod walk;
mod words;

pub use command::{Assignment, Command, Redirect, RedirectKind, Word};
pub use limits::{LONGEST_SCRIPT, ParseError};
pub use path::only_path;
pub use script::{Operator, Parent, Pipeline, Read, Script, Stage, Tested};
pub use text::{expand, here_document_end, is_blank};
