//! Fetches a greeting on a click, and takes it away after three seconds.

use std::time::Duration;

use gloo_net::http::Request;
use wasm_bindgen::prelude::wasm_bindgen;
use yew::platform::{spawn_local, time::sleep};
use yew::prelude::*;

#[function_component]
fn Greeter() -> Html {
    let message = use_state(String::new);
    let shown = (*message).clone();
    let onclick = move |_| {
        let message = message.clone();
        spawn_local(async move {
            message.set("Asking".into());
            let greeting = async { Request::get("/api/greeting").send().await?.text().await };
            message.set(greeting.await.unwrap_or_else(|_| "No answer".into()));
            sleep(Duration::from_secs(3)).await;
            message.set(String::new());
        });
    };
    html! { <><button {onclick}>{"Greet"}</button><p>{shown}</p></> }
}

#[wasm_bindgen(start)]
fn start() {
    yew::Renderer::<Greeter>::new().render();
}
