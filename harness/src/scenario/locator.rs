//! How a step names elements.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::source::suggest;
use crate::yaml::{Short, Shorthand};

/// Declares a step whose keys are a locator's and its own, side by side.
/// `#[serde(flatten)]` cannot: it loses positions, source text and the check for unknown keys.
macro_rules! with_locator {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        #[derive(Debug, Clone, Default, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name {
            /// An ARIA role, explicit or implied by the tag.
            pub role: Option<String>,
            /// The whole accessible name. Goes with `role`.
            pub name: Option<$crate::scenario::locator::Text>,
            /// The whole text of a control's label.
            pub label: Option<$crate::scenario::locator::Text>,
            /// The whole text of the innermost element that has it.
            pub text: Option<$crate::scenario::locator::Text>,
            pub placeholder: Option<$crate::scenario::locator::Text>,
            /// The value of `data-testid`.
            pub testid: Option<String>,
            pub css: Option<String>,
            /// Only elements whose text holds this.
            pub has_text: Option<$crate::scenario::locator::Text>,
            /// Only inside what this locator finds, which may be a frame.
            pub within: Option<Box<$crate::scenario::locator::Locator>>,
            /// One of the visible matches, from 0. Negative numbers count from the end.
            pub nth: Option<i32>,
            $($own)*
        }

        impl $name {
            pub fn locator(&self) -> $crate::scenario::locator::Locator {
                $crate::scenario::locator::Locator {
                    role: self.role.clone(),
                    name: self.name.clone(),
                    label: self.label.clone(),
                    text: self.text.clone(),
                    placeholder: self.placeholder.clone(),
                    testid: self.testid.clone(),
                    css: self.css.clone(),
                    has_text: self.has_text.clone(),
                    within: self.within.clone(),
                    nth: self.nth,
                }
            }
        }
    };
}
pub(crate) use with_locator;

with_locator! {
    #[derive(PartialEq, Serialize)]
    pub struct Locator {}
}

pub type Text = Short<TextMatch>;

/// Text as typed, or a JavaScript regular expression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Regex", untagged)]
pub enum TextMatch {
    Literal(String),
    Regex(Regex),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Regex {
    pub regex: String,
    /// Such as `i`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub flags: String,
}

impl Regex {
    fn compile(&self) -> Result<regress::Regex, String> {
        if let Some(flag) = self.flags.chars().find(|flag| !"imsuv".contains(*flag)) {
            return Err(format!("`{flag}` is not one of the flags i, m, s, u and v"));
        }
        if self.regex.is_empty() {
            return Err("an empty regular expression would match anything".into());
        }
        regress::Regex::with_flags(&self.regex, &*self.flags)
            .map_err(|error| format!("`{}` is not a regular expression: {error}", self.regex))
    }
}

impl TryFrom<Regex> for TextMatch {
    type Error = String;

    fn try_from(regex: Regex) -> Result<Self, String> {
        regex.compile().map(|_| Self::Regex(regex))
    }
}

impl TextMatch {
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal == text,
            Self::Regex(regex) => regex.compile().is_ok_and(|regex| regex.find(text).is_some()),
        }
    }

    /// For text whose white space the page has folded.
    pub fn matches_folded(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal.split_whitespace().eq(text.split_whitespace()),
            Self::Regex(_) => self.matches(text),
        }
    }
}

impl std::fmt::Display for TextMatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Literal(text) => write!(f, "{}", Value::from(&**text)),
            Self::Regex(Regex { regex, flags }) => write!(f, "/{regex}/{flags}"),
        }
    }
}

impl Shorthand for TextMatch {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self::Literal(text.into()))
    }
}

const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
    columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure \
    form generic grid gridcell group heading image img insertion link list listbox listitem log main mark marquee math \
    menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation \
    progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton \
    status strong subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree \
    treegrid treeitem";

/// A misspelt role finds nothing, which `visible: false` and `count: 0` would take for success.
pub fn check_role(role: &str) -> Result<(), String> {
    match role.contains('-') || ROLES.split(' ').any(|known| known == role) {
        true => Ok(()),
        false => Err(format!("`{role}` is not an ARIA role; {}", suggest(role, ROLES.split(' ')))),
    }
}

impl Locator {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    pub fn validate_if_given(&self) -> Result<(), String> {
        if self.is_given() { self.validate() } else { Ok(()) }
    }

    pub fn validate(&self) -> Result<(), String> {
        if self.name.is_some() && self.role.is_none() {
            return Err("`name` needs a `role`".into());
        }
        if !(Self { has_text: None, within: None, nth: None, ..self.clone() }).is_given() {
            return Err("say which element, with one of: role, label, text, placeholder, testid, css".into());
        }
        self.role.as_deref().map_or(Ok(()), check_role)?;
        if matches!(self.has_text.as_deref(), Some(TextMatch::Literal(text)) if text.trim().is_empty()) {
            return Err("an empty `has_text` would match anything".into());
        }
        self.within.as_ref().map_or(Ok(()), |within| within.validate())
    }
}

/// A locator as it would be written in a scenario.
pub fn flow_style(value: &Value) -> String {
    match value {
        Value::Object(map) => {
            let given = map.iter().filter(|(_, value)| !value.is_null());
            let entries: Vec<_> = given.map(|(key, value)| format!("{key}: {}", flow_style(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Value::String(text) if is_plain(text) => text.clone(),
        other => other.to_string().replace("${", "$${"),
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphanumeric() || first == '.')
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " ._-".contains(c))
}
