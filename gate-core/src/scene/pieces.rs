//! Every connected surface that the file draws, placed in the world, and searches among them.

use parry3d::partitioning::{Bvh, BvhNode};

use crate::geometry::{Aabb, Affine, Body, BoundingVolume, Gap, Ray, Split, Vec3, boxes, nearest};
use crate::load::Instance;
use crate::parallel;

/// What a piece of the building is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shell {
    Floor,
    Wall,
    Ceiling,
    /// Floor, walls or ceiling in one connected mesh.
    Enclosure,
}

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub node: usize,
    pub instance: usize,
    pub shape: usize,
}

pub struct Piece {
    pub body: Body,
    /// None for an implied floor.
    pub source: Option<Source>,
    pub shell: Option<Shell>,
}

impl std::ops::Deref for Piece {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.body
    }
}

impl Piece {
    pub fn may_be_floor(&self) -> bool {
        matches!(self.shell, Some(Shell::Floor | Shell::Enclosure))
    }

    pub fn node(&self) -> Option<usize> {
        self.source.map(|source| source.node)
    }
}

/// The pieces in metres, given the `scale` of the file, and the box of everything drawn.
pub fn place(splits: &[Split], instances: &[Instance], scale: f64) -> (Vec<Piece>, Aabb) {
    let pose = |instance: &Instance| Affine::from_scale(Vec3::splat(scale)) * instance.to_world;
    let sources = instances.iter().enumerate().flat_map(|(index, instance)| {
        (0..splits[instance.mesh].shapes.len()).map(move |shape| Source { node: instance.node, instance: index, shape })
    });
    let mut pieces = parallel::map(sources, |source| {
        let instance = &instances[source.instance];
        let body = Body::new(splits[instance.mesh].shapes[source.shape].clone(), pose(instance));
        // Nearly every piece is asked for it, and here that is done on every core.
        body.plan();
        Piece { body, source: Some(source), shell: None }
    });
    let strays = instances.iter().flat_map(|instance| {
        splits[instance.mesh].strays.iter().map(move |&corner| boxes::point(pose(instance).transform_point3(corner)))
    });
    let bounds = boxes::around(pieces.iter().map(|piece| piece.bounds).chain(strays));
    // What has no area cannot be seen, so it can neither float nor hold anything up.
    pieces.retain(|piece| piece.area > 1e-7 * piece.bounds.extents().length_squared());
    (pieces, bounds)
}

pub struct Pieces {
    list: Vec<Piece>,
    tree: Bvh,
}

impl std::ops::Deref for Pieces {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.list
    }
}

impl Pieces {
    pub fn new(list: Vec<Piece>) -> Self {
        Self { tree: boxes::tree(list.iter().map(|piece| piece.bounds)), list }
    }

    pub fn set_shell(&mut self, piece: usize, shell: Shell) {
        let piece = &mut self.list[piece];
        piece.shell = Some(shell);
        // Nothing built is this thick, so such a surface is a room seen from inside.
        piece.body.is_skin = !(f64::MIN_POSITIVE..0.6).contains(&piece.mean_thickness());
    }

    pub fn set_skin(&mut self, piece: usize) {
        self.list[piece].body.is_skin = true;
    }

    pub fn push(&mut self, piece: Piece) {
        self.tree.insert(piece.bounds, self.list.len() as u32);
        self.list.push(piece);
    }

    pub fn bounds(&self, pieces: &[usize]) -> Aabb {
        boxes::around(pieces.iter().map(|&piece| self[piece].bounds))
    }

    pub fn area(&self, pieces: &[usize]) -> f64 {
        pieces.iter().map(|&piece| self[piece].area).sum()
    }

    /// The rectangle in plan around all of them, turned like the largest.
    pub fn plan(&self, pieces: &[usize]) -> crate::geometry::Rect {
        let reach = |piece: usize| self[piece].plan().length * self[piece].area.sqrt();
        let largest = pieces.iter().copied().max_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap_or_default();
        crate::geometry::Rect::spanning(self[largest].plan().axis, |direction| {
            crate::geometry::Rect::span_of(pieces.iter().map(|&piece| self[piece].plan()), direction)
        })
    }

    /// Those whose boxes meet `region`.
    pub fn within(&self, region: Aabb) -> impl Iterator<Item = usize> {
        self.tree.leaves(move |node| node.aabb().intersects(&region)).map(|piece| piece as usize)
    }

    /// The first of the `wanted` pieces along a ray, and how far it is.
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f64,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<(usize, f64)> {
        let hit = |piece: u32, reach: f64| {
            wanted(piece as usize).then(|| self[piece as usize].cast(origin, direction, reach))?.map(|hit| hit.distance)
        };
        let ray = Ray::new(origin, direction);
        self.tree
            .find_best(reach, |node: &BvhNode, _| ray.entry(&node.aabb()), hit)
            .map(|(piece, distance)| (piece as usize, distance))
    }

    pub fn cast_at_shell(&self, origin: Vec3, direction: Vec3, reach: f64) -> Option<(usize, f64)> {
        self.cast(origin, direction, reach, |piece| self[piece].shell.is_some())
    }

    /// Straight down.
    pub fn cast_at_floor(&self, origin: Vec3, reach: f64) -> Option<(usize, f64)> {
        self.cast(origin, Vec3::NEG_Y, reach, |piece| self[piece].may_be_floor())
    }

    /// The shortest gap under `reach` from any piece of `from` to a `wanted` one, with the two pieces.
    pub fn nearest(&self, from: &[usize], reach: f64, wanted: impl Fn(usize) -> bool) -> Option<(usize, usize, Gap)> {
        let mut best: Option<(usize, usize, Gap)> = None;
        for &piece in from {
            let to_box = |node: &BvhNode, _| boxes::gap(&node.aabb(), &self[piece].bounds);
            let to_piece = |other: u32, reach: f64| {
                let gap = wanted(other as usize).then(|| nearest(&self[piece], &self[other as usize], reach))??;
                Some((gap.distance, gap))
            };
            let reach = best.map_or(reach, |(.., gap)| gap.distance);
            if let Some((other, (_, gap))) = self.tree.find_best(reach, to_box, to_piece) {
                best = Some((piece, other as usize, gap));
            }
        }
        best
    }
}
