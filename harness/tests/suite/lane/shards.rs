use super::rig::{FAILS, PASSES, Rig};

#[test]
fn merge_passes_only_for_exactly_the_shards_of_one_run() {
    let rig = Rig::new(&[("a", PASSES), ("b", PASSES), ("c", PASSES), ("d", PASSES)]);
    let shard = |name: &str, args: &str| rig.run(&format!("run --evidence out/{name} {args}")).exits(0);
    for index in 1..=3 {
        shard(&format!("all/{index}"), &format!("--shard {index}/3"));
    }
    rig.run("merge out/all").exits(0).says("4 passed");
    assert_eq!(rig.statuses(), ["a", "b", "c", "d"].map(|name| format!("{name}@desktop passed")));
    rig.sh("cd .. && backlot merge project/out/all/* && test -f evidence/junit.xml").exits(0);

    shard("plan", "--shard 3/3 a b c");
    shard("count", "--shard 3/4");
    rig.sh("export VITE_X=1; echo x >dist/extra; backlot run --evidence out/build --shard 3/3").exits(0);
    rig.append("scenarios/a.yaml", "# edited\n");
    shard("source", "--shard 3/3");
    let third = rig.read("out/all/3/report.json");
    rig.write("out/short/report.json", &third.replace("c@desktop", "a@desktop"));
    rig.write("out/stopped/report.json", &third.replacen("\"passed\"", "\"interrupted\"", 1));
    rig.write("out/cut/report.json", &third[..200]);
    for (last, fault) in [
        ("", "missing shard 3/3"),
        ("out/nowhere", "cannot read out/nowhere"),
        ("out/cut", "cannot read out/cut"),
        ("out/all/2 out/all/3", "shard 2/3 is repeated"),
        ("out/plan", "its plan is not"),
        ("out/count", "its number of shards is not"),
        ("out/build", "its build is not"),
        ("out/source", "its source is not"),
        ("out/short", "each selected case exactly once"),
        ("out/stopped", "shard 3/3 ended as interrupted"),
    ] {
        rig.run(&format!("merge out/all/1 out/all/2 {last}")).exits(1).says(fault);
        assert_eq!(rig.report()["status"], "unverified", "{last}");
    }
    rig.run("merge out/all/1 --evidence out/all/1").exits(2);
    rig.run("run --shard 4/3").exits(2);
}

#[test]
fn merge_brings_the_evidence_of_failures_and_nothing_from_outside() {
    let rig = Rig::new(&[("a", FAILS)]);
    rig.run("run --shard 1/2 --evidence ../1").exits(1);
    rig.run("run --shard 2/2 --evidence ../2").exits(0).says("0 passed");
    rig.write("../secret", "secret");
    rig.sh("ln -sf ../../../secret ../1/cases/a@desktop/trace.json").exits(0);
    rig.run("merge ../1 ../2").exits(1).says("FAIL a@desktop").says("outside its folder");
    assert_eq!(rig.report()["errors"], serde_json::json!([]));
    assert!(rig.has("evidence/cases/a@desktop/failure.png") && !rig.has("evidence/cases/a@desktop/trace.json"));
}

#[test]
fn shards_are_balanced_by_a_file_that_only_durations_writes() {
    let rig = Rig::new(&[("a", PASSES), ("b", PASSES), ("c", PASSES)]);
    let durations =
        r#"{"version": 1, "cases": {"a@desktop": 100, "b@desktop": 900, "c@desktop": 200, "gone@desktop": 1}}"#;
    rig.write("backlot-durations.json", durations);
    assert_eq!(rig.run("list --shard 1/2").lines(), ["b@desktop"]);
    assert_eq!(rig.run("list --shard 2/2").lines(), ["a@desktop", "c@desktop"]);
    rig.run("run a").exits(0);
    assert_eq!(rig.read("backlot-durations.json"), durations);
    rig.run("durations").exits(0).says("has 3 of 3 cases");
    assert_eq!(rig.json("backlot-durations.json")["cases"]["b@desktop"], 900);

    let newer = durations.replace(": 1,", ": 2,");
    rig.write("backlot-durations.json", &newer);
    rig.run("durations").exits(2).says("version 2");
    assert_eq!(rig.read("backlot-durations.json"), newer);
}

#[test]
fn coverage_and_the_reach_map_merge_to_those_of_one_run() {
    let rig = super::selection::shop();
    rig.append("backlot.toml", "[coverage]\nfloor = 70\n");
    rig.commit("a floor that neither shard reaches alone");
    rig.run("run --coverage --evidence ../whole").exits(0);
    rig.remove(".backlot/reach.json");
    for index in 1..=3 {
        rig.run(&format!("run --coverage --shard {index}/3 --evidence ../shards/{index}")).exits(0);
    }
    rig.run("merge ../shards").exits(0);
    assert_eq!(rig.read("evidence/lcov.info"), rig.read("../whole/lcov.info"));
    rig.edit("src/search.js", "is open", "is shut");
    assert_eq!(rig.run("list --changed HEAD").lines(), ["search@desktop"]);

    rig.edit("../shards/1/report.json", "\"floor\": 70.0", "\"floor\": 99.0");
    rig.run("merge ../shards").exits(1).says("below the floor");
}
