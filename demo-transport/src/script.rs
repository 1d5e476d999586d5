//! Joins modules of `js/` into one classic script, for the places that cannot load modules.

/// The statements of `entry` and of all that it imports, each once and in order, less comments, `import` and `export`.
///
/// This is no general bundler. It relies on how `js/` is written: named imports on one line, `export` only before
/// a declaration, and no top-level name used in two files.
pub fn join<'a>(entry: &'a str, read: &impl Fn(&str) -> &'a str) -> String {
    let mut script = String::new();
    append(entry, read, &mut Vec::new(), &mut script);
    script
}

fn append<'a>(name: &'a str, read: &impl Fn(&str) -> &'a str, seen: &mut Vec<&'a str>, script: &mut String) {
    if seen.contains(&name) {
        return;
    }
    seen.push(name);
    let is_comment = |line: &str| {
        let ends_in_comment = line.split_once("*/").is_none_or(|(_, code)| code.is_empty());
        line.starts_with("//")
            || ends_in_comment && ["/**", "* ", "*/"].iter().any(|mark| line.starts_with(mark))
            || line == "*"
    };
    for line in read(name).lines().filter(|line| !is_comment(line.trim())) {
        let imported = line.strip_prefix("import ").and_then(|rest| rest.split_once("\"./")?.1.split('"').next());
        if let Some(imported) = imported {
            append(imported, read, seen, script);
        } else {
            script.push_str(&line.strip_prefix("export ").unwrap_or(line).replace("import.meta.url", "\"file:///-/\""));
            script.push('\n');
        }
    }
}
