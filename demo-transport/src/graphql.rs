//! Finds the name of a GraphQL operation in its document.

/// The name of the first operation, for clients that send no `operationName`.
pub fn operation_name(document: &str) -> Option<String> {
    let (mut outside, mut depth) = (String::new(), 0_u32);
    let mut chars = document.chars();
    while let Some(c) = chars.next() {
        match c {
            '#' => {
                chars.find(|&c| c == '\n');
            }
            '"' => {
                while let Some(c) = chars.next().filter(|&c| c != '"') {
                    if c == '\\' {
                        chars.next();
                    }
                }
            }
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        match c {
            '}' if depth == 0 => outside.push(';'),
            '@' if depth == 0 => outside.push_str(" @"),
            _ if depth == 0 && (c.is_ascii_alphanumeric() || c == '_') => outside.push(c),
            _ => outside.push(' '),
        }
    }
    outside.split(';').find_map(|definition| {
        let mut words = definition.split_whitespace();
        let name = matches!(words.next()?, "query" | "mutation" | "subscription").then(|| words.next())??;
        (!name.starts_with('@')).then(|| name.into())
    })
}
