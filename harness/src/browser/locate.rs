//! Finds a Chromium to drive.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

/// The headless shell starts faster and does less, but has no window to show.
const SHELLS: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];
const BROWSERS: [&str; 7] =
    ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge", "msedge"];

pub fn locate(headed: bool) -> Result<PathBuf> {
    if let Some(named) = env::var_os("CHROME_PATH").filter(|named| !named.is_empty()) {
        return which::which(&named)
            .with_context(|| format!("CHROME_PATH is {}, which is not a program", named.display()));
    }
    let names = SHELLS.iter().filter(|_| !headed).chain(&BROWSERS).map(PathBuf::from);
    names.chain(usual_places()).find_map(|candidate| which::which(candidate).ok()).ok_or_else(|| {
        anyhow!(
            "no Chromium found on PATH or in the usual places. Set CHROME_PATH, or install one:\n  \
             Debian   sudo apt-get install chromium-headless-shell\n  \
             macOS    brew install --cask google-chrome\n  \
             Windows  winget install Google.Chrome"
        )
    })
}

fn usual_places() -> Vec<PathBuf> {
    let under = |roots: Vec<PathBuf>, programs: &[&str]| {
        programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
    };
    if cfg!(target_os = "macos") {
        let roots = ["/Applications".into()].into_iter().chain(env::home_dir().map(|home| home.join("Applications")));
        let programs =
            ["Chromium", "Google Chrome", "Microsoft Edge"].map(|app| format!("{app}.app/Contents/MacOS/{app}"));
        under(roots.collect(), &programs.each_ref().map(String::as_str))
    } else if cfg!(windows) {
        let roots = ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"].into_iter().filter_map(env::var_os);
        let programs = [
            r"Chromium\Application\chrome.exe",
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ];
        under(roots.map(PathBuf::from).collect(), &programs)
    } else {
        let programs =
            ["usr/bin/chromium", "usr/lib/chromium/chromium", "opt/google/chrome/chrome", "snap/bin/chromium"];
        under(vec![Path::new("/").into()], &programs)
    }
}
