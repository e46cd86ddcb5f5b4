//! Which page is open. A page is built afresh on each visit, and its tasks end with it.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlAnchorElement, UrlSearchParams};

thread_local! {
    static VISITS: ArcRwSignal<u32> = ArcRwSignal::new(0);
    /// The page that is open, and its number.
 static PAGE: RefCell<(Option<Owner>, u32)> = const { RefCell::new((None, 0)) };
}

/// Rises with each visit.
pub fn visit() -> u32 {
    VISITS.with(|visits| visits.get())
}

pub fn reload() {
    VISITS.with(|visits| visits.update(|count| *count += 1));
}

/// To be called by a page before it starts anything.
pub fn begin_page() {
    let (left, _) = PAGE.replace((Owner::current(), page() + 1));
    left.inspect(Owner::cleanup);
}

pub fn page() -> u32 {
    PAGE.with_borrow(|(_, number)| *number)
}

/// The task is not polled again once its page has been left, whose signals are then gone.
pub fn spawn(task: impl Future<Output = ()> + 'static) {
    fn boxed(mut task: Pin<Box<dyn Future<Output = ()>>>) {
        let own = page();
        leptos::task::spawn_local(poll_fn(
            move |context| if page() == own { task.as_mut().poll(context) } else { Poll::Ready(()) },
        ));
    }
    boxed(Box::pin(task));
}

pub fn path() -> String {
    location().pathname().unwrap_or_default()
}

pub fn query() -> String {
    location().search().unwrap_or_default().trim_start_matches('?').into()
}

pub fn value_in(query: &str, name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(query).ok()?.get(name)
}

pub fn encoded(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// What follows `#`.
pub fn secret() -> String {
    location().hash().unwrap_or_default().trim_start_matches('#').into()
}

/// Changes the URL and stays on the page.
pub fn amend(url: &str) {
    _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(url)));
}

/// Leaves no way back to this page.
pub fn replace(url: &str) {
    amend(url);
    reload();
}

pub fn go(url: &str) {
    _ = window().history().and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(url)));
    window().scroll_to_with_x_and_y(0.0, 0.0);
    reload();
}

pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · roomgate"));
}

/// Links to other pages of the portal are followed without loading it again.
pub fn follow_links() {
    window_event_listener(ev::popstate, |_| reload());
    window_event_listener(ev::click, |event| {
        let link = event.target().and_then(|target| target.dyn_into::<Element>().ok()?.closest("a[href^='/']").ok()?);
        let Some(link) = link.and_then(|link| link.dyn_into::<HtmlAnchorElement>().ok()) else { return };
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key());
        if is_plain && link.target().is_empty() && !link.pathname().starts_with(api::ROOT) {
            event.prevent_default();
            go(&link.href());
        }
    });
}
