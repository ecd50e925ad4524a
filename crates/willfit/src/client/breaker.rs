use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// How many calls in a row must fail, each after all its retries.
const THRESHOLD: u32 = 3;
const PAUSE: Duration = Duration::from_secs(30);

/// Spares callers the wait for a provider that keeps failing.
#[derive(Default)]
pub(super) struct Breaker(Mutex<State>);

#[derive(Default)]
struct State {
    failures: u32,
    paused_until: Option<Instant>,
}

impl Breaker {
    /// Whether a call may go; if not, how long the pause still lasts. After the pause one call
    /// goes as a probe. It starts a new pause, so a probe that is cancelled leaves nothing stuck.
    pub(super) fn admit(&self, now: Instant) -> Result<(), Duration> {
        match &mut self.state().paused_until {
            Some(until) if now < *until => return Err(*until - now),
            Some(until) => *until = now + PAUSE,
            None => {}
        }
        Ok(())
    }

    /// The provider answered, if only to refuse.
    pub(super) fn answered(&self) {
        *self.state() = State::default();
    }

    pub(super) fn failed(&self, now: Instant) {
        let mut state = self.state();
        state.failures = state.failures.saturating_add(1);
        state.paused_until = (state.failures >= THRESHOLD).then(|| now + PAUSE);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_the_pause_one_probe_goes_and_its_answer_ends_the_pause() {
        let (breaker, start) = (Breaker::default(), Instant::now());
        let at = |seconds| start + Duration::from_secs(seconds);
        (0..3).for_each(|_| breaker.failed(start));
        assert_eq!(breaker.admit(at(20)), Err(Duration::from_secs(10)));
        assert_eq!(breaker.admit(at(30)), Ok(()));
        assert!(breaker.admit(at(31)).is_err());
        breaker.answered();
        breaker.failed(at(32));
        assert_eq!(breaker.admit(at(32)), Ok(()));
    }
}
