//! Finds the nearest triangle at each sample of a view.

use glam::{Vec2, Vec3A};

use crate::geometry::{CLUSTER, Cluster, Face, Geometry};
use crate::lens::Lens;

pub const NOTHING: u32 = u32::MAX;
/// Of two faces in one plane the first drawn stays, where rounding would mix them.
const TIE: f32 = 1.00002;

pub struct Sight {
    /// One over the depth; zero where there is nothing.
    pub nearness: Vec<f32>,
    pub triangle: Vec<u32>,
}

impl Sight {
    /// Those that show, most of them several times.
    pub fn triangles(&self) -> impl Iterator<Item = u32> {
        self.triangle.chunk_by(u32::eq).map(|run| run[0]).filter(|&triangle| triangle != NOTHING)
    }
}

#[derive(Clone, Copy)]
pub enum Layer<'a> {
    Solid,
    Glass,
    /// These alone, which are sorted.
    Pieces(&'a [u32]),
}

/// With `behind`, only what is nearer than that is drawn.
pub fn draw(geometry: &Geometry, lens: &Lens, layer: Layer, behind: Option<&Sight>) -> Sight {
    let is_wanted = |cluster: &Cluster| match layer {
        Layer::Solid => !cluster.is_glass,
        Layer::Glass => cluster.is_glass,
        Layer::Pieces(pieces) => pieces.binary_search(&cluster.piece).is_ok(),
    };
    let samples = lens.size * lens.size;
    let nearness = behind.map_or_else(|| vec![0.0; samples], |behind| behind.nearness.clone());
    let mut sight = Sight { nearness, triangle: vec![NOTHING; samples] };
    let mut clusters: Vec<(f32, usize)> = (geometry.clusters.iter().enumerate())
        .filter(|(_, cluster)| is_wanted(cluster) && lens.meets(cluster.centre, cluster.radius))
        .map(|(index, cluster)| (lens.to_view(cluster.centre).z - cluster.radius, index))
        .collect();
    // The nearest first, so that most of the rest is found to be hidden before it is looked at.
    clusters.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    for (_, index) in clusters {
        let cluster = &geometry.clusters[index];
        if is_hidden(cluster, lens, &sight) {
            continue;
        }
        for (place, face) in geometry.faces(cluster).enumerate() {
            let holes = cluster.is_cut_out.then_some(geometry);
            triangle(&mut sight, lens, &face, (index * CLUSTER + place) as u32, holes);
        }
    }
    sight
}

fn is_hidden(cluster: &Cluster, lens: &Lens, sight: &Sight) -> bool {
    let centre = lens.to_view(cluster.centre);
    let nearest = centre.z - cluster.radius;
    let slant = 1.0 + centre.truncate().abs().max_element() / centre.z;
    let reach = cluster.radius * slant * lens.focal / nearest;
    if nearest <= lens.near() || reach > 3.0 * cluster.triangles.len() as f32 {
        return false;
    }
    let at = lens.to_screen(centre);
    let range =
        |middle: f32| ((middle - reach) as usize).min(lens.size)..((middle + reach + 1.0) as usize).min(lens.size);
    let (columns, nearness) = (range(at.x), 1.0 / nearest);
    range(at.y)
        .all(|y| sight.nearness[y * lens.size..][columns.clone()].iter().fold(true, |all, &n| all & (n > nearness)))
}

/// The shares of a triangle's corners where a ray from the origin meets it.
#[inline]
pub fn weights([a, b, c]: &[Vec3A; 3], ray: Vec3A) -> Vec3A {
    let from_a = [*b - *a, *c - *a];
    let across = ray.cross(from_a[1]);
    let shares = Vec2::new(-a.dot(across), ray.dot(from_a[0].cross(*a))) / from_a[0].dot(across);
    Vec3A::new(1.0 - shares.x - shares.y, shares.x, shares.y)
}

