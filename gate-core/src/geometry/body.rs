//! A shape placed in the world, with what is measured of it once.

use std::sync::{Arc, OnceLock};

use parry3d::partitioning::Bvh;

use super::moments::{Moments, SQUARE, moments};
use super::shape::{RUN, Shape, widen};
use super::triangle::Triangle;
use super::{Aabb, Affine, Rect, Sole, Vec2, Vec3, boxes};

pub struct Body {
    pub(super) shape: Arc<Shape>,
    pub pose: Affine,
    pub bounds: Aabb,
    pub area: f64,
    pub area_centre: Vec3,
    /// The area that faces sideways.
    pub upright_area: f64,
    /// The area that faces up or down.
    pub level_area: f64,
    /// Has no inside, whatever its form: a room seen from within, a draped cloth.
    pub is_skin: bool,
    /// Negative if the faces are wound inwards. Meaningful only for a closed surface.
    volume: f64,
    volume_centre: Vec3,
    pub(super) runs: Vec<Aabb>,
    pub(super) tree: OnceLock<Bvh>,
    plan: OnceLock<Rect>,
    pub(super) lowest_sole: OnceLock<Option<Sole>>,
}

/// A closure in its place is not inlined, and passes each triangle through memory.
struct Placed<'a> {
    body: &'a Body,
    corners: std::slice::Iter<'a, [u32; 3]>,
}

impl Iterator for Placed<'_> {
    type Item = Triangle;

    #[inline(always)]
    fn next(&mut self) -> Option<Triangle> {
        Some(self.body.triangle(self.corners.next()?))
    }
}

impl Body {
    pub fn new(shape: Arc<Shape>, pose: Affine) -> Self {
        let origin = widen(shape.positions[0]);
        let offset = pose.transform_point3(origin);
        let corners: Vec<Vec3> = shape.positions.iter().map(|&p| pose.matrix3 * (widen(p) - origin)).collect();
        let run_box = |run: &[[u32; 3]]| {
            let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
            for &[a, b, c] in run {
                let (a, b, c) = (corners[a as usize], corners[b as usize], corners[c as usize]);
                (low, high) = (low.min(a.min(b).min(c)), high.max(a.max(b).max(c)));
            }
            Aabb::new(low + offset, high + offset)
        };
        let runs: Vec<Aabb> = shape.triangles.chunks(RUN).map(run_box).collect();
        // Scaled to about 1, so that no power of a length leaves the range of `f32`.
        let bounds = boxes::around(runs.iter().copied());
        let size = bounds.extents().max_element().max(f64::MIN_POSITIVE);
        let narrowed: Vec<[f32; 3]> =
            corners.iter().map(|&corner| (corner * (1.0 / size)).as_vec3().to_array()).collect();
        let Moments { area, level_area, upright_area, volume, area_moment, volume_moment } =
            moments(&narrowed, &shape.triangles);
        let in_metres = size * size / 2.0;
        let centre = |moment: Vec3, total: f64| if total == 0.0 { offset } else { offset + moment * size / total };
        Self {
            bounds,
            area: area * in_metres,
            area_centre: centre(area_moment, 3.0 * area),
            upright_area: upright_area * in_metres,
            level_area: level_area * in_metres,
            is_skin: false,
            volume: volume * pose.matrix3.determinant().signum() * in_metres * size / 3.0,
            volume_centre: centre(volume_moment, 4.0 * volume),
            shape,
            pose,
            runs,
            tree: OnceLock::new(),
            plan: OnceLock::new(),
            lowest_sole: OnceLock::new(),
        }
    }

    pub fn height(&self) -> f64 {
        self.bounds.maxs.y - self.bounds.mins.y
    }

    pub fn is_closed(&self) -> bool {
        !self.is_skin && self.shape.is_closed()
    }

    /// The volume and its centre, if the surface encloses any.
    pub fn solid(&self) -> Option<(f64, Vec3)> {
        (self.volume.abs() > 1e-5 * self.area && self.is_closed()).then_some((self.volume.abs(), self.volume_centre))
    }

    /// A solid whose faces look inwards.
    pub fn is_inside_out(&self) -> bool {
        self.volume < 0.0 && self.solid().is_some()
    }

    /// The way that a face looks, given its normal as it is wound. In glTF a mirrored node winds the other way.
    pub fn outward(&self, wound: Vec3) -> Vec3 {
        wound * self.pose.matrix3.determinant().signum()
    }

