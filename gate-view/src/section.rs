//! A magnified cut through a fault, like an architect's detail. It shows a gap or overlap that no camera could.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::PI;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::shape::Triangle;
use serde::{Deserialize, Serialize};

use crate::soup::Soup;

const TURNS: usize = 8;
/// In metres. Witness points lie on edges, where a cut exactly through them would only graze the solid.
const SIDESTEP: f64 = 0.0003;

type Point = [f32; 2];

/// A finding's geometry.
pub struct Fault<'a> {
    pub points: [Vector; 2],
    /// Sorted.
    pub pieces: &'a [u32],
    /// Sorted.
    pub other_pieces: &'a [u32],
}

impl Fault<'_> {
    pub fn middle(&self) -> Vector {
        self.points[0].midpoint(self.points[1])
    }

    pub fn length(&self) -> f64 {
        self.points[0].distance(self.points[1])
    }

    /// Zero if the two points are one.
    pub fn axis(&self) -> Vector {
        (self.points[1] - self.points[0]).normalize_or_zero()
    }

    pub fn has(&self, piece: u32) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }
}

/// The drawing spans -1 to 1 both ways, with Y down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub outlines: Vec<Outline>,
    /// The two ends of the measurement.
    pub points: [Point; 2],
    /// Whether it is seen from above rather than from the side.
    pub from_above: bool,
}

/// The cut through one piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub role: Role,
    /// A line that ends where it began encloses material, by the even-odd rule.
    pub lines: Vec<Vec<Point>>,
}

/// In drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Bystander,
    Other,
    Faulty,
}

struct Sheet {
    centre: Vector,
    normal: Vector,
    right: Vector,
    down: Vector,
    reach: f64,
}

impl Sheet {
    fn new(centre: Vector, normal: Vector, reach: f64) -> Self {
        let down = if normal.y.abs() > 0.9 { Vector::Z } else { Vector::NEG_Y }.reject_from(normal).normalize();
        Self { centre, normal, right: normal.cross(down), down, reach }
    }

    fn place(&self, point: Vector) -> Point {
        [self.right, self.down].map(|axis| (axis.dot(point - self.centre) / self.reach) as f32)
    }

    fn crosses(&self, bounds: &Aabb) -> bool {
        self.normal.dot(bounds.center() - self.centre).abs() <= self.normal.abs().dot(bounds.half_extents())
    }

    fn slice(&self, triangle: &Triangle) -> Option<[Point; 2]> {
        let height = |point: Vector| self.normal.dot(point - self.centre);
        let mut crossings = triangle.edges().into_iter().filter_map(|edge| {
            // Always from below to above, so that both triangles of an edge get the very same point.
            let (low, high) = if height(edge.a) < height(edge.b) { (edge.a, edge.b) } else { (edge.b, edge.a) };
            let share = height(low) / (height(low) - height(high));
            (height(low) < 0.0 && height(high) >= 0.0).then(|| self.place(low.lerp(high, share)))
        });
        Some([crossings.next()?, crossings.next()?]).filter(|[start, end]| start != end)
    }
}

