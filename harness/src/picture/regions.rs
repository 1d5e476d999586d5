//! Groups changed pixels that lie near each other into boxes.

use std::cmp::Reverse;
use std::fmt;

use super::Size;

/// Changes in touching cells of this size form one region, so that a word is one region and not one a letter.
const CELL: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
    /// How many pixels changed inside the box.
    pub pixels: u64,
}

impl Region {
    fn join(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
            pixels: self.pixels + other.pixels,
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at {},{}", self.right - self.left, self.bottom - self.top, self.left, self.top)
    }
}

pub(super) struct Grid {
    columns: usize,
    /// Grows down to the last row that changed.
    cells: Vec<Option<Region>>,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        Self { columns: (size.width as usize).div_ceil(CELL), cells: Vec::new() }
    }

    /// Rows must come from the top down.
    pub fn add_row(&mut self, y: u32, changes: &[u8]) {
        let first = y as usize / CELL * self.columns;
        self.cells.resize(first + self.columns, None);
        for (column, changes) in changes.chunks(CELL).enumerate() {
            let Some(left) = changes.iter().position(|&change| change != 0) else { continue };
            let last = changes.iter().rposition(|&change| change != 0).unwrap_or(left);
            let found = Region {
                left: (column * CELL + left) as u32,
                top: y,
                right: (column * CELL + last + 1) as u32,
                bottom: y + 1,
                pixels: changes.iter().filter(|&&change| change != 0).count() as u64,
            };
            let cell = &mut self.cells[first + column];
            *cell = Some(cell.map_or(found, |region| region.join(found)));
        }
    }

    pub fn regions(mut self) -> Vec<Region> {
        let mut regions = Vec::new();
        for start in 0..self.cells.len() {
            let Some(mut region) = self.cells[start].take() else { continue };
            let mut frontier = vec![start];
            while let Some(index) = frontier.pop() {
                let (row, column) = (index / self.columns, index % self.columns);
                for row in row.saturating_sub(1)..=row + 1 {
                    for column in column.saturating_sub(1)..self.columns.min(column + 2) {
                        let neighbour = row * self.columns + column;
                        if let Some(found) = self.cells.get_mut(neighbour).and_then(Option::take) {
                            region = region.join(found);
                            frontier.push(neighbour);
                        }
                    }
                }
            }
            regions.push(region);
        }
        regions.sort_by_key(|region| Reverse(region.pixels));
        regions
    }
}
