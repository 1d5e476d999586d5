//! Finds the pixels in which two PNGs differ.

use std::sync::mpsc;
use std::{fmt, thread};

use anyhow::{Context, Result};

use super::decode::{Rgba, Row, Rows};
use super::regions::{Grid, Region};
use super::{Size, size_of_png};

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub expected: Size,
    pub actual: Size,
    /// Pixels that differ, with those that only one picture has.
    pub pixels: u64,
    /// The largest change in one channel, out of 255, where both pictures have a pixel.
    pub strongest: u8,
    /// The largest first.
    pub regions: Vec<Region>,
}

impl Difference {
    pub fn within(&self, tolerance: u64) -> bool {
        self.expected == self.actual && self.pixels <= tolerance
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { expected, actual, pixels, strongest, .. } = self;
        match pixels {
            _ if expected != actual => write!(f, "the size is {actual}, not {expected}"),
            1 => write!(f, "1 pixel differs, by {strongest} of 255"),
            _ => write!(f, "{pixels} pixels differ, by up to {strongest} of 255"),
        }
    }
}

/// `None` when every pixel is the same, however the two files are encoded.
pub fn compare(expected: &[u8], actual: &[u8]) -> Result<Option<Difference>> {
    if expected == actual {
        return size_of_png(expected).map(|_| None);
    }
    let pair = Pair::open(expected, actual)?;
    let (expected, actual) = (pair.expected.size, pair.actual.size);
    let mut grid = Grid::new(pair.size);
    let mut strongest = 0;
    pair.walk(|y, line| {
        if let Some(changes) = line.changes {
            grid.add_row(y, changes);
            strongest = changes[..line.shared].iter().copied().fold(strongest, u8::max);
        }
    })?;
    let regions = grid.regions();
    let pixels = regions.iter().map(|region| region.pixels).sum();
    Ok((pixels > 0).then_some(Difference { expected, actual, pixels, strongest, regions }))
}

/// Two pictures laid over each other at their top left corners.
pub(super) struct Pair<'a> {
    expected: Rows<'a>,
    actual: Rows<'a>,
    pub size: Size,
}

pub(super) struct Line<'a> {
    pub actual: Option<Row<'a>>,
    /// How much each pixel changed; `None` when none did.
    pub changes: Option<&'a [u8]>,
    /// How many pixels from the left both pictures have.
    pub shared: usize,
}

impl<'a> Pair<'a> {
    pub fn open(expected: &'a [u8], actual: &'a [u8]) -> Result<Self> {
        let (expected, actual) = (Rows::open(expected).context(EXPECTED)?, Rows::open(actual).context(ACTUAL)?);
        Ok(Self { size: expected.size.covering(actual.size)?, expected, actual })
    }

    /// Visits every row. Decoding is nearly all the work, so each picture gets a thread.
    pub fn walk(self, mut visit: impl FnMut(u32, Line)) -> Result<()> {
        let Self { expected, mut actual, size } = self;
        let (expected_size, expected_color, stride) = (expected.size, expected.color, expected.stride());
        let mut changes = vec![0; size.width as usize];
        let (mut before, mut after) = (vec![[0; 4]; changes.len()], vec![[0; 4]; changes.len()]);
        let mut actual_bytes = vec![0; actual.stride()];
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(4);
            scope.spawn(move || send_batches(expected, &sender));
            let (mut batch, mut offset) = (Vec::new(), 0);
            for y in 0..size.height {
                let (mut old, mut new) = (None, None);
                if y < actual.size.height {
                    actual.read(&mut actual_bytes).context(ACTUAL)?;
                    new = Some(Row { color: actual.color, bytes: &actual_bytes });
                }
                if y < expected_size.height {
                    if offset == batch.len() {
                        (batch, offset) = (batches.recv()?.context(EXPECTED)?, 0);
                    }
                    old = Some(Row { color: expected_color, bytes: &batch[offset..offset + stride] });
                    offset += stride;
                }
                if old == new {
                    visit(y, Line { actual: new, changes: None, shared: actual.size.width as usize });
                    continue;
                }
                let width = |row: Option<Row>| row.map_or(0, |row| row.bytes.len() / row.color.samples());
                let (shared, covered) = (width(old).min(width(new)), width(old).max(width(new)));
                if let (Some(old), Some(new)) = (old, new) {
                    old.widen(&mut before);
                    new.widen(&mut after);
                    for ((change, before), after) in changes[..shared].iter_mut().zip(&before).zip(&after) {
                        *change = distance(*before, *after);
                    }
                }
                changes[shared..covered].fill(255);
                visit(y, Line { actual: new, changes: Some(&changes[..covered]), shared });
            }
            Ok(())
        })
    }
}

const EXPECTED: &str = "cannot read the expected picture";
const ACTUAL: &str = "cannot read the actual picture";

fn send_batches(mut rows: Rows, sender: &mpsc::SyncSender<Result<Vec<u8>>>) {
    const BATCH_BYTES: usize = 96 * 1024;
    let (stride, height) = (rows.stride(), rows.size.height as usize);
    let per_batch = BATCH_BYTES.div_ceil(stride);
    for first in (0..height).step_by(per_batch) {
        let mut batch = vec![0; stride * per_batch.min(height - first)];
        let read = batch.chunks_mut(stride).try_for_each(|row| rows.read(row));
        let failed = read.is_err();
        if sender.send(read.map(|()| batch)).is_err() || failed {
            return;
        }
    }
}

/// The colour under a fully transparent pixel is not part of the picture.
fn distance(a: Rgba, b: Rgba) -> u8 {
    let color = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
    if a[3] | b[3] == 0 { 0 } else { color.max(a[3].abs_diff(b[3])) }
}
