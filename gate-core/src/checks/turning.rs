//! Turning spaces: the largest free square, circle or T of each room, found by branch and bound over all its floor.

use std::collections::{BTreeMap, BinaryHeap};
use std::f64::consts::{PI, SQRT_2};

use super::in_use::Survey;
use super::{Fault, span};
use crate::geometry::{Frame, Segment, Vec2, raised, sides};
use crate::parallel;
use crate::plan::{Figure, Layer};
use crate::report::Kind;
use crate::rules::{Scope, TurningRule, TurningShape};
use crate::scene::Space;
use crate::usage::{Storey, Usage};

/// Of the margin on each side, so a size is right to twice this.
const PRECISION: f64 = 0.002;

#[derive(Clone, Copy)]
struct Form {
    shape: TurningShape,
    size: f64,
    arm: f64,
}

/// How far a box about the origin can grow on every side before it meets the segment; negative if it must shrink.
fn box_margin(half: Vec2, Segment(a, b): Segment) -> f64 {
    let (aside, normal) = (a.min(b).max(-a.max(b)) - half, (b - a).perp());
    let across = (normal.dot(a).abs() - normal.abs().dot(half)) / normal.abs().element_sum();
    aside.max_element().max(if normal == Vec2::ZERO { f64::MIN } else { across })
}

impl Form {
    /// A T's own origin is where its stem meets its arms.
    fn stem_middle(&self) -> Vec2 {
        Vec2::new(0.0, (self.arm - self.size) / 2.0)
    }

    fn margin(&self, at: Vec2, edge: &Segment) -> f64 {
        let from = |middle: Vec2| Segment(edge.0 - middle, edge.1 - middle);
        match self.shape {
            TurningShape::Circle => edge.closest_to(at).distance(at) - self.size / 2.0,
            TurningShape::Square => box_margin(Vec2::splat(self.size / 2.0), from(at)),
            TurningShape::T => {
                let arms = Vec2::new(self.size, self.arm) / 2.0;
                box_margin(arms, from(at)).min(box_margin(Vec2::new(arms.y, arms.x), from(at + self.stem_middle())))
            }
        }
    }

    /// The number of directions to try, 15° apart.
    fn turns(&self) -> u32 {
        [6, 1, 24][self.shape as usize]
    }

    fn outline(&self, frame: Frame, size: f64) -> Vec<Vec2> {
        let (half, arm) = (size / 2.0, self.arm / 2.0);
        let corners = match self.shape {
            TurningShape::Square => return frame.corners(Vec2::splat(-half), Vec2::splat(half)).into(),
            TurningShape::Circle => (0..48).map(|step| heading(f64::from(step) * PI / 24.0) * half).collect(),
            TurningShape::T => {
                let side =
                    [Vec2::new(half, arm), Vec2::new(half, -arm), Vec2::new(arm, -arm), Vec2::new(arm, arm - size)];
                side.into_iter()
                    .chain(side.into_iter().rev().map(|corner| corner.with_x(-corner.x)))
                    .collect::<Vec<_>>()
            }
        };
        corners.into_iter().map(|corner| frame.world(corner)).collect()
    }
}

fn heading(angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos, sin)
}

/// The best place for the form if its margin there beats `to_beat`. It stops at the first place that is wide enough.
fn search(
    form: Form,
    frame: Frame,
    half: f64,
    edges: &[Segment],
    is_free: impl Fn(Vec2) -> bool,
    to_beat: f64,
) -> Option<(f64, Frame)> {
    let edges: Vec<Segment> = edges.iter().map(|edge| frame.local_segment(edge)).collect();
    let slope = if form.shape == TurningShape::Circle { SQRT_2 } else { 1.0 };
    let inradius = if form.shape == TurningShape::T { form.arm } else { form.size } / 2.0;
    let (mut best, mut place) = (to_beat, None);
    let (mut cells, mut waiting) = (vec![(Vec2::ZERO, half, edges)], BinaryHeap::from([(i64::MAX, 0)]));
    while let Some((_, cell)) = waiting.pop().filter(|&(bound, _)| bound as f64 / 1e6 > best + PRECISION && best < 0.0)
    {
        let (middle, half, edges) = (cells[cell].0, cells[cell].1 / 2.0, std::mem::take(&mut cells[cell].2));
        for at in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|way| middle + Vec2::from(way) * half) {
            let margins: Vec<f64> = edges.iter().map(|edge| form.margin(at, edge)).collect();
            let (least, is_free) = (margins.iter().copied().fold(form.size, f64::min), is_free(frame.world(at)));
            if is_free && least > best {
                (best, place) = (least, Some(Frame { origin: frame.world(at), ..frame }));
            }
            // From a place that is not free, the nearest free one is at an edge.
            let bound = if is_free { least } else { least.min(-inradius) } + slope * half;
            if bound > best + PRECISION {
                let near = edges.iter().zip(margins).filter(|(_, margin)| *margin <= least + 2.0 * slope * half);
                waiting.push(((bound * 1e6) as i64, cells.len()));
                cells.push((at, half, near.map(|(edge, _)| *edge).collect()));
            }
        }
    }
    Some((best, place?))
}

