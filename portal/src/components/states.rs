//! What stands in for content that is on its way, missing or failed; and lists that grow on demand.

use std::hash::Hash;
use std::sync::Arc;

use super::prelude::*;

/// Rows are made this many at a time, so that thousands do not stall the page.
const PAGE: usize = 100;

pub fn waiting(text: &str) -> AnyView {
    view! {
        <div class="state" role="status">
            <span class="spinner"></span>
            <p>{text.to_owned()}</p>
        </div>
    }
    .into_any()
}

pub fn empty(emblem: &'static str, title: &str, text: &str) -> AnyView {
    view! {
        <div class="state">
            <span class="emblem quiet">{icon(emblem)}</span>
            <h2>{title.to_owned()}</h2>
            <p>{text.to_owned()}</p>
        </div>
    }
    .into_any()
}

pub fn problem(title: &str, why: &str, retry: Option<Box<dyn Fn()>>) -> AnyView {
    view! {
        <div class="state" role="alert">
            <span class="emblem error">{icon(icon::ALERT)}</span>
            <h2>{title.to_owned()}</h2>
            <p class="cause">{words::sentence(&plain(why))}</p>
            {retry
                .map(|retry| {
                    view! {
                        <button class="button" on:click=move |_| retry()>
                            "Try again"
                        </button>
                    }
                })}
        </div>
    }
    .into_any()
}

fn failed(failure: &http::Failure, retry: Box<dyn Fn()>) -> AnyView {
    match failure.status {
        401 => {
            problem("You have been signed out", "sign in again to go on", Some(Box::new(|| _ = location().reload())))
        }
        403 | 404 | 410 => problem("Nothing to see here", &failure.message, None),
        _ => problem("This could not be loaded", &failure.message, Some(retry)),
    }
}

impl<T: PartialEq + Send + Sync + 'static> Remote<T> {
    /// Drawn again whenever the content changes.
    pub fn show(self, content: impl Fn(Arc<T>) -> AnyView + Send + 'static) -> AnyView {
        let shown = move || match self.state.get() {
            None => waiting("Loading…"),
            Some(Err(failure)) => failed(&failure, Box::new(move || self.refresh())),
            Some(Ok(value)) => content(value),
        };
        shown.into_any()
    }

    /// Built once, when the content first comes, so that what the user has typed into it stays.
    pub fn once(self, content: impl Fn(Arc<T>) -> AnyView + Clone + Send + 'static) -> AnyView {
        let is_there = move || self.get().is_some();
        keyed(is_there, move |_| self.now().map_or_else(|| self.show(|_| ().into_any()), content.clone()))
    }
}

/// Built anew, with no element reused, whenever the key changes.
pub fn keyed<K: Clone + Eq + Hash + Send + Sync + 'static>(
    key: impl Fn() -> K + Send + Sync + 'static,
    content: impl Fn(K) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let key = Memo::new(move |_| key());
    view! { <For each=move || [key.get()] key=K::clone children=content /> }.into_any()
}

/// Items of a list, with a last one that shows more.
pub fn paged(count: usize, row: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(count: usize, row: Arc<dyn Fn(usize) -> AnyView + Send + Sync>) -> AnyView {
        let shown = RwSignal::new(PAGE);
        let rows = move || (0..shown.get().min(count)).map(|index| untrack(|| row(index))).collect::<Vec<_>>();
        view! {
            {rows}
            <li class="more" hidden=move || count <= shown.get()>
                <button class="fold" on:click=move |_| shown.update(|shown| *shown += PAGE)>
                    {move || format!("Show more ({} left)", count.saturating_sub(shown.get()))}
                </button>
            </li>
        }
        .into_any()
    }
    erased(count, Arc::new(row))
}

/// For `aria-pressed` and its like, which want a word.
pub fn pressed(is_so: bool) -> &'static str {
    if is_so { "true" } else { "false" }
}
