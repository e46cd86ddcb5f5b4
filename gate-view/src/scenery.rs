//! What a scene draws, in stage space.

use foldhash::HashSet;
use gate_core::Inspection;
use gate_core::load::{Appearance, Coat, Image, Instance, Mesh, Model, Shading, Texture};
use parry3d::glamx::{DAffine3, DMat3};
use parry3d::math::Vector;

use crate::batch::{Batch, Batcher, Face, Layer, Vertex};
use crate::cutaway::Cut;
use crate::paint::{self, Paint};

pub struct Scenery {
    /// From the file's units.
    pub to_stage: DAffine3,
    pub batches: Vec<Batch>,
    pub paints: Vec<Paint>,
    /// For [`crate::Picture::image`].
    pub images: Vec<Option<Image>>,
}

/// How the portal wants the triangles sorted.
#[derive(Default)]
pub struct Sorting {
    pub mentioned: HashSet<u32>,
    /// One for each triangle of the shell, in drawing order.
    pub cuts: Vec<Cut>,
    /// Leaves out all but the shell and the `mentioned` pieces.
    pub abridged: bool,
}

pub fn widen(point: [f32; 3]) -> Vector {
    point.map(f64::from).into()
}

/// The origin moves in large steps, so that moving one object leaves the others' coordinates as they were.
pub fn to_stage(inspection: &Inspection) -> DAffine3 {
    const STEP: f64 = 16.0;
    let stats = &inspection.report.stats;
    let middle = Vector::from(stats.bounds[0]).midpoint(stats.bounds[1].into()) * stats.metres_per_unit;
    DAffine3::from_translation(-(middle / STEP).round() * STEP)
        * DAffine3::from_scale(Vector::splat(stats.metres_per_unit))
}

impl Scenery {
    /// `model` is the one that was inspected.
    pub fn whole(model: &Model, appearance: Appearance, inspection: &Inspection) -> Self {
        Self::sorted(model, appearance, inspection, Sorting::default())
    }

    pub(crate) fn sorted(model: &Model, appearance: Appearance, inspection: &Inspection, sorting: Sorting) -> Self {
        let (Sorting { mentioned, cuts, abridged }, to_stage) = (sorting, to_stage(inspection));
        let materials = &model.materials;
        let (mut batcher, mut cuts) = (Batcher::default(), cuts.into_iter());
        for (instance, Instance { mesh, to_world, .. }) in model.instances.iter().enumerate() {
            let surfaces = inspection.surfaces(instance);
            let pose = to_stage * *to_world;
            let turn = pose.matrix3.inverse().transpose();
            for (coat, shading) in model.meshes[*mesh].coats.iter().zip(&appearance.shading[*mesh]) {
                let texture = coat.material.and_then(|index| paint::shown_texture(&materials[index]));
                let source = Source { mesh: &model.meshes[*mesh], coat, shading, texture, pose, turn };
                let paint = coat.material.unwrap_or(materials.len());
                for index in coat.triangles.clone() {
                    let (piece, cut) = (surfaces[index].piece, surfaces[index].shell.and_then(|_| cuts.next()));
                    let layer = match cut {
                        Some(_) => Layer::Shell,
                        None if mentioned.contains(&piece) => Layer::Mentioned,
                        None if abridged => continue,
                        None => Layer::Furnishing,
                    };
                    let face = Face { instance, corners: source.mesh.triangles[index], paint, layer, piece, cut };
                    batcher.add(&face, |corner| source.vertex(corner));
                }
            }
        }
        let paints = materials.iter().map(Paint::from).chain([Paint::default()]).collect();
        Self { to_stage, batches: batcher.finish(), paints, images: appearance.images }
    }
}

/// One drawing of a coat.
struct Source<'a> {
    mesh: &'a Mesh,
    coat: &'a Coat,
    shading: &'a Shading,
    texture: Option<&'a Texture>,
    pose: DAffine3,
    /// What `pose` does to normals.
    turn: DMat3,
}

impl Source<'_> {
    fn vertex(&self, corner: usize) -> Vertex {
        let (Coat { uvs, vertices, .. }, Shading { normals, colours }) = (self.coat, self.shading);
        let own = corner - vertices.start;
        let normal = normals.as_ref().map_or(Vector::ZERO, |all| (self.turn * widen(all[own])).normalize_or_zero());
        Vertex {
            position: self.pose.transform_point3(widen(self.mesh.positions[corner])).as_vec3().into(),
            normal: normal.extend(0.0).to_array().map(|part| (part * 127.0).round() as i8),
            uv: uvs
                .as_ref()
                .zip(self.texture)
                .map_or([0.0; 2], |(all, texture)| paint::transform_uv(texture, all[own])),
            colour: colours.as_ref().map_or([255; 4], |all| all[own].map(|part| (part.sqrt() * 255.0).round() as u8)),
        }
    }
}