/// The margin of the best place in a space, and that place.
fn best_in(usage: &Usage, storey: &Storey, space: &Space, form: Form) -> Option<(f64, Frame)> {
    let (plan, outline) = (usage.scene.rooms.plans[storey.index].as_ref()?, space.outline);
    let around = crate::geometry::Rect {
        length: outline.length + 2.0 * form.size,
        width: outline.width + 2.0 * form.size,
        ..outline
    };
    let mut edges: Vec<Segment> =
        storey.edges_near(around.corners()).into_iter().map(|edge| storey.edges[edge].segment).collect();
    for hole in
        usage.apertures.iter().filter(|each| each.floor == storey.floor && each.is_doorway()).map(|each| &each.hole)
    {
        let (low, high) = hole.extent(0.0, 0.0);
        edges.extend(sides(&hole.frame().corners(low, high)).map(|(from, to)| Segment(from, to)));
    }
    let own = plan.space_at(space.centre);
    let is_free = |at: Vec2| plan.space_at(raised(at, 0.0)) == own && !storey.is_taken(at);
    (0..form.turns()).map(|turn| (turn % 4 * 6 + turn / 4, turn)).fold(
        None,
        |best: Option<(f64, Frame)>, (square_on_first, turn)| {
            let step = if form.shape == TurningShape::T { square_on_first } else { turn };
            let frame =
                Frame { origin: outline.centre, forward: outline.axis.rotate(heading(f64::from(step) * PI / 12.0)) };
            // A T is only ever asked whether it fits.
            let least = if form.shape == TurningShape::T { -3.0 * PRECISION } else { -form.size };
            search(form, frame, 0.71 * outline.length, &edges, is_free, best.map_or(least, |best| best.0)).or(best)
        },
    )
}

fn of_room(usage: &Usage, room: &str, spaces: &[&Space], (scope, rule): (Scope, &TurningRule)) -> Option<Survey> {
    let form =
        |&shape: &TurningShape| Form { shape, size: rule.size_mm / 1000.0, arm: rule.arm_mm.unwrap_or(0.0) / 1000.0 };
    let mut best: Option<(f64, Frame, Form, &Storey)> = None;
    for (form, space) in rule.shapes.iter().map(form).flat_map(|form| spaces.iter().map(move |space| (form, space))) {
        let storey = usage.storey_at(space.centre);
        if best.is_none_or(|best| best.0 < -PRECISION)
            && let Some((margin, frame)) =
                best_in(usage, storey, space, form).filter(|found| best.is_none_or(|best| found.0 > best.0))
        {
            best = Some((margin, frame, form, storey));
        }
    }
    let first = form(rule.shapes.first()?);
    let nowhere = (
        -first.size / 2.0,
        Frame { origin: spaces[0].outline.centre, forward: Vec2::Y },
        first,
        usage.storey_at(spaces[0].centre),
    );
    let (margin, frame, form, storey) = best.unwrap_or(nowhere);
    let (size, is_short) = (form.size + 2.0 * margin.min(0.0), margin < -PRECISION);
    let mut survey = Survey {
        figures: vec![(storey.index, Figure::new(Layer::Turning, form.outline(frame, size), is_short))],
        ..Survey::default()
    };
    if is_short {
        let word = |shape: &TurningShape| ["square", "circle", "T"][*shape as usize];
        let shapes = rule.shapes.iter().map(word).collect::<Vec<_>>().join(" or ");
        let message = format!(
            "the largest free {} in {room} is {} across; a {shapes} of {} wanted, to turn in",
            word(&form.shape),
            span(size),
            span(form.size)
        );
        let points = [-0.5, 0.5].map(|half| raised(frame.world(Vec2::X * size * half), storey.floor + 0.02));
        let fault = Fault::of_room(Kind::Walkway, room, points, form.size, message).under(&scope);
        survey.figures.push((storey.index, fault.dimension()));
        survey.faults.push(fault);
    }
    Some(survey)
}

pub fn check(usage: &Usage) -> Survey {
    let mut rooms: BTreeMap<&str, Vec<&Space>> = BTreeMap::new();
    usage
        .scene
        .rooms
        .spaces()
        .filter(|(room, space)| usage.is_lived_in(room) && !usage.storey_at(space.centre).is_too_large)
        .for_each(|(room, space)| rooms.entry(room).or_default().push(space));
    let asked = usage.rules.turning().flat_map(|rule| rooms.iter().map(move |(room, spaces)| (*room, spaces, rule)));
    let asked = asked.filter(|(room, _, (scope, _))| usage.applies_in(scope, Some(room)));
    parallel::filter_map(asked, |(room, spaces, rule)| of_room(usage, room, spaces, rule)).into_iter().collect()
}
