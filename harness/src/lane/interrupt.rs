//! SIGINT and SIGTERM, turned into an orderly stop.

use tokio::sync::watch;

/// Tells whether the user has asked Backlot to stop. Clones share the answer.
#[derive(Clone)]
pub struct Interrupt(watch::Receiver<Option<u8>>);

impl Interrupt {
    /// Takes over the signals. A second one ends the process at once.
    pub fn listen() -> anyhow::Result<Self> {
        let mut next_signal = signals()?;
        let (sender, receiver) = watch::channel(None);
        tokio::spawn(async move {
            sender.send_replace(Some(next_signal.next().await));
            std::process::exit(next_signal.next().await.into());
        });
        Ok(Self(receiver))
    }

    /// The exit code of the signal, once one has come.
    pub fn code(&self) -> Option<u8> {
        *self.0.borrow()
    }

    pub async fn wait(&self) {
        let _ = self.0.clone().wait_for(Option::is_some).await;
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
fn signals() -> std::io::Result<Signals> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok(Signals([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
}

#[cfg(windows)]
struct Signals((tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose));

#[cfg(windows)]
fn signals() -> std::io::Result<Signals> {
    Ok(Signals((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?)))
}

impl Signals {
    async fn next(&mut self) -> u8 {
        #[cfg(unix)]
        let [interrupt, terminate] = &mut self.0;
        #[cfg(windows)]
        let (interrupt, terminate) = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => 130,
            _ = terminate.recv() => 143,
        }
    }
}
