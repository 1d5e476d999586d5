//! Chromium's sandbox: when it is off, and what to do where it cannot start.

/// Chromium refuses to start as root with its sandbox on. For anyone else it is never off.
pub fn is_off() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

/// Chromium's own advice is a flag that users of Backlot cannot pass.
pub(super) fn explain(complaints: String) -> String {
    if !["No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"]
        .iter()
        .any(|symptom| complaints.contains(symptom))
    {
        return complaints;
    }
    "this system does not let Chromium make its sandbox. Do one of these:\n  \
     on Debian       sudo apt-get install chromium-sandbox\n  \
     on Ubuntu       sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n  \
     in a container  allow user namespaces, or run as the container's root"
        .into()
}
