//! The viewer, played by Backlot.

use std::process::Command;

use serde_json::json;

use crate::support::{Project, Run};

/// A project that serves another's evidence.
fn viewing(evidence: &Project, scenarios: &str) -> Project {
    let viewer = Project::new(scenarios);
    Run::of(Command::new("cp").arg("-R").arg(evidence.path("evidence")).arg(viewer.path("dist"))).assert(0, &[]);
    // With the list of Backlot's files, dist would count as its output.
    std::fs::remove_file(viewer.path("dist/backlot-files.txt")).unwrap();
    viewer
}

#[test]
fn a_merged_report_explains_its_failures() {
    let project = Project::new(include_str!("../../projects/debugging.txt"));
    project.add("-- scenarios/look.yaml --\nsteps: [open: /, screenshot: notes]");
    project.backlot(&["accept", "look"]).assert(0, &[]);
    project.write("dist/index.html", project.read("dist/index.html").replace("<h1>Notes", "<h1>Nodes"));
    for shard in ["1", "2"] {
        project.backlot(&["run", "--shard", &format!("{shard}/2"), "--evidence", &format!(".backlot/{shard}")]);
    }
    project.backlot(&["merge", ".backlot/1", ".backlot/2"]).assert(1, &["4 failed"]);
    viewing(&project, include_str!("../../projects/viewer.txt")).assert_verdicts(&[]);

    let address = project.backlot(&["report", "--no-open"]).output;
    assert!(address.starts_with("file://"), "{address}");
    let mut browser = Command::new(backlot::browser::locate(false).unwrap());
    browser.args(["--headless", "--no-sandbox", "--dump-dom", "--virtual-time-budget=5000"]);
    browser.arg(format!("--user-data-dir={}", project.path(".backlot/profile").display()));
    let from_disk = Run::of(browser.arg(format!("{}#case=save@phone", address.trim())));
    from_disk.assert(0, &["aria-label=\"Step 5: expect: {text: Saved} (failed)\"", "--ratio: 0.46"]);
    project.backlot(&["report", "nowhere"]).assert(2, &["there is no nowhere/index.html"]);
}

#[test]
fn five_thousand_cases_are_drawn_a_page_at_a_time() {
    let project = Project::new(include_str!("../../projects/debugging.txt"));
    project.assert_verdicts(&["fine"]);
    let mut report = project.report();
    let case = |number| {
        let mut case = report["cases"][0].clone();
        (case["id"], case["scenario"]) = (json!(format!("s{number}@desktop")), json!(format!("s{number}")));
        case
    };
    report["cases"] = (0..5000).map(case).collect();
    project.write("evidence/index.html", backlot::viewer::index(&serde_json::from_value(report).unwrap()).unwrap());
    let scenario = "-- scenarios/many.yaml --
steps:
  - open: /
  - expect: {role: heading, name: '5,000 of 5,000 cases passed'}
  - expect: {css: .cell, count: 100}
  - eval: document.querySelector('.grid .more').scrollIntoView()
  - expect: {css: .cell, count: 200}
  - fill: {label: Search cases and errors, with: s4999}
  - expect: {css: .row, count: 1}";
    viewing(&project, scenario).assert_verdicts(&[]);
}
