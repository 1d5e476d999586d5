//! The steps that take pictures: `screenshot`, `still` and those of a film.

mod filming;
mod pacing;
mod purpose;
mod screenshot;
mod secrets;
mod shutter;
mod still;

pub use filming::Filming;
pub use purpose::{Capture, Kinds, Purpose, Sink};
