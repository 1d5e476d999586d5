use backlot_transport::pattern::Pattern;
use proptest::prelude::*;

use crate::support::seeded;

fn matches(pattern: &str, request: &str) -> bool {
    let (method, url) = request.split_once(' ').unwrap();
    pattern.parse::<Pattern>().unwrap().matches(method, url)
}

#[test]
fn patterns_match_what_they_name() {
    for (pattern, yes, no) in [
        ("GET /a/:id", "GET /a/1/?x=1", "POST /a/1"),
        ("/a/:id", "PUT /a/1", "PUT /a/"),
        ("/a/:id.json", "GET /a/1.json", "GET /a/.json"),
        ("/assets/*.woff2", "GET /assets/a.b.woff2", "GET /assets/x/a.woff2"),
        ("/a/**", "GET /a", "GET /ab"),
        ("/a*a", "GET /aa", "GET /a"),
        ("/s?q=a b&page", "GET /s?page=1&q=a+b", "GET /s?q=a+b"),
        ("/café", "GET /caf%C3%A9", "GET /cafe"),
        ("/%2A", "GET /*", "GET /x"),
        ("/a", "GET /a?next=https://b.test/", "GET https://b.test/a"),
        ("https://*.B.test:443/a", "GET wss://x.b.test/a", "GET http://x.b.test/a"),
        ("https://b.test", "GET https://b.test/", "GET /"),
    ] {
        assert!(matches(pattern, yes), "{pattern} should match {yes}");
        assert!(!matches(pattern, no), "{pattern} should not match {no}");
    }
}

#[test]
fn slips_are_explained() {
    for (pattern, advice) in [
        ("get /a", "write the method as GET"),
        ("GTE /a", "GTE is not an HTTP method"),
        ("api/a", "must start with /"),
        ("/a/{id}", "as :id"),
        ("/a/**.js", "whole segment"),
    ] {
        let error = pattern.parse::<Pattern>().unwrap_err();
        assert!(error.contains(advice), "{error}");
    }
}

fn by_brute_force(pattern: &[&str], path: &[&str]) -> bool {
    match (pattern, path) {
        (["**", rest @ ..], _) => (0..=path.len()).any(|taken| by_brute_force(rest, &path[taken..])),
        ([want, rest @ ..], [got, tail @ ..]) => {
            (want == got || ["*", ":p"].contains(want)) && by_brute_force(rest, tail)
        }
        _ => pattern.is_empty() && path.is_empty(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn matching_agrees_with_brute_force(
        pattern in prop::collection::vec(prop::sample::select(vec!["a", "b", "*", "**", "**", ":p"]), 0..6),
        path in prop::collection::vec(prop::sample::select(vec!["a", "b"]), 0..7),
    ) {
        let found = matches(&format!("/{}", pattern.join("/")), &format!("GET /{}", path.join("/")));
        prop_assert_eq!(found, by_brute_force(&pattern, &path));
    }

    #[test]
    fn any_text_is_refused_or_reads_back(text in "(GET |https://)?[/:*?=&%é a]{0,12}", url in "[/:?%é2a]{0,12}") {
        if let Ok(pattern) = text.parse::<Pattern>() {
            pattern.matches("GET", &url);
            prop_assert_eq!(pattern.to_string().parse::<Pattern>(), Ok(pattern));
        }
    }
}
