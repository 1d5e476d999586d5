//! The terminal of someone who is watching the browser. One case at a time has it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{Mutex, MutexGuard, mpsc};

pub type Lines = mpsc::UnboundedReceiver<String>;

pub struct Prompt {
    stepping: AtomicBool,
}

impl Prompt {
    pub fn new(stepping: bool) -> Self {
        Self { stepping: stepping.into() }
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping.load(Ordering::Relaxed)
    }

    pub fn set_stepping(&self, stepping: bool) {
        self.stepping.store(stepping, Ordering::Relaxed);
    }

    /// What is typed, until standard input ends.
    pub async fn lines(&self) -> MutexGuard<'static, Lines> {
        static LINES: OnceLock<Mutex<Lines>> = OnceLock::new();
        let lines = LINES.get_or_init(|| {
            let (sender, lines) = mpsc::unbounded_channel();
            // A read cannot be called off, so it gets a thread that nothing waits for.
            std::thread::spawn(move || {
                std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
            Mutex::new(lines)
        });
        lines.lock().await
    }
}
