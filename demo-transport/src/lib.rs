//! The session: a fictional backend that takes an input and the time, and returns outputs and its next deadline.

pub mod address;
pub mod engine;
pub mod graphql;
pub mod json;
#[cfg(all(target_arch = "wasm32", feature = "package"))]
mod package;
pub mod pattern;
pub mod script;
pub mod spec;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod wire;

pub use json::is_subset;
