//! Matchers on an element by itself. A complaint follows the element's name.

use serde_json::Value;

use super::geometry::round;
use super::{DEFAULT_TOLERANCE, Facts, Mismatch, Scroll};
use crate::runner::steps::expect::{Verdict, shorten};
use crate::scenario::aria::first_missing;
use crate::scenario::expect::Expect;
use crate::scenario::geometry::{Line, Range, Scrolled};
use crate::yaml::OneOrMany;

const MAX_OUTLINE: usize = 200;
const MAX_TEXTS: usize = 30;

fn quoted(text: &str) -> String {
    Value::from(shorten(text)).to_string()
}

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(complaint()) }
}

pub fn check_texts(expect: &Expect, elements: &[Facts]) -> Result<(), Mismatch> {
    let Some(texts) = &expect.texts else { return Ok(()) };
    let differs = |at: &usize| !elements[*at].text.iter().any(|text| texts[*at].matches_folded(text));
    let (at, complaint) = match (0..texts.len().min(elements.len())).find(differs) {
        Some(at) => (at, format!("expected match {at} to be {}, got {}", texts[at].0, quoted(&elements[at].text[0]))),
        None if texts.len() == elements.len() => return Ok(()),
        None => (elements.len() - 1, format!("expected {} texts, found {}", texts.len(), elements.len())),
    };
    let listed: String = elements.iter().take(MAX_TEXTS).map(|it| format!("\n  {}", quoted(&it.text[0]))).collect();
    Err(Mismatch { message: complaint + &listed, ..elements[at].fault("") })
}

pub fn check(expect: &Expect, element: &Facts) -> Verdict {
    if let Some(wanted) = &expect.value {
        let value = element.value.as_ref().ok_or("is not a field, so it has no value")?;
        ensure(wanted.matches(value), || format!("has the value {}, not {}", quoted(value), wanted.0))?;
    }
    check_attributes(expect, element)?;
    for (name, wanted) in expect.style.iter().flatten() {
        let value = element.style.get(name).ok_or("has no style")?;
        ensure(value.is_that_color || wanted.matches(&value.computed), || match value.computed.as_str() {
            "" => format!("has no property `{name}`"),
            computed => format!("has {name}: {}, not {}", shorten(computed), wanted.0),
        })?;
    }
    let flags = [
        (expect.focused, element.focused, ["does not have the focus", "has the focus"]),
        (expect.enabled, element.enabled, ["is disabled", "is enabled"]),
        (expect.editable, element.editable, ["is not editable", "is editable"]),
        (expect.truncated, element.truncated, ["shows all its text", "has its text cut off"]),
    ];
    for (wanted, actual, complaints) in flags {
        ensure(wanted.is_none_or(|wanted| wanted == actual), || complaints[usize::from(actual)].into())?;
    }
    if let Some(wanted) = expect.checked {
        let state = element.checked.as_ref().ok_or("is not a checkbox, radio button or switch")?;
        ensure(*state == wanted.to_string(), || match state.as_str() {
            "true" => "is checked".into(),
            "mixed" => "is partly checked".into(),
            _ => "is not checked".into(),
        })?;
    }
    if let Some(wanted) = &expect.lines {
        let lines = element.lines;
        let plural = if lines == 1 { "" } else { "s" };
        ensure(wanted.holds(lines.into(), 0.0), || format!("takes {lines} line{plural}, not {}", wanted.0))?;
    }
    if let Some(wanted) = &expect.scroll {
        check_scroll(wanted, &element.scroll, expect.tolerance.unwrap_or(DEFAULT_TOLERANCE))?;
    }
    if let Some(missing) = expect.aria.as_ref().and_then(|wanted| first_missing(&wanted.0, &element.outline)) {
        let mut lines: String = element.outline.iter().take(MAX_OUTLINE).map(|line| format!("\n{line}")).collect();
        lines.extend((element.outline.len() > MAX_OUTLINE).then_some("\n…"));
        return Err(format!("lacks `{}` at its place in the accessibility tree{lines}", missing.to_string().trim()));
    }
    Ok(())
}

fn check_attributes(expect: &Expect, element: &Facts) -> Verdict {
    let attribute = |name: &str| element.attributes.get(&name.to_lowercase());
    let names = |names: &Option<OneOrMany<String>>| names.clone().unwrap_or_default().0;
    for name in names(&expect.has_attribute).iter().chain(expect.attribute.iter().flat_map(|wanted| wanted.keys())) {
        ensure(attribute(name).is_some(), || format!("has no attribute `{name}`"))?;
    }
    for (name, wanted) in expect.attribute.iter().flatten() {
        let value = attribute(name).map_or("", String::as_str);
        ensure(wanted.matches(value), || format!("has {name}={}, not {}", quoted(value), wanted.0))?;
    }
    for name in names(&expect.no_attribute) {
        ensure(attribute(&name).is_none(), || format!("has the attribute `{name}`"))?;
    }
    let has_class = |name: &str| attribute("class").is_some_and(|all| all.split_whitespace().any(|it| it == name));
    for name in names(&expect.class) {
        ensure(has_class(&name), || format!("lacks the class `{name}`"))?;
    }
    names(&expect.no_class).iter().try_for_each(|name| ensure(!has_class(name), || format!("has the class `{name}`")))
}

fn check_scroll(wanted: &Scrolled, &Scroll { x, y, reach }: &Scroll, tolerance: f64) -> Verdict {
    if let Some(edge) = wanted.edge {
        let distance = (if matches!(edge, Line::Left | Line::Right) { x } else { y } - reach.line(edge)).abs();
        // The extent of the content is known only in whole pixels.
        ensure(distance <= tolerance + 0.5, || format!("is scrolled {} px from its {edge}", round(distance)))?;
    }
    let holds = |range: Option<Range>, at, axis| match range {
        Some(range) => {
            ensure(range.holds(at, tolerance), || format!("is scrolled to {axis} = {}, not {range}", round(at)))
        }
        None => Ok(()),
    };
    holds(wanted.x, x, "x").and(holds(wanted.y, y, "y"))
}
