use super::fault::length;
use super::{Fault, Gate};
use crate::geometry::Vec3;
use crate::report::Kind;
use crate::rules::{Measure, Ranges, Scope, SizeRule};
use crate::scene::{Object, Scene, tolerance};

pub const EXPLANATION: &str = "\
A dimension is outside the range for the object's class: a chair's seat is not 420 to 490 mm high. The ranges are the \
`sizes` of the rules. A seat or top is measured at its main level surface, from the object's own lowest point, or \
from the floor if it hangs on a wall.

Only objects whose name or `extras` give their class are measured; the report's `coverage` counts the others.

To mend it, resize the object, or give it the class that it really has: a bar stool is not a wrong chair.";

/// The fault, if the distance between `points` is outside the rule's ranges. `sentence` states the measured length.
pub fn out_of_range(
    kind: Kind,
    object: usize,
    (scope, rule): (&Scope, &SizeRule),
    points: [Vec3; 2],
    sentence: impl Fn(String) -> String,
) -> Option<Fault> {
    let (measured, ranges) = (points[0].distance(points[1]), Ranges::new(&rule.ranges_mm, rule.least_mm));
    let limit = ranges.nearest(measured);
    let fault =
        || Fault::new(kind, object, points, limit, format!("{}; {ranges} is wanted", sentence(length(measured))));
    ((measured - limit).abs() > tolerance(0.0)).then(|| fault().under(scope))
}

pub fn applies(scene: &Scene, object: &Object, scope: &Scope) -> bool {
    let is_among = |classes: &[String]| classes.iter().any(|class| scene.is(object, class));
    object.is_class_certain && is_among(scope.classes) && !is_among(scope.except)
}

/// A point on the level surface that covers most of the object's plan.
pub fn main_surface(scene: &Scene, object: &Object) -> Option<Vec3> {
    const SAME_LEVEL: f64 = 0.025;
    let top = |origin: Vec3| {
        let hits = object.pieces.iter().filter_map(|&piece| scene.pieces[piece].cast(origin, Vec3::NEG_Y, f64::MAX));
        let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        (hit.normal.y.abs() > 0.9).then(|| origin - Vec3::Y * hit.distance)
    };
    let mut points: Vec<Vec3> = object.plan.grid(7, 0.6, object.bounds.maxs.y + 0.01).filter_map(top).collect();
    points.sort_by(|a, b| a.y.total_cmp(&b.y));
    let level = |first: usize| &points[first..points.partition_point(|point| point.y <= points[first].y + SAME_LEVEL)];
    let widest = (0..points.len()).rev().map(level).max_by_key(|level| level.len())?;
    widest.get(widest.len() / 2).copied()
}

pub fn measure(scene: &Scene, index: usize, rule: (&Scope, &SizeRule)) -> Option<Fault> {
    let object = &scene.objects[index];
    let (plan, bottom, top) = (&object.plan, object.bounds.mins.y, object.bounds.maxs.y);
    let across = |axis: Vec3, size: f64| [-0.5, 0.5].map(|half| plan.middle_at(top) + axis * size * half);
    let (points, subject, adjective) = match rule.1.measure {
        Measure::Height => ([plan.middle_at(top), plan.middle_at(bottom)], "", "high"),
        Measure::Width => (across(plan.along(), plan.length), "", "wide"),
        Measure::Depth => (across(plan.across(), plan.width), "", "deep"),
        Measure::SurfaceHeight => {
            let on_top = main_surface(scene, object)?;
            let base = if object.stands() { None } else { scene.floor_under(on_top) };
            let subject = if scene.is(object, "seating") { "the seat of " } else { "the top of " };
            ([on_top, on_top.with_y(base.unwrap_or(bottom))], subject, "high")
        }
        _ => return None,
    };
    out_of_range(Kind::Size, index, rule, points, |size| format!("{subject}{} is {size} {adjective}", object.name))
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let scene = gate.scene;
    let per_object = gate.each(|index, object| {
        let rules = gate.rules.sizes().filter(|(scope, rule)| !rule.needs_layout() && applies(scene, object, scope));
        Some(rules.filter_map(|(scope, rule)| measure(scene, index, (&scope, rule))).collect::<Vec<_>>())
    });
    per_object.into_iter().flatten().collect()
}
