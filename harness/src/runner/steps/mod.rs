//! The one executor of steps. Each ends with the page at rest.

mod aim;
mod expect;
mod keyboard;
mod navigate;
mod pointer;
mod script;
mod sent;
mod steer;

use super::play::{Halt, Play};
use crate::scenario::{Action, Step};

impl Play<'_> {
    pub async fn run_step(&mut self, step: &Step) -> Result<(), Halt> {
        match &step.action {
            Action::Open(path) => self.open(path).await,
            Action::Reload => self.reload().await,
            Action::Click(click) => self.click(click).await,
            Action::Fill(fill) => self.fill(fill).await,
            Action::Press(press) => self.press(press).await,
            Action::Advance(span) => self.advance(span.0).await,
            Action::Eval(source) => self.eval(source, step).await,
            Action::Expect(expect) => self.expect(expect, step).await,
            Action::Hold(pattern) => {
                self.traffic.hold(pattern);
                Ok(())
            }
            Action::Release(release) => self.release(release).await,
            Action::Emit(emit) => self.emit(emit).await,
            Action::Session(spec) => self.change_session(spec).await,
            Action::Drop(sever) => self.sever(sever).await,
            Action::Refuse(pattern) => {
                self.traffic.refuse(pattern);
                Ok(())
            }
            Action::Admit(pattern) => self.admit(pattern),
            Action::Offline => self.set_online(false).await,
            Action::Online => self.set_online(true).await,
            Action::Screenshot(screenshot) => self.screenshot(screenshot).await,
            Action::Still(still) => self.still(still).await,
            Action::Film(film) => self.start_film(film).await,
            Action::Pause(span) => self.pause(span.map_or(0, |span| span.0)).await,
            Action::Caption(text) => self.caption(text),
            Action::Mark(name) => self.mark(name),
            Action::Camera(camera) => self.move_camera(camera).await,
            Action::Flow(_) => unreachable!("the plan inlines flows"),
        }
    }
}
