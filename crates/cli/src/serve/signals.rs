//! The signals that reload and stop the service.

use std::io;

#[cfg(unix)]
pub(super) struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        Ok(Self([signal(Kind::hangup())?, signal(Kind::terminate())?, signal(Kind::interrupt())?]))
    }

    pub(super) async fn until_stop(&mut self, reload: impl Fn()) {
        let [hangup, terminate, interrupt] = &mut self.0;
        loop {
            tokio::select! {
                _ = hangup.recv() => reload(),
                _ = terminate.recv() => return,
                _ = interrupt.recv() => return,
            }
        }
    }
}

#[cfg(windows)]
pub(super) struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub(super) async fn until_stop(&mut self, _reload: impl Fn()) {
        self.0.recv().await;
    }
}
