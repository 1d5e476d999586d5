//! What `wasm-pack build` adds: `createSession`. Its JavaScript travels inside the wasm, because wasm-pack's
//! targets disagree on how a package may load a module.

use wasm_bindgen::prelude::*;

use crate::{
    script,
    spec::SessionSpec,
    wasm::{Engine, parse_duration},
};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../js/", $name)))),*] };
}

const SOURCES: &[(&str, &str)] = &sources![
    "backend.js",
    "client-cookies.js",
    "client-fetch.js",
    "client-socket.js",
    "error-position.js",
    "event-source.js",
    "handle-request.js",
    "handle-socket.js",
    "handlers.js",
    "host.js",
    "package-session.js",
    "records.js",
    "server-side.js",
    "shared-state.js"
];

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("../js/context.d.ts");

#[wasm_bindgen]
extern "C" {
    type Function;

    #[wasm_bindgen(constructor)]
    fn new(parameters: &str, body: &str) -> Function;
    #[wasm_bindgen(method)]
    fn call(
        this: &Function,
        receiver: JsValue,
        engine: Engine,
        parse_duration: JsValue,
        start_time: JsValue,
        session: JsValue,
        options: JsValue,
    ) -> JsValue;
}

fn start_time(specs: String) -> Result<f64, JsError> {
    let read = serde_json::from_str(&specs).and_then(serde_json::from_value::<(SessionSpec, Option<SessionSpec>)>);
    let (project, overlay) = read.map_err(|cause| JsError::new(&format!("the session is not valid: {cause}")))?;
    Ok(SessionSpec::start_time(&project, overlay.as_ref()) as f64)
}

/// Starts a session. `session` is what its YAML file holds.
#[wasm_bindgen(js_name = createSession, unchecked_return_type = "Promise<Session>")]
pub fn create_session(
    #[wasm_bindgen(unchecked_param_type = "object")] session: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SessionOptions")] options: JsValue,
) -> JsValue {
    let read = |name: &str| SOURCES.iter().find(|(known, _)| *known == name).map_or("", |(_, source)| *source);
    let body = format!(
        "'use strict';\n{}{}return startSession({{ engine, parseDuration, startTime }}, session, options);",
        read("event-source.js"),
        script::join("package-session.js", &read)
    );
    let parse_duration = Closure::<dyn Fn(String) -> Result<f64, JsError>>::new(|text: String| parse_duration(&text));
    let start_time = Closure::<dyn Fn(String) -> Result<f64, JsError>>::new(start_time);
    Function::new("engine, parseDuration, startTime, session, options", &body).call(
        JsValue::UNDEFINED,
        Engine::new(),
        parse_duration.into_js_value(),
        start_time.into_js_value(),
        session,
        options,
    )
}
