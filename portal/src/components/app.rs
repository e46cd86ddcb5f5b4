//! The page as a whole, which takes dropped files and keys anywhere.

use leptos::ev;
use leptos::prelude::*;

use super::findings::{Findings, step};
use super::header::Header;
use super::viewport::Viewport;
use super::welcome::Welcome;
use crate::models::source::{self, Source};
use crate::models::{Phase, Review};

#[component]
pub fn App() -> impl IntoView {
    let review = Review::new();
    if window().location().search().is_ok_and(|query| query == "?sample") {
        review.open(Source::sample());
    }

    // Entering a child comes before leaving its parent, so the count is zero only outside the window.
    let entered = RwSignal::new(0);
    window_event_listener(ev::dragenter, move |_| entered.update(|count| *count += 1));
    window_event_listener(ev::dragleave, move |_| entered.update(|count| *count = 0.max(*count - 1)));
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        entered.set(0);
        if let Some(transfer) = event.data_transfer().filter(|t| t.files().is_some_and(|files| files.length() > 0)) {
            review.open_files(source::dropped(&transfer));
        }
    });
    window_event_listener(ev::keydown, move |event| {
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowDown" | "j" => step(1),
            "ArrowUp" | "k" => step(-1),
            "Escape" => review.select(None),
            _ => return,
        }
        event.prevent_default();
    });

    let phase = move || {
        review.phase.with(|phase| match phase {
            Phase::Empty => "empty",
            Phase::Checking => "checking",
            Phase::Failed(_) => "failed",
            Phase::Checked(_) => "checked",
        })
    };
    view! {
        <div class="app" data-phase=phase>
            <Header review />
            <main>
                <Viewport review />
                {move || match review.checked() {
                    Some(checked) => view! { <Findings review checked /> }.into_any(),
                    None => view! { <Welcome review /> }.into_any(),
                }}
            </main>
            <div class="drop-target" hidden=move || entered.get() == 0>"Drop to check this room"</div>
        </div>
    }
}
