//! Whether two bodies overlap by more than a tolerance, whatever their tessellation.
//!
//! The points of a solid that are deeper than the tolerance are bounded by its faces' planes, each moved inwards by
//! that much. Cutting a triangle along those planes leaves cells that are wholly deep or wholly not, so one point
//! decides each. Faces that merely lie on each other are never cut, and so never count.

use std::ops::ControlFlow;

use super::distance::{near_triangles, plane_misses};
use super::shape::RUN;
use super::triangle::Triangle;
use super::{Aabb, Body, BoundingVolume, Vec3, boxes};

/// A point in the overlap of `a`, moved by `shift`, and `b`, if they overlap by more than `tolerance`.
pub fn overlap(a: &Body, shift: Vec3, b: &Body, tolerance: f64) -> Option<Vec3> {
    let moved = a.bounds.translated(shift);
    if (moved.maxs - b.bounds.mins).min(b.bounds.maxs - moved.mins).min_element() <= tolerance {
        return None;
    }
    let either_way = |search: fn(&Body, Vec3, &Body, f64) -> Option<Vec3>| {
        search(a, shift, b, tolerance).or_else(|| Some(search(b, -shift, a, tolerance)? + shift))
    };
    let deep = either_way(deep_corner).or_else(|| either_way(deep_point));
    let is_thick = |body: &Body| body.mean_thickness() > 3.0 * tolerance;
    deep.or_else(|| if is_thick(a) || is_thick(b) { None } else { piercing(a, shift, b, tolerance) })
}

/// A face's plane moved into the solid, and the region in which it matters.
#[derive(Clone, Copy)]
struct Knife {
    origin: Vec3,
    normal: Vec3,
    reach: Aabb,
}

impl Knife {
    fn height(&self, point: Vec3) -> f64 {
        (point - self.origin).dot(self.normal)
    }

    fn cuts(&self, polygon: &[Vec3]) -> bool {
        polygon.iter().any(|&p| self.height(p) > 1e-9) && polygon.iter().any(|&p| self.height(p) < -1e-9)
    }

    /// The part of a convex polygon on the side that `sign` gives.
    fn side(&self, polygon: &[Vec3], sign: f64) -> Vec<Vec3> {
        super::clip(polygon, |point| sign * self.height(point))
    }
}

/// The box in which a point can be more than `tolerance` inside `solid`.
fn core(solid: &Body, tolerance: f64) -> Option<Aabb> {
    Some(boxes::grown(&solid.bounds, -tolerance)).filter(|core| !solid.is_skin && core.extents().min_element() > 0.0)
}

/// One of a few corners of `a` that is more than `tolerance` inside `solid`. This finds most overlaps at once, and
/// all those where no face is cut: such a surface is deep everywhere or nowhere.
fn deep_corner(a: &Body, shift: Vec3, solid: &Body, tolerance: f64) -> Option<Vec3> {
    const SAMPLES: usize = 12;
    let core = core(solid, tolerance)?;
    let corners = a.runs_in(core.translated(-shift)).filter_map(|run| Some(a.run(run).next()?.0[0] + shift));
    let corners: Vec<Vec3> = corners.filter(|&corner| core.contains_local_point(corner)).collect();
    let mut samples = corners.iter().copied().step_by(corners.len() / SAMPLES + 1);
    samples.find(|&corner| solid.contains(corner, tolerance) && !solid.is_within(tolerance, corner))
}

/// A point of `a`'s surface more than `tolerance` inside `solid`, among the faces that come near the solid's.
fn deep_point(a: &Body, shift: Vec3, solid: &Body, tolerance: f64) -> Option<Vec3> {
    let core = core(solid, tolerance)?;
    let is_inside = |point: Vec3| core.contains_local_point(point) && solid.contains(point, tolerance);
    let (mut own, mut around_run, mut outside) = (Vec::new(), Vec::new(), Vec::new());
    // Copies of one mesh lie on each other face by face, and no point of such a face is deep.
    let lies_on_its_twin = |&run: &u32| {
        let is_on = |(own, twin): (Triangle, Triangle)| {
            own.0
                .iter()
                .zip(twin.0)
                .all(|(corner, twin)| (corner + shift).distance_squared(twin) < tolerance * tolerance)
        };
        a.runs.len() == solid.runs.len()
            && a.run(run).zip(solid.run(run)).all(is_on)
            && a.run(run).count() == solid.run(run).count()
    };
    for run in a.runs_in(core.translated(-shift)).filter(|run| !lies_on_its_twin(run)) {
        let region = boxes::grown(&boxes::common(&a.runs[run as usize].translated(shift), &core), tolerance);
        let mut near_runs = solid.runs_where(|aabb| aabb.intersects(&region)).peekable();
        if near_runs.peek().is_none() {
            continue;
        }
        own.clear();
        own.extend(
            a.run(run).map(|triangle| triangle.moved(shift)).filter(|triangle| triangle.bounds().intersects(&core)),
        );
        // The box of a few large faces may hold all of a fine solid, and their planes only a slice of it.
        let is_cut =
            |&run: &u32| own.iter().any(|triangle| !plane_misses(triangle, &solid.runs[run as usize], tolerance));
        let faces = near_runs.filter(is_cut).flat_map(|run| solid.run(run)).map(|face| (face, face.bounds()));
        around_run.clear();
        around_run.extend(
            faces.filter(|(face, bounds)| bounds.intersects(&region) && !plane_misses(face, &region, tolerance)),
        );
        let mut around_triangle = Vec::new();
        outside.drain(..outside.len().saturating_sub(3 * RUN));
        for triangle in own.iter().filter(|_| !around_run.is_empty()) {
            let region = boxes::grown(&triangle.bounds(), tolerance);
            let is_near = |(face, bounds): &&(Triangle, Aabb)| {
                bounds.intersects(&region)
                    && !triangle.plane_clears(face, tolerance)
                    && !face.plane_clears(triangle, tolerance)
            };
            around_triangle.clear();
            around_triangle.extend(
                around_run.iter().filter(is_near).map(|(face, bounds)| (face, boxes::grown(bounds, tolerance))),
            );
            if let Some(point) = search_cells(triangle, &around_triangle, &core, tolerance, is_inside, &mut outside) {
                return Some(point);
            }
        }
    }
    None
}

