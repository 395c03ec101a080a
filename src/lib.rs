//! A small, fast, embeddable Prolog for people who learn, teach or build game search.

pub mod builtins;
pub mod compile;
pub mod database;
mod engine;
pub mod games;
#[cfg(feature = "jit")]
pub mod jit;
pub mod load;
pub mod machine;
mod memo;
pub mod streams;
pub mod syntax;
pub mod term;

pub use engine::*;
