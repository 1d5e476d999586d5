//! The engine, natively: time jumps in memory and no browser runs.

mod collections;
mod patterns;
mod routes;
mod scripts;
mod spec;
mod support;
