//! What stands beside the 3D view of a finding or an object: its picture from the same camera, and a magnified section.

use std::fmt::Write;

use api::{Picture, Renderer, RunKind};
use gate_view::{Outline, Role, Section};

use super::dimension::dimension;
use super::prelude::*;
use crate::models::{Desk, Review};

/// The side of the detail drawing, in its own units.
const DETAIL: f32 = 220.0;

pub fn beside(desk: Desk) -> AnyView {
    let review = desk.review;
    let picture = Memo::new(move |_| {
        let key = review.selected.get().or(review.object.get())?;
        desk.pictures.get()?.iter().find(|picture| picture.key == key).cloned()
    });
    let is_marked = RwSignal::new(true);
    let content = move || match (picture.get(), desk.run(RunKind::Pictures)) {
        (Some(Picture { file: Some(file), marked, title, renderer, is_clear, .. }), _) => view! {
            <figure class="rendered">
                <img
                    alt=format!("Close-up: {}", plain(&title))
                    src=desk.file_url(marked.as_ref().filter(|_| is_marked.get()).unwrap_or(&file))
                />
                <figcaption>
                    <span class="grow">
                        {if renderer == Renderer::Cycles { "Rendered by Cycles" } else { "Rendered close-up" }}
                        {(!is_clear).then_some(" · it is hidden from view")}
                    </span>
                    {review
                        .steered
                        .read()
                        .is_some()
                        .then(|| {
                            view! {
                                <button class="link" on:click=move |_| review.enter(crate::models::Mode::Orbit)>
                                    "Match the camera"
                                </button>
                            }
                        })}
                    <label hidden=marked.is_none()>
                        <input type="checkbox" bind:checked=is_marked />
                        "Marked"
                    </label>
                </figcaption>
            </figure>
        }
        .into_any(),
        (None, Some(run)) if !run.state.is_over() => waiting(&format!("Rendering the close-ups… {}%", run.progress)),
        (None, Some(api::Run { error: Some(why), .. })) => {
            problem("No close-ups", &why, Some(Box::new(move || desk.start(RunKind::Pictures))))
        }
        _ => empty(icon::PICTURE, "No picture", "There is no rendered close-up of this."),
    };
    let is_shown = move || review.finding().is_some() || picture.read().is_some();
    view! {
        <section class="closeup" aria-label="Close-up" hidden=move || !is_shown()>
            {content}
            {detail(review)}
        </section>
    }
    .into_any()
}

/// The magnified section through the chosen fault.
pub fn detail(review: Review) -> AnyView {
    let shown = move || {
        let (Section { outlines, points, from_above }, finding) = (review.section.get()?, review.finding()?);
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
                    {finding
                        .other
                        .as_ref()
                        .map(|other| view! { <span class="other">{plain(other).into_owned()}</span> })}
                </figcaption>
            </figure>
        })
    };
    shown.into_any()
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
    view! {
        <g class=style>
            <path class="solid" d=closed />
            <path class="sheet" d=open />
        </g>
    }
}
