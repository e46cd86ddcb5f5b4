//! A client's tour of a room: pictures to swipe through, and the findings that were chosen for them.

use api::{PresentedRoom, Stop};

use super::prelude::*;
use super::standing;

/// `at` is the stop that is in view, and `url` says where a picture is.
pub fn tour(room: &PresentedRoom, at: RwSignal<usize>, url: impl Fn(&str) -> String) -> AnyView {
    let (strip, count) = (NodeRef::<leptos::html::Ol>::new(), room.tour.len());
    if count == 0 {
        return waiting("The pictures are being made…");
    }
    let slide = |stop: &Stop| match &stop.picture {
        Some(file) => view! {
            <li>
                <img loading="lazy" alt=stop.caption.clone() src=url(file) />
            </li>
        }
        .into_any(),
        None => view! {
            <li>
                <span class="thumb">{icon(icon::PICTURE)}</span>
            </li>
        }
        .into_any(),
    };
    let (slides, label, stops) = (
        room.tour.iter().map(slide).collect_view(),
        format!("Pictures of {}", room.name),
        StoredValue::new(room.tour.clone()),
    );
    let scrolled = move |_| {
        _ = strip
            .get()
            .map(|strip| at.set((strip.scroll_left() as f32 / strip.client_width().max(1) as f32).round() as usize))
    };
    let go = move |to: usize| _ = strip.get().map(|strip| strip.set_scroll_left(to as i32 * strip.client_width()));
    let caption = move || {
        let stop = stops.read_value().get(at.get())?.clone();
        Some(view! {
            {stop.is_finding.then(|| standing::tag("warning", icon::EYE, "Worth knowing".into()))}
            <span>{stop.caption}</span>
        })
    };
    let findings = room.tour.iter().enumerate().filter(|(_, stop)| stop.is_finding);
    let findings: Vec<_> = findings
        .map(|(index, stop)| {
            view! {
                <li>
                    <button on:click=move |_| go(index)>{icon(icon::EYE)}{stop.caption.clone()}</button>
                </li>
            }
        })
        .collect();
    view! {
        <div class="tour">
            <ol tabindex="0" aria-label=label node_ref=strip on:scroll=scrolled>
                {slides}
            </ol>
            <div class="guide">
                <button
                    class="button"
                    aria-label="Previous picture"
                    on:click=move |_| go((at.get() + count - 1) % count)
                >
                    {icon(icon::BACK)}
                </button>
                <p class="grow" aria-live="polite">
                    {caption}
                    <span class="muted">{move || format!("{} of {count}", at.get() + 1)}</span>
                </p>
                <button class="button" aria-label="Next picture" on:click=move |_| go((at.get() + 1) % count)>
                    {icon(icon::ONWARD)}
                </button>
            </div>
        </div>
        {(!findings.is_empty())
            .then(|| {
                view! {
                    <h3>"Worth knowing"</h3>
                    <ul class="known">{findings}</ul>
                }
            })}
    }
    .into_any()
}
