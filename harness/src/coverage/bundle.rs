//! A script in dist, traced back through its source map to the project's own files.

use std::path::{Path, PathBuf};

use sourcemap::{DecodedMap, SourceMap};

use crate::checkout::Snapshot;
use crate::paths;

pub struct Bundle {
    /// In UTF-16 units.
    pub length: u32,
    /// Where each piece of the project's code starts, in order.
    pub offsets: Vec<u32>,
    /// Where the piece at the same index came from.
    pub origins: Vec<Origin>,
    /// The project's files that the map names.
    pub files: Vec<Original>,
}

/// Lines and columns count from 0.
#[derive(Clone, Copy)]
pub struct Origin {
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

pub struct Original {
    pub name: String,
    /// Absent when the map describes some other text than the file's.
    pub text: Option<String>,
}

impl Bundle {
    /// `None` for a script without a readable map. `own` holds the files that count as the project's.
    pub fn read(root: &Path, script: &Path, own: &Snapshot) -> Option<Self> {
        let code = std::fs::read_to_string(script).ok()?;
        let code = code.trim_start_matches('\u{feff}');
        let (map, folder) = source_map(script, code)?;

        let mut files = Vec::new();
        let mut add = |source: u32| {
            files.push(locate(root, &folder, map.get_source(source)?, map.get_source_contents(source), own)?);
            files.last()?.text.is_some().then(|| files.len() - 1)
        };
        let places: Vec<_> = (0..map.get_source_count()).map(&mut add).collect();

        let mut line_starts = vec![0];
        for line in code.split_inclusive('\n') {
            line_starts.push(line_starts.last()? + line.encode_utf16().count() as u32);
        }
        let piece = |token: sourcemap::Token| {
            let file = (*places.get(token.get_src_id() as usize)?)?;
            let offset = line_starts.get(token.get_dst_line() as usize)?.checked_add(token.get_dst_col())?;
            Some((offset, Origin { file, line: token.get_src_line(), column: token.get_src_col() }))
        };
        let mut pieces: Vec<_> = map.tokens().filter_map(piece).collect();
        pieces.sort_by_key(|(offset, _)| *offset);
        let (offsets, origins) = pieces.into_iter().unzip();
        // An inline map can outweigh the code.
        let length = code.rfind("//# sourceMappingURL=").map_or(code, |end| &code[..end]).encode_utf16().count() as u32;
        Some(Self { length, offsets, origins, files })
    }
}

/// The script's map, and the folder that its sources are relative to.
fn source_map(script: &Path, code: &str) -> Option<(SourceMap, PathBuf)> {
    let reference = code.rsplit_once("//# sourceMappingURL=").and_then(|(_, rest)| rest.split_whitespace().next());
    // A "hidden" map has no comment and lies beside its script.
    let beside = || PathBuf::from(format!("{}.map", script.display()));
    let (decoded, file) = match reference.and_then(|url| url.strip_prefix("data:")?.split_once("base64,")) {
        Some((_, data)) => {
            (sourcemap::decode_data_url(&format!("data:application/json;base64,{data}")), script.to_owned())
        }
        None => {
            let named = reference.map(|url| script.with_file_name(&*decode(url)));
            let file = named.filter(|file| file.is_file()).unwrap_or_else(beside);
            (sourcemap::decode_slice(&std::fs::read(&file).ok()?), file)
        }
    };
    let map = match decoded.ok()? {
        DecodedMap::Regular(map) => map,
        DecodedMap::Index(index) => index.flatten().ok()?,
        DecodedMap::Hermes(_) => return None,
    };
    Some((map, file.parent()?.to_owned()))
}

/// Finds a source relative to its map, as the format has it, or to a folder above, as webpack has it.
fn locate(root: &Path, folder: &Path, source: &str, content: Option<&str>, own: &Snapshot) -> Option<Original> {
    let source = source.split('?').next()?;
    let path = source.split_once("://").map_or(source, |(_, rest)| rest.split_once('/').map_or(rest, |(_, path)| path));
    let spellings = [path.to_owned(), decode(path).into_owned(), format!("/{path}")];
    let candidates = folder.ancestors().flat_map(|folder| spellings.iter().map(move |path| folder.join(path)));
    let names = candidates.map(|path| paths::relative(root, &paths::normalize(&path)));
    let mut found = names.filter(|name| own.0.contains_key(name) && !name.contains("node_modules/")).map(|name| {
        let text = std::fs::read_to_string(root.join(&name)).ok();
        let same = |text: &String, content: &str| lines(text).eq(lines(content));
        Original { text: text.filter(|text| content.is_none_or(|content| same(text, content))), name }
    });
    let first = found.next()?;
    Some(if first.text.is_some() { first } else { found.find(|file| file.text.is_some()).unwrap_or(first) })
}

fn lines(text: &str) -> std::str::Lines<'_> {
    text.trim_start_matches('\u{feff}').lines()
}

pub fn decode(url: &str) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(url).decode_utf8_lossy()
}
