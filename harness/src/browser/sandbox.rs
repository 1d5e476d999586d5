//! Chromium's sandbox: when it is off, and what to do where it cannot start.

const SWITCH: &str = "BACKLOT_NO_SANDBOX";

pub fn why_off() -> Option<&'static str> {
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        return Some("Chromium has none for root");
    }
    std::env::var_os(SWITCH).is_some_and(|value| value == "1").then_some("BACKLOT_NO_SANDBOX is 1")
}

/// Chromium's own advice is a flag that users of Backlot cannot pass.
pub(super) fn explain(complaints: String) -> String {
    if !["No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"]
        .iter()
        .any(|symptom| complaints.contains(symptom))
    {
        return complaints;
    }
    format!(
        "this system does not let Chromium make its sandbox. Do one of these:\n  \
         on Debian   sudo apt-get install chromium-sandbox\n  \
         on Ubuntu   sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n  \
         anywhere    set {SWITCH}=1, if you trust the app or a container confines it"
    )
}
