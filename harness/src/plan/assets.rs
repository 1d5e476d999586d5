//! Whether a case needs every request for an asset to reach the server.

use backlot_transport::pattern::Pattern;
use backlot_transport::spec::SessionSpec;

use super::Case;
use crate::scenario::Action;

impl Case {
    /// The browser keeps assets between cases, where steering, routes and checks would never meet them.
    pub fn watches_assets(&self) -> bool {
        let owned = self.session.spec.owned();
        let may_be_asset = |pattern: &Pattern| {
            pattern.allows("GET")
                && !pattern.is_absolute()
                && !owned.iter().any(|api| api.matches("GET", pattern.target()))
        };
        let routes_assets = |spec: &SessionSpec| {
            spec.handlers.is_some()
                || spec.owns.is_some()
                || spec.routes.0.iter().any(|(pattern, _)| may_be_asset(pattern))
        };
        self.overlay.as_ref().is_some_and(|overlay| routes_assets(&overlay.spec))
            || self.steps.iter().any(|step| match &step.action {
                // A cache also makes a request queue unseen behind a held one for the same URL.
                Action::Hold(_) | Action::Offline => true,
                Action::Refuse(pattern) => may_be_asset(pattern),
                Action::Session(spec) => routes_assets(spec),
                Action::Expect(expect) => expect.request.as_ref().is_some_and(may_be_asset),
                _ => false,
            })
    }
}
