//! What V8 says a case executed, as the `Profiler` domain words it. Offsets count UTF-16 units.

use std::ops::Range;

use serde::Deserialize;

#[derive(Debug, Clone, Default)]
pub struct Executed {
    pub scripts: Vec<Script>,
    /// Code also ran where it could not be counted, as in a worker that ended before the case did.
    pub partial: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Script {
    pub url: String,
    pub functions: Vec<Function>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Function {
    pub function_name: String,
    /// The whole function, then the blocks in it whose count differs.
    pub ranges: Vec<Block>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub start_offset: u32,
    pub end_offset: u32,
    pub count: u64,
}

impl Block {
    fn span(&self) -> Range<u32> {
        self.start_offset..self.end_offset
    }
}

impl Script {
    /// Whether its top level ran, and so whether V8 lists the functions that did not.
    pub fn was_loaded(&self, length: u32) -> bool {
        self.functions.iter().any(|function| function.is_top_level(length) && function.ranges[0].count > 0)
    }

    /// For each of the sorted offsets, whether it is in a function, or only in one that was called.
    pub fn in_function(&self, offsets: &[u32], length: u32, called: bool) -> Vec<bool> {
        let functions = self.functions.iter().filter(|function| !function.is_top_level(length));
        let wholes =
            functions.filter_map(|function| function.ranges.first()).filter(|whole| !called || whole.count > 0);
        innermost(wholes.map(|whole| (whole.span(), true)).collect(), offsets)
    }

    /// For each of the sorted offsets, whether the code there ran.
    pub fn ran(&self, offsets: &[u32]) -> Vec<bool> {
        let blocks = self.functions.iter().flat_map(|function| &function.ranges);
        innermost(blocks.map(|block| (block.span(), block.count > 0)).collect(), offsets)
    }
}

impl Function {
    /// The script itself, or the nameless function that some bundlers wrap all of it in.
    fn is_top_level(&self, length: u32) -> bool {
        let spans_most = |whole: &Block| whole.span().len() * 10 >= length as usize * 8;
        self.function_name.is_empty() && self.ranges.first().is_some_and(spans_most)
    }
}

/// The value of the innermost span around each of the sorted offsets, or `false` outside all of them.
fn innermost(mut spans: Vec<(Range<u32>, bool)>, offsets: &[u32]) -> Vec<bool> {
    spans.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut ahead = spans.iter().peekable();
    let mut open = Vec::new();
    let value_at = |offset: &u32| {
        open.extend(std::iter::from_fn(|| ahead.next_if(|(span, _)| span.start <= *offset)));
        while open.pop_if(|(span, _)| span.end <= *offset).is_some() {}
        open.last().is_some_and(|(_, value)| *value)
    };
    offsets.iter().map(value_at).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_innermost_span_decides() {
        let spans = vec![(2..8, false), (0..10, true), (4..6, true)];
        assert_eq!(super::innermost(spans, &[0, 2, 4, 6, 8, 10]), [true, false, true, false, true, false]);
    }
}
