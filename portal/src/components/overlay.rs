//! What is drawn over the 3D view: pins, the chosen finding's dimension and caption, and the user's own measurement.

use gate_core::length;

use super::dimension::dimension;
use super::pins;
use super::prelude::*;
use crate::models::Review;

/// `under` is the page's own drawing.
pub fn overlay(review: Review, under: AnyView) -> AnyView {
    let fault = move || {
        let (lens, finding) = (review.lens.get()?, review.finding()?);
        let [start, end] = review.marker()?.1.points.map(|point| lens.place(point));
        Some(dimension([start?, end?], finding.amount().unwrap_or_else(|| finding.kind.label().into()), 64.0))
    };
    let measurement = move || {
        let (lens, ends) = (review.lens.get()?, review.measured.get());
        let places: Vec<[f32; 2]> = ends.iter().filter_map(|&end| lens.place(end)).collect();
        let line =
            places.first_chunk().zip(distances(&ends)).map(|(&places, [whole, ..])| dimension(places, whole, 24.0));
        let dots = places.into_iter().map(|[x, y]| view! { <circle cx=x cy=y r="4" /> }).collect_view();
        Some(view! { <g class="measurement">{line}{dots}</g> })
    };
    view! {
        <svg class="overlay" aria-hidden="true">
            {under}
            {super::figures::drawing(review)}
            {pins::of_findings(review)}
            {fault}
            {measurement}
        </svg>
    }
    .into_any()
}

/// Between two ends: straight, level and in height.
pub fn distances(ends: &[[f32; 3]]) -> Option<[String; 3]> {
    let [from, to] = ends.first_chunk()?;
    let [x, y, z] = [0, 1, 2].map(|axis| f64::from(to[axis] - from[axis]));
    Some(
        [x.hypot(z).hypot(y), x.hypot(z), y.abs()]
            .map(|metres| if metres < 2.0 { length(metres) } else { format!("{:.0} mm", metres * 1000.0) }),
    )
}

pub fn caption(review: Review) -> AnyView {
    let text = move || review.finding().map(|finding| finding.message).or_else(|| Some(review.thing()?.1.name));
    let is_finding = move || review.selected.read().is_some();
    view! {
        <div class="caption" hidden=move || text().is_none()>
            <p>{move || text().map(|text| plain(&text).into_owned())}</p>
            <button aria-label="Previous finding" hidden=move || !is_finding() on:click=move |_| review.step(-1)>
                {icon(icon::BACK)}
            </button>
            <button aria-label="Next finding" hidden=move || !is_finding() on:click=move |_| review.step(1)>
                {icon(icon::ONWARD)}
            </button>
            <button aria-label="Back to the whole room" on:click=move |_| review.select(None)>
                {icon(icon::CROSS)}
            </button>
        </div>
    }
    .into_any()
}
