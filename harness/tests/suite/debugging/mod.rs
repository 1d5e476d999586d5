//! From a new project to its first scenario, and from a failure to its cause.

mod evidence;
mod live;
mod schemas;
mod start;
mod viewer;
