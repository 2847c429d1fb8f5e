//! Bytes in, model out; model in, text out. No processes.

pub mod text;
