//! Matchers on an element's box.

use serde_json::json;

use super::{DEFAULT_TOLERANCE, Facts, Mismatch, Outline, Sight, View};
use crate::device::Insets;
use crate::outcome::Rect;
use crate::scenario::expect::Expect;
use crate::scenario::geometry::{Area, Line};
use crate::scenario::locator::{Locator, flow_style};

/// All that the subject is compared with.
pub struct Surroundings<'a> {
    expect: &'a Expect,
    others: Vec<(&'a Locator, &'a [Facts])>,
    view: View,
    insets: Insets,
    tolerance: f64,
    /// The matches of `not_overlapping` from the top down, each with the lowest bottom edge up to it.
    obstacles: Vec<(&'a Facts, f64)>,
}

struct Reference<'a> {
    name: &'a str,
    bounds: Rect,
}

impl Rect {
    pub(super) fn line(self, line: Line) -> f64 {
        match line {
            Line::Left => self.x,
            Line::Right => self.x + self.width,
            Line::Top => self.y,
            Line::Bottom => self.y + self.height,
            Line::CenterX => self.x + self.width / 2.0,
            Line::CenterY => self.y + self.height / 2.0,
        }
    }
}

pub fn round(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

pub fn place(bounds: Rect) -> String {
    let [left, right, top, bottom] =
        [Line::Left, Line::Right, Line::Top, Line::Bottom].map(|it| round(bounds.line(it)));
    format!("x {left} to {right}, y {top} to {bottom} ({}x{})", round(bounds.width), round(bounds.height))
}

impl Reference<'_> {
    fn fault(&self, element: &Facts, complaint: String) -> Mismatch {
        let mut mismatch = element.fault(complaint);
        mismatch.message += &format!("\n  it: {}\n  {}: {}", place(element.bounds), self.name, place(self.bounds));
        mismatch.outlines.push(Outline::Reference(self.bounds));
        mismatch
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(expect: &'a Expect, sights: &'a [Sight], insets: Insets) -> Self {
        let others = expect.others().into_iter().zip(sights[1..].iter().map(|sight| &*sight.elements)).collect();
        let tolerance = expect.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        let mut this = Self { expect, others, view: sights[0].view, insets, tolerance, obstacles: Vec::new() };
        let mut obstacles: Vec<_> = expect.not_overlapping.iter().flat_map(|other| this.matches_of(other)).collect();
        obstacles.sort_by(|a, b| a.bounds.y.total_cmp(&b.bounds.y));
        let mut lowest = f64::NEG_INFINITY;
        for obstacle in obstacles {
            lowest = lowest.max(obstacle.bounds.line(Line::Bottom));
            this.obstacles.push((obstacle, lowest));
        }
        this
    }

    pub fn check(&self, element: &Facts) -> Result<(), Mismatch> {
        let (expect, bounds) = (self.expect, element.bounds);
        for (wanted, actual, word) in [(&expect.width, bounds.width, "wide"), (&expect.height, bounds.height, "high")] {
            if let Some(wanted) = wanted.as_ref().filter(|wanted| !wanted.holds(actual, self.tolerance)) {
                return Err(element.fault(format!("is {} px {word}, not {}", round(actual), wanted.0)));
            }
        }
        expect.inside.iter().try_for_each(|area| self.check_inside(element, &self.area(area, element)?))?;
        self.check_sides(element)?;
        let centres = expect.centered.iter().flat_map(|area| [(&Line::CenterX, area), (&Line::CenterY, area)]);
        for (&line, area) in expect.aligned.iter().flatten().chain(centres) {
            let reference = self.area(area, element)?;
            let off = (bounds.line(line) - reference.bounds.line(line)).abs();
            if off > self.tolerance {
                let complaint = format!("has its {line} {} px off that of {}", round(off), reference.name);
                return Err(reference.fault(element, complaint));
            }
        }
        self.check_overlap(element)
    }

    fn check_inside(&self, element: &Facts, area: &Reference) -> Result<(), Mismatch> {
        let past = [(Line::Top, -1.0), (Line::Right, 1.0), (Line::Bottom, 1.0), (Line::Left, -1.0)]
            .map(|(edge, outwards)| (edge, (element.bounds.line(edge) - area.bounds.line(edge)) * outwards));
        let past = past.iter().filter(|(_, by)| *by > self.tolerance);
        let past: Vec<_> = past.map(|(edge, by)| format!("{} px past the {edge}", round(*by))).collect();
        match past.is_empty() {
            true => Ok(()),
            false => Err(area.fault(element, format!("reaches {} of {}", past.join(" and "), area.name))),
        }
    }

    fn check_sides(&self, element: &Facts) -> Result<(), Mismatch> {
        let Expect { above, below, left_of, right_of, gap: wanted, .. } = self.expect;
        let sides = [
            (above, "above", Line::Bottom, Line::Top, -1.0),
            (below, "below", Line::Top, Line::Bottom, 1.0),
            (left_of, "left of", Line::Right, Line::Left, -1.0),
            (right_of, "right of", Line::Left, Line::Right, 1.0),
        ];
        for (other, side, own_edge, other_edge, away) in sides {
            let Some(other) = other else { continue };
            let other = self.only(other, element)?;
            let gap = (element.bounds.line(own_edge) - other.bounds.line(other_edge)) * away;
            let complaint = match wanted {
                _ if gap < -self.tolerance => format!("is {} px short of being {side} {}", round(-gap), other.name),
                Some(wanted) if !wanted.holds(gap, self.tolerance) => {
                    format!("is {} px {side} {}, not {}", round(gap), other.name, wanted.0)
                }
                _ => continue,
            };
            return Err(other.fault(element, complaint));
        }
        Ok(())
    }

    fn check_overlap(&self, element: &Facts) -> Result<(), Mismatch> {
        if let Some(locator) = self.expect.not_overlapping.as_ref().filter(|_| self.obstacles.is_empty()) {
            self.only(locator, element)?;
        }
        let own = element.bounds;
        let higher = &self.obstacles[..self.obstacles.partition_point(|it| it.0.bounds.y < own.line(Line::Bottom))];
        let near = higher.iter().rev().take_while(|(_, lowest)| *lowest > own.y);
        for (other, _) in near.filter(|(other, _)| other.id != element.id) {
            let shared =
                |start, end| own.line(end).min(other.bounds.line(end)) - own.line(start).max(other.bounds.line(start));
            let (across, down) = (shared(Line::Left, Line::Right), shared(Line::Top, Line::Bottom));
            if across.min(down) > self.tolerance {
                let complaint = format!("overlaps {} by {}x{} px", other.name, round(across), round(down));
                return Err(Reference { name: &other.name, bounds: other.bounds }.fault(element, complaint));
            }
        }
        Ok(())
    }

    fn area(&self, area: &Area, element: &Facts) -> Result<Reference<'a>, Mismatch> {
        let View { bounds: view, scale, covered } = self.view;
        let Insets { top, right, bottom, left } = self.insets;
        let [top, right, bottom, left] = [top, right, bottom, left].map(|inset| f64::from(inset) / scale);
        let (name, bounds) = match area {
            Area::Viewport => ("the viewport", view),
            Area::AboveKeyboard => ("the area above the keyboard", Rect { height: view.height - covered, ..view }),
            Area::SafeArea => {
                let (width, height) = (view.width - left - right, view.height - top - bottom);
                ("the safe area", Rect { x: view.x + left, y: view.y + top, width, height })
            }
            Area::Element(locator) => return self.only(locator, element),
        };
        Ok(Reference { name, bounds })
    }

    fn matches_of(&self, locator: &Locator) -> &'a [Facts] {
        self.others.iter().find(|other| other.0 == locator).map_or(&[], |other| other.1)
    }

    fn only(&self, locator: &Locator, element: &Facts) -> Result<Reference<'a>, Mismatch> {
        let found = match self.matches_of(locator) {
            [only] => return Ok(Reference { name: &only.name, bounds: only.bounds }),
            [] => "nothing visible".into(),
            several => format!("{} elements", several.len()),
        };
        Err(element.fault(format!("cannot be compared with {}, which matches {found}", flow_style(&json!(locator)))))
    }
}
