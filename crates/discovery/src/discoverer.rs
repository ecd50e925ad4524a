use async_trait::async_trait;
use futures_util::{Stream, stream::FuturesUnordered};
use willfit_core::{Listing, Result};

/// Asks one provider for its models.
#[async_trait]
pub trait Discoverer: Send + Sync {
    /// Every model that the provider lists. It never loads a model.
    ///
    /// A provider that cannot be asked gives an error, never an empty or a shortened list.
    async fn discover(&self) -> Result<Listing>;
}

/// Asks all of `discoverers` at once, and yields each answer with its label as it arrives.
/// One that fails does not stop the others.
pub fn discover_all<'a, L: 'a>(
    discoverers: impl IntoIterator<Item = (L, &'a dyn Discoverer)>,
) -> impl Stream<Item = (L, Result<Listing>)> + Unpin {
    let answers = discoverers.into_iter().map(|(label, it)| ask(label, it));
    answers.collect::<FuturesUnordered<_>>()
}

async fn ask<L>(label: L, discoverer: &dyn Discoverer) -> (L, Result<Listing>) {
    (label, discoverer.discover().await)
}

#[cfg(test)]
mod tests {
    use futures_util::{StreamExt, future::pending};
    use willfit_core::Error;

    use super::*;

    struct Fixed(Option<Result<Listing>>);

    #[async_trait]
    impl Discoverer for Fixed {
        async fn discover(&self) -> Result<Listing> {
            match &self.0 {
                Some(answer) => answer.clone(),
                None => pending().await,
            }
        }
    }

    #[tokio::test]
    async fn a_stalled_or_failed_provider_does_not_hold_up_the_others() {
        let stalled = Fixed(None);
        let failed = Fixed(Some(Err(Error::config("no key"))));
        let working = Fixed(Some(Ok(Listing::default())));
        let all =
            [("stalled", &stalled as _), ("failed", &failed as _), ("working", &working as _)];

        let answers = discover_all(all).take(2).map(|(name, answer)| (name, answer.is_ok()));
        assert_eq!(answers.collect::<Vec<_>>().await, [("failed", false), ("working", true)]);
    }
}
