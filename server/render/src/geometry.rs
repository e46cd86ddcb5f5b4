//! The scene's triangles in small clusters, which are what a view takes or leaves.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use gate_view::{Batch, Paint, Scenery};
use glam::{Vec2, Vec3A, Vec4};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::texture::Texture;

/// A triangle's number is its cluster's times this, plus its place in the cluster.
pub const CLUSTER: usize = 64;

/// Consecutive triangles of one piece.
pub struct Cluster {
    pub batch: usize,
    pub triangles: Range<usize>,
    pub piece: u32,
    pub centre: Vec3A,
    pub radius: f32,
    pub is_glass: bool,
    /// Its texture has holes, as a leaf's does.
    pub is_cut_out: bool,
}

pub struct Geometry {
    scenery: Scenery,
    pub clusters: Vec<Cluster>,
    pub has_glass: bool,
    /// Decoded when a view first shows them.
    textures: Vec<OnceLock<Option<Texture>>>,
    fingerprints: OnceLock<BTreeMap<u32, u64>>,
}

#[derive(Clone, Copy)]
pub struct Face<'a> {
    pub batch: &'a Batch,
    pub corners: [usize; 3],
}

impl Face<'_> {
    #[inline]
    pub fn positions(&self) -> [Vec3A; 3] {
        let at = |corner: usize| Vec3A::from(self.batch.positions[self.corners[corner]]);
        [at(0), at(1), at(2)]
    }

    #[inline]
    pub fn uv(&self, weights: Vec3A) -> Vec2 {
        let at = |corner: usize| Vec2::from(self.batch.uvs[self.corners[corner]]);
        at(0) * weights.x + at(1) * weights.y + at(2) * weights.z
    }
}

fn clusters(index: usize, batch: &Batch, paint: &Paint) -> Vec<Cluster> {
    let piece = |triangle: &[u16; 3]| batch.pieces[usize::from(triangle[0])];
    let is_glass = paint.translucent && paint.colour[3] < 0.9;
    let is_cut_out = paint.picture.is_some() && !is_glass && (paint.translucent || paint.cutoff > 0.0);
    let mut end = 0;
    let cluster = |triangles: &[[u16; 3]]| {
        let corners = triangles.iter().flatten().map(|&corner| Vec3A::from(batch.positions[usize::from(corner)]));
        let (low, high) = corners.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), at| (low.min(at), high.max(at)));
        end += triangles.len();
        let (centre, radius) = (low.midpoint(high), low.distance(high) / 2.0);
        let (piece, triangles) = (piece(&triangles[0]), end - triangles.len()..end);
        Cluster { batch: index, triangles, piece, centre, radius, is_glass, is_cut_out }
    };
    let runs = batch.triangles.chunk_by(|a, b| piece(a) == piece(b)).flat_map(|run| run.chunks(CLUSTER));
    // What the gate leaves out is a picture of light or shadow, or is ignored. Cameras do not avoid it.
    runs.map(cluster).filter(|cluster| cluster.piece != gate_core::Surface::NONE.piece).collect()
}

impl Geometry {
    pub fn new(scenery: Scenery) -> Self {
        let of_batch = |(index, batch): (usize, &Batch)| clusters(index, batch, &scenery.paints[batch.paint]);
        let clusters: Vec<Cluster> = scenery.batches.par_iter().enumerate().flat_map_iter(of_batch).collect();
        Self {
            has_glass: clusters.iter().any(|cluster| cluster.is_glass),
            textures: scenery.images.iter().map(|_| OnceLock::new()).collect(),
            fingerprints: OnceLock::new(),
            clusters,
            scenery,
        }
    }

    /// From the file's units.
    pub fn place(&self, point: [f64; 3]) -> Vec3A {
        self.scenery.to_stage.transform_point3(point.into()).as_vec3().to_array().into()
    }

