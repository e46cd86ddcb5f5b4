//! What is drawn over the 3D view: numbered pins, and for the chosen finding its dimension, caption and detail.

use std::fmt::Write;

use gate_core::report::{Finding, plain};
use gate_view::{Outline, Role, Section};
use leptos::prelude::*;

use super::dimension::dimension;
use super::findings::step;
use super::icon::{self, icon};
use super::pins::Pins;
use crate::models::{Review, words};

/// The side of the detail drawing, in its own units.
const DETAIL: f32 = 220.0;

fn chosen(review: Review) -> Option<Finding> {
    review.checked()?.report.findings.get(review.selected.get()?).cloned()
}

#[component]
pub fn Overlay(review: Review) -> impl IntoView {
    let measurement = move || {
        let (lens, finding) = (review.lens.get()?, chosen(review)?);
        let [start, end] = review.overview.get()?.markers[review.selected.get()?].points.map(|point| lens.place(point));
        let label = finding.amount().unwrap_or_else(|| finding.kind.label().into());
        Some(dimension([start?, end?], label, 64.0))
    };
    view! { <svg class="overlay" aria-hidden="true"><Pins review /> {measurement}</svg> }
}

#[component]
pub fn Caption(review: Review) -> impl IntoView {
    let text = move || chosen(review).map(|finding| plain(&finding.message).into_owned());
    view! {
        <div class="caption" hidden=move || review.selected.get().is_none()>
            <p>{text}</p>
            <button aria-label="Previous finding" on:click=|_| step(-1)>{icon(icon::BACK)}</button>
            <button aria-label="Next finding" on:click=|_| step(1)>{icon(icon::ONWARD)}</button>
            <button aria-label="Back to the whole room" on:click=move |_| review.select(None)>{icon(icon::CROSS)}</button>
        </div>
    }
}

/// The magnified section through the chosen fault.
#[component]
pub fn Detail(review: Review) -> impl IntoView {
    move || {
        let (Section { outlines, points, from_above }, finding) = (review.section.get()?, chosen(review)?);
        let ends = points.map(|point| point.map(on_sheet));
        Some(view! {
            <figure class=format!("detail {}", words::severity(finding.severity))>
                <svg viewBox=format!("0 0 {DETAIL} {DETAIL}") role="img" aria-label="A magnified cut through the fault">
                    {outlines.iter().map(outline).collect_view()}
                    {finding.amount().map(|label| dimension(ends, label, 18.0))}
                </svg>
                <figcaption>
                    <b>{if from_above { "Section from above" } else { "Section" }}</b>
                    <span class="faulty">{plain(&finding.object).into_owned()}</span>
                    {finding.other.as_ref().map(|other| view! { <span class="other">{plain(other).into_owned()}</span> })}
                </figcaption>
            </figure>
        })
    }
}

fn on_sheet(coordinate: f32) -> f32 {
    (coordinate + 1.0) * DETAIL / 2.0
}

fn outline(outline: &Outline) -> impl IntoView + use<> {
    let (mut closed, mut open) = (String::new(), String::new());
    for line in &outline.lines {
        let path = if line.first() == line.last() { &mut closed } else { &mut open };
        path.push('M');
        for [x, y] in line {
            _ = write!(path, "{:.1} {:.1} ", on_sheet(*x), on_sheet(*y));
        }
    }
    let style = match outline.role {
        Role::Faulty => "faulty",
        Role::Other => "other",
        Role::Bystander => "bystander",
    };
    view! { <g class=style><path class="solid" d=closed /><path class="sheet" d=open /></g> }
}
