//! Builds the tree from parser events, within limits.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput};

use super::{Kind, Node, slips};
use crate::error::Problem;
use crate::source::Source;

const MAX_DEPTH: usize = 64;
/// Aliases may add this many bytes to a document, counting each value as at least 32.
const MAX_ALIASED: usize = 64 << 20;
const VALUE_WEIGHT: usize = 32;

pub fn parse(source: &Source) -> Result<Node, Vec<Problem>> {
    let events = Parser::new_from_str(&source.text);
    let mut builder =
        Builder { source, events, anchors: HashMap::new(), weight: 0, aliased: 0, deepest: 0, slips: Vec::new() };
    let root = builder.document();
    let mut problems = builder.slips;
    match root {
        Ok(root) if problems.is_empty() => return Ok(root),
        Ok(_) => {}
        Err(problem) => problems.push(problem),
    }
    Err(problems)
}

struct Anchor {
    node: Node,
    weight: usize,
    height: usize,
}

struct Builder<'a> {
    source: &'a Source,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchor>,
    weight: usize,
    aliased: usize,
    deepest: usize,
    slips: Vec<Problem>,
}

impl<'a> Builder<'a> {
    fn document(&mut self) -> Result<Node, Problem> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return root.ok_or_else(|| self.source.problem(1, 1, "this file is empty")),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, span) => {
                    let node = self.node(event, span, 0, None)?;
                    if !node.is_blank() && root.replace(node).is_some() {
                        return Err(self.at(span.start, "a second document starts here; give each its own file"));
                    }
                }
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Problem> {
        match self.events.next_event() {
            Some(event) => event.map_err(|error| slips::explain(self.source, &error)),
            None => Ok((Event::StreamEnd, Span::default())),
        }
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize, key: Option<&Node>) -> Result<Node, Problem> {
        let (weight_before, deepest_before) = (self.weight, std::mem::replace(&mut self.deepest, 0));
        self.descend(depth, span)?;
        self.weight += VALUE_WEIGHT;
        let (mut line, mut column) = (span.start.line() as u32, span.start.col() as u32 + 1);
        let (kind, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                // The parser spells a missing value `~`.
                let blank = style == ScalarStyle::Plain && (span.is_empty() || text.is_empty());
                if let (true, Some(key)) = (blank, key) {
                    (line, column) = (key.line, key.column);
                }
                if let (ScalarStyle::Plain, Some(key)) = (style, key) {
                    self.slips.extend(match blank {
                        true => slips::in_missing_value(self.source, key),
                        false => slips::in_unquoted_value(self.source, key, &text, span.end),
                    });
                }
                if let Some(tag) = tag.as_ref().filter(|tag| !tag.is_yaml_core_schema()) {
                    self.slips
                        .push(self.at(span.start, format!("YAML reads `{tag}` as a tag; put the value in quotes")));
                }
                self.weight += text.len();
                let plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                (Kind::Scalar { text: if blank { "".into() } else { text.into() }, plain }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(depth)?, anchor),
            Event::Alias(id) => (self.alias(id, span, depth)?, 0),
            _ => return Err(self.at(span.start, "expected a value")),
        };
        let node = Node { kind, line, column };
        if anchor != 0 {
            let (weight, height) = (self.weight - weight_before, self.deepest - depth);
            self.anchors.insert(anchor, Anchor { node: node.clone(), weight, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn descend(&mut self, depth: usize, span: Span) -> Result<(), Problem> {
        self.deepest = self.deepest.max(depth);
        match depth > MAX_DEPTH {
            true => Err(self.at(span.start, format!("values are nested deeper than the limit of {MAX_DEPTH}"))),
            false => Ok(()),
        }
    }

    fn alias(&mut self, id: usize, span: Span, depth: usize) -> Result<Kind, Problem> {
        let Some(&Anchor { ref node, weight, height }) = self.anchors.get(&id) else {
            return Err(self.at(span.start, "this alias is inside the value that it names"));
        };
        let kind = node.kind.clone();
        self.descend(depth + height, span)?;
        self.weight += weight;
        self.aliased += weight;
        if self.aliased > MAX_ALIASED {
            return Err(self.at(span.start, format!("aliases expand past the limit of {} MB", MAX_ALIASED >> 20)));
        }
        Ok(kind)
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Problem> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Kind::List(items.into())),
                (event, span) => items.push(self.node(event, span, depth + 1, None)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Kind, Problem> {
        let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => break,
                (event, span) => self.node(event, span, depth + 1, None)?,
            };
            self.slips.extend(slips::in_key(self.source, &key));
            let (event, span) = self.next()?;
            let value = self.node(event, span, depth + 1, Some(&key))?;
            let slip = |message: String| self.source.problem(key.line, key.column, message);
            match (&key.kind, &value.kind) {
                (Kind::Scalar { text, plain: true }, Kind::Map(_)) if &**text == "<<" => merged.push(value),
                (Kind::Scalar { text, plain: true }, Kind::List(maps)) if &**text == "<<" => {
                    merged.extend(maps.iter().cloned());
                }
                (Kind::Scalar { text, .. }, _) => match seen.insert(text.clone(), key.line) {
                    Some(first) => {
                        self.slips.push(slip(format!("duplicate key `{text}`, first given on line {first}")))
                    }
                    None => entries.push((key, value)),
                },
                _ => self.slips.push(slip("a key must be text; put it in quotes".into())),
            }
        }
        let mut taken: HashSet<&str> = seen.keys().map(|key| &**key).collect();
        let inherited = merged.iter().flat_map(Node::entries);
        entries.extend(inherited.filter(|(key, _)| key.text().is_some_and(|key| taken.insert(key))).cloned());
        Ok(Kind::Map(entries.into()))
    }

    fn at(&self, marker: Marker, message: impl Into<String>) -> Problem {
        self.source.problem(marker.line() as u32, marker.col() as u32 + 1, message)
    }
}
