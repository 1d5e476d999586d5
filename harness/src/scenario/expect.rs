//! The `expect` step. It has one subject, and each subject takes its own matchers.

use backlot_transport::pattern::Pattern;
use backlot_transport::spec::Duration;
use indexmap::IndexMap;
use serde_json::Value;

use super::locator::with_locator;

with_locator! {
    pub struct Expect {
        /// `false` also holds when there is no such element.
        pub visible: Option<bool>,
        /// How many visible elements match, or how many requests or socket messages were sent in the whole case.
        pub count: Option<usize>,

        /// A JavaScript expression, awaited. With no matcher it must be truthy.
        pub js: Option<String>,
        /// A JSON Pointer into the session's state.
        pub state: Option<String>,
        pub equals: Option<Value>,

        /// Takes the earliest matching request that no step has taken yet.
        pub request: Option<Pattern>,
        /// Takes the earliest matching message that the page sent on this socket.
        pub socket: Option<Pattern>,
        /// Matches by subset.
        pub json: Option<Value>,
        /// The whole body or message.
        pub body: Option<String>,
        /// Fields of a URL-encoded or multipart form, by subset. A file's value is its name.
        pub form: Option<IndexMap<String, String>>,
        pub headers: Option<IndexMap<String, String>>,

        /// How much page time to wait. `0s` checks once.
        #[serde(rename = "in")]
        pub wait: Option<Duration>,
    }
}

impl Expect {
    pub fn validate(&self) -> Result<(), String> {
        const LOCATOR: &str = "a locator";
        let subjects = [
            (LOCATOR, self.locator().is_given()),
            ("js", self.js.is_some()),
            ("state", self.state.is_some()),
            ("request", self.request.is_some()),
            ("socket", self.socket.is_some()),
        ];
        let matchers: &[(&str, bool, &[&str])] = &[
            ("visible", self.visible.is_some(), &[LOCATOR]),
            ("count", self.count.is_some(), &[LOCATOR, "request", "socket"]),
            ("equals", self.equals.is_some(), &["js", "state"]),
            ("json", self.json.is_some(), &["request", "socket", "js", "state"]),
            ("body", self.body.is_some(), &["request", "socket"]),
            ("form", self.form.is_some(), &["request"]),
            ("headers", self.headers.is_some(), &["request"]),
        ];
        let mut given = subjects.iter().filter(|(_, given)| *given).map(|(name, _)| *name);
        let subject = match (given.next(), given.next()) {
            (Some(subject), None) => subject,
            (Some(one), Some(other)) => return Err(format!("{one} and {other} need an `expect` each")),
            (None, _) => return Err(format!("say what to expect: {}", subjects.map(|(name, _)| name).join(", "))),
        };
        if let Some((key, _, fits)) = matchers.iter().find(|(_, given, fits)| *given && !fits.contains(&subject)) {
            return Err(format!("`{key}` does not go with {subject}, only with {}", fits.join(" or ")));
        }
        if self.visible.zip(self.count).is_some_and(|(visible, count)| visible == (count == 0)) {
            return Err("`count` counts visible elements, so this `visible` contradicts it".into());
        }
        if self.state.as_ref().is_some_and(|pointer| !pointer.is_empty() && !pointer.starts_with('/')) {
            return Err("`state` takes a JSON Pointer, such as /tasks/0/title".into());
        }
        self.locator().validate_if_given()
    }
}
