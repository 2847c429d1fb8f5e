//! Writes attempts as text for people and programs.

mod escape;
pub mod markdown;

pub use escape::plain;
