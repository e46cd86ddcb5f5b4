//! The local low places of a body: what it would stand on.

use foldhash::{HashMap, HashMapExt};

use super::{Body, Rect, Vec2, Vec3, boxes, flat};
use crate::sets::Sets;

/// A sole is the surface within this height of a low point.
const SOLE: f64 = 0.003;

#[derive(Clone, Debug)]
pub struct Sole {
    /// The lowest point first, then the outermost in eight directions.
    pub points: Vec<Vec3>,
    pub plan: Rect,
}

impl Sole {
    fn new(points: impl Iterator<Item = Vec3>, axis: Vec2) -> Option<Self> {
        let mut points = points.peekable();
        let reach = |point: &Vec3, direction: Vec2| flat(*point).dot(direction);
        let directions = [axis + axis.perp(), axis - axis.perp(), axis, axis.perp()];
        let mut lowest = *points.peek()?;
        let mut extremes = [[(f64::MIN, lowest), (f64::MAX, lowest)]; 4];
        for point in points {
            if point.y < lowest.y {
                lowest = point;
            }
            for ([furthest, nearest], &direction) in extremes.iter_mut().zip(&directions) {
                let along = reach(&point, direction);
                if along >= furthest.0 {
                    *furthest = (along, point);
                }
                if along <= nearest.0 {
                    *nearest = (along, point);
                }
            }
        }
        let mut outline = vec![lowest];
        for (_, point) in extremes.into_iter().flatten() {
            if !outline.contains(&point) {
                outline.push(point);
            }
        }
        let span = |direction| {
            let along = outline.iter().map(|point| reach(point, direction));
            along.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        Some(Self { plan: Rect::spanning(axis, span), points: outline })
    }

    pub fn height(&self) -> f64 {
        self.points[0].y
    }
}

/// Everything at the very bottom of the body as one sole, however many places that is.
pub fn lowest_sole(body: &Body) -> Option<&Sole> {
    let ceiling = body.bounds.mins.y + SOLE;
    let measure = || Sole::new(body.vertices().filter(|corner| corner.y <= ceiling), body.plan().axis);
    body.lowest_sole.get_or_init(measure).as_ref()
}

/// Each low place below `ceiling` from which the surface rises on every side, legs welded to one body included.
pub fn soles(body: &Body, ceiling: f64) -> Vec<Sole> {
    let (mut numbers, mut points, mut edges) = (HashMap::new(), Vec::new(), Vec::new());
    let low_runs = body.runs_in(boxes::between(&body.bounds, f64::MIN, ceiling + SOLE));
    for triangle in low_runs.flat_map(|run| body.run_corners(run)) {
        let [a, b, c] = triangle.map(|corner| {
            *numbers.entry(corner).or_insert_with(|| {
                points.push(body.place(body.shape.positions[corner as usize]));
                points.len() - 1
            })
        });
        edges.extend([(a, b), (b, c), (c, a)].map(|(a, b)| (points[a].y.max(points[b].y), a, b)));
    }
    edges.retain(|&(top, ..)| top <= ceiling + SOLE);
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));

    // Flood from below. Pools that meet while one is still shallow are one sole; deeper ones stay apart.
    let mut pools = Sets::new(points.len());
    let mut bottom: Vec<f64> = points.iter().map(|point| point.y).collect();
    for (top, a, b) in edges {
        let (a, b) = (pools.root(a), pools.root(b));
        if a != b && top - bottom[a].max(bottom[b]) <= SOLE {
            bottom[pools.join(a, b)] = bottom[a].min(bottom[b]);
        }
    }
    let sole = |pool: Vec<usize>| {
        let bottom = Some(bottom[pool[0]]).filter(|&bottom| bottom <= ceiling)?;
        Sole::new(pool.iter().map(|&index| points[index]).filter(|point| point.y <= bottom + SOLE), body.plan().axis)
    };
    pools.groups().into_iter().filter_map(sole).collect()
}