/// `faces` are those of the solid that may come within `tolerance` of the triangle, each with the box of that reach.
/// `outside` are corners of triangles that lie wholly outside it, and so vouch for their neighbours.
fn search_cells(
    triangle: &Triangle,
    faces: &[(&Triangle, Aabb)],
    core: &Aabb,
    tolerance: f64,
    is_inside: impl Fn(Vec3) -> bool,
    outside: &mut Vec<Vec3>,
) -> Option<Vec3> {
    let is_uncrossed =
        faces.iter().all(|(face, _)| face.plane_clears(triangle, 0.0) || triangle.plane_clears(face, 0.0));
    if is_uncrossed && !faces.is_empty() && outside.iter().rev().any(|corner| triangle.0.contains(corner)) {
        outside.extend(triangle.0);
        return None;
    }
    let mut knives = Vec::new();
    for &(face, reach) in faces {
        // Both sides are tried, so that it does not matter how the file winds its faces.
        let normal = face.normal();
        let both = [tolerance, -tolerance].map(|by| Knife { origin: face.0[0] + normal * by, normal, reach });
        knives.extend(both.into_iter().filter(|knife| knife.cuts(&triangle.0)));
    }
    if knives.is_empty() {
        return None;
    }
    let mut polygon = triangle.0.to_vec();
    for axis in Vec3::AXES {
        for (origin, sign) in [(core.mins, 1.0), (core.maxs, -1.0)] {
            let wall = Knife { origin, normal: axis, reach: *core };
            if wall.cuts(&polygon) {
                polygon = wall.side(&polygon, sign);
            }
        }
    }
    let is_near = |(face, reach): &(&Triangle, Aabb), point: Vec3| {
        reach.contains_local_point(point) && face.closest_to(point).distance_squared(point) <= tolerance * tolerance
    };
    let mut cells = vec![(polygon, knives)];
    let mut is_first = true;
    while let Some((cell, mut knives)) = cells.pop() {
        let is_whole = std::mem::take(&mut is_first);
        let middle = cell.iter().sum::<Vec3>() / cell.len() as f64;
        let near_face = faces.iter().find(|face| is_near(face, middle));
        // What is near one face is convex, so it holds a cell if it holds the corners.
        if near_face.is_some_and(|face| cell.iter().all(|&corner| is_near(face, corner))) {
            continue;
        }
        let bounds = Aabb::from_points_ref(&cell);
        knives.retain(|knife| knife.reach.intersects(&bounds) && knife.cuts(&cell));
        if near_face.is_none() && (is_whole || knives.is_empty()) && is_inside(middle) {
            return Some(middle);
        }
        if is_whole && is_uncrossed && (near_face.is_none() || !is_inside(middle)) {
            outside.extend(triangle.0);
            return None;
        }
        if !knives.is_empty() {
            let knife = knives.remove(knives.len() / 2);
            cells.push((knife.side(&cell, 1.0), knives.clone()));
            cells.push((knife.side(&cell, -1.0), knives));
        }
    }
    None
}

/// A point where two thin or open surfaces cross, if each goes on for more than `tolerance` on both sides of the other.
fn piercing(a: &Body, shift: Vec3, b: &Body, tolerance: f64) -> Option<Vec3> {
    let crossing = |a: &Triangle, b: &Triangle| {
        let mut point = None;
        if !a.plane_clears(b, 0.0) && !b.plane_clears(a, 0.0) {
            a.crossings(b, |at| point = Some(at));
        }
        point
    };
    let (mut point, mut overshoots) = (None, [false; 4]);
    near_triangles((a, shift), b, tolerance, |of_a, of_b| {
        point = point.or_else(|| crossing(of_a, of_b));
        for (sides, (triangle, face)) in overshoots.chunks_mut(2).zip([(of_a, of_b), (of_b, of_a)]) {
            let normal = face.normal();
            let (low, high) = triangle.span(face.0[0], normal);
            for (reached, by) in sides.iter_mut().zip([tolerance, -tolerance]) {
                *reached =
                    *reached || (low..=high).contains(&by) && crossing(triangle, &face.moved(normal * by)).is_some();
            }
        }
        point.filter(|_| overshoots == [true; 4]).map_or(ControlFlow::Continue(()), ControlFlow::Break)
    })
}
