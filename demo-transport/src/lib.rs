//! The session: a fictional backend that takes an input and the time, and returns outputs and its next deadline.

pub mod wire;
