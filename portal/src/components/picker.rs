//! Choosing files: by the browser's dialog, or by dropping them anywhere on the page.

use leptos::ev;
use web_sys::HtmlInputElement;

use super::prelude::*;
use crate::models::source::{self, Chosen};

pub fn picker(label: AnyView, class: &'static str, of_folder: bool, take: impl Fn(Vec<Chosen>) + 'static) -> AnyView {
    let input = NodeRef::<leptos::html::Input>::new();
    input.on_load(move |input| _ = input.toggle_attribute_with_force("webkitdirectory", of_folder));
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let files = source::picked(input.files());
        // Or choosing the same file again, after mending it, would do nothing.
        input.set_value("");
        if !files.is_empty() {
            take(files);
        }
    };
    view! {
        <label class=class>{label}<input class="unseen" type="file" multiple node_ref=input on:change=chosen /></label>
    }
    .into_any()
}

pub fn drop_target(words: &'static str, take: impl Fn(Vec<Chosen>) + Copy + 'static) -> AnyView {
    // Entering a child comes before leaving its parent, so the count is zero only outside the window.
    let entered = RwSignal::new(0);
    let has_files = |event: &web_sys::DragEvent| {
        event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    let listeners = [
        window_event_listener(ev::dragenter, move |event| {
            entered.update(|count| *count += i32::from(has_files(&event)))
        }),
        window_event_listener(ev::dragleave, move |_| entered.update(|count| *count = 0.max(*count - 1))),
        window_event_listener(ev::dragover, |event| event.prevent_default()),
        window_event_listener(ev::drop, move |event| {
            event.prevent_default();
            entered.set(0);
            if let Some(transfer) = event.data_transfer().filter(|t| t.files().is_some_and(|files| files.length() > 0))
            {
                let files = source::dropped(&transfer);
                notices::attempt(async move { Ok(files.await.map(take)?) });
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    view! {
        <div class="drop-target" hidden=move || entered.get() == 0>
            {words}
        </div>
    }
    .into_any()
}
