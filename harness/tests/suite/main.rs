//! Every test here runs the real binary. They share one test program, because each would take long to link.

mod lane;
mod pictures;
mod playing;
mod support;
