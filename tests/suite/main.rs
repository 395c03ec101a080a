//! The integration tests, one module for each topic.

#[cfg(feature = "cli")]
mod command;
mod embedding;
mod limits;
mod plunit;
mod support;
#[cfg(all(unix, feature = "cli"))]
mod terminal;
mod tiers;
mod toplevel;
