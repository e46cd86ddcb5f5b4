//! A dimension line as on a drawing, legible however short it is.

use leptos::prelude::*;
use three_d::{InnerSpace, Vec2, vec2};

/// Below this many pixels the arrows point at the ends from outside.
const ROOM_FOR_ARROWS: f32 = 34.0;

/// The measurement between two places of a picture, in pixels. The label stands `reach` to one side.
pub fn dimension(ends: [[f32; 2]; 2], label: String, reach: f32) -> impl IntoView {
    let [start, end] = ends.map(Vec2::from);
    let length = (end - start).magnitude();
    let along = if length > 0.01 { (end - start) / length } else { Vec2::unit_y() };
    let across = vec2(along.y, -along.x);
    let stroke = |from: Vec2, to: Vec2| format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);

    let mut lines = stroke(start, end);
    for (tip, outwards) in [(start, -along), (end, along)] {
        let tail = if length < ROOM_FOR_ARROWS { outwards } else { -outwards };
        lines += &stroke(tip - across * 11.0, tip + across * 11.0);
        lines += &stroke(tip, tip + tail * 17.0);
        lines += &(stroke(tip, tip + tail * 7.0 + across * 3.5) + &stroke(tip, tip + tail * 7.0 - across * 3.5));
    }

    let (middle, half) = ((start + end) / 2.0, vec2(11.0 + 3.9 * label.chars().count() as f32, 12.0));
    // To the left or above, away from the detail drawing, unless that is near the picture's edge.
    let side = if across.x + across.y > 0.0 { -across } else { across };
    let offset = side * (reach + (side.x * half.x).abs() + (side.y * half.y).abs());
    let fits = |at: Vec2| at.x > half.x && at.y > half.y;
    let (side, tag) = if fits(middle + offset) { (side, middle + offset) } else { (-side, middle - offset) };
    view! {
        <g class="dimension">
            <path class="leader" d=stroke(middle + side * 13.0, tag) />
            <path class="halo" d=lines.clone() />
            <path class="line" d=lines />
            <rect x=tag.x - half.x y=tag.y - half.y width=2.0 * half.x height=2.0 * half.y rx="7" />
            <text x=tag.x y=tag.y>
                {label}
            </text>
        </g>
    }
}
