//! Backlot runs a real web client against a fictional backend in Chromium.

pub mod error;
pub mod outcome;
