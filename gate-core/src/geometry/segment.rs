//! Lines in plan, and the frames in which they are measured.

use super::{Aabb, Rect, Vec2, Vec3, sides};

pub fn raised(point: Vec2, height: f64) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

#[derive(Clone, Copy, Debug)]
pub struct Segment(pub Vec2, pub Vec2);

impl Segment {
    pub fn length(&self) -> f64 {
        self.0.distance(self.1)
    }

    /// At height zero.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(raised(self.0.min(self.1), 0.0), raised(self.0.max(self.1), 0.0))
    }

    pub fn closest_to(&self, point: Vec2) -> Vec2 {
        let span = self.1 - self.0;
        self.0 + span * ((point - self.0).dot(span) / span.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    /// The shortest line from this one to the other.
    pub fn gap_to(&self, other: &Self) -> Self {
        let side = |line: &Self, point: Vec2| (line.1 - line.0).perp_dot(point - line.0);
        let (start, end) = (side(other, self.0), side(other, self.1));
        if start * end < 0.0 && side(self, other.0) * side(self, other.1) < 0.0 {
            let crossing = self.0.lerp(self.1, start / (start - end));
            return Self(crossing, crossing);
        }
        let from_own = [self.0, self.1].map(|end| Self(end, other.closest_to(end)));
        let from_other = [other.0, other.1].map(|end| Self(self.closest_to(end), end));
        from_own
            .into_iter()
            .chain(from_other)
            .reduce(|a, b| if b.length() < a.length() - 1e-7 { b } else { a })
            .unwrap_or(*self)
    }

    /// The shares of its length at which it enters and leaves a box.
    pub fn shares_within(&self, low: Vec2, high: Vec2) -> Option<(f64, f64)> {
        let (mut enters, mut leaves) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let (start, span) = (self.0[axis], self.1[axis] - self.0[axis]);
            if span != 0.0 {
                let (a, b) = ((low[axis] - start) / span, (high[axis] - start) / span);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if !(low[axis]..=high[axis]).contains(&start) {
                return None;
            }
        }
        (enters <= leaves).then_some((enters, leaves))
    }

    pub fn part(&self, (from, to): (f64, f64)) -> Self {
        Self(self.0.lerp(self.1, from), self.0.lerp(self.1, to))
    }
}

/// A place in plan and a way to face. In its own coordinates, x is across and y is ahead.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: Vec2,
    pub forward: Vec2,
}

impl Frame {
    pub fn local(&self, point: Vec2) -> Vec2 {
        let offset = point - self.origin;
        Vec2::new(offset.dot(self.forward.perp()), offset.dot(self.forward))
    }

    pub fn local_segment(&self, segment: &Segment) -> Segment {
        Segment(self.local(segment.0), self.local(segment.1))
    }

    pub fn world(&self, local: Vec2) -> Vec2 {
        self.origin + self.forward.perp() * local.x + self.forward * local.y
    }

    /// At the same place, facing the way that `local` points.
    pub fn facing(&self, local: Vec2) -> Self {
        Self { forward: self.forward.perp() * local.x + self.forward * local.y, ..*self }
    }

    /// The least and greatest corner of a rectangle.
    pub fn extent(&self, rect: &Rect) -> (Vec2, Vec2) {
        let [across, ahead] = [self.forward.perp(), self.forward].map(|way| (rect.span(way), self.origin.dot(way)));
        (Vec2::new(across.0.0 - across.1, ahead.0.0 - ahead.1), Vec2::new(across.0.1 - across.1, ahead.0.1 - ahead.1))
    }

    pub fn corners(&self, low: Vec2, high: Vec2) -> [Vec2; 4] {
        [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)].map(|corner| self.world(corner))
    }
}

/// By the even-odd rule, so that a point on an edge between two polygons is in one of them only.
pub fn encloses(corners: &[Vec2], point: Vec2) -> bool {
    let crosses = |(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(corners).filter(crosses).count() % 2 == 1
}

/// The line with only the corners that stand out by more than `tolerance` (Douglas and Peucker).
pub fn simplified(line: &[Vec2], tolerance: f64) -> Vec<Vec2> {
    let (mut kept, mut ends, mut start) =
        (Vec::from_iter(line.first().copied()), Vec::from_iter(line.len().checked_sub(1)), 0);
    while let Some(&end) = ends.last().filter(|&&end| end > start) {
        let chord = Segment(line[start], line[end]);
        let offsets =
            (start + 1..end).map(|index| (chord.closest_to(line[index]).distance_squared(line[index]), index));
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(offset, _)| *offset > tolerance * tolerance) {
            Some((_, corner)) => ends.push(corner),
            None => {
                kept.push(line[end]);
                ends.pop();
                start = end;
            }
        }
    }
    kept
}
