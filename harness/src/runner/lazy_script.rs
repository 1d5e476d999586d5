//! The scripts in `page/lazy/`. A document gets one only when a step needs it.

use std::sync::LazyLock;

use super::page_script;

macro_rules! bundle {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../page/lazy/", $name, ".js"))),+) };
}

/// The files of a bundle share a scope, and see what the scripts in `page/` declare with `function` and `const`.
const BUNDLES: [&str; 5] = [
    bundle!("explain"),
    bundle!("view", "text-boxes", "outline", "measure", "always"),
    bundle!("view", "text-boxes", "audit"),
    bundle!("surroundings"),
    bundle!("gestures"),
];

/// The statement with which the scripts in `page/` offer their names.
pub static LEND: LazyLock<String> = LazyLock::new(|| format!("api.lend = () => ({{{}}});", *SHARED));

static SHARED: LazyLock<String> = LazyLock::new(|| {
    let names = page_script::IN_DOCUMENTS.iter().flat_map(|script| script.lines()).filter_map(|line| {
        let declaration =
            ["function ", "async function ", "const "].iter().find_map(|start| line.strip_prefix(start))?;
        declaration.split([' ', '(']).next().filter(|name| name.starts_with(char::is_alphabetic))
    });
    names.collect::<Vec<_>>().join(",")
});

/// A statement that gives a document this function of the scripts' `api`, unless it has it.
pub fn providing(function: &str) -> String {
    let definition = format!("\napi.{function} = ");
    let Some(bundle) = BUNDLES.iter().find(|bundle| bundle.contains(&definition)) else { return String::new() };
    format!("__backlot.{function} || (({{{}}}) => (() => {{'use strict';\n{bundle}}})())(__backlot.lend());", *SHARED)
}