#[inline]
fn triangle(sight: &mut Sight, lens: &Lens, face: &Face, number: u32, holes: Option<&Geometry>) {
    let [a, b, c] = face.positions();
    let corners @ [a, b, c] = [lens.to_view(a), lens.to_view(b), lens.to_view(c)];
    let near = lens.near();
    let mut fill = |on_screen: [Vec2; 3]| {
        let (low, high) =
            (on_screen[0].min(on_screen[1]).min(on_screen[2]), on_screen[0].max(on_screen[1]).max(on_screen[2]));
        if sample(low.x, lens) == sample(high.x, lens) || sample(low.y, lens) == sample(high.y, lens) {
            return;
        }
        // Nearness is linear on the screen. It is taken from the plane itself, which clipping does not blur.
        let normal = (b - a).cross(c - a);
        let plane = normal / normal.dot(a);
        let (first, slope, nearest) =
            (plane.dot(lens.ray(0, 0)), plane / lens.focal, 1.0 / a.z.min(b.z).min(c.z).max(near));
        spans(on_screen, lens, |y, from, to| {
            let (row, start) = (y * lens.size, first + slope.y * y as f32);
            let cells = sight.nearness[row + from..row + to].iter_mut().zip(&mut sight.triangle[row + from..row + to]);
            let nearness_at =
                |x: i32| Some(start + slope.x * x as f32).filter(|&here| here < nearest).unwrap_or(nearest);
            if let Some(geometry) = holes {
                let paint = geometry.paint(face);
                for ((nearness, triangle), x) in cells.zip(from as i32..) {
                    let alpha = || geometry.texel(paint, face.uv(weights(&corners, lens.ray(x as usize, y))), 0.0).w;
                    if nearness_at(x) > *nearness * TIE
                        && alpha() >= if paint.cutoff > 0.0 { paint.cutoff } else { 0.4 }
                    {
                        (*nearness, *triangle) = (nearness_at(x), number);
                    }
                }
                return;
            }
            for (step, (nearness, triangle)) in cells.enumerate() {
                let here = nearness_at((from + step) as i32);
                // Without a branch, so that it is vectorised.
                let is_nearer = here > *nearness * TIE;
                *nearness = if is_nearer { here } else { *nearness };
                *triangle = if is_nearer { number } else { *triangle };
            }
        });
    };
    let mut polygon = [Vec2::ZERO; 4];
    let mut count = 0;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.z >= near {
            polygon[count] = lens.to_screen(from);
            count += 1;
        }
        if (from.z >= near) != (to.z >= near) {
            // In one direction whichever triangle has the edge, so that both get the same point.
            let (inner, outer) = if from.z >= near { (from, to) } else { (to, from) };
            polygon[count] = lens.to_screen(inner.lerp(outer, (inner.z - near) / (inner.z - outer.z)).with_z(near));
            count += 1;
        }
    }
    (2..count).for_each(|last| fill([polygon[0], polygon[last - 1], polygon[last]]));
}

/// The first sample whose middle is past `place`.
#[inline]
fn sample(place: f32, lens: &Lens) -> usize {
    ((place + 0.5) as i32).clamp(0, lens.size as i32) as usize
}

/// Visits each row's samples within a triangle. Triangles that share an edge leave no crack and do not overlap.
#[inline]
fn spans([a, b, c]: [Vec2; 3], lens: &Lens, mut visit: impl FnMut(usize, usize, usize)) {
    let in_order = |a: Vec2, b: Vec2| if a.y <= b.y { (a, b) } else { (b, a) };
    let (top, b) = in_order(a, b);
    let (b, bottom) = in_order(b, c);
    let (top, middle) = in_order(top, b);
    let edge = |from: Vec2, to: Vec2| {
        let slope = (to.x - from.x) / (to.y - from.y);
        move |y: f32| from.x + slope * (y - from.y)
    };
    let long = edge(top, bottom);
    for (from, to) in [(top, middle), (middle, bottom)] {
        let short = edge(from, to);
        for y in sample(from.y, lens)..sample(to.y, lens) {
            let (one, other) = (sample(long(y as f32 + 0.5), lens), sample(short(y as f32 + 0.5), lens));
            visit(y, one.min(other), one.max(other));
        }
    }
}
