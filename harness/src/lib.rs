//! Backlot runs a real web client against a fictional backend in Chromium.

pub mod config;
pub mod device;
pub mod error;
pub mod outcome;
pub mod plan;
pub mod scenario;
pub mod source;
pub mod yaml;
