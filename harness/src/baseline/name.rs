//! Where a baseline lies. No two names share a file, even on a file system that ignores case.

use serde::{Deserialize, Serialize};

/// A path under the store, with `/` between names: `board/add/empty@phone+dark.png`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BaselineName(String);

impl BaselineName {
    /// `case_id` begins with `scenario` and an `@`.
    pub fn new(scenario: &str, case_id: &str, screenshot: &str) -> Self {
        let variant = case_id.strip_prefix(scenario).unwrap_or(case_id).trim_start_matches('@');
        Self(format!("{scenario}/{}@{}.png", file_stem(screenshot), file_stem(variant)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A plain name stays as it is. Any other is made safe and ends in a hash of the original.
pub fn file_stem(name: &str) -> String {
    const LONGEST: usize = 80;
    let safe = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '+');
    let stem: String = name.chars().take(LONGEST).map(|c| if safe(c) { c.to_ascii_lowercase() } else { '-' }).collect();
    if stem == name { stem } else { format!("{stem}~{}", &blake3::hash(name.as_bytes()).to_hex()[..10]) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn plain_names_read_as_written() {
        let name = BaselineName::new("board/add", "board/add@phone+dark", "empty");
        assert_eq!(name.as_str(), "board/add/empty@phone+dark.png");
    }

    #[test]
    fn similar_names_never_share_a_file() {
        let long = "x".repeat(300);
        let names = ["a/b", "a-b", "A-b", "a b", "a\\b", "../a", "보드", "목록", &long, &format!("{long}y")];
        let stems: HashSet<_> = names.iter().map(|name| file_stem(name).to_lowercase()).collect();
        assert_eq!(stems.len(), names.len());
        assert!(stems.iter().all(|stem| stem.len() < 100 && !stem.contains(['/', '\\', '.'])));
    }
}
