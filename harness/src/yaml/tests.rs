use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::{Value, json};

use super::*;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Sample {
    title: String,
    count: Option<u32>,
    css: Option<String>,
    #[serde(default)]
    children: Vec<Sample>,
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, Vec<String>> {
    let brief = |problems: Vec<Problem>| problems.iter().map(|p| format!("{}: {}", p.line, p.message)).collect();
    let document = Document::parse(Source::new(Path::new(""), Path::new("a.yaml"), text.into())).map_err(brief)?;
    let mut problems = Vec::new();
    document.typed(&document.root, &mut problems).ok_or_else(|| brief(problems))
}

fn only_problem(text: &str) -> String {
    let [problem] = read::<Sample>(text).unwrap_err().try_into().unwrap();
    problem
}

#[test]
fn text_fields_keep_their_source_text() {
    for typed in ["007", "1.10", "no", "true", "null", "1e3", "0x10", "~"] {
        assert_eq!(read::<Sample>(&format!("title: {typed}")).unwrap().title, typed);
    }
}

#[test]
fn data_follows_the_core_schema() {
    let value: Value = read("[no, true, '1', 1.5, -2, 0x10, ~, inf, 2026-03-02, !!str 3]").unwrap();
    assert_eq!(value, json!(["no", true, "1", 1.5, -2, 16, null, "inf", "2026-03-02", "3"]));
}

#[test]
fn every_fault_is_reported_once() {
    let problems = read::<Sample>("titel: a\ncount: x\nchildren:\n  - {title: b, cuont: 1}\n  - {count: 2}\n");
    let expected = [
        "1: unknown key `titel`; did you mean `title`?",
        "2: expected a whole number, 0 or more, found `x`",
        "4: unknown key `cuont`; did you mean `count`?",
        "5: `title` is missing",
    ];
    assert_eq!(problems.unwrap_err(), expected);
}

#[test]
fn slips_name_their_line_and_cause() {
    for (text, expected) in [
        ("title: a\ncss: #main\n", "2: YAML reads `#`"),
        ("title: a\ncss: div #main\n", "2: YAML reads `#`"),
        ("title: Issue #12\n", "1: YAML reads `#`"),
        ("title: a\nchildren:\n  - {title: b, css: #main}\n  - {title: c}\n", "3: YAML reads `#`"),
        ("title: a\nchildren:\n\t- title: b\n", "3: this line is indented with a tab"),
        ("title: a\ntitle: b\n", "2: duplicate key `title`, first given on line 1"),
        ("title: a\ncss:\n", "2: expected a value, found nothing"),
        ("title: !done yet\n", "1: YAML reads `!done` as a tag"),
        ("title: a\n---\ntitle: b\n", "3: a second document"),
        ("# nothing\n", "1: this file is empty"),
    ] {
        let problem = only_problem(text);
        assert!(problem.starts_with(expected), "{text:?} gave {problem}");
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean: Sample = read("title: a\nchildren: [{title: b, count: 1}, {title: c, count: 1}]").unwrap();
    let saved =
        "\u{feff}---\r\ntitle: a #note\r\nchildren:\r\n- &b {title: b, count: 1}\r\n- {<<: *b, title: c}\r\n---\r\n";
    assert_eq!(read::<Sample>(saved).unwrap(), clean);
}

#[test]
fn limits_refuse_bombs() {
    let mut bomb = "a0: &a0 [x, x]\n".to_owned();
    let mut tower = bomb.clone();
    for level in 1..70 {
        let below = level - 1;
        bomb += &format!("a{level}: &a{level} [*a{below}, *a{below}, *a{below}]\n");
        tower += &format!("a{level}: &a{level} [*a{below}]\n");
    }
    assert!(only_problem(&bomb).contains("aliases expand past"));
    assert!(only_problem(&tower).contains("nested deeper"));
    assert!(only_problem(&"- ".repeat(100_000)).contains("nested deeper"));
}

#[test]
fn variables_expand_in_values_but_not_in_scripts() {
    let text = r#"{a: "${x}!", b: "$${x}", js: "`${y}`", c: "${y}"}"#;
    let document = Document::parse(Source::new(Path::new(""), Path::new("a.yaml"), text.into())).unwrap();
    let mut problems = Vec::new();
    let node = document.expand(&document.root, &[("x".into(), "a: [b".into())].into(), &mut problems);
    assert_eq!(node.to_string(), r#"{a: "a: [b!", b: "${x}", js: "`${y}`", c: "${y}"}"#);
    assert_eq!(problems.len(), 1);
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<bool>().prop_map(Value::from), any::<i64>().prop_map(Value::from)];
    leaf.boxed().prop_union("[ -~é한]{0,12}".prop_map(Value::from).boxed()).prop_recursive(4, 32, 4, |inner| {
        let map = prop::collection::btree_map("[ -~]{0,6}", inner.clone(), 0..4).prop_map(|map| json!(map));
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), map]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(2000) })]

    #[test]
    fn json_reads_back_as_itself(value in any_json()) {
        prop_assert_eq!(read::<Value>(&value.to_string()), Ok(value));
    }

    #[test]
    fn any_text_gives_a_value_or_a_problem(text in "(title|css|children|: |- |[\\n\\t #&*a1é{}\\[\\],'\"|>!?<]){0,24}") {
        prop_assert!(read::<Sample>(&text).err().is_none_or(|problems| !problems.is_empty()));
    }
}
