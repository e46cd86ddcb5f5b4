//! How far boxes can turn about an axis, or slide, before they meet a triangle.
//!
//! In the mover's own coordinates it turns about z, from x towards y, and slides along y. Cut to a box's stretch of the
//! axis, a triangle is a polygon in a plane, and the two first meet where a corner of one crosses a side of the other.

use std::f64::consts::TAU;

use super::{Aabb, Affine, Body, BoundingVolume, Triangle, Vec2, Vec3, clip, clip_between, sides};

pub struct Mover {
    pub to_world: Affine,
    pub blocks: Vec<Aabb>,
    pub slides: bool,
    /// Whatever is at a lesser y is behind the closed front, and not in its way.
    pub front: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// In radians, or in metres for what slides.
    pub travel: f64,
    pub at: Vec3,
}

/// Visits the points where a circle about the origin crosses a line.
fn crossings(radius_squared: f64, (from, to): (Vec2, Vec2), mut visit: impl FnMut(Vec2)) {
    let span = to - from;
    let (square, half) = (span.length_squared(), from.dot(span));
    let discriminant = half * half - square * (from.length_squared() - radius_squared);
    if discriminant >= 0.0 && square > 0.0 {
        let shares = [-1.0, 1.0].map(|sign| (sign * discriminant.sqrt() - half) / square);
        shares.into_iter().filter(|share| (0.0..=1.0).contains(share)).for_each(|share| visit(from + span * share));
    }
}

fn first_when_turning(block: &Aabb, triangle: &[Vec3]) -> Option<Stop> {
    let polygon = clip_between(triangle, 2, block.mins.z, block.maxs.z);
    let (low, high) = (block.mins.truncate(), block.maxs.truncate());
    let corners = [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)];
    let mut first: Option<Stop> = None;
    let mut meet = |own: Vec2, other: Vec2, z: f64| {
        let angle = libm::atan2(own.perp_dot(other), own.dot(other));
        let travel = if angle < -1e-9 { angle + TAU } else { angle.max(0.0) };
        first = first.filter(|first| first.travel <= travel).or(Some(Stop { travel, at: other.extend(z) }));
    };
    for (from, to) in sides(&polygon) {
        let (point, side) = (from.truncate(), (from.truncate(), to.truncate()));
        sides(&corners).for_each(|edge| crossings(point.length_squared(), edge, |own| meet(own, point, from.z)));
        corners
            .iter()
            .for_each(|&own| crossings(own.length_squared(), side, |other| meet(own, other, from.z.midpoint(to.z))));
    }
    first
}

fn first_when_sliding(block: &Aabb, triangle: &[Vec3]) -> Option<Stop> {
    let polygon = clip_between(&clip_between(triangle, 2, block.mins.z, block.maxs.z), 0, block.mins.x, block.maxs.x);
    let at = polygon.into_iter().min_by(|a, b| a.y.total_cmp(&b.y))?;
    Some(Stop { travel: (at.y - block.maxs.y).max(0.0), at })
}

impl Mover {
    /// How far its outermost edge is from the axis.
    pub fn radius(&self) -> f64 {
        self.blocks.iter().map(|block| block.mins.abs().max(block.maxs.abs()).truncate().length()).fold(0.0, f64::max)
    }

    /// Its own coordinates in the world, after it has travelled.
    pub fn after(&self, travel: f64) -> Affine {
        let (sin, cos) = libm::sincos(travel);
        let turn = parry3d::glamx::DMat3::from_cols(Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0), Vec3::Z);
        self.to_world * if self.slides { Affine::from_translation(Vec3::Y * travel) } else { Affine::from_mat3(turn) }
    }

    /// The box in its own coordinates that it stays within.
    fn range(&self, travel: f64) -> Aabb {
        let (all, radius) = (super::boxes::around(self.blocks.iter().copied()), self.radius());
        if self.slides {
            return Aabb::new(all.mins.with_y(self.front), all.maxs + Vec3::Y * travel);
        }
        let past = radius * libm::cos(travel).min(0.0) - all.maxs.y.max(0.0);
        Aabb::new(Vec3::new(past.min(all.mins.x), self.front, all.mins.z), Vec3::new(radius, radius, all.maxs.z))
    }

    pub fn bounds(&self, travel: f64) -> Aabb {
        Aabb::from_points(self.range(travel).vertices().map(|corner| self.to_world.transform_point3(corner)))
    }

    /// What is further this way than a block's own front is still ahead of it, a hair before the end of its travel.
    fn lead(&self, travel: f64) -> Vec3 {
        let (sin, cos) = libm::sincos((travel - 5e-4).max(0.0));
        if self.slides || travel > TAU / 4.0 + 0.01 { Vec3::ZERO } else { Vec3::new(-sin, cos, 0.0) }
    }

    /// Where it first meets one of the triangles, if it does within `travel`.
    pub fn stop_at(&self, triangles: impl Iterator<Item = Triangle>, mut travel: f64) -> Option<Stop> {
        let (to_own, radius) = (self.to_world.inverse(), self.radius());
        let (mut range, mut lead, mut first) = (self.range(travel), self.lead(travel), None);
        for triangle in triangles {
            let [a, b, c] = triangle.0;
            let own = Triangle([to_own.transform_point3(a), to_own.transform_point3(b), to_own.transform_point3(c)]);
            let bounds = own.bounds();
            let nearest = Vec2::ZERO.clamp(bounds.mins.truncate(), bounds.maxs.truncate());
            if !bounds.intersects(&range) || !self.slides && nearest.length() > radius {
                continue;
            }
            let first_of = if self.slides { first_when_sliding } else { first_when_turning };
            let ahead = own.0.iter().map(|corner| corner.dot(lead)).fold(f64::MAX, f64::min);
            let is_bounded = lead != Vec3::ZERO;
            let may_meet = |block: &&Aabb| {
                block.mins.z < bounds.maxs.z
                    && bounds.mins.z < block.maxs.z
                    && (!is_bounded || ahead < block.maxs.y.max(0.0))
            };
            for block in self.blocks.iter().filter(may_meet) {
                let before = clip(&own.0, |point| point.y - self.front);
                if let Some(stop) = first_of(block, &before).filter(|stop| stop.travel < travel) {
                    (travel, range, lead) = (stop.travel, self.range(stop.travel), self.lead(stop.travel));
                    first = Some(Stop { at: self.to_world.transform_point3(stop.at), ..stop });
                }
            }
        }
        first
    }

    pub fn stop_at_body(&self, body: &Body, travel: f64) -> Option<Stop> {
        let (to_own, range, lead, radius) =
            (self.to_world.inverse(), self.range(travel), self.lead(travel), self.radius());
        let front = self.blocks.iter().map(|block| block.maxs.y).fold(0.0, f64::max);
        let may_meet = |run: &Aabb| {
            let (middle, reach) = (to_own.transform_point3(run.center()), run.half_extents().length());
            let is_near =
                self.slides || middle.truncate().length() - reach < radius && middle.dot(lead) - reach < front;
            is_near && super::boxes::grown(&range, reach).contains_local_point(middle)
        };
        self.stop_at(body.triangles_where(self.bounds(travel), may_meet), travel)
    }
}
