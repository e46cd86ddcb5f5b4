//! Whether two bodies overlap by more than a tolerance, whatever their tessellation.
//!
//! The points of a solid that are deeper than the tolerance are bounded by its faces' planes, each moved inwards by
//! that much. Cutting a triangle along those planes leaves cells that are wholly deep or wholly not, so one point
//! decides each. Faces that merely lie on each other are never cut, and so never count.

use std::ops::ControlFlow;

use super::distance::{near_triangles, plane_misses};
use super::triangle::Triangle;
use super::{Aabb, Body, BoundingVolume, Vec3, boxes};

/// A point in the overlap of `a`, moved by `shift`, and `b`, if they overlap by more than `tolerance`.
pub fn overlap(a: &Body, shift: Vec3, b: &Body, tolerance: f64) -> Option<Vec3> {
    let moved = a.bounds.translated(shift);
    if (moved.maxs - b.bounds.mins).min(b.bounds.maxs - moved.mins).min_element() <= tolerance {
        return None;
    }
    let deep = deep_point(a, shift, b, tolerance).or_else(|| Some(deep_point(b, -shift, a, tolerance)? + shift));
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
        let mut part = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (sign * self.height(from), sign * self.height(to));
            if start >= 0.0 {
                part.push(from);
            }
            if start * end < 0.0 {
                part.push(from.lerp(to, start / (start - end)));
            }
        }
        part
    }
}

/// A point of `a`'s surface more than `tolerance` inside `solid`.
fn deep_point(a: &Body, shift: Vec3, solid: &Body, tolerance: f64) -> Option<Vec3> {
    let core = boxes::grown(&solid.bounds, -tolerance);
    if solid.is_skin || core.extents().min_element() <= 0.0 {
        return None;
    }
    let is_deep =
        |p: Vec3| core.contains_local_point(p) && !solid.is_within(tolerance, p) && solid.contains(p, tolerance);
    // A connected surface that is nowhere cut is deep everywhere or nowhere.
    if let Some(corner) = a.vertices().next().map(|corner| corner + shift).filter(|&corner| is_deep(corner)) {
        return Some(corner);
    }
    let (mut near_runs, mut knives) = (Vec::new(), Vec::new());
    for run in a.runs_in(core.translated(-shift)) {
        let region = boxes::grown(&boxes::common(&a.runs[run as usize].translated(shift), &core), tolerance);
        near_runs.clear();
        near_runs.extend(solid.runs_where(|aabb| aabb.intersects(&region)));
        // Loading the solid's faces once pays when this run is the smaller.
        let faces: Option<Vec<Triangle>> = (near_runs.len() <= 8).then(|| {
            let faces = near_runs.iter().flat_map(|&run| solid.run(run));
            faces.filter(|face| face.bounds().intersects(&region) && !plane_misses(face, &region, tolerance)).collect()
        });
        if faces.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        for triangle in a.run(run).map(|triangle| triangle.moved(shift)) {
            if !triangle.bounds().intersects(&core) {
                continue;
            }
            let region = boxes::grown(&triangle.bounds(), tolerance);
            knives.clear();
            let mut sharpen = |face: &Triangle| {
                if face.bounds().intersects(&region) && !triangle.plane_clears(face, tolerance) {
                    // Both sides are tried, so that it does not matter how the file winds its faces.
                    let (normal, reach) = (face.normal(), boxes::grown(&face.bounds(), tolerance));
                    let both =
                        [tolerance, -tolerance].map(|by| Knife { origin: face.0[0] + normal * by, normal, reach });
                    knives.extend(both.into_iter().filter(|knife| knife.cuts(&triangle.0)));
                }
            };
            if let Some(faces) = &faces {
                faces.iter().for_each(sharpen);
            } else {
                let is_near = |aabb: &Aabb| aabb.intersects(&region) && !plane_misses(&triangle, aabb, tolerance);
                let runs = near_runs.iter().filter(|&&run| is_near(&solid.runs[run as usize]));
                runs.flat_map(|&run| solid.run(run)).for_each(|face| sharpen(&face));
            }
            if !knives.is_empty()
                && let Some(point) = search_cells(&triangle, &knives, &core, is_deep)
            {
                return Some(point);
            }
        }
    }
    None
}

fn search_cells(triangle: &Triangle, knives: &[Knife], core: &Aabb, is_deep: impl Fn(Vec3) -> bool) -> Option<Vec3> {
    let mut polygon = triangle.0.to_vec();
    for axis in Vec3::AXES {
        for (origin, sign) in [(core.mins, 1.0), (core.maxs, -1.0)] {
            let wall = Knife { origin, normal: axis, reach: *core };
            if wall.cuts(&polygon) {
                polygon = wall.side(&polygon, sign);
            }
        }
    }
    let mut cells = vec![(polygon, knives.to_vec())];
    let mut is_whole = true;
    while let Some((cell, mut knives)) = cells.pop() {
        let bounds = Aabb::from_points_ref(&cell);
        knives.retain(|knife| knife.reach.intersects(&bounds) && knife.cuts(&cell));
        let middle = cell.iter().sum::<Vec3>() / cell.len() as f64;
        if (std::mem::take(&mut is_whole) || knives.is_empty()) && is_deep(middle) {
            return Some(middle);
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
        a.crossings(b, |at| point = Some(at));
        point
    };
    let (mut point, mut overshoots) = (None, [false; 4]);
    near_triangles((a, shift), b, tolerance, |of_a, of_b| {
        point = point.or_else(|| crossing(of_a, of_b));
        let trials =
            [(of_a, of_b, tolerance), (of_a, of_b, -tolerance), (of_b, of_a, tolerance), (of_b, of_a, -tolerance)];
        for (reached, (triangle, face, by)) in overshoots.iter_mut().zip(trials) {
            *reached = *reached || crossing(triangle, &face.moved(face.normal() * by)).is_some();
        }
        point.filter(|_| overshoots == [true; 4]).map_or(ControlFlow::Continue(()), ControlFlow::Break)
    })
}
