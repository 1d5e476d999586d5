//! `backlot media` for single pictures.

use super::*;
use crate::support::Run;

const APP: &str = r#"
-- dist/index.html --
<!doctype html><meta name="viewport" content="width=device-width"><title>Tasks</title>
<style>body { margin: 0; background: white } @media (prefers-color-scheme: dark) { body { background: black } }</style>
<div id="box" style="position:absolute;left:60px;top:50px;width:40px;height:20px;background:blue"></div>
<p id="name" style="position:absolute;top:90px"></p><input aria-label="Key" style="position:absolute;top:130px">
<script>fetch("/api/me").then((reply) => reply.json()).then((me) => (document.getElementById("name").textContent = me.name))</script>
-- session.yaml --
routes: {GET /api/me: {json: {name: Ada}}}
"#;

fn with_scenario(scenario: &str) -> Project {
    let project = Project::new(APP);
    project.write("scenarios/shots.yaml", scenario);
    project
}

#[test]
fn stills_are_dressed_and_composed_as_asked() {
    let project = with_scenario(
        r##"
devices: 300x200
matrix: {scheme: [light, dark]}
steps:
  - open: /
  - still: "docs/plain-${scheme}.png"
  - still: {name: "window-${scheme}", frame: window}
"##,
    );
    project.add(
        r##"
-- scenarios/looks.yaml --
devices: 300x200
steps:
  - open: /
  - still: {path: docs/element.png, of: {css: "#box"}, padding: 5, scale: 3}
  - still: {path: docs/single.png, scale: 1}
  - still: {path: docs/window.png, frame: window, margin: 40}
  - still: {path: docs/gradient.png, frame: card, backdrop: [red, "#00f"], size: 400x400, palette: true}
  - still: {path: docs/lit.png, highlight: {css: "#box"}, caption: "<b> & 한글"}
  - still: {path: docs/plain.webp}
  - still: {path: docs/plain.jpg, frame: card, quality: 95}
-- scenarios/phone.yaml --
devices: notched
steps: [{open: /}, {still: {path: docs/phone.png, frame: device, backdrop: red, shadow: false, margin: 20, scale: 1}}]
-- backlot.toml --
[client]
dist = "dist"
[run]
session = "session.yaml"
[devices.notched]
width = 300
height = 500
touch = true
safe_area = { top = 50, bottom = 30 }
[[compose]]
path = "docs/card.png"
stills = ["window-light", "window-dark"]
layout = "row"
title = "Tasks"
backdrop = "red"
size = "600x315"
"##,
    );
    project.backlot(&["run"]).assert(0, &[]);
    assert!(!project.path("docs").exists());
    Run::of(project.command(&["media"]).env("FFMPEG_PATH", "no-ffmpeg")).assert(0, &["11 files written"]);

    let plain = project.picture("docs/plain-light.png");
    assert_eq!((plain.dimensions(), count(&plain, BLUE), plain[(1, 1)].0), ((600, 400), 3200, WHITE));
    assert_eq!(project.picture("docs/plain-dark.png")[(1, 1)].0, [0, 0, 0, 255]);
    assert_eq!(project.picture("docs/single.png").dimensions(), (300, 200));
    assert_eq!(count(&project.picture("docs/plain.webp"), BLUE), 3200);
    assert!(project.picture("docs/plain.jpg")[(0, 0)][0] > 250, "what is transparent turns white");
    let element = project.picture("docs/element.png");
    assert_eq!((element.dimensions(), count(&element, BLUE)), ((150, 90), 7200));

    let window = project.picture("docs/window.png");
    assert_eq!(window.dimensions(), (760, 652));
    assert!((0..760).all(|x| window[(x, 0)][3] == 0 && window[(x, 651)][3] == 0), "the shadow is not cut off");
    assert!((1..128).contains(&window[(380, 590)][3]), "a shadow below");
    assert_eq!(window[(124, 125)].0, [0xff, 0x5f, 0x57, 255], "the close button");

    let gradient = project.picture("docs/gradient.png");
    assert_eq!((gradient.dimensions(), project.bytes("docs/gradient.png")[25]), ((400, 400), 3));
    assert!(gradient[(0, 0)][0] > 240 && gradient[(399, 399)][2] > 240);
    let lit = project.picture("docs/lit.png");
    assert!(lit[(160, 120)].0 == BLUE && lit[(1, 1)][0] < 230, "all but the highlight is dimmed");
    assert!(lit[(300, 364)][0] < 60, "the caption's plate");

    let phone = project.picture("docs/phone.png");
    assert_eq!((phone.dimensions(), phone[(22, 22)].0, count(&phone, BLUE)), ((366, 566), RED, 800));
    assert!(phone[(183, 59)][0] < 20 && phone[(183, 522)][0] < 20, "the island and the home bar");

    let card = project.picture("docs/card.png");
    assert_eq!((card.dimensions(), card[(0, 0)].0), ((600, 315), RED));
    assert_eq!((card[(270, 170)].0, card[(540, 170)].0), (WHITE, [0, 0, 0, 255]));
    project.backlot(&["media", "shots@300x200+dark"]).assert(0, &["left  docs/card.png", "`window-light`"]);
}

