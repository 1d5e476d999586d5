//! Getting a project started: `init`, `doctor`, and the schemas that editors read.

pub mod detect;
pub mod doctor;
pub mod init;
mod probe;
pub mod schema;
