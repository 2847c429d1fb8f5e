//! The record log and its views in SQLite, with blobs and search. All SQL lives here.
//!
//! Any number of processes share one store. They read through [`Store::read`], write through
//! [`Store::write`] or a [`Journal`], and notice each other's writes by [`Store::revision`].

mod attempts;
mod blobs;
mod console;
mod error;
mod gate;
mod handover;
mod history;
mod journal;
mod lists;
mod open;
mod records;
mod rounds;
mod runs;
mod search;
mod transaction;
mod views;

pub use error::{Result, StoreError};
pub use journal::Journal;
pub use open::Store;
pub use runs::RunLock;
pub use transaction::{Durability, Reader, Writer};
