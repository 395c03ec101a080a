//! A small, fast, embeddable Prolog for people who learn, teach or build game search.

pub mod compile;
pub mod database;
pub mod games;
#[cfg(feature = "jit")]
pub mod jit;
pub mod machine;
pub mod streams;
pub mod syntax;
pub mod term;
pub mod builtins;
mod engine;
pub mod load;

pub use engine::*;
