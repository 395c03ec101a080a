//! A small, fast, embeddable Prolog for people who learn, teach or build game search.

pub mod term;
