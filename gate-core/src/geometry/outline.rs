//! The outline in plan of what some bodies have between two heights.
//!
//! Coarse cells find which way the outline runs. Each keeps its outermost points in eight directions, and the outline
//! joins those, so its corners are the bodies' own and not the cells'.

use parry3d::glamx::Vec2 as Point;

use super::shape::widen;
use super::{Body, Frame, Rect, Vec2, Vec3, clip_between, sides, simplified};

const CELL: f64 = 0.04;
const MOST_CELLS: f64 = 4e6;
const EXACT_TO: f64 = 0.001;
/// Twice its area over its border's length. A narrower hole is the inside of a wall.
const NARROWEST_HOLE: f64 = 0.35;

/// Anticlockwise from east, with the diagonals between them.
struct Extremes {
    reach: [f32; 8],
    points: [Point; 8],
}

struct Canvas {
    frame: Frame,
    side: f64,
    columns: usize,
    rows: usize,
    /// For each cell, one more than its index in `extremes`, or zero.
    cells: Vec<u32>,
    extremes: Vec<Extremes>,
}

impl Canvas {
    fn over(area: &Rect) -> Self {
        let side = CELL.max((area.area() / MOST_CELLS).sqrt()).max(area.length / 1e4);
        let half = Vec2::new(area.width, area.length) / 2.0 + 2.37 * side;
        let [columns, rows] = half.to_array().map(|half| (2.0 * half / side) as usize + 1);
        let frame =
            Frame { origin: Frame { origin: area.centre, forward: area.axis }.world(-half), forward: area.axis };
        Self { frame, side, columns, rows, cells: vec![0; columns * rows], extremes: Vec::new() }
    }

    /// The outermost cells stay empty, so that every other has eight neighbours.
    #[inline]
    fn mark(&mut self, point: Point) {
        let (column, row) = (point.x as usize, point.y as usize);
        if column.wrapping_sub(1) >= self.columns - 2 || row.wrapping_sub(1) >= self.rows - 2 {
            return;
        }
        let (sum, difference) = (point.x + point.y, point.y - point.x);
        let reach = [point.x, sum, point.y, difference, -point.x, -sum, -point.y, -difference];
        let cell = &mut self.cells[row * self.columns + column];
        let Some(known) = self.extremes.get_mut((*cell as usize).wrapping_sub(1)) else {
            self.extremes.push(Extremes { reach, points: [point; 8] });
            *cell = self.extremes.len() as u32;
            return;
        };
        if reach.iter().zip(&known.reach).fold(false, |any, (new, old)| any | (new > old)) {
            for ((most, extreme), reach) in known.reach.iter_mut().zip(&mut known.points).zip(reach) {
                if reach > *most {
                    (*most, *extreme) = (reach, point);
                }
            }
        }
    }

    fn line(&mut self, from: Point, to: Point) {
        let (low, high) = (Vec2::ZERO, Vec2::new(self.columns as f64, self.rows as f64));
        let whole = super::Segment(from.as_dvec2(), to.as_dvec2());
        let Some(part) = whole.shares_within(low, high).map(|shares| whole.part(shares)) else { return };
        let (from, to) = (part.0.as_vec2(), part.1.as_vec2());
        let steps = (1.05 * (to - from).abs().max_element()) as usize + 1;
        (0..=steps).for_each(|step| self.mark(from.lerp(to, step as f32 / steps as f32)));
    }

    fn draw(&mut self, body: &Body, (low, high): (f64, f64)) {
        let ways =
            [self.frame.forward.perp() / self.side, self.frame.forward / self.side].map(|way| super::raised(way, 0.0));
        let to_canvas = parry3d::glamx::DMat3::from_cols(ways[0], ways[1], Vec3::Y).transpose();
        let (turn, shift) = (
            to_canvas * body.pose.matrix3,
            to_canvas * (body.pose.translation - super::raised(self.frame.origin, low)),
        );
        let placed: Vec<_> =
            body.shape.positions.iter().map(|&position| (turn * widen(position) + shift).as_vec3()).collect();
        let top = (high - low) as f32;
        placed.iter().filter(|corner| (0.0..=top).contains(&corner.z)).for_each(|corner| self.mark(corner.truncate()));
        for &[a, b, c] in body.corners() {
            let (a, b, c) = (placed[a as usize], placed[b as usize], placed[c as usize]);
            let (least, most) = (a.min(b).min(c), a.max(b).max(c));
            if most.z < 0.0 || least.z > top {
                continue;
            }
            if least.z < 0.0 || most.z > top {
                let part = clip_between(&[a.as_dvec3(), b.as_dvec3(), c.as_dvec3()], 2, 0.0, high - low);
                self.polygon(&part.iter().map(|corner| corner.truncate().as_vec2()).collect::<Vec<_>>());
            } else if (most - least).truncate().max_element() > 1.0 {
                self.polygon(&[a.truncate(), b.truncate(), c.truncate()]);
            }
        }
    }

