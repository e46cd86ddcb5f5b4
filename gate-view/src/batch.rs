//! Merges a scene's many meshes into few buffers, each small enough to upload between two frames.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::cutaway::Cut;

const MOST_VERTICES: usize = 60_000;
const MOST_TRIANGLES: usize = 120_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// Floors, walls and ceilings.
    Shell,
    #[default]
    Furnishing,
    /// Furnishing that some finding mentions.
    Mentioned,
}

/// Triangles of one paint and layer. Every attribute has one value for each vertex.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    /// An index into [`crate::Overview::paints`].
    pub paint: usize,
    pub layer: Layer,
    pub positions: Vec<[f32; 3]>,
    /// Scaled to 127. Zero where the surface is to be shaded flat.
    pub normals: Vec<[i8; 4]>,
    pub uvs: Vec<[f32; 2]>,
    /// The square roots of linear RGBA, which keep dark shades apart.
    pub colours: Vec<[u8; 4]>,
    pub pieces: Vec<u32>,
    /// Only in the shell. `[x, 0, z, offset]` is the plane of a wall, `[0, 1, 0, height]` a floor or ceiling.
    pub cuts: Vec<Cut>,
    pub triangles: Vec<[u16; 3]>,
}

pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [i8; 4],
    pub uv: [f32; 2],
    pub colour: [u8; 4],
}

#[derive(Default)]
pub struct Batcher {
    full: Vec<Batch>,
    open: BTreeMap<(Layer, usize), Open>,
}

#[derive(Default)]
struct Open {
    batch: Batch,
    /// Where the current instance's vertices went.
    places: HashMap<u32, u16>,
    instance: usize,
}

/// One drawn triangle. `corners` index the mesh of `instance`.
pub struct Face {
    pub instance: usize,
    pub corners: [u32; 3],
    pub paint: usize,
    pub layer: Layer,
    pub piece: u32,
    pub cut: Option<Cut>,
}

impl Batcher {
    pub fn add(&mut self, face: &Face, vertex: impl Fn(usize) -> Vertex) {
        let Open { batch, places, instance } = self.open.entry((face.layer, face.paint)).or_default();
        if batch.positions.len() >= MOST_VERTICES || batch.triangles.len() >= MOST_TRIANGLES {
            self.full.push(std::mem::take(batch));
        }
        if *instance != face.instance || batch.triangles.is_empty() {
            (*instance, *places) = (face.instance, HashMap::default());
            (batch.paint, batch.layer) = (face.paint, face.layer);
        }
        let triangle = face.corners.map(|corner| {
            let fits = |&&place: &&u16| {
                let place = usize::from(place);
                batch.pieces[place] == face.piece && batch.cuts.get(place) == face.cut.as_ref()
            };
            if let Some(&place) = places.get(&corner).filter(fits) {
                return place;
            }
            let place = batch.positions.len() as u16;
            let vertex = vertex(corner as usize);
            batch.positions.push(vertex.position);
            batch.normals.push(vertex.normal);
            batch.uvs.push(vertex.uv);
            batch.colours.push(vertex.colour);
            batch.pieces.push(face.piece);
            batch.cuts.extend(face.cut);
            places.insert(corner, place);
            place
        });
        batch.triangles.push(triangle);
    }

    /// The shell comes first, so that a large scene takes shape while it loads.
    pub fn finish(mut self) -> Vec<Batch> {
        self.full.extend(self.open.into_values().map(|open| open.batch));
        self.full.sort_by_key(|batch| batch.layer);
        self.full
    }
}
