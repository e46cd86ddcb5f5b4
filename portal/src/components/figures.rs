//! The routes, zones, arcs and dimensions that the gate has measured, drawn over the plan view.

use gate_core::plan::{Figure, Layer};

use super::dimension::dimension;
use super::prelude::*;
use crate::models::{Mode, Review};

const SWITCHES: [(&str, &[Layer]); 4] = [
    ("Routes", &[Layer::Route]),
    ("Zones", &[Layer::Zone, Layer::Turning]),
    ("Swings", &[Layer::Swing]),
    ("Dimensions", &[Layer::Dimension]),
];

pub fn drawing(review: Review) -> AnyView {
    let drawn = move || {
        let (overview, lens) = (review.overview.get().filter(|_| review.mode.get() == Mode::Plan)?, review.lens.get()?);
        let (storey, hidden) = (review.look.read().storey, review.hidden_layers.get());
        let (plan, floor) = (overview.plans.get(storey)?, *overview.floors.get(storey)?);
        let place = |[x, z]: [f64; 2]| lens.place([x as f32, floor, z as f32]);
        let is_shown = |figure: &&Figure| {
            SWITCHES.iter().any(|(name, layers)| layers.contains(&figure.layer) && !hidden.contains(name))
        };
        let draw = |figure: &Figure| {
            Some(match (figure.layer, &figure.lines[0][..]) {
                (Layer::Dimension, &[from, to]) => {
                    dimension([place(from)?, place(to)?], figure.label.clone(), 14.0).into_any()
                }
                (layer, _) => {
                    view! { <path class=layer.name() class:short=figure.is_short d=figure.path(place) /> }.into_any()
                }
            })
        };
        Some(view! { <g class="figures">{plan.figures.iter().filter(is_shown).filter_map(draw).collect_view()}</g> })
    };
    drawn.into_any()
}

pub fn switches(review: Review) -> AnyView {
    let switch = move |(name, _): (&'static str, _)| {
        let is_on = move || !review.hidden_layers.read().contains(name);
        let flip = move |_| review.hidden_layers.update(|hidden| _ = hidden.insert(name) || hidden.remove(name));
        view! {
            <button aria-pressed=move || pressed(is_on()) on:click=flip>
                {name}
            </button>
        }
    };
    SWITCHES.map(switch).into_any()
}
