//! The one executor of steps. Each ends with the page at rest.

mod aim;
mod always;
mod audit;
mod clipboard;
mod download;
mod expect;
mod forms;
mod gesture;
mod inquire;
mod judge;
mod keyboard;
mod navigate;
mod outlines;
mod page_checks;
mod pointer;
mod remember;
mod screen;
mod script;
mod sent;
mod stand;
mod steer;
mod tabs;
mod tap;

use pointer::Button;
pub use stand::Stand;

use super::play::{Halt, Play};
use crate::scenario::{Action, Step};

impl Play<'_> {
    pub async fn run_step(&mut self, step: &Step) -> Result<(), Halt> {
        match &step.action {
            Action::Open(path) => self.open(path).await,
            Action::Reload => self.reload().await,
            Action::Back => self.go_through_history(-1).await,
            Action::Forward => self.go_through_history(1).await,
            Action::NewTab(path) => self.new_tab(path).await,
            Action::Tab(index) => self.switch_tab(*index).await,
            Action::CloseTab => self.close_tab().await,
            Action::Click(click) | Action::Tap(click) => self.click(click, Button::Left, 1).await,
            Action::DoubleClick(click) => self.click(click, Button::Left, 2).await,
            Action::RightClick(click) => self.click(click, Button::Right, 1).await,
            Action::MiddleClick(click) => self.click(click, Button::Middle, 1).await,
            Action::Hover(spot) => self.hover(spot).await,
            Action::LongPress(press) => self.long_press(press).await,
            Action::PointerDown(spot) => self.pointer_down(spot).await,
            Action::PointerMove(movement) => self.pointer_move(movement).await,
            Action::PointerUp => self.pointer_up().await,
            Action::Drag(drag) => self.drag(drag).await,
            Action::Swipe(swipe) => self.swipe(swipe).await,
            Action::Pinch(pinch) => self.pinch(pinch).await,
            Action::Wheel(wheel) => self.wheel(wheel).await,
            Action::Scroll(scroll) => self.scroll(scroll).await,
            Action::Fill(fill) => self.fill(fill).await,
            Action::Press(press) => self.press(press).await,
            Action::KeyDown(chord) => self.key_down(&chord.0).await,
            Action::KeyUp(chord) => self.key_up(&chord.0).await,
            Action::Type(typing) => self.type_keys(typing).await,
            Action::Compose(compose) => self.compose_text(compose).await,
            Action::Paste(paste) => self.paste(paste).await,
            Action::Clipboard(text) => self.write_clipboard(Some(text), None).await,
            Action::Focus(target) => self.focus(&target.locator(), target.wait).await,
            Action::Check(target) => self.set_checked(target, true).await,
            Action::Uncheck(target) => self.set_checked(target, false).await,
            Action::Select(select) => self.select(select).await,
            Action::Upload(upload) => self.upload(upload, step).await,
            Action::Dialog(answer) => {
                self.observer.scene().happenings.answers.push_back(answer.0.clone());
                Ok(())
            }
            Action::Resize(size) => self.resize(size.0).await,
            Action::Rotate(orientation) => self.rotate(*orientation).await,
            Action::Keyboard(shown) => self.show_keyboard(shown.0.0).await,
            Action::Visibility(visibility) => self.set_visibility(*visibility).await,
            Action::Style(style) => self.swap_style(style, step).await,
            Action::Cdp(command) => self.send_command(command).await,
            Action::Advance(span) => self.advance(span.0).await,
            Action::Eval(source) => self.eval(source, step).await,
            Action::Expect(expect) => self.expect(expect, step).await,
            Action::Always(expect) => self.always(expect, step).await,
            Action::Remember(remember) => self.remember(remember, step).await,
            Action::Audit(audit) => self.audit(audit).await,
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
