//! Things seen from above.

use super::{Frame, Segment, Vec2, Vec3, sides};

pub fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

/// A turned rectangle in plan, at least as long as it is wide.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub centre: Vec2,
    pub axis: Vec2,
    pub length: f64,
    pub width: f64,
}

impl Rect {
    /// With sides along and across `axis`; `span` gives the extent of what it holds in a direction.
    pub fn spanning(axis: Vec2, span: impl Fn(Vec2) -> (f64, f64)) -> Self {
        let (along, across) = (span(axis), span(axis.perp()));
        let centre = (axis * (along.0 + along.1) + axis.perp() * (across.0 + across.1)) / 2.0;
        let (length, width) = (along.1 - along.0, across.1 - across.0);
        if length >= width {
            Self { centre, axis, length, width }
        } else {
            Self { centre, axis: axis.perp(), length: width, width: length }
        }
    }

    pub fn span(&self, direction: Vec2) -> (f64, f64) {
        let reach = self.length * self.axis.dot(direction).abs() + self.width * self.axis.perp_dot(direction).abs();
        let middle = self.centre.dot(direction);
        (middle - reach / 2.0, middle + reach / 2.0)
    }

    /// The [`Self::span`] of all of them together.
    pub fn span_of<'a>(rects: impl Iterator<Item = &'a Self>, direction: Vec2) -> (f64, f64) {
        let spans = rects.map(|rect| rect.span(direction));
        spans.fold((f64::MAX, f64::MIN), |all, span| (all.0.min(span.0), all.1.max(span.1)))
    }

    /// Holds both, turned like the longer.
    pub fn union(&self, other: &Self) -> Self {
        let axis = if self.length >= other.length { self.axis } else { other.axis };
        Self::spanning(axis, |direction| Self::span_of([self, other].into_iter(), direction))
    }

    /// How far `other` stays inside every side; negative where it sticks out.
    pub fn margin_around(&self, other: &Self) -> f64 {
        let margin = |direction| {
            let (outer, inner) = (self.span(direction), other.span(direction));
            (inner.0 - outer.0).min(outer.1 - inner.1)
        };
        margin(self.axis).min(margin(self.axis.perp()))
    }

    /// The space between the two as seen along `direction`; negative where they overlap.
    pub fn gap_along(&self, other: &Self, direction: Vec2) -> f64 {
        let (a, b) = (self.span(direction), other.span(direction));
        a.0.max(b.0) - a.1.min(b.1)
    }

    /// The widest space between the two along any of their sides.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let axes = [self.axis, self.axis.perp(), other.axis, other.axis.perp()];
        axes.into_iter().map(|axis| self.gap_along(other, axis)).fold(f64::MIN, f64::max)
    }

    /// Whether `point` is inside, or no further than `margin` outside.
    pub fn holds(&self, point: Vec2, margin: f64) -> bool {
        flat(self.nearest_to(point, 0.0)).distance(point) <= margin
    }

    /// The point of the rectangle nearest to `point`, at `height`.
    pub fn nearest_to(&self, point: Vec2, height: f64) -> Vec3 {
        let offset = |axis: Vec2, size: f64| (point - self.centre).dot(axis).clamp(-size / 2.0, size / 2.0);
        let (along, across) = (offset(self.axis, self.length), offset(self.axis.perp(), self.width));
        self.middle_at(height) + self.along() * along + self.across() * across
    }

    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.axis.perp_dot(other.axis).abs() < 0.02
    }

    pub fn corners(&self) -> [Vec2; 4] {
        let half = Vec2::new(self.width, self.length) / 2.0;
        Frame { origin: self.centre, forward: self.axis }.corners(-half, half)
    }

    pub fn area(&self) -> f64 {
        self.length * self.width
    }

    pub fn along(&self) -> Vec3 {
        Vec3::new(self.axis.x, 0.0, self.axis.y)
    }

    pub fn across(&self) -> Vec3 {
        Vec3::new(-self.axis.y, 0.0, self.axis.x)
    }

    pub fn middle_at(&self, height: f64) -> Vec3 {
        Vec3::new(self.centre.x, height, self.centre.y)
    }

    /// An even grid of `count` by `count` points over the middle `share` of each side.
    pub fn grid(&self, count: usize, share: f64, height: f64) -> impl Iterator<Item = Vec3> {
        let step = move |index: usize| share * (index as f64 / (count - 1) as f64 - 0.5);
        (0..count * count).map(move |cell| {
            let (along, across) = (self.length * step(cell / count), self.width * step(cell % count));
            self.middle_at(height) + self.along() * along + self.across() * across
        })
    }
}

/// A convex polygon in plan, which may be only a segment or a point.
pub struct Hull(Vec<Vec2>);

impl Hull {
    /// Andrew's monotone chain; parry's hull panics on the points and lines that contacts often are.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points: Vec<Vec2> = points.into_iter().collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        points.dedup();
        if points.len() < 3 {
            return Self(points);
        }
        let half = |points: &mut dyn Iterator<Item = &Vec2>| {
            let mut chain: Vec<Vec2> = Vec::new();
            for &point in points {
                while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                    chain.pop();
                }
                chain.push(point);
            }
            chain.pop();
            chain
        };
        Self([half(&mut points.iter()), half(&mut points.iter().rev())].concat())
    }

    pub fn area(&self) -> f64 {
        sides(&self.0).map(|(a, b)| (a - self.0[0]).perp_dot(b - self.0[0]) / 2.0).sum()
    }

    /// The smallest rectangle around it.
    pub fn tightest_rect(&self) -> Option<Rect> {
        let span = |way: Vec2| {
            self.0
                .iter()
                .fold((f64::MAX, f64::MIN), |all, point| (all.0.min(point.dot(way)), all.1.max(point.dot(way))))
        };
        // A rectangle's own sides are among the longest, and a round thing has too many to try.
        let mut axes: Vec<Vec2> = sides(&self.0).map(|(a, b)| b - a).collect();
        axes.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let rects = axes.into_iter().take(8).filter_map(|axis| Some(Rect::spanning(axis.try_normalize()?, span)));
        rects.min_by(|a, b| a.area().total_cmp(&b.area()))
    }

    /// The nearest point of the outline, and how far `point` lies outside it: negative inside.
    pub fn outside_by(&self, point: Vec2) -> Option<(f64, Vec2)> {
        let edges = || sides(&self.0);
        let on_edge = |(a, b): (Vec2, Vec2)| Segment(a, b).closest_to(point);
        let nearest = edges().map(on_edge).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
        let inside = self.0.len() > 2 && edges().all(|(a, b)| (b - a).perp_dot(point - a) > 0.0);
        Some((nearest.distance(point) * if inside { -1.0 } else { 1.0 }, nearest))
    }

    pub fn holds(&self, point: Vec2, margin: f64) -> bool {
        self.outside_by(point).is_some_and(|(outside, _)| outside <= -margin)
    }
}
