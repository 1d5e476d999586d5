use backlot_transport::wire::Input;
use proptest::prelude::*;
use serde_json::json;

use crate::support::{Backend, outline, seeded};

fn open_socket(backend: &mut Backend, url: &str, protocols: &[&str]) -> Vec<String> {
    backend.last_id += 1;
    let protocols = protocols.iter().map(|&name| name.into()).collect();
    outline(
        backend.call(Input::SocketOpen { id: backend.last_id, url: url.into(), protocols, headers: Vec::new() }, ""),
    )
}

#[test]
fn a_stream_keeps_blank_lines_and_resumes_past_its_break() {
    let mut backend = Backend::new(json!({"routes": {"/events": {"stream": [
        {"id": "1", "data": "a\n\nb"}, {"after": "1s", "drop": true}, {"id": "2", "event": "tick", "data": {"n": 2}},
    ]}}}));
    assert_eq!(outline(backend.send("GET /events", &[], "")), ["200 open", "id: 1\ndata: a\ndata: \ndata: b\n\n"]);
    assert_eq!(backend.advance(1000), ["abort"]);
    let resumed = outline(backend.send("GET /events", &[("last-event-id", "1")], ""));
    assert_eq!(resumed, ["200 open", "event: tick\nid: 2\ndata: {\"n\":2}\n\n"]);

    let emit = |to: &str| Input::Emit { to: to.into(), event: None, id: Some("x".into()), data: json!("hi") };
    assert_eq!(outline(backend.call(emit("/events"), "")), ["id: x\ndata: hi\n\n"]);
    assert_eq!(outline(backend.send("GET /events", &[("last-event-id", "x")], "")), ["200 open"]);
    assert_eq!(outline(backend.call(emit("/no"), "")), ["nothing to emit to: no open stream or socket matches /no"]);
}

#[test]
fn a_socket_follows_its_rules() {
    let mut backend = Backend::new(json!({"routes": {"/no": {"status": 403}, "/ws": {"socket": {
        "protocols": ["v2", "v1"],
        "open": [{"send_base64": "AP8="}],
        "on": [
            {"match": {"type": "ping"}, "times": 1, "send": {"type": "pong"}},
            {"match": "bye", "send": "ok", "then": [{"after": "1s", "close": {"code": 4000, "reason": "asked"}}]},
            {"echo": true},
        ],
    }}}}));
    assert_eq!(open_socket(&mut backend, "/ws", &["v1", "v2"]), ["accept v2", "[0, 255]"]);
    let mut say = |frame| outline(backend.call(Input::SocketMessage { id: 1, binary: false }, frame));
    assert_eq!(say(r#"{"type":"ping","n":1}"#), [r#"{"type":"pong"}"#]);
    assert_eq!(say(r#"{"type":"ping"}"#), [r#"{"type":"ping"}"#]);
    assert_eq!(say("bye"), ["ok"]);
    assert_eq!(backend.advance(1000), ["close 4000 asked"]);
    assert_eq!(open_socket(&mut backend, "/no", &[]), ["abort"]);
    assert_eq!(outline(backend.send("GET /ws", &[], "")), ["unrouted false /ws (it takes only sockets)"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn one_jump_sends_the_same_as_many(delays in prop::collection::vec(prop::collection::vec(0..4_u64, 1..5), 1..4)) {
        let routes = delays.iter().enumerate().map(|(route, delays)| {
            let item = |(at, delay)| json!({"after": format!("{delay}ms"), "text": format!("{route}.{at}")});
            (format!("/{route}"), json!({"stream": delays.iter().enumerate().map(item).collect::<Vec<_>>()}))
        });
        let project = json!({"routes": routes.collect::<serde_json::Map<_, _>>()});
        let play = |step: u64| {
            let mut backend = Backend::new(project.clone());
            let mut sent: Vec<_> =
                (0..delays.len()).flat_map(|route| outline(backend.send(&format!("GET /{route}"), &[], ""))).collect();
            while backend.deadline.is_some() {
                sent.extend(backend.advance(step));
            }
            sent
        };
        prop_assert_eq!(play(1).len(), delays.iter().map(|items| items.len() + 1).sum::<usize>());
        prop_assert_eq!(play(1), play(100));
    }
}
