//! Writes attempts as text for people and programs.

mod escape;
pub mod markdown;
pub mod sign_off;

pub use escape::plain;
