//! A checked scene, ready to be shown.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use gate_core::load::{Appearance, Image, Instance, Mesh, Model, Primitive, Texture};
use gate_core::report::{Finding, Kind, Severity};
use gate_core::{Inspection, Surface};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::glamx::{DAffine3, DMat3};
use parry3d::math::Vector;
use parry3d::shape::Triangle;
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Batcher, Face, Layer, Vertex};
use crate::cutaway::{self, Cut, ShellFace};
use crate::paint::{self, Paint};
use crate::section::{self, Section};
use crate::soup::Soup;
use crate::storeys;
use crate::viewpoint::{self, Fault, Viewpoint};

/// A larger scene would not fit a browser's memory, so only its shell and what the findings mention are drawn.
const MOST_TRIANGLES: u64 = 12_000_000;

/// What a viewer needs before the first batch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    pub bounds: [[f32; 3]; 2],
    /// The part worth looking at: without backdrops, grounds and strays.
    pub furnished: [[f32; 3]; 2],
    /// Around Y from +Z, in radians: where the whole room is best seen from.
    pub bearing: f32,
    /// The height of each storey's floor, from the lowest up. Never empty.
    pub floors: Vec<f32>,
    pub paints: Vec<Paint>,
    pub batches: usize,
    /// Whether objects without findings are left out because the scene is too large.
    pub abridged: bool,
    /// One for each finding of the report.
    pub markers: Vec<Marker>,
}

/// Where a finding is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marker {
    pub points: [[f32; 3]; 2],
    pub bounds: [[f32; 3]; 2],
    pub storey: usize,
    pub kind: Kind,
    pub severity: Severity,
    /// Sorted, like `other_pieces`.
    pub pieces: Vec<u32>,
    pub other_pieces: Vec<u32>,
}

/// How to show one finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CloseUp {
    pub viewpoint: Viewpoint,
    pub section: Option<Section>,
}

pub struct Stage {
    pub overview: Overview,
    soup: Soup,
    images: Vec<Option<Image>>,
}

impl Stage {
    /// `model` is the one that was inspected.
    pub fn new(model: &Model, appearance: Appearance, inspection: &Inspection) -> Self {
        let report = &inspection.report;
        let [low, high] = report.stats.bounds.map(Vector::from);
        let to_stage = DAffine3::from_scale(Vector::splat(report.stats.metres_per_unit))
            * DAffine3::from_translation(-low.midpoint(high));
        let bounds = Aabb::new(to_stage.transform_point3(low), to_stage.transform_point3(high));

        let (shell, objects) = survey(model, inspection, to_stage);
        let floors = storeys::floors(&shell, &objects, &bounds);
        let markers: Vec<_> = report.findings.iter().map(|finding| Marker::new(finding, to_stage, &floors)).collect();
        let abridged = report.stats.triangles > MOST_TRIANGLES;
        let merger = Merger { model, appearance: &appearance, inspection, to_stage, abridged };
        let soup = Soup::new(merger.merge(&markers, cutaway::cuts(&shell)));
        let overview = Overview {
            bounds: corners(&bounds),
            furnished: corners(&furnished(&objects, &shell).unwrap_or(bounds)),
            bearing: viewpoint::best_corner(&soup, &objects) as f32,
            floors: floors.iter().map(|&height| height as f32).collect(),
            paints: appearance.materials.iter().map(Paint::from).chain([Paint::default()]).collect(),
            batches: soup.batches.len(),
            abridged,
            markers,
        };
        Self { overview, soup, images: appearance.images }
    }

    pub fn batch(&self, index: usize) -> Option<&Batch> {
        self.soup.batches.get(index)
    }

    /// The bytes of an image file.
    pub fn image(&self, index: usize) -> Option<&[u8]> {
        Some(&self.images.get(index)?.as_ref()?.bytes)
    }

    pub fn close_up(&self, finding: usize) -> Option<CloseUp> {
        let marker = self.overview.markers.get(finding)?;
        let fault = Fault {
            points: marker.points.map(widen),
            bounds: Aabb::from_points(marker.bounds.map(widen)),
            pieces: &marker.pieces,
            other_pieces: &marker.other_pieces,
        };
        let viewpoint = viewpoint::best(&self.soup, &fault);
        let between_surfaces = !matches!(marker.kind, Kind::Size | Kind::MountHeight | Kind::Scale | Kind::Unstable);
        let facing = widen(viewpoint.eye) - fault.middle();
        let section = between_surfaces.then(|| section::through(&self.soup, &fault, facing)).flatten();
        Some(CloseUp { viewpoint, section })
    }

    /// The error or warning whose object comes first on the way between two points. Highlights show through
    /// everything else, so nothing else stops the ray.
    pub fn pick(&self, from: [f32; 3], to: [f32; 3]) -> Option<usize> {
        let mut findings = HashMap::default();
        for (index, marker) in self.overview.markers.iter().enumerate().rev() {
            if marker.severity != Severity::Info {
                findings.extend(marker.pieces.iter().map(|&piece| (piece, index)));
            }
        }
        let hit = self.soup.cast(widen(from), widen(to), |owner| findings.contains_key(&owner.piece))?;
        Some(findings[&hit.piece])
    }
}