#[test]
fn files_change_only_when_stale_and_only_if_their_case_passed() {
    let project = with_scenario(
        "devices: 300x200\nsteps: [{open: /}, {still: {path: docs/a.png, frame: window}}, {still: docs/a.jpg}, {advance: 1s}]",
    );
    project.backlot(&["media", "--check"]).assert(1, &["stale docs/a.png: it is missing"]);
    assert!(!project.path("docs").exists());
    project.backlot(&["media"]).assert(0, &[]);
    let (first, written) = (project.bytes("docs/a.png"), project.modified("docs/a.jpg"));
    fs::remove_file(project.path("docs/a.png")).unwrap();
    project.backlot(&["media"]).assert(0, &["1 file written, 1 up to date"]);
    assert_eq!((&project.bytes("docs/a.png"), project.modified("docs/a.jpg")), (&first, written));
    project.backlot(&["media", "--check"]).assert(0, &["2 up to date"]);

    project.edit("session.yaml", "Ada", "Eve");
    project.backlot(&["media", "--check"]).assert(1, &["stale docs/a.png", "stale docs/a.jpg", "pixels differ"]);
    assert_eq!(project.names("evidence/media").iter().filter(|name| name.ends_with(".diff.png")).count(), 2);

    project.edit("scenarios/shots.yaml", "{advance: 1s}", "{eval: \"fetch('/api/unrouted').catch(() => {})\"}");
    project.backlot(&["media"]).assert(1, &["/api/unrouted", "keeps its old files"]);
    assert_eq!(project.bytes("docs/a.png"), first);
    assert_eq!(project.names("docs"), ["a.jpg", "a.png"]);
}

#[test]
fn slips_are_refused_before_anything_runs() {
    for (steps, message) in [
        ("{still: docs/a.png}", "shots@300x200 and shots@200x200 would both write `docs/a.png`"),
        ("{still: \"${device}.png\"}, {still: \"./${device}.PNG\"}", "twice"),
        ("{still: backlot.toml}", "must end in .png"),
        ("{still: {path: a.png, backdrop: dwan}}", "`dawn`"),
        ("{still: {path: a.png, size: 900000x9000}}", "too large"),
        ("{still: {path: a.png, padding: 4}}", "`of`"),
        ("{film: {outputs: [{path: a.gif, from: strat}]}}, {mark: start}", "`start`"),
        ("{film: {outputs: [{path: a.gif, from: b, to: a}]}}, {mark: a}, {mark: b}", "must come before"),
        ("{film: {path: a.mp4, fps: 500}}", "from 1 to 60"),
    ] {
        let project = with_scenario(&format!("devices: [300x200, 200x200]\nsteps: [{{open: /}}, {steps}]"));
        project.backlot(&["media"]).assert(2, &["shots.yaml:2", message]);
        assert!(!project.path("evidence").exists());
    }
}

#[test]
fn a_picture_that_could_show_a_secret_is_refused() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let project = Project::new(APP);
    let scenario = |name: &str, head: &str, step: &str| {
        let text = format!("devices: 300x200\n{head}\nsteps:\n  - open: /\n  - {step}\n  - still: docs/{name}.png");
        project.write(&format!("scenarios/{name}.yaml"), text);
    };
    let typed = format!("fill: {{label: Key, with: {token}}}");
    scenario("typed", "", &typed);
    scenario("allowed", &format!("allow: [{{secret: {token}}}]"), &typed);
    scenario("hidden", "", &format!("eval: \"box.hidden = true; box.textContent = '{token}'\""));
    scenario("home", "", "eval: \"box.attachShadow({mode: 'open'}).append('in /home/someone/notes.txt')\"");
    let run = Run::of(project.command(&["media"]).env("HOME", "/home/someone"));
    run.assert(1, &["typed.yaml:6", "a GitHub token (`ghp_a1…`)", "home.yaml:6", "this machine's home folder"]);
    assert!(!run.output.contains(&token));
    assert_eq!(project.names("docs"), ["allowed.png", "hidden.png"]);
}
