//! Backlot runs a real web client against a fictional backend in Chromium.

pub mod atomic;
pub mod browser;
pub mod build;
pub mod checkout;
pub mod cli;
pub mod config;
pub mod coverage;
pub mod device;
pub mod error;
pub mod evidence;
pub mod executed;
pub mod journal;
pub mod lane;
pub mod outcome;
pub mod paths;
pub mod plan;
pub mod report;
pub mod runner;
pub mod scenario;
pub mod select;
pub mod server;
pub mod source;
pub mod state;
pub mod stored;
pub mod yaml;
