//! The depth of an overlap: the shortest straight shift that undoes it.

use std::ops::ControlFlow;

use super::distance::near_triangles;
use super::{Aabb, Body, Vec3, boxes, overlap};

type Span = (f64, f64);

/// Two bodies that overlap, and a point where they do.
#[derive(Clone, Copy)]
pub struct Clash<'a> {
    pub moving: &'a Body,
    pub fixed: &'a Body,
    pub at: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub direction: Vec3,
    pub distance: f64,
    /// The deepest place of the moving body, which the shift brings to the other's surface.
    pub from: Vec3,
}

/// The vertical, the contact normals and the bodies' own axes, for the few largest of the clashes.
fn axes(clashes: &[Clash]) -> Vec<Vec3> {
    let mut largest: Vec<&Clash> = clashes.iter().collect();
    largest.sort_by(|a, b| (b.moving.area * b.fixed.area).total_cmp(&(a.moving.area * a.fixed.area)));
    let mut axes = vec![Vec3::Y];
    for clash in largest.into_iter().take(3) {
        for body in [clash.fixed, clash.moving] {
            let (matrix, plan) = (body.pose.matrix3, body.plan());
            let own = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::normalize_or_zero);
            for axis in [body.normal_near(clash.at), plan.along(), plan.across()].into_iter().chain(own) {
                if axis != Vec3::ZERO && axes.iter().all(|known| known.dot(axis).abs() < 1.0 - 1e-10) {
                    axes.push(axis);
                }
            }
        }
    }
    axes
}

/// The shortest shift of the moving bodies, among the directions that are `allowed`, that frees all of `clashes`.
pub fn freeing_shift(clashes: &[Clash], tolerance: f64, allowed: impl Fn(Vec3) -> bool) -> Option<Shift> {
    // Moving clear of the other's whole extent always frees it, and is the exact depth for convex bodies.
    let mut shifts = Vec::new();
    for axis in axes(clashes) {
        let spans: Vec<_> = clashes.iter().map(|clash| (clash.moving.span(axis), clash.fixed.span(axis))).collect();
        for sign in [1.0, -1.0].into_iter().filter(|&sign| allowed(axis * sign)) {
            let clear = |(clash, &(moving, fixed)): (&Clash, &(Span, Span))| {
                let (rear, distance) =
                    if sign > 0.0 { (moving.0, fixed.1 - moving.0) } else { (moving.1, moving.1 - fixed.0) };
                let behind = (sign * (clash.at.dot(axis) - rear)).min(distance).max(0.0);
                Shift { direction: axis * sign, distance, from: clash.at - axis * sign * behind }
            };
            shifts.extend(clashes.iter().zip(&spans).map(clear).max_by(|a, b| a.distance.total_cmp(&b.distance)));
        }
    }
    shifts.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let mut best = *shifts.first()?;
    // A hollow body, such as a bookcase or a whole room, lets go long before that.
    for shift in shifts {
        if let Some(shorter) = earlier_release(clashes, shift.direction, best.distance, tolerance) {
            best = shorter;
        }
    }
    Some(best)
}

/// A shift along `direction` that frees the bodies and is clearly shorter than `limit`.
fn earlier_release(clashes: &[Clash], direction: Vec3, limit: f64, tolerance: f64) -> Option<Shift> {
    const PRECISION: f64 = 2e-6;
    let stuck_at = |distance: f64, tolerance: f64| {
        let shift = direction * distance;
        clashes.iter().find_map(|clash| Some(overlap(clash.moving, shift, clash.fixed, tolerance)? - shift))
    };
    // Trial shifts grow, since a long one may already have run into the next shelf.
    let (mut stuck, mut from, last) = (0.0, clashes[0].at, limit - 2.0 * tolerance);
    let mut free = loop {
        let trial = (4.0 * stuck + 2.0 * tolerance).max(1e-3).min(last);
        if trial <= stuck {
            return None;
        }
        match stuck_at(trial, tolerance) {
            Some(at) => (stuck, from) = (trial, at),
            None => break trial,
        }
    };
    // Within the tolerance is not yet free, so go on to where almost no overlap is left, if there is such a place.
    let fine = (0.05e-3f64).min(tolerance);
    let beyond = (free + 2.0 * tolerance).min(limit);
    let residue = if stuck_at(beyond, fine).is_none() {
        free = beyond;
        fine
    } else {
        tolerance
    };
    while free - stuck > PRECISION {
        let middle = (stuck + free) / 2.0;
        match stuck_at(middle, residue) {
            Some(at) => (stuck, from) = (middle, at),
            None => free = middle,
        }
    }
    (free + residue < limit - 2.0 * fine).then_some(Shift { direction, distance: free + residue, from })
}

/// The faces of a fixed body that lie in one plane, around where a moving body crosses them.
struct Crossed {
    at: Vec3,
    normal: Vec3,
    largest_area: f64,
    bounds: Aabb,
}

/// The widest of them, with their normals towards `middle`.
fn crossed_planes(clash: &Clash, middle: Vec3) -> Vec<Crossed> {
    const MOST_PLANES: usize = 32;
    let mut planes: Vec<Crossed> = Vec::new();
    near_triangles::<()>((clash.moving, Vec3::ZERO), clash.fixed, 0.0, |triangle, face| {
        let normal = face.normal() * (middle - face.0[0]).dot(face.normal()).signum();
        let holds_face =
            |plane: &&mut Crossed| plane.normal.dot(normal) > 0.9999 && (plane.at - face.0[0]).dot(normal).abs() < 1e-4;
        let (area, bounds) = (face.scaled_normal().length() / 2.0, face.bounds());
        if let Some(known) = planes.iter_mut().find(holds_face) {
            known.largest_area = known.largest_area.max(area);
            known.bounds = boxes::around([known.bounds, bounds]);
        } else {
            let mut crossing = None;
            triangle.crossings(face, |at| crossing = Some(at));
            planes.extend(crossing.map(|at| Crossed { at, normal, largest_area: area, bounds }));
            if planes.len() > MOST_PLANES {
                planes.sort_by(|a, b| b.largest_area.total_cmp(&a.largest_area));
                planes.pop();
            }
        }
        ControlFlow::Continue(())
    });
    planes
}

/// How far the moving bodies reach behind the faces that they cross most deeply, on the side away from `middle`.
///
/// No straight shift frees what is wedged in the corner or the doorway of a one-piece room, short of leaving it.
pub fn overshoot(clashes: &[Clash], middle: Vec3, tolerance: f64) -> Option<Shift> {
    const WIDE_FACE: f64 = 0.02;
    let behind = |clash: &Clash, plane: Crossed| {
        let faces = boxes::grown(&plane.bounds, 1e-3);
        let shift = |from: Vec3| Shift { direction: plane.normal, distance: (plane.at - from).dot(plane.normal), from };
        // What passes a pillar is beyond the plane of its side, and not behind that side.
        let is_behind = |shift: &Shift| faces.contains_local_point(shift.from + shift.direction * shift.distance);
        let deepest = clash.moving.vertices().map(shift).filter(is_behind);
        Some((plane.largest_area.min(WIDE_FACE), deepest.max_by(|a, b| a.distance.total_cmp(&b.distance))?))
    };
    let shifts = clashes
        .iter()
        .flat_map(|clash| crossed_planes(clash, middle).into_iter().filter_map(move |plane| behind(clash, plane)));
    shifts
        .filter(|(_, shift)| shift.distance > tolerance)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.distance.total_cmp(&b.1.distance)))
        .map(|(_, shift)| shift)
}
