//! Something that the server has, as a page knows it.

use std::sync::Arc;

use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::http::{self, Answer};
use super::{Live, address};

pub struct Remote<T: 'static> {
    /// None until the first answer.
    pub state: RwSignal<Option<Answer<Arc<T>>>>,
    again: Trigger,
}

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: PartialEq + Send + Sync + 'static> Remote<T> {
    /// Fetched again whenever a signal changes that `fetch` reads before it returns. What is shown stays meanwhile.
    pub fn new<F: Future<Output = Answer<T>> + 'static>(fetch: impl Fn() -> F + 'static) -> Self {
        let (remote, asked) = (Self { state: RwSignal::new(None), again: Trigger::new() }, StoredValue::new(0));
        Effect::new(move || {
            remote.again.track();
            let (answer, turn) = (fetch(), asked.get_value() + 1);
            asked.set_value(turn);
            address::spawn(async move {
                let answer = answer.await.map(Arc::new);
                let is_latest = asked.try_get_value() == Some(turn);
                // A moment without a connection is no reason to take away what is there.
                let is_passing = answer.as_ref().is_err_and(|failure| failure.status == 0 || failure.status >= 500);
                let answer = Some(answer);
                remote.state.maybe_update(|state| {
                    let is_news = is_latest && *state != answer && !(is_passing && matches!(state, Some(Ok(_))));
                    if is_news {
                        *state = answer;
                    }
                    is_news
                });
            });
        });
        remote
    }

    pub fn get(self) -> Option<Arc<T>> {
        self.state.try_with(|state| state.clone()?.ok())?
    }

    pub fn now(self) -> Option<Arc<T>> {
        untrack(|| self.get())
    }

    pub fn refresh(self) {
        self.again.notify();
    }
}

impl<T: DeserializeOwned + PartialEq + Send + Sync + 'static> Remote<T> {
    pub fn at(path: String, live: Live) -> Self {
        Self::new(move || {
            live.track();
            let path = path.clone();
            async move { http::get(&path).await }
        })
    }
}

impl<T: DeserializeOwned + PartialEq + Send + Sync + 'static> Remote<Vec<T>> {
    pub fn list(path: String, live: Live) -> Self {
        Self::new(move || {
            live.track();
            let path = path.clone();
            async move { http::all(&path).await }
        })
    }
}
