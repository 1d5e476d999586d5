//! Slips that YAML accepts but reads otherwise than they were meant, and plain words for those that it refuses.

use saphyr_parser::{Marker, ScanError};

use super::{Kind, Node};
use crate::error::Problem;
use crate::source::Source;

const COMMENT_HINT: &str =
    "YAML reads `#` as the start of a comment; put the value in quotes, or a space after the `#`";
const NO_BREAK_SPACE: char = '\u{a0}';
/// A value of these that is silently changed makes another check, and one that may well pass.
const EXACT_KEYS: [&str; 5] = ["css", "text", "has_text", "js", "eval"];
/// Minified data sits on one long line, where looking around each value would take quadratic time.
const LAST_COLUMN: usize = 400;

pub fn in_key(source: &Source, key: &Node) -> Option<Problem> {
    let Kind::Scalar { text, plain: true } = &key.kind else { return None };
    let message = "this is a no-break space, which YAML takes for a letter; type a plain one";
    let before = text.split_once(NO_BREAK_SPACE)?.0;
    Some(source.problem(key.line, key.column + before.chars().count() as u32, message))
}

/// `css: #id`, and the keys without a colon that `{id:1}` and `{name: Lovelace, Ada}` hold.
pub fn in_missing_value(source: &Source, key: &Node) -> Option<Problem> {
    let name = key.text()?;
    let start = key.column as usize - 1;
    let after_key = rest_of_line(source, key.line, start)?.strip_prefix(name)?.trim_start_matches([' ', '\t']);
    let message = match after_key.strip_prefix(':') {
        Some(rest) if comment(rest)?.is_whitespace() => return None,
        Some(_) => return Some(source.problem(key.line, key.column + name.chars().count() as u32 + 2, COMMENT_HINT)),
        None if name.contains(NO_BREAK_SPACE) => return None,
        None if name.contains(':') => format!("YAML reads `{name}` as one word; put a space after the `:`"),
        None => format!("`{name}` has no value; if it belongs to the text before the comma, put that text in quotes"),
    };
    Some(source.problem(key.line, key.column, message))
}

/// `text: Issue #12` loses what follows the `#`, and `text: “Add”` keeps its quotes.
pub fn in_unquoted_value(source: &Source, key: &Node, value: &str, end: Marker) -> Option<Problem> {
    let is_exact = key.text().is_some_and(|key| EXACT_KEYS.contains(&key));
    if is_exact && value.starts_with(['“', '‘']) && value.ends_with(['”', '’']) {
        let message = "YAML takes curly quotes for part of the text; use straight ones, around these if they are meant";
        return Some(source.problem(key.line, key.column, message));
    }
    let first = comment(rest_of_line(source, end.line() as u32, end.col())?)?;
    (first.is_ascii_digit() || first.is_alphabetic() && is_exact)
        .then(|| source.problem(end.line() as u32, end.col() as u32 + 2, COMMENT_HINT))
}

fn rest_of_line(source: &Source, line: u32, column: usize) -> Option<&str> {
    (column <= LAST_COLUMN).then(|| source.rest_of_line(line, column))
}

/// The first character of the comment that this text starts with.
fn comment(text: &str) -> Option<char> {
    text.trim_start_matches([' ', '\t']).strip_prefix('#')?.chars().next()
}

pub fn explain(source: &Source, error: &ScanError) -> Problem {
    let (line, column) = (error.marker().line() as u32, error.marker().col() as u32 + 1);
    // A tab that follows a value is reported at that value, on the line before.
    let last = line + u32::from(error.info().ends_with("a tab"));
    for number in (line.saturating_sub(3).max(1)..=last).rev() {
        let text = source.line(number);
        let indent = &text[..text.len() - text.trim_start().len()];
        if indent.contains('\t') {
            return source.problem(number, 1, "this line is indented with a tab; YAML takes only spaces");
        }
        if indent.contains(NO_BREAK_SPACE) {
            return source.problem(number, 1, "this line is indented with a no-break space; type plain ones");
        }
        let cut_off = text.split_once(" #").filter(|(before, after)| {
            before.matches(['{', '[']).count() > before.matches(['}', ']']).count() && after.contains(['}', ']'])
        });
        if let Some((before, _)) = cut_off {
            return source.problem(number, before.chars().count() as u32 + 2, COMMENT_HINT);
        }
    }
    let text = source.line(line);
    let hint = match text.chars().nth(column as usize - 1) {
        _ if text.starts_with("```") => "; remove the Markdown fence".to_owned(),
        _ if text.contains("${") => "; a value that holds `${name}` needs quotes".to_owned(),
        Some(mark @ (':' | '[' | '{' | '*' | '&' | '@' | '`' | '%')) => {
            format!("; if the `{mark}` is part of a value, put that value in quotes")
        }
        _ => String::new(),
    };
    source.problem(line, column, format!("not valid YAML: {}{hint}", error.info()))
}
