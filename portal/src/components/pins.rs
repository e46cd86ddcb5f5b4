//! The numbers of the list, pinned to their objects in the 3D view.

use gate_core::report::plain;
use leptos::prelude::*;

use crate::models::{Review, words};

const MOST_PINS: usize = 40;
/// In pixels. Of two pins that are closer, the later one waits until the user zooms in.
const SPACING: f32 = 17.0;

#[component]
pub fn Pins(review: Review) -> impl IntoView {
    let placed = Memo::new(move |_| placed(review).unwrap_or_default());
    let pin = move |place: usize| {
        let checked = untrack(|| review.checked())?;
        let (headline, index) =
            checked.faults.get(place).map(|item| (plain(&item.headline).into_owned(), item.lead))?;
        let at = move || {
            placed.read().iter().find(|pin| pin.0 == place).map(|(_, [x, y])| format!("translate({x:.1} {y:.1})"))
        };
        let style = format!("pin {}", words::severity(checked.report.findings[index].severity));
        Some(view! {
            <g class=style transform=at on:click=move |_| review.select(Some(index))>
                <title>{headline}</title>
                <path d="M0 0v-9" />
                <rect x="-10" y="-28" width="20" height="20" />
                <text y="-18">{place + 1}</text>
            </g>
        })
    };
    // The gravest are drawn last, on top.
    let places = move || placed.get().into_iter().rev().map(|(place, _)| place);
    view! { <For each=places key=|place| *place children=pin /> }
}

/// Places in the list, each with its spot in the view.
fn placed(review: Review) -> Option<Vec<(usize, [f32; 2])>> {
    if review.selected.get().is_some() {
        return None;
    }
    let (checked, overview, lens, storey) =
        (review.checked()?, review.overview.get()?, review.lens.get()?, review.storey.get());
    let markers = checked.faults.iter().map(|item| &overview.markers[item.lead]).enumerate();
    let mut pins: Vec<(usize, [f32; 2])> = Vec::new();
    for (place, marker) in markers.filter(|(_, marker)| marker.storey == storey) {
        let [low, high] = marker.bounds;
        let Some([x, y]) = lens.place([low[0].midpoint(high[0]), high[1], low[2].midpoint(high[2])]) else { continue };
        let in_view = (0.0..lens.size[0]).contains(&x) && (0.0..lens.size[1]).contains(&y);
        if in_view && pins.len() < MOST_PINS && pins.iter().all(|(_, at)| (at[0] - x).hypot(at[1] - y) >= SPACING) {
            pins.push((place, [x, y]));
        }
    }
    Some(pins)
}
