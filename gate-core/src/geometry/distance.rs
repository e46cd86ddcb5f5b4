//! Distances between two bodies' surfaces, triangle to triangle. Surfaces that cross are at distance zero.

use std::ops::ControlFlow;

use super::triangle::Triangle;
use super::{Aabb, Body, Vec3, boxes};

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub distance: f64,
    pub from: Vec3,
    pub to: Vec3,
}

/// Visits the pairs of triangles, one of `a` moved by `shift` and one of `b`, that may be within `reach`.
pub(super) fn near_triangles<T>(
    (a, shift): (&Body, Vec3),
    b: &Body,
    reach: f64,
    mut visit: impl FnMut(&Triangle, &Triangle) -> ControlFlow<T>,
) -> Option<T> {
    // The finer body is only scanned, so that a vase on a table needs no tree at all.
    if a.runs.len() >= b.runs.len() {
        scan((a, shift), (b, Vec3::ZERO), reach, visit)
    } else {
        scan((b, Vec3::ZERO), (a, shift), reach, |of_b, of_a| visit(of_a, of_b))
    }
}

fn scan<T>(
    (fine, fine_shift): (&Body, Vec3),
    (coarse, coarse_shift): (&Body, Vec3),
    reach: f64,
    mut visit: impl FnMut(&Triangle, &Triangle) -> ControlFlow<T>,
) -> Option<T> {
    let near = |a: &Aabb, b: &Aabb| boxes::gap_squared(a, b) <= reach * reach;
    let region = boxes::grown(&coarse.bounds, reach).translated(coarse_shift - fine_shift);
    let (mut own, mut others) = (Vec::<(Triangle, Aabb)>::new(), Vec::new());
    let load = |into: &mut Vec<_>, body: &Body, run, shift| {
        into.clear();
        into.extend(body.run(run).map(|triangle| triangle.moved(shift)).map(|triangle| (triangle, triangle.bounds())));
    };
    let mut loaded = None;
    for run in fine.runs_in(region) {
        let run_box = fine.runs[run as usize].translated(fine_shift);
        let seen_from_coarse = run_box.translated(-coarse_shift);
        own.clear();
        for other_run in coarse.runs_where(|aabb| near(aabb, &seen_from_coarse)) {
            if loaded.replace(other_run) != Some(other_run) {
                load(&mut others, coarse, other_run, coarse_shift);
            }
            for (other, other_box) in &others {
                if !near(other_box, &run_box) || plane_misses(other, &run_box, reach) {
                    continue;
                }
                if own.is_empty() {
                    load(&mut own, fine, run, fine_shift);
                }
                for (triangle, _) in own.iter().filter(|(_, aabb)| near(aabb, other_box)) {
                    if !other.plane_clears(triangle, reach)
                        && !triangle.plane_clears(other, reach)
                        && let ControlFlow::Break(found) = visit(triangle, other)
                    {
                        return Some(found);
                    }
                }
            }
        }
    }
    None
}

/// Whether the triangle's plane passes the box at more than `reach`. A turned wall's own box says little.
pub(super) fn plane_misses(triangle: &Triangle, aabb: &Aabb, reach: f64) -> bool {
    let normal = triangle.scaled_normal();
    let clearance = (aabb.center() - triangle.0[0]).dot(normal).abs() - aabb.half_extents().dot(normal.abs());
    clearance > 0.0 && clearance * clearance > reach * reach * normal.length_squared()
}

/// Whether the surfaces come within `reach` of each other.
pub fn touch(a: &Body, b: &Body, reach: f64) -> bool {
    let stop_if_near = |of_a: &Triangle, of_b: &Triangle| {
        if of_a.is_within(reach, of_b) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    near_triangles((a, Vec3::ZERO), b, reach, stop_if_near).is_some()
}

/// The corners of the patches where `a` is within `reach` of `b`, as points of `a`.
pub fn contact_points(a: &Body, b: &Body, reach: f64) -> Vec<Vec3> {
    let mut points = Vec::new();
    near_triangles::<()>((a, Vec3::ZERO), b, reach, |of_a, of_b| {
        // Most of a fine mesh lies wholly on one face of a coarse one.
        let lies_on = |small: &Triangle, large: &Triangle| {
            small.0.iter().all(|&corner| large.closest_to(corner).distance_squared(corner) <= reach * reach)
        };
        if lies_on(of_a, of_b) {
            points.extend(of_a.0);
        } else if lies_on(of_b, of_a) {
            points.extend(of_b.0.map(|corner| of_a.closest_to(corner)));
        } else {
            of_a.near_points(of_b, |from, to| {
                if from.distance_squared(to) <= reach * reach && points.last() != Some(&from) {
                    points.push(from);
                }
            });
        }
        ControlFlow::Continue(())
    });
    points
}

/// A few of the [`contact_points`], found at a small share of the cost.
pub fn some_contact_points(a: &Body, b: &Body, reach: f64) -> Vec<Vec3> {
    let corners = a.runs_in(boxes::grown(&b.bounds, reach)).filter_map(|run| Some(a.run(run).next()?.0[0]));
    corners.filter(|&corner| b.is_within(reach, corner)).collect()
}

fn closest(a: &Triangle, b: &Triangle) -> Gap {
    let mut best = (f64::INFINITY, Vec3::ZERO, Vec3::ZERO);
    a.near_points(b, |from, to| {
        if from.distance_squared(to) < best.0 {
            best = (from.distance_squared(to), from, to);
        }
    });
    Gap { distance: best.0.sqrt(), from: best.1, to: best.2 }
}

/// The shortest gap from `a` to `b`, if it is less than `reach`.
pub fn nearest(a: &Body, b: &Body, reach: f64) -> Option<Gap> {
    // Parallel faces tie everywhere; without this margin rounding would have every pair of them measured.
    const TIE: f64 = 1e-7;
    let between_runs = |run: u32, other_run: u32, mut reach: f64| {
        let mut best = None;
        let others: Vec<Triangle> = b.run(other_run).collect();
        for triangle in a.run(run) {
            for other in &others {
                let limit = reach - TIE;
                if boxes::gap(&triangle.bounds(), &other.bounds()) < limit && !other.plane_clears(&triangle, limit) {
                    let gap = closest(&triangle, other);
                    if gap.distance < reach {
                        (reach, best) = (gap.distance, Some((gap.distance, gap)));
                    }
                }
            }
        }
        best
    };
    let from_run = |run: u32, reach: f64| {
        let to_box = |aabb: &Aabb| boxes::gap(aabb, &a.runs[run as usize]) + TIE;
        b.best_of_runs(reach, to_box, |other, reach| between_runs(run, other, reach))
    };
    a.best_of_runs(reach, |aabb| boxes::gap(aabb, &b.bounds) + TIE, from_run).map(|(_, gap)| gap)
}
