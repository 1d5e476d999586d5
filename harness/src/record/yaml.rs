//! Writes YAML as people do: what fits on a line goes on one, and the rest in blocks.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

const WIDTH: usize = 120;
/// Well within what a session may nest, with room for the route around it.
const MAX_DEPTH: usize = 40;
/// YAML needs `?` before a key of over 1,024 characters.
const LONG_KEY: usize = 1000;

pub fn is_shallow(value: &Value) -> bool {
    fn depth(value: &Value) -> usize {
        children(value).map(|(_, child)| depth(child) + 1).max().unwrap_or(0)
    }
    depth(value) <= MAX_DEPTH
}

fn children(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (Some(key.as_str()), field));
    fields.chain(value.as_array().into_iter().flatten().map(|item| (None, item)))
}

pub fn document(value: &Value) -> String {
    let mut text = String::new();
    block(value, 0, &mut text);
    text.trim_start().to_owned() + "\n"
}

fn block(value: &Value, indent: usize, text: &mut String) {
    for (at, (key, child)) in children(value).enumerate() {
        let follows_dash = at == 0 && text.ends_with("  -");
        let _ = if follows_dash { write!(text, " ") } else { write!(text, "\n{:indent$}", "") };
        let label = match key.map(scalar) {
            Some(key) if key.len() > LONG_KEY => format!("? {key}\n{:indent$}:", ""),
            Some(key) => key + ":",
            None => "-".into(),
        };
        text.push_str(&label);
        // The top level's values are the session's sections, which read best as blocks.
        let room = if indent == 0 { 0 } else { WIDTH.saturating_sub(indent + label.len() + 1) };
        match flow(child, if children(child).next().is_some() { room } else { usize::MAX }) {
            Some(line) => text.extend([" ", &line]),
            None => block(child, indent + 2, text),
        }
    }
}

/// The value on one line, if that takes no more than `room`.
fn flow(value: &Value, room: usize) -> Option<String> {
    let (mut line, end) = match value {
        Value::Object(_) => ("{".to_owned(), "}"),
        Value::Array(_) => ("[".to_owned(), "]"),
        Value::String(text) => (scalar(text), ""),
        other => (other.to_string(), ""),
    };
    for (at, (key, child)) in children(value).enumerate() {
        line.extend([
            if at == 0 { String::new() } else { ", ".into() },
            key.map(|key| scalar(key) + ": ").unwrap_or_default(),
        ]);
        line += &flow(child, room.checked_sub(line.len())?)?;
    }
    Some(line + end).filter(|line| line.len() <= room)
}

fn scalar(text: &str) -> String {
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:[A-Za-z/_](?:[ :]?[A-Za-z0-9/_.=&%*+;@?-])*|[0-9]+(?:\.[0-9]+)?(?:ms|s|m|h))$").expect("valid")
    });
    let is_keyword = ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "inf", "infinity", "nan"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    if PLAIN.is_match(text) && !is_keyword {
        return text.to_owned();
    }
    // JSON's escapes are YAML's, but YAML allows fewer characters as they are.
    let needs_escape =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    let quoted = Value::from(text).to_string();
    quoted.chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use crate::source::Source;
    use crate::yaml::Document;

    fn any_json() -> impl Strategy<Value = Value> {
        let text = || prop_oneof!["[a-z :#,?&*/.0-9-]{0,8}", "(true|null|1e3|0x1|~|<<|\\$\\{a\\}|a{70})", "(?s).{0,4}"];
        let leaf = prop_oneof![
            text().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            Just(json!(1.5)),
            Just(Value::Null)
        ];
        leaf.prop_recursive(5, 40, 5, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map(text(), inner, 0..4).prop_map(|fields| json!(fields)),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_json_reads_back(value in any_json()) {
            let written = json!({"a": {"k".repeat(1100): 1, "b": value}});
            let text = super::document(&written);
            let document = Document::parse(Source::new(Path::new("/"), Path::new("/s.yaml"), text.clone())).expect(&text);
            prop_assert_eq!(document.typed::<Value>(&document.root, &mut Vec::new()), Some(written), "{}", text);
        }
    }
}
