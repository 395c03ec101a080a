//! The integration tests, one module for each topic.

mod plunit;
mod support;
