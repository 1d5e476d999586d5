//! YAML as a tree that keeps each scalar's source text and position, and typed values read from that tree.

mod de;
mod parse;
mod shorthand;
mod slips;
mod variables;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::error::Problem;
use crate::source::Source;
pub use shorthand::{OneOrMany, Short, Shorthand};
pub use variables::Variables;

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub line: u32,
    pub column: u32,
}

/// Children are shared, so an alias costs nothing until it is read.
#[derive(Debug, Clone)]
pub enum Kind {
    /// Only a `plain` (unquoted) scalar can be a number, a boolean or null.
    Scalar {
        text: Arc<str>,
        plain: bool,
    },
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    pub root: Node,
}

impl Document {
    pub fn read(root: &Path, path: &Path) -> Result<Self, Vec<Problem>> {
        Self::parse(Source::read(root, path).map_err(|problem| vec![problem])?)
    }

    pub fn parse(source: Source) -> Result<Self, Vec<Problem>> {
        Ok(Self { root: parse::parse(&source)?, source: Arc::new(source) })
    }

    /// Reads a typed value, and adds every fault in it to `problems`.
    pub fn typed<T: DeserializeOwned>(&self, node: &Node, problems: &mut Vec<Problem>) -> Option<T> {
        de::read(&self.source, node, problems)
    }

    pub fn problem(&self, node: &Node, message: impl Into<String>) -> Problem {
        self.source.problem(node.line, node.column, message)
    }
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// A key with nothing after it.
    pub fn is_blank(&self) -> bool {
        matches!(&self.kind, Kind::Scalar { text, plain: true } if text.is_empty())
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.kind {
            Kind::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }

    pub fn without(&self, key: &str) -> Node {
        match self.get(key) {
            Some(_) => {
                let rest = self.entries().iter().filter(|(name, _)| name.text() != Some(key));
                self.with_kind(Kind::Map(rest.cloned().collect()))
            }
            None => self.clone(),
        }
    }

    fn with_kind(&self, kind: Kind) -> Node {
        Node { kind, line: self.line, column: self.column }
    }
}

/// Flow style, on one line.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Scalar { text, plain: true } => f.write_str(text),
            Kind::Scalar { text, .. } => write!(f, "{}", serde_json::Value::from(&**text)),
            Kind::List(items) => write!(f, "[{}]", items.iter().map(Node::to_string).collect::<Vec<_>>().join(", ")),
            Kind::Map(entries) => {
                let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}

#[cfg(test)]
mod tests;
