//! The integration tests, one module for each topic.

#[cfg(feature = "cli")]
mod arithmetic;
mod command;
mod embedding;
mod fuzz;
mod limits;
mod loading;
mod memo;
mod plunit;
mod properties;
mod reference;
#[cfg(all(target_os = "linux", feature = "cli"))]
mod refusals;
mod signals;
mod sizes;
mod support;
#[cfg(all(unix, feature = "cli"))]
mod terminal;
mod tiers;
mod toplevel;
