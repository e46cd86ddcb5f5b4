//! The numbers of the list, pinned to their objects in the 3D view.

use std::collections::HashMap;

use super::prelude::*;
use crate::models::Review;

const MOST_PINS: usize = 40;
/// In pixels. Of two pins that are closer, the later one waits until the user zooms in.
const SPACING: f32 = 17.0;

#[derive(Clone, PartialEq)]
struct Pin {
    id: String,
    number: usize,
    headline: String,
    severity: &'static str,
    point: [f32; 3],
}

pub fn of_findings(review: Review) -> AnyView {
    let pins = Memo::new(move |_| listed(review).unwrap_or_default());
    let pin = move |(Pin { id, number, headline, severity, .. }, [x, y]): (Pin, [f32; 2])| {
        view! {
            <g
                class=format!("pin {severity}")
                transform=format!("translate({x:.1} {y:.1})")
                on:click=move |_| review.select(Some(id.clone()))
            >
                <title>{headline}</title>
                <path d="M0 0v-9" />
                <rect x="-10" y="-28" width="20" height="20" />
                <text y="-18">{number}</text>
            </g>
        }
    };
    let placed = move || {
        let (lens, mut placed) = (review.lens.get()?, Vec::<(Pin, [f32; 2])>::new());
        for pin in pins.read().iter() {
            let Some([x, y]) = lens.place(pin.point) else { continue };
            let in_view = (0.0..lens.size[0]).contains(&x) && (0.0..lens.size[1]).contains(&y);
            if in_view
                && placed.len() < MOST_PINS
                && placed.iter().all(|(_, at)| (at[0] - x).hypot(at[1] - y) >= SPACING)
            {
                placed.push((pin.clone(), [x, y]));
            }
        }
        // The gravest are drawn last, on top.
        Some(placed.into_iter().rev().map(pin).collect_view())
    };
    placed.into_any()
}

/// Those of this storey that the list shows, while nothing is chosen.
fn listed(review: Review) -> Option<Vec<Pin>> {
    if review.selected.read().is_some() || review.object.read().is_some() {
        return None;
    }
    let (checked, overview, storey) = (review.checked.get()?, review.overview.get()?, review.look.read().storey);
    let markers: HashMap<&str, _> = overview.markers.iter().map(|marker| (&*marker.id, marker)).collect();
    let pin = |item: crate::models::Item| {
        let [low, high] = markers.get(&*item.lead).filter(|marker| marker.storey == storey)?.bounds;
        Some(Pin {
            number: item.number?,
            headline: plain(&item.headline).into_owned(),
            severity: words::severity(checked.finding(&item.lead)?.severity),
            point: [low[0].midpoint(high[0]), high[1], low[2].midpoint(high[2])],
            id: item.lead,
        })
    };
    Some(review.listing.order(review).into_iter().filter_map(pin).collect())
}
