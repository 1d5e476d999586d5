//! Finds a built script's source map, and the files that the map names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use sourcemap::{DecodedMap, SourceMap};

use crate::paths;

/// The script's map, and the folder that its sources are relative to.
pub fn of_script(script: &Path, code: &str) -> Option<(SourceMap, PathBuf)> {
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

/// What a source may be called from `root`, likeliest first. It is relative to its map, as the format has it, or
/// to a folder above, as webpack has it.
pub fn names_of_source(root: &Path, folder: &Path, source: &str) -> Vec<String> {
    let source = source.split('?').next().unwrap_or(source);
    let path = source.split_once("://").map_or(source, |(_, rest)| rest.split_once('/').map_or(rest, |(_, path)| path));
    let spellings = [path.to_owned(), decode(path).into_owned(), format!("/{path}")];
    let candidates = folder.ancestors().flat_map(|folder| spellings.iter().map(move |path| folder.join(path)));
    candidates.map(|path| paths::relative(root, &paths::normalize(&path))).collect()
}

pub fn decode(url: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(url).decode_utf8_lossy()
}
