//! A storey's plan as SVG.

use maud::{Markup, html};

use super::plain;
use crate::geometry::Vec2;
use crate::plan::{Figure, Layer, Plan};

/// The drawing's longer side, in its own units. Text and lines are sized for this.
const SIZE: f64 = 900.0;
const MARGIN: f64 = 24.0;

fn bounds<'a>(figures: impl Iterator<Item = &'a Figure>) -> (Vec2, Vec2) {
    let points = figures.flat_map(|figure| figure.lines.iter().flatten()).map(|&point| Vec2::from(point));
    points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

/// Dimensions and rooms move aside for each other. A name of furniture is left out where there is no room for it.
fn labels(plan: &Plan, scale: f64, place: impl Fn([f64; 2]) -> [f32; 2]) -> Vec<([f32; 2], &Figure)> {
    const LINE: f32 = 15.0;
    let half_width = |figure: &Figure| 3.6 * figure.label.chars().count() as f32;
    let mut placed: Vec<([f32; 2], &Figure)> = Vec::new();
    for figure in plan.figures.iter().rev().filter(|figure| !figure.label.is_empty()).take(2000) {
        let (low, high) = bounds([figure].into_iter());
        let [x, y] = place(if figure.layer == Layer::Room { figure.lines[0][0] } else { low.midpoint(high).into() })
            .map(f32::round);
        let is_free = |y: &f32| {
            placed.iter().all(|([at_x, at_y], other)| {
                (at_y - y).abs() >= LINE || (at_x - x).abs() >= half_width(figure) + half_width(other)
            })
        };
        let shifts: &[f32] = match figure.layer {
            Layer::Furniture
                if ((high.x - low.x) * scale) as f32 > 1.8 * half_width(figure) && (high.y - low.y) * scale > 24.0 =>
            {
                &[0.0]
            }
            Layer::Furniture => &[],
            _ => &[0.0, 1.0, -1.0, 2.0, -2.0],
        };
        let free = shifts.iter().map(|lines| y + lines * LINE).find(is_free);
        placed.extend(free.map(|y| ([x, y], figure)));
    }
    placed
}

pub fn draw(plan: &Plan) -> Markup {
    // Neither a backdrop nor a stray far away is to shrink the rooms.
    let (low, high) = bounds(plan.figures.iter().filter(|figure| figure.layer == Layer::Room));
    let (low, high) = (low - 0.35, high + 0.35);
    let scale = SIZE / (high - low).max_element();
    let place = |point: [f64; 2]| ((Vec2::from(point) - low) * scale + MARGIN).as_vec2().to_array();
    let [width, height] = place(high.into()).map(|side| side.round() + MARGIN as f32);
    let labels = labels(plan, scale, place);
    html! {
        @if low.x < high.x {
            figure.plan {
                svg viewBox={ "0 0 " (width) " " (height) } role="img" aria-label="The floor plan" {
                    @for figure in plan.figures.iter().filter(|figure| figure.layer != Layer::Room) {
                        path.(figure.layer.name()).short[figure.is_short] d=(figure.path(|point| Some(place(point)))) {}
                    }
                    @for ([x, y], figure) in labels { text.(figure.layer.name()) x=(x) y=(y) { (plain(&figure.label)) } }
                }
                figcaption {
                    span.key.route { "route" } span.key.zone { "free zone" } span.key.swing { "door swing" } span.key.short { "falls short" }
                }
            }
        }
    }
}
