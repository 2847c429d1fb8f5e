//! Black-box tests of `countersign`: the real program, on real files, with a scratch home and store.

mod sandbox;
mod terminal;
