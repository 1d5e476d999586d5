//! Every test here runs the real binary. They share one test program, because each would take long to link.

mod debugging;
mod files;
mod lane;
mod limits;
mod manual;
mod pictures;
mod playing;
mod safety;
mod session;
mod steps;
mod support;