/// `facing` points at the viewer. `None` if no cut shows the faulty object.
pub fn through(soup: &Soup, fault: &Fault, facing: Vector) -> Option<Section> {
    let axis = fault.axis().try_normalize()?;
    let reach = (3.2 * fault.length()).max(0.012);
    let window = Aabb::from_half_extents(fault.middle(), Vector::splat(1.8 * reach));
    let near = soup.select(|bounds| bounds.intersects(&window));
    let role = |piece: u32| match fault.other_pieces.binary_search(&piece) {
        _ if fault.has(piece) => Role::Faulty,
        Ok(_) => Role::Other,
        Err(_) => Role::Bystander,
    };
    let shown = |sheet: &Sheet, wanted: Role| -> f64 {
        let triangles = near.iter().filter(|(_, piece)| role(*piece) == wanted);
        triangles.filter_map(|(triangle, _)| sheet.slice(triangle)).map(length_in_view).sum::<f64>().min(2.0)
    };

    // A cut that heads into the object shows its true shape; one along its edge shows a sliver.
    let faulty = near.iter().filter(|(_, piece)| fault.has(*piece));
    let inwards: Vector = faulty.map(|(triangle, _)| (triangle.center() - fault.middle()).normalize_or_zero()).sum();
    let inwards = inwards.reject_from(axis).normalize_or_zero();

    let upright = axis.cross(Vector::Y).normalize_or_zero();
    let first = if axis.y.abs() > 0.99 { Vector::X.reject_from(axis).normalize() } else { upright };
    let sheets = (0..TURNS).flat_map(|turn| {
        let angle = PI * turn as f64 / TURNS as f64;
        let normal = first * angle.cos() + axis.cross(first) * angle.sin();
        let normal = if normal.dot(facing) < 0.0 { -normal } else { normal };
        [SIDESTEP, -SIDESTEP].map(|step| Sheet::new(fault.middle() + normal * step, normal, reach))
    });
    let scored = sheets.filter_map(|sheet| {
        let faulty = Some(shown(&sheet, Role::Faulty)).filter(|length| *length > 0.0)?;
        let slant = (sheet.normal.y.abs() * PI).sin() + 0.5 * sheet.normal.y.abs();
        Some((faulty + shown(&sheet, Role::Other) - slant - sheet.normal.dot(inwards).abs(), sheet))
    });
    let (_, sheet) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;

    // Whole pieces are cut, since only closed lines can be filled.
    let pieces: BTreeSet<u32> = near.iter().map(|(_, piece)| *piece).collect();
    let mut segments: BTreeMap<(Role, u32), Vec<[Point; 2]>> = BTreeMap::new();
    for (triangle, piece) in soup.select(|bounds| sheet.crosses(bounds)) {
        if pieces.contains(&piece) {
            segments.entry((role(piece), piece)).or_default().extend(sheet.slice(&triangle));
        }
    }
    Some(Section {
        outlines: segments.into_iter().map(|((role, _), segments)| Outline { role, lines: chain(&segments) }).collect(),
        points: fault.points.map(|point| sheet.place(point)),
        from_above: sheet.normal.y.abs() > 0.9,
    })
}

fn length_in_view(segment: [Point; 2]) -> f64 {
    let [start, end] = segment.map(|[x, y]| Vector::new(x.into(), y.into(), 0.0));
    Aabb::from_half_extents(Vector::ZERO, Vector::ONE).clip_segment(start, end).map_or(0.0, |part| part.length())
}

/// Joins segments that share an end into lines.
fn chain(segments: &[[Point; 2]]) -> Vec<Vec<Point>> {
    let key = |point: Point| point.map(f32::to_bits);
    let mut meeting: BTreeMap<[u32; 2], Vec<usize>> = BTreeMap::new();
    for (index, segment) in segments.iter().enumerate() {
        for &end in segment {
            meeting.entry(key(end)).or_default().push(index);
        }
    }
    let mut unused: BTreeSet<usize> = (0..segments.len()).collect();
    let mut lines = Vec::new();
    while let Some(first) = unused.pop_first() {
        let mut line = segments[first].to_vec();
        let mut tip = line[1];
        while let Some(&next) = meeting[&key(tip)].iter().find(|index| unused.contains(index)) {
            unused.remove(&next);
            tip = segments[next][usize::from(key(segments[next][0]) == key(tip))];
            line.push(tip);
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::soup::tests::boxes;

    #[test]
    fn a_gap_under_a_corner_shows_both_solids_and_the_space_between() {
        let block = ([0.0, 0.003, 0.0], [0.1, 0.2, 0.1]);
        let soup = boxes(&[block, ([-2.0, -0.1, -2.0], [2.0, 0.0, 2.0])]);
        let points = [Vector::new(0.0, 0.003, 0.0), Vector::ZERO];

        let section = through(&soup, &Fault { points, pieces: &[0], other_pieces: &[1] }, Vector::Z).unwrap();

        let [floor, block] = &section.outlines[..] else { panic!("{section:?}") };
        assert_eq!([floor.role, block.role], [Role::Other, Role::Faulty]);
        for outline in [floor, block] {
            assert_eq!(outline.lines.len(), 1);
            assert_eq!(outline.lines[0].first(), outline.lines[0].last());
        }
        let underside = block.lines[0].iter().map(|point| point[1]).fold(f32::MIN, f32::max);
        let surface = floor.lines[0].iter().map(|point| point[1]).fold(f32::MAX, f32::min);
        assert!((underside - section.points[0][1]).abs() < 1e-4 && (surface - section.points[1][1]).abs() < 1e-4);
        assert!(surface - underside > 0.2, "the gap fills a tenth of the drawing");
    }
}
