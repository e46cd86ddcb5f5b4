//! What is shown instead of a room: the invitation, the wait, or why a file could not be checked.

use leptos::prelude::*;

use super::header::Picker;
use super::icon::{self, icon};
use crate::models::source::Source;
use crate::models::{Phase, Review, words};

#[component]
pub fn Welcome(review: Review) -> impl IntoView {
    let content = move || {
        match review.phase.get() {
        Phase::Checking => view! {
            <span class="spinner"></span>
            <h2 role="status">"Measuring every object…"</h2>
            <p>"A large room can take a few seconds."</p>
            <div class="actions"><button class="button" on:click=move |_| review.close()>"Cancel"</button></div>
        }
        .into_any(),
        Phase::Failed(why) => view! {
            <span class="emblem error">{icon(icon::ALERT)}</span>
            <h2>"This could not be checked"</h2>
            <p class="cause" role="alert">{if why.starts_with("roomgate") { why } else { words::sentence(&why) }}</p>
            <Choices review />
        }
        .into_any(),
        Phase::Empty | Phase::Checked(_) => view! {
            <svg class="sketch" viewBox="0 0 220 130" aria-hidden="true">
                <path class="table" d="M20 92h180v7H20zM38 99v28M182 99v28" />
                <ellipse class="shadow" cx="90" cy="92" rx="20" ry="2" />
                <path class="vase" d="M81 10h18c0 10-4 12-3 19 1 6 13 11 13 27 0 10-4 18-7 20H78c-3-2-7-10-7-20 0-16 12-21 13-27 1-7-3-9-3-19z" />
                <path class="measure" d="M108 76h22M124 76v16m-3-3 3 3 3-3m-6-10 3-3 3 3" />
                <text x="136" y="86">"6.2 mm"</text>
            </svg>
            <h2>"Drop a room here"</h2>
            <p>"See what floats, overlaps or is the wrong size, to the millimetre. The file never leaves this device."</p>
            <Choices review />
        }
        .into_any(),
    }
    };
    view! { <section class="welcome"><div class="card">{content}</div></section> }
}

#[component]
fn Choices(review: Review) -> impl IntoView {
    view! {
        <div class="actions">
            <Picker review primary=true>"Choose files"</Picker>
            <Picker review folder=true>"Choose a folder"</Picker>
            <button class="button sample" on:click=move |_| review.open(Source::sample())>"Try the sample flat"</button>
        </div>
        <p class="hint">"A .glb, or a .gltf with its side files. Add a roomgate.toml to use your own rules."</p>
    }
}
