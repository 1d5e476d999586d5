//! Input, checks, devices and the layout audit. The scenarios say themselves how they must end.

use crate::playing::assert_verdicts_in_both_browsers;
use crate::support::Project;

/// A check that the page in `checks.txt` does not meet, and part of what its failure says.
const UNMET: [(&str, &str); 33] = [
    ("label: Name, value: Ad", r#"has the value "Ada", not "Ad""#),
    ("css: h1, value: ''", "is not a field"),
    ("css: input, editable: true", r#"<input aria-label="Locked"> is not editable"#),
    ("label: Locked, focused: true", "does not have the focus"),
    ("role: button, enabled: true", "is disabled"),
    ("label: Paid, checked: false", "is checked"),
    ("css: h1, checked: false", "is not a checkbox"),
    ("role: link, attribute: {href: /a}", r#"has href="/", not "/a""#),
    ("role: link, no_attribute: href", "has the attribute `href`"),
    ("css: header, class: to", "lacks the class `to`"),
    ("css: header, no_class: dark", "has the class `dark`"),
    ("css: header, style: {color: blue}", "has color: rgb(255, 0, 0)"),
    ("css: header, style: {colour: red}", "has no property `colour`"),
    ("css: li, texts: [Two 2, One, Three]", r#"expected match 0 to be "Two 2", got "One""#),
    ("css: li, texts: [One, Two 2]", "expected 2 texts, found 3"),
    ("css: '#list', scroll: bottom", "is scrolled 20 px from its bottom"),
    ("css: nav, aria: '- button \"More\" [expanded]'", r#"- button "More" [disabled] [expanded=false]"#),
    ("css: .absent, inside: viewport", "nothing visible matches"),
    ("css: .box, inside: viewport", "reaches 860 px past the right of the viewport"),
    ("css: '#a', below: {css: '#c'}", "is 90 px short of being below"),
    ("css: '#a', left_of: {css: '#b'}, gap: {min: 12}", "is 10 px left of"),
    ("css: '#a', above: {css: .box}", "which matches 6 elements"),
    ("css: '#a', aligned: {right: {css: '#b'}}", "has its right 110 px off"),
    ("css: '#a', centered: viewport", "has its center_x 660 px off"),
    ("css: '#c', not_overlapping: {css: .box}", "by 10x20 px"),
    ("css: '#c', not_overlapping: {css: .absent}", "which matches nothing visible"),
    ("css: '#a', height: {min: 44}", "is 40 px high, not at least 44"),
    ("css: '#wraps', lines: {max: 2}", "takes 3 lines"),
    ("css: .cut, truncated: false", "has its text cut off"),
    ("url: /tasks", r#"expected "/tasks", got "/""#),
    ("title: Board", r#"got "Board (2)""#),
    ("storage: {theme: dark}", "`theme`: it is not set"),
    ("js: '12', matches: '1'", "expected text that matches /1/, got 12"),
];

/// A stylesheet that breaks the page in `audit.txt` on a device, and the finding.
const PLANTED: [(&str, &str, &str); 14] = [
    ("phone", "canvas { width: 500px }", "overflow: <canvas>"),
    ("phone", "#url { font-size: 60px; white-space: nowrap }", r#"overflow: <p id="prose">"#),
    ("desktop", "h1 { width: 100vw }", "overflow: <h1>"),
    ("phone", "#save { width: 50px; overflow: hidden; white-space: nowrap }", r#"clipped: <button id="save">"#),
    ("phone", "h1 { width: 150px; height: 55px; overflow: hidden }", "clipped: <h1>"),
    ("phone", ".ellipsis { display: flex }", "clipped: <b>"),
    ("desktop", ".veil { display: block; position: fixed; inset: 0 }", r#"is covered by <div class="veil">"#),
    ("phone", ".badge { display: block; position: absolute; inset: 0 }", r#"covered: <button id="far">"#),
    ("phone", "main { padding-bottom: 0 }", r#"covered: <button id="last">"#),
    ("phone-notch", "header { padding-top: 30px }", "past the top of the safe area"),
    ("phone-notch", "nav a { padding-bottom: 14px }", "20 px past the bottom of the safe area"),
    ("phone-landscape", "main { padding-left: 8px }", "past the left of the safe area"),
    ("phone", ".icon::after { content: none }", "is 16x16 px"),
    ("phone", "nav a { padding: 0 }", r#"small: <a> "Home""#),
];

/// A step that is refused before any browser starts, and part of the reason.
const REFUSED: [(&str, &str); 20] = [
    ("expect: {css: a, insde: viewport}", "did you mean `inside`?"),
    ("expect: {css: a, inside: veiwport}", "did you mean `viewport`?"),
    ("expect: {css: a, below: {name: A}}", "`name` needs a `role`"),
    ("expect: {url: /, width: 3}", "`width` does not go with url"),
    ("expect: {js: a, file: s.yaml}", "`file` does not go with js"),
    ("expect: {css: a, visible: false, lines: 1}", "nothing to check"),
    ("expect: {css: a, gap: 8}", "`gap` goes with"),
    ("expect: {css: a, width: {}}", "give a number"),
    ("expect: {css: a, style: {}}", "an empty `style`"),
    ("expect: {css: a, no_class: .on}", "with no dot"),
    ("expect: {text: {regex: '('}, count: 0}", "is not a regular expression"),
    ("expect: {aria: '- buton'}", "did you mean `button`?"),
    ("expect: {unchanged: box}", "no earlier step remembers `box`"),
    ("expect: {css: a, inside: above_keyboard}", "no keyboard is shown"),
    ("expect: {download: a, file: lost.csv}", "there is no file `lost.csv`"),
    ("always: {request: GET /a}", "`always` takes a locator or js"),
    ("audit: {allow: [{}]}", "say which element"),
    ("tap: {css: a}", "has no touch screen"),
    ("drag: {css: a}", "give `to` or `by`"),
    ("click: {css: a, modifiers: [a]}", "is not one of Shift"),
];

#[test]
fn every_check_passes_and_fails() {
    let project = Project::new(include_str!("../projects/checks.txt"));
    for (index, (check, cause)) in UNMET.iter().enumerate() {
        let scenario = format!("steps:\n  - open: /\n  - expect: {{{check}, in: 0s}}  # fails: {cause}\n");
        project.write(&format!("scenarios/unmet/{index}.yaml"), scenario);
    }
    project.assert_verdicts(&[]);

    // The box was at y = 400 and is at 412.
    let picture = image::open(project.path("evidence/cases/moved@desktop/failure.png")).unwrap().into_rgb8();
    assert_eq!([400, 412].map(|y| picture.get_pixel(60, y).0), [[0, 110, 255], [230, 0, 60]]);
}

#[test]
fn a_check_that_could_not_fail_is_refused() {
    let project = Project::new("-- dist/index.html --");
    for (step, reason) in REFUSED {
        project.write("scenarios/s.yaml", format!("steps:\n  - {step}\n  - open: /\n"));
        project.backlot(&["check"]).assert(2, &[reason, "s.yaml:2"]);
    }
}

#[test]
fn input_is_trusted_and_on_the_clock() {
    assert_verdicts_in_both_browsers(&Project::new(include_str!("../projects/input.txt")), &[]);
}

#[test]
fn devices_and_settings() {
    assert_verdicts_in_both_browsers(&Project::new(include_str!("../projects/devices.txt")), &[]);
}

#[test]
fn the_audit_finds_each_planted_fault_and_nothing_else() {
    let project = Project::new(include_str!("../projects/audit.txt"));
    for (index, (device, css, finding)) in PLANTED.iter().enumerate() {
        let steps = format!("  - style: {{text: '{css}'}}\n  - open: /\n  - audit  # fails: {finding}\n");
        project.write(&format!("scenarios/planted/{index}.yaml"), format!("devices: {device}\nsteps:\n{steps}"));
    }
    project.assert_verdicts(&[]);
}
