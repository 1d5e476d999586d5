//! The schemas take the example's real files, and refuse a misspelt key.

use std::path::Path;

use backlot::source::Source;
use backlot::yaml::Document;
use serde_json::Value;

use crate::support::{Project, repository};

/// The keywords that decide a value's shape. Ranges and formats are left to editors.
fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return schema == true };
    let is = |name: &Value| match name.as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        _ => value.is_null(),
    };
    let entries = || value.as_object().into_iter().flatten();
    keywords.iter().all(|(keyword, rule)| {
        let list = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
        let fitting = || list.iter().filter(|each| fits(value, each, root)).count();
        match keyword.as_str() {
            "$ref" => fits(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), root),
            "type" => list.iter().any(is),
            "const" | "enum" => list.contains(value),
            "anyOf" => fitting() > 0,
            "oneOf" => fitting() == 1,
            "allOf" => fitting() == list.len(),
            "required" => !value.is_object() || list.iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "items" => value.as_array().into_iter().flatten().all(|item| fits(item, rule, root)),
            "properties" => entries().all(|(key, item)| rule.get(key).is_none_or(|each| fits(item, each, root))),
            "additionalProperties" => {
                entries().all(|(key, item)| schema["properties"].get(key).is_some() || fits(item, rule, root))
            }
            _ => true,
        }
    })
}

#[test]
fn real_files_fit_and_slips_do_not() {
    let project = Project::new("");
    project.backlot(&["schema"]).assert(0, &["handlers.d.ts"]);
    assert!(project.read(".backlot/handlers.d.ts").contains("export type Handlers"));
    let accepts = |kind: &str, text: &str| {
        let schema: Value = project.read(&format!(".backlot/{kind}.schema.json")).parse().unwrap();
        let value = if kind == "config" {
            toml::from_str(text).unwrap()
        } else {
            let document = Document::parse(Source::new(Path::new(""), Path::new("a.yaml"), text.into())).unwrap();
            document.typed::<Value>(&document.root, &mut Vec::new()).unwrap()
        };
        fits(&value, &schema, &schema)
    };

    let mut files = vec![("config", repository().join("backlot.toml"))];
    files.push(("session", repository().join("fixtures/session.yaml")));
    for entry in ignore::Walk::new(repository().join("scenarios")).flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = if name.starts_with('_') { "flow" } else { "scenario" };
        files.extend(name.ends_with(".yaml").then(|| (kind, entry.into_path())));
    }
    assert!(files.len() > 10);
    for (kind, file) in files {
        assert!(accepts(kind, &std::fs::read_to_string(&file).unwrap()), "{}", file.display());
    }

    for (kind, text, key) in [
        ("config", "client = {dist = 'dist', build = 'make'}", "build"),
        ("session", "routes: {GET /a: {status: 503}}", "status"),
        ("scenario", "steps: [pause, reload, fill: {label: Code, with: 007}]", "label"),
        ("scenario", "steps: [pause]", "pause"),
        ("scenario", "devices: phone", "devices"),
        ("flow", "{params: n, steps: [expect: {css: li, count: '${n}'}]}", "count"),
    ] {
        assert!(accepts(kind, text), "{text}");
        assert!(!accepts(kind, &text.replace(key, &key[1..])), "{text}");
    }
}