    /// The edges at which one face is wound against its neighbour.
    pub fn flipped_edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.shape
            .flipped_edges()
            .iter()
            .map(|edge| edge.map(|corner| self.place(self.shape.positions[corner as usize])))
    }

    /// Exact for a wide plate, and zero for an open surface.
    pub fn mean_thickness(&self) -> f64 {
        self.solid().map_or(0.0, |(volume, _)| 2.0 * volume / self.area)
    }

    #[inline(always)]
    pub(super) fn place(&self, position: [f32; 3]) -> Vec3 {
        self.pose.transform_point3(widen(position))
    }

    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.shape.positions.iter().map(|&position| self.place(position))
    }

    #[inline(always)]
    pub(super) fn triangle(&self, &[a, b, c]: &[u32; 3]) -> Triangle {
        // Spelt out, since `map` on an array is not inlined here.
        let place = |corner: u32| self.place(self.shape.positions[corner as usize]);
        Triangle([place(a), place(b), place(c)])
    }

    pub fn corners(&self) -> &[[u32; 3]] {
        &self.shape.triangles
    }

    #[inline]
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        Placed { body: self, corners: self.corners().iter() }
    }

    /// Those of the runs that meet `region` and whose boxes pass the test.
    pub fn triangles_where(&self, region: Aabb, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = Triangle> {
        self.runs_in(region).filter(move |&run| test(&self.runs[run as usize])).flat_map(|run| self.run(run))
    }

    /// Those whose area is at least `least`, which is quick to ask of a fine mesh.
    pub fn large_triangles(&self, least: f64) -> impl Iterator<Item = Triangle> {
        let is_large = move |(_, run): &(u32, &Aabb)| run.half_area() >= 2.0 * least;
        let triangles = (0..).zip(&self.runs).filter(is_large).flat_map(|(run, _)| self.run(run));
        triangles.filter(move |triangle| triangle.scaled_normal().length_squared() >= 4.0 * least * least)
    }

    /// About `most` of them, evenly spread, and how many each stands for.
    pub fn some_triangles(&self, most: usize) -> (impl Iterator<Item = Triangle>, usize) {
        let stride = (self.corners().len() / most) | 1;
        (self.corners().iter().step_by(stride).map(|corners| self.triangle(corners)), stride)
    }

    /// In the order of the file.
    pub fn triangles_as_stored(&self) -> Vec<Triangle> {
        let mut triangles: Vec<Triangle> = self.triangles().collect();
        self.shape
            .file_order
            .iter()
            .zip(self.triangles())
            .for_each(|(&place, triangle)| triangles[place as usize] = triangle);
        triangles
    }

    pub(super) fn run_corners(&self, run: u32) -> &[[u32; 3]] {
        let start = run as usize * RUN;
        &self.shape.triangles[start..self.shape.triangles.len().min(start + RUN)]
    }

    pub(super) fn run(&self, run: u32) -> impl Iterator<Item = Triangle> {
        Placed { body: self, corners: self.run_corners(run).iter() }
    }

    /// The least and greatest value of `point · direction`.
    pub fn span(&self, direction: Vec3) -> (f64, f64) {
        if direction == Vec3::Y {
            return (self.bounds.mins.y, self.bounds.maxs.y);
        }
        let (local, offset) = (self.pose.matrix3.transpose() * direction, self.pose.translation.dot(direction));
        let (low, high) = self.shape.positions.iter().fold((f64::MAX, f64::MIN), |(low, high), &position| {
            let along = widen(position).dot(local);
            (if along < low { along } else { low }, if along > high { along } else { high })
        });
        (low + offset, high + offset)
    }

    /// Its rectangle in plan, turned the way most of its upright faces are.
    pub fn plan(&self) -> &Rect {
        self.plan.get_or_init(|| Rect::spanning(self.heading(), |axis| self.span(Vec3::new(axis.x, 0.0, axis.y))))
    }

    fn heading(&self) -> Vec2 {
        // Quadrupling each direction's angle makes the four sides of a box agree.
        let quadrupled = |direction: Vec2| {
            let doubled = direction.rotate(direction);
            doubled.rotate(doubled)
        };

        let (mut sum, mut total) = (Vec2::ZERO, 0.0);
        for triangle in self.some_triangles(512).0 {
            let mut weigh = |vector: Vec3| {
                let (in_plan, length) = (super::flat(vector), super::flat(vector).length_squared().sqrt());
                if length > 1e-30 {
                    sum += quadrupled(in_plan) * (1.0 / (length * length * length));
                    total += length;
                }
            };
            if self.height() > 1e-6 {
                weigh(triangle.scaled_normal());
            } else {
                let [a, b, c] = triangle.0;
                let mut edges = [b - a, c - b, a - c];
                edges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
                edges[..2].iter().for_each(|&edge| weigh(edge));
            }
        }
        if sum.length() <= 1e-3 * total {
            // Round in plan, so follow the node, which turns with the room.
            let axes = [self.pose.matrix3.x_axis, self.pose.matrix3.z_axis].map(|axis| super::flat(axis.normalize()));
            return if axes[0].length() > 0.5 { axes[0] } else { axes[1] }.normalize_or(Vec2::X);
        }
        Vec2::from_angle(libm::atan2(sum.y, sum.x) / 4.0)
    }

    /// The heights at which it has level faces, lowest first, each with their area.
    pub fn levels(&self, merge_within: f64) -> Vec<(f64, f64)> {
        let level = |triangle: Triangle| {
            let normal = triangle.scaled_normal();
            (normal.y.abs() > SQUARE * normal.length()).then(|| (triangle.0[0].y, normal.y.abs() / 2.0))
        };
        merge_levels(self.triangles().filter_map(level).collect(), merge_within)
    }

    /// A level square with no thickness.
    pub fn plane(bounds: &Aabb, height: f64) -> Self {
        let mut shape = Shape::default();
        shape.positions = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
        shape.triangles = vec![[0, 1, 2], [0, 2, 3]];
        let pose =
            Affine::from_translation(bounds.mins.with_y(height)) * Affine::from_scale(bounds.extents().with_y(1.0));
        Self::new(Arc::new(shape), pose)
    }
}

/// Sorts heights with their areas, and adds up those that are `within` a distance of each other.
pub fn merge_levels(mut levels: Vec<(f64, f64)>, within: f64) -> Vec<(f64, f64)> {
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    levels.dedup_by(|next, level| {
        let is_same = next.0 - level.0 <= within;
        level.1 += if is_same { next.1 } else { 0.0 };
        is_same
    });
    levels
}
