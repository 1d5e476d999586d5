//! JSON Schemas of the files that users write, made from the types that read them.

use std::path::Path;

use backlot_transport::spec::SessionSpec;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::config::ConfigFile;
use crate::scenario::{Flow, Scenario};
use crate::state;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    Config,
    Session,
    Scenario,
    Flow,
    /// TypeScript types for a session's handlers
    Handlers,
}

impl Kind {
    fn file(self) -> &'static str {
        match self {
            Self::Config => "config.schema.json",
            Self::Session => "session.schema.json",
            Self::Scenario => "scenario.schema.json",
            Self::Flow => "flow.schema.json",
            Self::Handlers => "handlers.d.ts",
        }
    }

    /// Where [`install`] puts it, from the project's root.
    pub fn path(self) -> String {
        format!("{}/{}", state::FOLDER, self.file())
    }

    pub fn text(self) -> String {
        let schema = match self {
            Self::Config => generate::<ConfigFile>(),
            Self::Session => for_yaml::<SessionSpec>(),
            Self::Scenario => for_yaml::<Scenario>(),
            Self::Flow => for_yaml::<Flow>(),
            Self::Handlers => {
                return String::from_utf8_lossy(crate::server::transport_file("context.d.ts").unwrap_or_default())
                    .into();
            }
        };
        format!("{:#}\n", schema.as_value())
    }
}

/// Writes each kind, and returns the paths.
pub fn install(root: &Path) -> anyhow::Result<Vec<String>> {
    let write = |kind: &Kind| {
        crate::atomic::replace(&state::path(root, kind.file())?, kind.text().as_bytes())?;
        Ok(kind.path())
    };
    <Kind as clap::ValueEnum>::value_variants().iter().map(write).collect()
}

/// In the draft that most editors know.
fn generate<T: JsonSchema>() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>()
}

fn for_yaml<T: JsonSchema>() -> Schema {
    let mut schema = generate::<T>();
    RecursiveTransform(loosen).transform(&mut schema);
    if let Some(Value::Array(steps)) = schema.pointer_mut("/definitions/Action/oneOf") {
        let mut bare = Vec::new();
        // A step whose value is optional may be written as its name alone.
        for step in steps.iter() {
            let Some((name, value)) = step["properties"].as_object().and_then(|keys| keys.iter().next()) else {
                continue;
            };
            if value["anyOf"].as_array().is_some_and(|forms| forms.iter().any(|form| form["type"] == "null")) {
                bare.push(json!({"const": name, "description": step["description"].as_str().unwrap_or_default()}));
            }
        }
        steps.append(&mut bare);
    }
    schema
}

/// Backlot's YAML takes `007` or `true` for text where it wants text, and `${name}` for any value.
fn loosen(schema: &mut Schema) {
    const VARIABLE: &str = r"\$\{";
    let mut types = match schema.get("type") {
        _ if schema.get("const").is_some() || schema.get("enum").is_some() => return,
        Some(Value::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let is = |name: &str| types.contains(&name.into());
    let more: &[&str] = if is("string") {
        &["number", "boolean"]
    } else if is("number") || is("integer") || is("boolean") {
        schema.insert("pattern".into(), VARIABLE.into());
        &["string"]
    } else {
        return;
    };
    let more: Vec<Value> = more.iter().filter(|name| !is(name)).map(|&name| name.into()).collect();
    types.extend(more);
    schema.insert("type".into(), types.into());
}
