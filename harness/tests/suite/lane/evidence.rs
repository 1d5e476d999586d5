use super::rig::{FAILS, PASSES, Rig};

#[test]
fn a_failure_leaves_its_files_and_the_report_lists_them() {
    let rig = Rig::new(&[("board/add", FAILS), ("ok", PASSES)]);
    rig.append("src/index.html", "<script>console.log('loaded')</script>");
    rig.run("run")
        .exits(1)
        .says("FAIL board/add@desktop  scenarios/board/add.yaml:3\n   3 │   - expect: {text: Goodbye")
        .says("  evidence  evidence/cases/board/add@desktop/\n  repeat    backlot run board/add@desktop\n");
    let report = rig.report();
    for name in ["failure.png", "console.jsonl", "traffic.jsonl", "trace.json"] {
        let path = format!("cases/board/add@desktop/{name}");
        assert!(report["cases"][0]["evidence"].as_array().unwrap().contains(&path.as_str().into()), "{path}");
        assert!(std::fs::metadata(rig.path(&format!("evidence/{path}"))).unwrap().len() > 0, "{path}");
    }
    assert!(!rig.has("evidence/cases/ok@desktop"));

    let trace = rig.json("evidence/cases/board/add@desktop/trace.json");
    for (phase, name) in [("X", "open: /"), ("X", "GET /"), ("i", "log: loaded"), ("i", "failure")] {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let timelines: Vec<_> =
            events.filter(|event| event["ph"] == phase && event["name"] == name).map(|event| &event["pid"]).collect();
        assert_eq!(timelines, [1, 2], "{name} in {trace}");
    }
}

#[test]
fn only_backlots_own_files_are_ever_replaced() {
    let rig = Rig::new(&[("a", FAILS)]);
    rig.write("evidence/README.md", "mine");
    rig.write("evidence/cases/a@desktop/trace.json", "mine");
    rig.run("run").exits(1).says("trace.json is in the way");
    rig.write("evidence/cases/a@desktop/failure.png", "mine");
    rig.write("scenarios/a.yaml", PASSES);
    rig.run("run").exits(0);
    for name in ["README.md", "cases/a@desktop/trace.json", "cases/a@desktop/failure.png"] {
        assert_eq!(rig.read(&format!("evidence/{name}")), "mine", "{name}");
    }
    assert!(!rig.has("evidence/cases/a@desktop/console.jsonl"));

    rig.write("notes/summary.md", "mine");
    rig.run("run --evidence notes").exits(2).says("summary.md is in the way");
    assert_eq!(rig.read("notes/summary.md"), "mine");

    rig.write("precious", "mine");
    rig.append("evidence/backlot-files.txt", "- ../precious\n- link/precious\n");
    rig.sh("ln -s .. evidence/link; backlot run").exits(0);
    assert_eq!(rig.read("precious"), "mine");
}

#[test]
fn rerunning_one_case_keeps_the_other_failures() {
    let rig = Rig::new(&[("a", FAILS), ("b", FAILS), ("c", PASSES), ("gone", FAILS)]);
    rig.run("run --seed 7").exits(1).says("backlot run a@desktop --seed 7");
    rig.sh("cp -r evidence ../downloaded").exits(0);
    rig.write("scenarios/a.yaml", PASSES);
    rig.remove("scenarios/gone.yaml");
    rig.run("run nothing-like-it").exits(2);
    rig.run("run a").exits(0).says("1 earlier failure");
    assert!(rig.has("evidence/cases/b@desktop/failure.png"));
    assert!(!rig.has("evidence/cases/a@desktop") && !rig.has("evidence/cases/gone@desktop"));

    rig.write("scenarios/b.yaml", PASSES);
    rig.run("run --failed").exits(0);
    assert_eq!(rig.statuses(), ["b@desktop passed"]);
    assert!(!rig.has("evidence/cases"));
    rig.run("run --failed").exits(0).says("No case failed");

    rig.run("run --failed ../downloaded/report.json").exits(0);
    assert_eq!(rig.statuses(), ["a@desktop passed", "b@desktop passed"]);
    assert_eq!(rig.report()["provenance"]["seed"], 7);
}

#[test]
fn the_printed_command_repeats_a_case_of_any_name() {
    let names = ["it's $(touch owned) `x`", "-dash", "보드 [1]*"];
    let rig = Rig::new(&names.map(|name| (name, FAILS)));
    let ran = rig.sh("cd .. && backlot run --config project/backlot.toml").exits(1);
    let commands: Vec<_> = ran.lines().into_iter().filter_map(|line| line.strip_prefix("  repeat    ")).collect();
    let mut repeated = Vec::new();
    for command in commands {
        rig.sh(&format!("cd .. && {command}")).exits(1);
        repeated.extend(rig.statuses());
    }
    assert_eq!(repeated, [1, 0, 2].map(|at| format!("{}@desktop failed", names[at])));
    assert!(!rig.has("../owned"));
}

#[test]
fn a_folder_that_cannot_be_written_stops_the_run_before_it_starts() {
    let rig = Rig::new(&[("a", PASSES)]);
    rig.run("run --evidence build.sh/evidence").exits(3).says("cannot write to the folder");
    assert!(rig.launched("build").is_empty());
}

/// A limit on the size of files makes writes fail part of the way, as a full disk does.
#[test]
fn a_full_disk_hides_no_failure_and_leaves_no_verdict() {
    let rig = Rig::new(&[("a", FAILS), ("b", PASSES)]);
    rig.run("run b").exits(0);
    rig.sh("trap '' XFSZ; ulimit -S -f 2; backlot run").exits(3).says("FAIL a@desktop").says("cannot write");
    assert!(!rig.has("evidence/report.json") && !rig.has("evidence/junit.xml"));
    assert!(!rig.has("evidence/cases/a@desktop/failure.png"));
    assert!(!rig.sh("trap '' XFSZ; ulimit -S -f 2; backlot run b").exits(3).output.contains("PASSED"));
    rig.run("run b").exits(0);
}

#[test]
fn a_report_that_a_kill_cut_short_loses_no_failure_and_blocks_no_run() {
    let rig = Rig::new(&[("a", FAILS), ("b", PASSES)]);
    rig.run("run").exits(1);
    rig.write("evidence/report.json", &rig.read("evidence/report.json")[..100]);
    rig.append("evidence/backlot-files.txt", "- report.json\n");
    rig.run("run --failed").exits(1);
    assert_eq!(rig.statuses(), ["a@desktop failed"]);
}
