//! A small, fast, embeddable Prolog for people who learn, teach or build game search.
//!
//! ```
//! use ludolog::{Engine, Native};
//!
//! let mut prolog = Engine::new();
//! prolog.consult_str("exit(hall, cellar). exit(hall, garden).")?;
//! prolog.define("cost", Native::function(|room: String| Ok(room.len())))?;
//! for answer in prolog.query("exit(From, To), cost(To, Cost)")?.bind("From", "hall") {
//!     let answer = answer?;
//!     let (to, cost): (String, u32) = (answer.get("To")?, answer.get("Cost")?);
//!     println!("{to} costs {cost}");
//! }
//! # Ok::<(), ludolog::Error>(())
//! ```
//!
//! Start at [`Engine`]. A [`Builder`] grants it streams and files, [`Limits`] bound its queries, and a
//! [`Native`] is a predicate written in Rust.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `jit` | yes | native code for hot predicates |
//! | `cli` | yes | the `ludolog` command |
//! | `serde` | no | your own structs and enums as terms |

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "jit"),
    allow(dead_code, unused_imports, reason = "native code is their only user")
)]

mod builtins;
mod compile;
mod database;
mod engine;
mod games;
#[cfg(feature = "jit")]
mod jit;
mod load;
mod machine;
mod memo;
mod streams;
mod syntax;
mod term;

pub use engine::*;
