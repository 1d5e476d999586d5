use super::rig::{FAILS, PASSES, Rig};

#[test]
fn the_report_names_what_was_tested() {
    let rig = Rig::new(&[("a", PASSES)]);
    let head = rig.commit("first");
    let provenance = || {
        rig.run("run").exits(0);
        rig.report()["provenance"].clone()
    };
    let clean = provenance();
    assert_eq!(clean["source"]["head"], head);
    assert_eq!(clean["command"], "backlot run");
    assert_eq!(clean["builds"][0]["command"], "sh build.sh");
    assert!(clean["browser"].as_str().unwrap().contains('.'));

    let differing = |a: &serde_json::Value, b: &serde_json::Value| {
        ["/source/tracked", "/source/untracked", "/builds/0/dist"].map(|part| a.pointer(part) != b.pointer(part))
    };
    rig.write("notes.txt", "new");
    let with_notes = provenance();
    assert_eq!(differing(&clean, &with_notes), [false, true, false]);
    rig.append("src/index.html", "<hr>");
    assert_eq!(differing(&with_notes, &provenance()), [true, false, true]);

    rig.write("backlot.toml", "[client]\ndist = 'dist'\n");
    rig.run("run").exits(0).says("dist was not built by Backlot");
    assert_eq!(rig.report()["provenance"]["builds"][0]["origin"], "external");
}

#[test]
fn a_source_that_changes_during_the_run_makes_it_unverified() {
    let rig = Rig::new(&[("a", PASSES)]);
    for (file, code) in
        [("src/index.html", 1), ("scenarios/a.yaml", 1), ("dist/index.html", 1), ("new.js", 1), ("run.log", 0)]
    {
        rig.sh("rm -rf evidence; touch ../hold-browser").exits(0);
        let run = rig.start("run");
        rig.await_event("build-ready");
        rig.append(file, "\n");
        rig.remove("../hold-browser");
        let ran = run.wait().exits(code);
        if code == 1 {
            ran.says(&format!("{file} changed during the run"));
            assert_eq!(rig.report()["status"], "unverified");
        }
    }
}

#[test]
fn ref_runs_a_commit_and_leaves_the_working_tree_alone() {
    let rig = Rig::new(&[("a", PASSES)]);
    let good = rig.commit("good");
    rig.edit("src/index.html", "Hello", "Broken");
    let bad = rig.commit("bad");
    rig.write("src/index.html", "work in progress");

    rig.run("run --ref HEAD").exits(1).says(&format!("backlot run a@desktop --ref {bad}"));
    rig.run("run --ref HEAD~1").exits(0);
    rig.run("run --ref HEAD~1").exits(0).says("dist is up to date");
    assert_eq!(rig.report()["provenance"]["source"]["head"], good);
    assert_eq!(rig.sh("git status --short --branch").lines(), ["## main", " M src/index.html"]);
    assert!(!rig.has("dist"));
    rig.sh("rm -rf .backlot; backlot run --ref HEAD~1").exits(0);

    rig.run("run --ref no-such-branch").exits(2).says("names no commit");
    assert_eq!(rig.report()["status"], "error");
}

#[test]
fn evidence_that_was_committed_by_mistake_is_not_source() {
    let rig = Rig::new(&[("a", FAILS)]);
    rig.run("run --evidence out").exits(1);
    rig.write("scenarios/a.yaml", PASSES);
    rig.commit("with the evidence");
    rig.run("run --evidence out").exits(0).says("dist is up to date");
    assert_eq!(rig.run("list --changed HEAD").output, "");
}