    /// An upright face is one line from above, and is drawn once.
    fn polygon(&mut self, corners: &[Point]) {
        let Some(&first) = corners.first() else { return };
        let farthest = |from: Point| {
            corners.iter().fold(
                from,
                |far, &next| if next.distance_squared(from) > far.distance_squared(from) { next } else { far },
            )
        };
        let (from, to) = (farthest(first), farthest(farthest(first)));
        if corners.iter().all(|&corner| (to - from).perp_dot(corner - from).abs() <= 0.01 * from.distance(to)) {
            self.line(from, to);
        } else {
            sides(corners).for_each(|(from, to)| self.line(from, to));
        }
    }

    /// Follows the border from one side of a cell round to it again. Returns its points, and whether it is a hole's.
    fn follow(&self, start: (usize, usize), followed: &mut [u8]) -> (Vec<Vec2>, bool) {
        let strides = [1, self.columns, usize::MAX, self.columns.wrapping_neg()];
        let step = |cell: usize, way: usize| cell.wrapping_add(strides[way % 4]);
        let ((mut cell, mut outward), mut points, mut turns) = (start, Vec::new(), 0);
        loop {
            let index = self.cells[cell] as usize - 1;
            followed[index] |= 1 << outward;
            points.push(self.extremes[index].points[2 * outward].as_dvec2());
            let ahead = step(cell, outward + 1);
            if self.cells[step(ahead, outward)] != 0 {
                (cell, outward, turns) = (step(ahead, outward), (outward + 3) % 4, turns - 1);
            } else if self.cells[ahead] != 0 {
                cell = ahead;
            } else {
                points.push(self.extremes[index].points[2 * outward + 1].as_dvec2());
                (outward, turns) = ((outward + 1) % 4, turns + 1);
            }
            if (cell, outward) == start {
                return (points, turns < 0);
            }
        }
    }

    fn loops(&self, with_holes: bool) -> Vec<Vec<Vec2>> {
        let (mut followed, mut loops) = (vec![0u8; self.extremes.len()], Vec::new());
        for cell in (0..self.cells.len()).filter(|&cell| self.cells[cell] != 0 && self.cells[cell + 1] == 0) {
            if followed[self.cells[cell] as usize - 1] & 1 != 0 {
                continue;
            }
            let (mut points, is_hole) = self.follow((cell, 0), &mut followed);
            let [area, length] = sides(&points)
                .fold([0.0; 2], |[area, length], (a, b)| [area + a.perp_dot(b) / 2.0, length + a.distance(b)]);
            if !is_hole || with_holes && 2.0 * area.abs() / length * self.side > NARROWEST_HOLE {
                // From a true corner, since the first point is always kept.
                let farthest = (0..points.len())
                    .max_by(|&a, &b| points[a].length_squared().total_cmp(&points[b].length_squared()));
                points.rotate_left(farthest.unwrap_or(0));
                points.push(points[0]);
                let mut corners = simplified(&points, EXACT_TO / self.side);
                corners.pop();
                loops
                    .push(sharpened(&corners).into_iter().map(|corner| self.frame.world(corner * self.side)).collect());
            }
        }
        loops
    }
}

/// The border cuts across an inside corner. This puts the corner back where two longer sides meet. In cells.
fn sharpened(corners: &[Vec2]) -> Vec<Vec2> {
    const LONGEST_CUT: f64 = 3.0;
    let (mut sharp, count) = (corners.to_vec(), corners.len());
    for index in 0..count {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| corners[(index + step) % count]);
        let is_inside = (b - a).perp_dot(c - b) < 0.0 && (c - b).perp_dot(d - c) < 0.0;
        if is_inside && b.distance(c) < LONGEST_CUT.min(a.distance(b)).min(c.distance(d)) {
            let corner = a + (b - a) * ((c - a).perp_dot(d - c) / (b - a).perp_dot(d - c));
            if corner.distance(b) < LONGEST_CUT {
                (sharp[(index + 1) % count], sharp[(index + 2) % count]) = (corner, corner);
            }
        }
    }
    sharp.dedup();
    sharp
}

/// Closed loops, as far as the bodies lie in `area`. Without holes, a table is all that is under its top.
pub fn outline<'a>(
    bodies: impl Iterator<Item = &'a Body>,
    area: &Rect,
    heights: (f64, f64),
    with_holes: bool,
) -> Vec<Vec<Vec2>> {
    let mut canvas = Canvas::over(area);
    let bodies: Vec<&Body> =
        bodies.filter(|body| body.bounds.maxs.y > heights.0 && body.bounds.mins.y < heights.1).collect();
    // Most of a table or a sofa is over or under one slab, and adds nothing to it.
    let largest = bodies.iter().copied().max_by(|a, b| a.plan().area().total_cmp(&b.plan().area()));
    let fills_its_plan = |body: &&Body| {
        let inner = Rect { length: body.plan().length - 0.01, width: body.plan().width - 0.01, ..*body.plan() };
        inner.grid(3, 1.0, heights.1).all(|above| body.cast(above, Vec3::NEG_Y, heights.1 - heights.0).is_some())
    };
    let slab = largest.filter(|_| bodies.len() > 1 && !with_holes).filter(fills_its_plan);
    let is_hidden = |body: &Body| {
        slab.is_some_and(|slab| !std::ptr::eq(slab, body) && slab.plan().margin_around(body.plan()) > -EXACT_TO)
    };
    bodies.into_iter().filter(|body| !is_hidden(body)).for_each(|body| canvas.draw(body, heights));
    canvas.loops(with_holes)
}
