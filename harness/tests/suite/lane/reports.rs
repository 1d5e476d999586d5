use backlot::report::Report;

use super::rig::{FAILS, PASSES, Rig};

const SAMPLE: &str = include_str!("report-1.json");

#[test]
fn hostile_text_stays_text_everywhere() {
    let rig = Rig::new(&[("a", PASSES)]);
    let hostile =
        r"'<b>\0\x1b[2J\x9b]]><\/script>\uffff\ud83d\n::error::one\r::error::two ##[error]three\n```\n# four'";
    rig.append("src/index.html", &format!("<script>console.error({hostile})</script>"));
    let ran = rig.sh("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=../summary backlot run").exits(1).says("four");
    let (junit, summary) = (rig.read("evidence/junit.xml"), rig.read("evidence/summary.md"));
    for text in [&ran.output, &junit, &summary] {
        assert!(text.contains(r"\u{1b}[2J"), "{text}");
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'), "{text:?}");
    }
    let (commands, plain): (Vec<_>, Vec<_>) =
        ran.lines().into_iter().partition(|line| line.trim_start().starts_with("::"));
    assert_eq!(commands.len(), 1, "{}", ran.output);
    assert!(commands[0].starts_with("::error file=scenarios/a.yaml,line=2,title=a@desktop::"), "{}", commands[0]);
    assert!(!plain.concat().contains("##["));

    let xml = resvg::usvg::roxmltree::Document::parse(&junit).unwrap();
    assert!(
        xml.descendants().find(|node| node.has_tag_name("failure")).unwrap().text().unwrap().contains("]]></script>")
    );
    assert!(summary.split("````").nth(1).unwrap().contains("# four"), "{summary}");
    assert_eq!(rig.read("../summary"), summary);
    assert!(rig.report()["cases"][0]["error"]["message"].as_str().unwrap().contains("\0\x1b[2J"));
}

#[test]
fn annotations_lead_from_the_top_of_the_repository() {
    let rig = Rig::new(&[("a,b", FAILS)]);
    rig.sh("mkdir web && mv backlot.toml build.sh src scenarios web").exits(0);
    rig.commit("first");
    let run = || rig.sh("cd web/src && GITHUB_ACTIONS=true backlot run");
    run().exits(1).says("::error file=web/scenarios/a%2Cb.yaml,line=3,");
    rig.write("web/scenarios/bad.yaml", "steps:\n  - clik: x\n");
    run().exits(2).says("::error file=web/scenarios/bad.yaml,line=2,");
}

#[test]
fn no_stale_verdict_survives_a_run_that_could_not_start() {
    let rig = Rig::new(&[("a", PASSES)]);
    for (file, fault) in [("scenarios/a.yaml", "nonsense: 1\n"), ("backlot.toml", "nonsense = 1\n")] {
        rig.run("run").exits(0);
        assert!(rig.read("evidence/summary.md").starts_with("## Backlot: passed"));
        let good = rig.read(file);
        rig.append(file, fault);
        rig.run("run").exits(2).says("nonsense");
        assert_eq!(rig.report()["status"], "error");
        assert!(rig.read("evidence/summary.md").starts_with("## Backlot: error"));
        assert!(rig.read("evidence/junit.xml").contains("errors=\"1\""));
        rig.write(file, &good);
    }
}

#[test]
fn skips_are_counted_aloud_and_run_out() {
    let skip = |until| format!("# A note.\nskip: {{reason: not ready, until: {until}}}\n{FAILS}");
    let rig = Rig::new(&[("later", &skip("2999-01-01")), ("ok", PASSES)]);
    rig.run("run").exits(0).says("skip later@desktop  not ready").says("1 passed, 1 skipped");
    rig.write("scenarios/later.yaml", &skip("2020-01-01"));
    rig.run("run").exits(1).says("scenarios/later.yaml:2").says("the skip ran out on 2020-01-01");
}

#[test]
fn the_event_log_adds_up_to_the_report() {
    let rig = Rig::new(&[("a", FAILS), ("b", PASSES)]);
    rig.run("run").exits(1);
    let written = Report::read(&rig.path("evidence")).unwrap();
    rig.remove("evidence/report.json");
    assert_eq!(backlot::evidence::last_report(&rig.path("evidence")).unwrap(), Some(written));
}

#[test]
fn a_stored_report_opens_and_a_newer_one_is_refused_untouched() {
    let rig = Rig::new(&[("a", PASSES)]);
    rig.write("../old/report.json", SAMPLE);
    rig.run("flakes ../old").exits(0).says("scenarios/a.yaml:3");
    rig.run("run --failed ../old").exits(0);

    let newer = SAMPLE.replacen("\"version\": 1", "\"version\": 2", 1);
    rig.write("../new/report.json", &newer);
    rig.run("run --failed ../new").exits(2).says("version 2");
    rig.run("merge ../new").exits(1).says("version 2");
    rig.run("run --evidence ../new").exits(2);
    assert_eq!(rig.read("../new/report.json"), newer);
}

#[test]
fn the_published_schema_is_that_of_the_report() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/report.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Report)).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run this test with UPDATE_SCHEMAS=1");
}
