//! A scenario's devices and axes, multiplied out.

use std::collections::HashSet;
use std::sync::Arc;

use super::Loader;
use crate::device::Device;
use crate::error::Problem;
use crate::scenario::Emulation;
use crate::yaml::{Document, Kind, Node, Variables};

const MAX_CASES: usize = 2000;

pub struct Cell {
    pub device: Device,
    pub emulation: Emulation,
    pub variables: Arc<Variables>,
}

impl Loader<'_> {
    /// Never empty, so that a fault here does not hide the faults in the rest of the file.
    pub(super) fn matrix(&mut self, document: &Document) -> Vec<Cell> {
        let custom = &self.project.devices;
        let mut devices: Vec<Device> = match document.root.get("devices") {
            Some(node) => self.devices(document, node),
            None => Vec::new(),
        };
        if devices.is_empty() {
            devices.extend(self.project.run.devices.iter().filter_map(|name| Device::named(name, custom).ok()));
        }

        let mut combinations: Vec<Vec<(Node, Node)>> = vec![Vec::new()];
        for (axis, values) in document.root.get("matrix").map_or(&[][..], Node::entries) {
            let values = self.distinct(document, values);
            self.problems.extend(misspelt_axis(document, axis));
            if axis.text() == Some("device") {
                self.problems.push(document.problem(axis, "devices go under `devices`, not in the matrix"));
            } else if devices.len() * combinations.len() * values.len() > MAX_CASES {
                let message = format!("with this axis the scenario has more cases than the limit of {MAX_CASES}");
                self.problems.push(document.problem(axis, message));
                combinations.iter_mut().for_each(|chosen| chosen.push((axis.clone(), values[0].clone())));
            } else if !values.is_empty() {
                let extend =
                    |chosen: &Vec<_>, value: &Node| [chosen.as_slice(), &[(axis.clone(), value.clone())]].concat();
                combinations =
                    combinations.iter().flat_map(|chosen| values.iter().map(|v| extend(chosen, v))).collect();
            }
        }

        let mut cells = Vec::new();
        let mut ids = HashSet::new();
        for device in devices {
            for chosen in &combinations {
                let text = |node: &Node| node.text().unwrap_or_default().to_owned();
                let axes = chosen.iter().map(|(axis, value)| (text(axis), text(value)));
                let variables: Variables =
                    [("device".to_owned(), device.name.clone())].into_iter().chain(axes).collect();
                if !ids.insert(variables.values().cloned().collect::<Vec<_>>().join("+")) {
                    self.problems.push(document.source.problem_at_text("matrix", "two combinations give one case id"));
                }
                let emulated = chosen.iter().filter(|(axis, _)| Emulation::AXES.contains(&&*text(axis)));
                let emulated = Node { kind: Kind::Map(emulated.cloned().collect()), line: 1, column: 1 };
                let emulation = document.typed(&emulated, &mut self.problems).unwrap_or_default();
                cells.push(Cell { device: device.clone(), emulation, variables: Arc::new(variables) });
            }
        }
        cells
    }

    pub(super) fn devices(&mut self, document: &Document, node: &Node) -> Vec<Device> {
        let names = self.distinct(document, node);
        let resolve = |name: &Node| {
            let device = Device::named(name.text()?, &self.project.devices);
            device.map_err(|cause| self.problems.push(document.problem(name, cause))).ok()
        };
        names.iter().filter_map(resolve).collect()
    }

    /// The scalars of a list, or a lone scalar.
    fn distinct(&mut self, document: &Document, node: &Node) -> Vec<Node> {
        let items = match &node.kind {
            Kind::List(items) => &items[..],
            _ => std::slice::from_ref(node),
        };
        if items.is_empty() {
            self.problems.push(document.problem(node, "this list is empty, so nothing would run"));
        }
        let mut seen = HashSet::new();
        let mut keep = |item: &&Node| {
            let Some(text) = document.typed::<String>(item, &mut self.problems) else { return false };
            let fresh = seen.insert(text);
            self.problems.extend((!fresh).then(|| document.problem(item, format!("`{item}` is listed twice"))));
            fresh
        };
        items.iter().filter(|item| keep(item)).cloned().collect()
    }
}

/// Any name makes an axis, so a slip in one that emulates would run the same case under several ids.
fn misspelt_axis(document: &Document, axis: &Node) -> Option<Problem> {
    let name = axis.text().filter(|name| !Emulation::AXES.contains(name))?;
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let typed = letters(name);
    // The last two are Playwright's `colorScheme` and `timezoneId`.
    let spellings = [&typed, typed.trim_start_matches("color"), typed.trim_end_matches("id")];
    let is_near = |known: &&str| spellings.iter().any(|typed| strsim::osa_distance(typed, &letters(known)) <= 1);
    let meant = Emulation::AXES.iter().copied().find(is_near)?;
    let is_read =
        [format!("${{{name}}}"), format!("vars.{name}")].iter().any(|read| document.source.text.contains(read));
    let message = format!("`{name}` emulates nothing, and this file never reads it; did you mean `{meant}`?");
    (!is_read).then(|| document.problem(axis, message))
}
