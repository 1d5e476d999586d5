//! The life of a baseline: missing, accepted, compared, pruned.

use super::*;

const APP: &str = r#"
-- dist/index.html --
<!doctype html><body style="margin:0">
<div id="box" style="position:absolute;left:20px;top:30px;width:40px;height:10px;background:#0000ff"></div>
<p style="margin:100px 10px">Total: <span class="count">7</span></p>
-- scenarios/page.yaml --
devices: 300x200
steps:
  - open: /
  - screenshot: whole
"#;
const BASELINE: &str = "baselines/page/whole@300x200.png";

fn accepted() -> Project {
    let project = Project::new(APP);
    project.backlot(&["accept"]).assert(0, &[&format!("added   {BASELINE}")]);
    project
}

/// Changes the record in a baseline to text of the same length.
fn restamp(project: &Project, from: &str, to: &str) {
    let mut png = project.bytes(BASELINE);
    let at = png.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    png[at..at + to.len()].copy_from_slice(to.as_bytes());
    project.write(BASELINE, png);
}

#[test]
fn only_accept_writes_a_baseline_and_a_mismatch_leaves_evidence() {
    let project = Project::new(APP);
    project.backlot(&["run"]).assert(1, &["page.yaml:4", "has no baseline", "backlot accept page@300x200"]);
    assert!(!project.path("baselines").exists());
    assert_eq!(count(&project.picture("evidence/cases/page@300x200/whole.actual.png"), BLUE), 400);

    project.backlot(&["accept"]).assert(0, &["Accepted 1 baseline"]);
    let (kept, written) = (project.bytes(BASELINE), project.modified(BASELINE));
    project.backlot(&["run"]).assert(0, &[]);
    project.backlot(&["accept"]).assert(0, &["Accepted 0 baselines"]);
    assert_eq!(project.modified(BASELINE), written);

    project.edit("dist/index.html", "#0000ff", "#0000fe");
    project.edit("dist/index.html", ">7<", ">1<");
    let run = project.backlot(&["run"]);
    run.assert(1, &["pixels differ", r#"40x10 at 20,30 in <div id="box">"#, r#"in <span class="count"> "1""#]);
    assert!(!run.output.contains("drawn by"));
    assert_eq!(project.report()["cases"][0]["error"]["kind"], "screenshot");
    let evidence = |role| format!("evidence/cases/page@300x200/whole.{role}.png");
    assert_eq!(project.bytes(&evidence("expected")), kept);
    assert_eq!(project.picture(&evidence("diff"))[(25, 35)].0, [230, 20, 60, 255]);
    assert_eq!(project.bytes(BASELINE), kept);

    project.backlot(&["compare", BASELINE, BASELINE]).assert(0, &["same"]);
    let compare = |more: &[&str]| project.backlot(&[&["compare", BASELINE, &evidence("actual")], more].concat());
    compare(&["--diff", "diff.png"]).assert(1, &["40x10 at 20,30"]);
    compare(&["--diff", "diff.png", "--tolerance", "1000"]).assert(0, &["within the tolerance"]);
    assert_eq!(project.bytes("diff.png"), project.bytes(&evidence("diff")));
    compare(&["--diff", BASELINE]).assert(2, &["in the way"]);
    project.backlot(&["compare", BASELINE, "backlot.toml"]).assert(2, &["not a PNG"]);

    project.backlot(&["accept"]).assert(0, &[&format!("updated {BASELINE}")]);
    project.backlot(&["run"]).assert(0, &[]);
}

#[test]
fn a_tolerance_counts_pixels_is_reported_and_never_covers_another_size() {
    let project = accepted();
    project.edit("dist/index.html", "width:40px", "width:41px");
    project.edit("scenarios/page.yaml", "screenshot: whole", "screenshot: {name: whole, tolerance: 9}");
    project.backlot(&["run"]).assert(1, &["10 pixels differ", "the tolerance is 9"]);
    project.edit("scenarios/page.yaml", "9}", "10}");
    project.backlot(&["run"]).assert(0, &["10 pixels differ, by up to 255 of 255, within its tolerance of 10"]);

    project.edit("scenarios/page.yaml", "10}", "999999, full_page: true}");
    project.edit("dist/index.html", "height:10px", "height:300px");
    project.backlot(&["run"]).assert(1, &["the size is 300x330, not 300x200"]);
    assert_eq!(project.picture("evidence/cases/page@300x200/whole.diff.png").dimensions(), (300, 330));
}

#[test]
fn a_baseline_knows_what_drew_it_and_a_newer_one_is_left_alone() {
    let project = accepted();
    restamp(&project, "Chromium ", "Chromium0");
    project.edit("dist/index.html", ">7<", ">1<");
    project.backlot(&["run"]).assert(1, &["the baseline was drawn by Chromium0", std::env::consts::OS]);

    restamp(&project, r#""version":1"#, r#""version":2"#);
    let newer = project.bytes(BASELINE);
    project.backlot(&["run"]).assert(1, &["format version 2"]);
    project.backlot(&["accept"]).assert(3, &["format version 2"]);
    project.edit("scenarios/page.yaml", "whole", "renamed");
    project.backlot(&["accept", "--prune"]).assert(0, &[]);
    assert_eq!(project.bytes(BASELINE), newer);

    let version = project.report()["provenance"]["browser"].as_str().unwrap().to_owned();
    let pin =
        |to: &str| project.write("backlot.toml", format!("[client]\ndist = 'dist'\n[baselines]\nbrowser = '{to}'"));
    pin(&version[..2]);
    project.backlot(&["run"]).assert(3, &["`baselines.browser` pins", &version]);
    pin(version.split('.').next().unwrap());
    project.backlot(&["run"]).assert(0, &[]);
}

#[test]
fn a_record_does_not_vouch_for_pixels_that_were_edited() {
    let project = accepted();
    let stamped = project.bytes(BASELINE);
    let record_end = 45 + u32::from_be_bytes(stamped[33..37].try_into().unwrap()) as usize;
    RgbaImage::from_pixel(300, 200, WHITE.into()).save(project.path(BASELINE)).unwrap();
    let edited = project.bytes(BASELINE);
    project.write(BASELINE, [&edited[..33], &stamped[33..record_end], &edited[33..]].concat());
    project.backlot(&["run"]).assert(1, &["pixels differ"]);

    project.write(BASELINE, "version https://git-lfs.github.com/spec/v1\n");
    project.backlot(&["run"]).assert(1, &["git lfs pull"]);
}

#[test]
fn accept_keeps_names_apart_skips_failed_cases_and_prunes_only_its_own_orphans() {
    let project = accepted();
    project.add(
        r#"
-- scenarios/names.yaml --
devices: 100x100
steps: [{open: /}, {screenshot: a/b}, {screenshot: a-b}, {screenshot: A-b}, {screenshot: ../../up}]
-- scenarios/broken.yaml --
devices: 100x100
steps: [{open: /}, {screenshot: early}, {eval: "console.error('late')"}]
"#,
    );
    project.backlot(&["accept"]).assert(1, &["Accepted 4 baselines", "late"]);
    assert_eq!(project.names("baselines"), ["names", "page"]);
    let names: std::collections::HashSet<_> =
        project.names("baselines/names").iter().map(|it| it.to_lowercase()).collect();
    assert_eq!(names.len(), 4);

    project.write("baselines/page/copy.png", project.bytes(BASELINE));
    RgbaImage::new(1, 1).save(project.path("baselines/mine.png")).unwrap();
    project.edit("scenarios/names.yaml", ", {screenshot: a-b}", "");
    project.edit("scenarios/page.yaml", "steps:", "skip: later\nsteps:");
    project.backlot(&["accept", "names"]).assert(0, &["No step names 1 baseline"]);
    project.backlot(&["accept", "names", "--prune"]).assert(0, &["removed baselines/names/a-b@100x100.png"]);
    assert_eq!(project.names("baselines/names").len(), 3);
    assert_eq!(project.names("baselines/page"), ["copy.png", "whole@300x200.png"]);
    assert!(project.path("baselines/mine.png").exists());

    project.edit("scenarios/names.yaml", "A-b", "a/b");
    project.backlot(&["check"]).assert(2, &["names.yaml:2", "the same name"]);
}

#[test]
fn a_baseline_of_the_first_format_is_still_understood() {
    let project = Project::new("-- dist/index.html --\n<body style='background:blue'>");
    project.write("scenarios/page.yaml", "devices: 20x10\nsteps: [{open: /}, {screenshot: blue}]");
    project.write("baselines/page/blue@20x10.png", include_bytes!("../../samples/baseline-1.png"));
    project.backlot(&["run"]).assert(0, &[]);
    project.write("scenarios/page.yaml", "steps: [{open: /}]");
    project.backlot(&["accept", "--prune"]).assert(0, &["removed baselines/page/blue@20x10.png"]);
}

#[test]
fn accept_replaces_nothing_unless_it_can_write_everything() {
    let project = accepted();
    let kept = project.bytes(BASELINE);
    project.edit("dist/index.html", ">7<", ">1<");
    project.write("scenarios/second.yaml", "devices: 20x10\nsteps: [{open: /}, {screenshot: a}]");
    project.write("baselines/second", "a file where a folder must go");
    project.backlot(&["accept"]).assert(3, &["baselines/second"]);
    assert_eq!((project.bytes(BASELINE), project.names("baselines/page").len()), (kept, 1));
}
