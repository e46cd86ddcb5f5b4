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
    fn new(points: &[Vec3], axis: Vec2) -> Option<Self> {
        let lowest = *points.iter().min_by(|a, b| a.y.total_cmp(&b.y))?;
        let reach = |point: &Vec3, direction: Vec2| flat(*point).dot(direction);
        let furthest = |direction| points.iter().max_by(|a, b| reach(a, direction).total_cmp(&reach(b, direction)));
        let mut outline = vec![lowest];
        for direction in [axis + axis.perp(), axis - axis.perp(), axis, axis.perp()] {
            for &point in [direction, -direction].into_iter().filter_map(furthest) {
                if !outline.contains(&point) {
                    outline.push(point);
                }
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

fn low_triangles(body: &Body, ceiling: f64) -> impl Iterator<Item = &[u32; 3]> {
    body.runs_in(boxes::between(&body.bounds, f64::MIN, ceiling)).flat_map(|run| body.run_corners(run))
}

/// Everything at the very bottom of the body as one sole, however many places that is.
pub fn lowest_sole(body: &Body) -> Option<Sole> {
    let ceiling = body.bounds.mins.y + SOLE;
    let corners =
        low_triangles(body, ceiling).flatten().map(|&corner| body.place(body.shape.positions[corner as usize]));
    Sole::new(&corners.filter(|corner| corner.y <= ceiling).collect::<Vec<_>>(), body.plan().axis)
}

/// Each low place below `ceiling` from which the surface rises on every side, legs welded to one body included.
pub fn soles(body: &Body, ceiling: f64) -> Vec<Sole> {
    let (mut numbers, mut points, mut edges) = (HashMap::new(), Vec::new(), Vec::new());
    for triangle in low_triangles(body, ceiling + SOLE) {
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
        let low: Vec<Vec3> = pool.iter().map(|&index| points[index]).filter(|p| p.y <= bottom + SOLE).collect();
        Sole::new(&low, body.plan().axis)
    };
    pools.groups().into_iter().filter_map(sole).collect()
}
