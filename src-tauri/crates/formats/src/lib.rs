//! Bytes in, model out; model in, text out. No processes.

mod checks;
pub mod hooks;
mod ids;
mod limits;
mod outline;
pub mod plans;
pub mod report;
pub mod results;
pub mod script;
pub mod tasks;
pub mod text;

pub use checks::read_checks;
