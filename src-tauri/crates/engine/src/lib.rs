//! Runs checks and takes decisions: the one API behind the command line and the window.

mod views;

pub use views::*;