    pub fn faces(&self, cluster: &Cluster) -> impl Iterator<Item = Face<'_>> {
        let batch = &self.scenery.batches[cluster.batch];
        let face = move |&[a, b, c]: &[u16; 3]| Face { batch, corners: [a.into(), b.into(), c.into()] };
        batch.triangles[cluster.triangles.clone()].iter().map(face)
    }

    #[inline]
    pub fn face(&self, triangle: u32) -> Face<'_> {
        let cluster = &self.clusters[triangle as usize / CLUSTER];
        let batch = &self.scenery.batches[cluster.batch];
        let [a, b, c] = batch.triangles[cluster.triangles.start + triangle as usize % CLUSTER];
        Face { batch, corners: [a.into(), b.into(), c.into()] }
    }

    pub fn paint(&self, face: &Face) -> &Paint {
        &self.scenery.paints[face.batch.paint]
    }

    /// Linear RGBA; white without a texture. `blur` is how much of the texture's side a pixel covers.
    pub fn texel(&self, paint: &Paint, uv: Vec2, blur: f32) -> Vec4 {
        let Some(picture) = paint.picture else { return Vec4::ONE };
        let decode = || Texture::decode(&self.scenery.images[picture.image].as_ref()?.bytes);
        let texture = self.textures[picture.image].get_or_init(decode).as_ref();
        texture.map_or(Vec4::new(0.6, 0.6, 0.6, 1.0), |texture| texture.sample(uv, blur, picture.tiling))
    }

    /// The pieces that hide nothing behind most of their surface.
    pub fn glass(&self) -> Vec<u32> {
        let mut balance: BTreeMap<u32, f32> = BTreeMap::new();
        for cluster in self.clusters.iter().filter(|_| self.has_glass) {
            let is_clear =
                cluster.is_glass && self.scenery.paints[self.scenery.batches[cluster.batch].paint].colour[3] < 0.6;
            let area = self.faces(cluster).map(|face| face.positions()).map(|[a, b, c]| (b - a).cross(c - a).length());
            *balance.entry(cluster.piece).or_default() += area.sum::<f32>() * if is_clear { 1.0 } else { -1.0 };
        }
        balance.into_iter().filter(|&(_, balance)| balance > 0.0).map(|(piece, _)| piece).collect()
    }

    /// Of the pieces that these triangles belong to. It does not depend on their order in the file.
    pub fn fingerprint(&self, triangles: impl Iterator<Item = u32>) -> u64 {
        let mut is_seen = vec![false; self.clusters.len()];
        triangles.for_each(|triangle| is_seen[triangle as usize / CLUSTER] = true);
        let mut pieces: Vec<u32> =
            self.clusters.iter().zip(is_seen).filter(|seen| seen.1).map(|seen| seen.0.piece).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let fingerprints = self.fingerprints.get_or_init(|| self.piece_fingerprints());
        pieces.iter().fold(0, |sum, piece| sum.wrapping_add(fingerprints[piece]))
    }

    fn piece_fingerprints(&self) -> BTreeMap<u32, u64> {
        let images: Vec<u64> =
            self.scenery.images.iter().map(|image| image.as_ref().map_or(0, |i| xxh3_64(&i.bytes))).collect();
        let of_paint = |paint: &Paint| {
            let picture = paint.picture.map(|picture| (images[picture.image], picture.tiling));
            xxh3_64(format!("{:?}{picture:?}", Paint { picture: None, ..paint.clone() }).as_bytes())
        };
        let paints: Vec<u64> = self.scenery.paints.iter().map(of_paint).collect();
        let mut fingerprints = BTreeMap::new();
        for batch in &self.scenery.batches {
            let vertex = |index: usize| {
                let ([x, y, z], [u, v]) =
                    (batch.positions[index].map(f32::to_bits), batch.uvs[index].map(f32::to_bits));
                let words = [x, y, z, u, v, bytemuck::cast(batch.normals[index]), bytemuck::cast(batch.colours[index])];
                xxh3_64_with_seed(bytemuck::bytes_of(&words), paints[batch.paint])
            };
            let vertices: Vec<u64> = (0..batch.positions.len()).map(vertex).collect();
            let piece = |triangle: &[u16; 3]| batch.pieces[usize::from(triangle[0])];
            for run in batch.triangles.chunk_by(|a, b| piece(a) == piece(b)) {
                let sum: &mut u64 = fingerprints.entry(piece(&run[0])).or_default();
                let triangle = |corners: &[u16; 3]| {
                    corners.iter().fold(1u64, |all, &c| all.wrapping_mul(vertices[usize::from(c)] | 1))
                };
                *sum = run.iter().map(triangle).fold(*sum, u64::wrapping_add);
            }
        }
        fingerprints
    }
}
