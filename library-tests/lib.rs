//! Runs the examples of the manual's page on other crates.
#![cfg(doctest)]
#![doc = include_str!("../docs/libraries.md")]
