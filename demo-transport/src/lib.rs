//! The session: a fictional backend that takes an input and the time, and returns outputs and its next deadline.

pub mod address;
pub mod json;
pub mod pattern;
pub mod spec;
pub mod wire;

pub use json::is_subset;