impl Marker {
    fn new(finding: &Finding, to_stage: DAffine3, floors: &[f64]) -> Self {
        let place = |point: [f64; 3]| to_stage.transform_point3(point.into());
        let bounds = Aabb::from_points(finding.bounds.map(place));
        let sorted = |pieces: &[u32]| {
            let mut pieces = pieces.to_vec();
            pieces.sort_unstable();
            pieces
        };
        Self {
            points: finding.points.map(|point| place(point).as_vec3().into()),
            bounds: corners(&bounds),
            storey: storeys::storey_at(floors, bounds.center().y),
            kind: finding.kind,
            severity: finding.severity,
            pieces: sorted(&finding.pieces),
            other_pieces: sorted(&finding.other_pieces),
        }
    }
}

fn widen(point: [f32; 3]) -> Vector {
    point.map(f64::from).into()
}

fn corners(bounds: &Aabb) -> [[f32; 3]; 2] {
    [bounds.mins, bounds.maxs].map(|corner| corner.as_vec3().into())
}

/// The shell's triangles in drawing order, and the box of each other object.
fn survey(model: &Model, inspection: &Inspection, to_stage: DAffine3) -> (Vec<ShellFace>, Vec<Aabb>) {
    let (mut shell, mut objects) = (Vec::new(), BTreeMap::new());
    for (index, instance) in model.instances.iter().enumerate() {
        let (mesh, pose) = (&model.meshes[instance.mesh], to_stage * instance.to_world);
        for (corners, surface) in mesh.triangles.iter().zip(inspection.surfaces(index)) {
            let triangle = Triangle::from(corners.map(|c| pose.transform_point3(widen(mesh.positions[c as usize]))));
            match surface.shell {
                Some(role) => shell.push(ShellFace { triangle, piece: surface.piece, role }),
                None if surface == Surface::NONE => {}
                None => objects.entry(surface.object).or_insert_with(Aabb::new_invalid).merge(&triangle.local_aabb()),
            }
        }
    }
    (shell, objects.into_values().collect())
}

/// The box of most objects, with the other objects and the shell as far as they lie close to it.
fn furnished(objects: &[Aabb], shell: &[ShellFace]) -> Option<Aabb> {
    let quantile = |side: fn(&Aabb) -> Vector, rank: usize| {
        Vector::from([0, 1, 2].map(|axis| {
            let mut values: Vec<f64> = objects.iter().map(|object| side(object)[axis]).collect();
            *values.select_nth_unstable_by(rank, f64::total_cmp).1
        }))
    };
    let (last, strays) = (objects.len().checked_sub(1)?, objects.len() / 10);
    let core = Aabb::new(quantile(|object| object.mins, strays), quantile(|object| object.maxs, last - strays));
    let reach = core.loosened((0.6 * core.extents().max_element()).max(4.0));
    let boxes = objects.iter().copied().chain(shell.iter().map(|face| face.triangle.local_aabb()));
    Some(boxes.filter(|bounds| reach.contains(bounds)).fold(core, |all, bounds| all.merged(&bounds)))
}

struct Merger<'a> {
    model: &'a Model,
    appearance: &'a Appearance,
    inspection: &'a Inspection,
    to_stage: DAffine3,
    abridged: bool,
}

impl Merger<'_> {
    /// `cuts` has one entry for each triangle of the shell, in drawing order.
    fn merge(&self, markers: &[Marker], cuts: Vec<Cut>) -> Vec<Batch> {
        let mentioned: HashSet<u32> =
            markers.iter().flat_map(|m| m.pieces.iter().chain(&m.other_pieces)).copied().collect();
        let materials = &self.appearance.materials;
        let (mut batcher, mut cuts) = (Batcher::default(), cuts.into_iter());
        for (instance, Instance { mesh, to_world, .. }) in self.model.instances.iter().enumerate() {
            let surfaces = self.inspection.surfaces(instance);
            let pose = self.to_stage * *to_world;
            let turn = pose.matrix3.inverse().transpose();
            for primitive in &self.appearance.meshes[*mesh] {
                let texture = primitive.material.and_then(|index| paint::shown_texture(&materials[index]));
                let source = Source { mesh: &self.model.meshes[*mesh], primitive, texture, pose, turn };
                let paint = primitive.material.unwrap_or(materials.len());
                for index in primitive.triangles.clone() {
                    let (piece, cut) = (surfaces[index].piece, surfaces[index].shell.and_then(|_| cuts.next()));
                    let layer = match cut {
                        Some(_) => Layer::Shell,
                        None if mentioned.contains(&piece) => Layer::Mentioned,
                        None if self.abridged => continue,
                        None => Layer::Furnishing,
                    };
                    let face = Face { instance, corners: source.mesh.triangles[index], paint, layer, piece, cut };
                    batcher.add(&face, |corner| source.vertex(corner));
                }
            }
        }
        batcher.finish()
    }
}

/// One drawing of a primitive.
struct Source<'a> {
    mesh: &'a Mesh,
    primitive: &'a Primitive,
    texture: Option<&'a Texture>,
    pose: DAffine3,
    /// What `pose` does to normals.
    turn: DMat3,
}

impl Source<'_> {
    fn vertex(&self, corner: usize) -> Vertex {
        let Primitive { normals, uvs, colours, vertices, .. } = self.primitive;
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
