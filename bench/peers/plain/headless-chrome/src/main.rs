//! The interaction suite as a plain headless_chrome program: one browser, and a fresh context for each case.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use headless_chrome::protocol::cdp::{Emulation, Input};
use headless_chrome::util::Wait;
use headless_chrome::{Browser, LaunchOptions, Tab};
use serde::Deserialize;
use serde_json::{from_value, json};

#[derive(Deserialize)]
struct Plan {
    browser: PathBuf,
    /// One for each worker.
    origins: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    width: u32,
    height: u32,
    scale: f64,
    touch: bool,
    steps: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Open(String),
    Reload,
    Click(String),
    Replace(String),
    Press(String),
    Until(String),
}

fn main() -> Result<()> {
    let plan: Plan = serde_json::from_slice(&fs::read(env::args().nth(1).context("name a plan")?)?)?;
    let browser = Browser::new(LaunchOptions { path: Some(plan.browser), sandbox: false, ..Default::default() })?;
    let next = AtomicUsize::new(0);
    let work = |origin: &str| {
        while let Some(case) = plan.cases.get(next.fetch_add(1, Ordering::Relaxed)) {
            run(&browser, origin, case)?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = plan.origins.iter().map(|origin| scope.spawn(|| work(origin))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}

fn run(browser: &Browser, origin: &str, case: &Case) -> Result<()> {
    let tab = browser.new_context()?.new_tab()?;
    tab.call_method(from_value::<Emulation::SetDeviceMetricsOverride>(
        json!({"width": case.width, "height": case.height, "deviceScaleFactor": case.scale, "mobile": case.touch}),
    )?)?;
    tab.call_method(Emulation::SetTouchEmulationEnabled { enabled: case.touch, max_touch_points: None })?;
    tab.call_method(from_value::<Emulation::SetEmulatedMedia>(
        json!({"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}),
    )?)?;
    for step in &case.steps {
        take(&tab, origin, step).with_context(|| format!("{step:?}"))?;
    }
    tab.close(false).map(drop)
}

fn take(tab: &Tab, origin: &str, step: &Step) -> Result<()> {
    // The crate's own waits sleep for 100 ms between looks; this one is kinder to it.
    let wait = Wait::new(Duration::from_secs(5), Duration::from_millis(10));
    match step {
        Step::Open(path) => tab.navigate_to(&format!("{origin}{path}")).map(drop),
        Step::Reload => tab.reload(false, None)?.wait_until_navigated().map(drop),
        Step::Click(xpath) => wait.until(|| tab.find_element_by_xpath(xpath).ok())?.click().map(drop),
        Step::Replace(text) => {
            tab.evaluate("document.activeElement.select()", false)?;
            tab.call_method(Input::InsertText { text: text.clone() }).map(drop)
        }
        Step::Press(key) => tab.press_key(key).map(drop),
        Step::Until(script) => Ok(wait.until(|| tab.evaluate(script, true).ok()?.value?.as_bool()?.then_some(()))?),
    }
}
