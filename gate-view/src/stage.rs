//! A checked scene, ready to be shown.

use std::collections::BTreeMap;

use gate_core::load::{Appearance, Image, Model};
use gate_core::plan::Plan;
use gate_core::report::{Finding, Kind, Severity};
use gate_core::views::{Camera, RoomViews};
use gate_core::{Inspection, Surface, Thing, storey_at};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::glamx::DAffine3;
use parry3d::math::Vector;
use parry3d::shape::Triangle;
use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::cutaway::{self, ShellFace};
use crate::paint::Paint;
use crate::picking::{Picked, Sight};
use crate::scenery::{self, Scenery, Sorting, widen};
use crate::section::{self, Fault, Section};
use crate::soup::Soup;
use crate::viewpoint::{self, Placement, Viewpoint};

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
    /// With their boxes in stage space.
    pub things: Vec<Thing>,
    pub placement: Placement,
    /// In stage space. One for each floor, or none.
    pub plans: Vec<Plan>,
}

/// Where a finding is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marker {
    /// The finding's.
    pub id: String,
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
    inspection: Inspection,
}

impl Stage {
    /// `model` is the one that was inspected.
    pub fn new(model: &Model, appearance: Appearance, inspection: Inspection) -> Self {
        let (report, to_stage) = (&inspection.report, scenery::to_stage(&inspection));
        let [low, high] = report.stats.bounds.map(Vector::from);
        let bounds = Aabb::new(to_stage.transform_point3(low), to_stage.transform_point3(high));

        let (shell, objects) = survey(model, &inspection, to_stage);
        let floors: Vec<f64> = inspection.floors().iter().map(|height| height + to_stage.translation.y).collect();
        let markers: Vec<_> = report.findings.iter().map(|finding| Marker::new(finding, to_stage, &floors)).collect();
        let abridged = report.stats.triangles > MOST_TRIANGLES;
        let mentioned =
            markers.iter().flat_map(|marker| marker.pieces.iter().chain(&marker.other_pieces)).copied().collect();
        let sorting = Sorting { mentioned, cuts: cutaway::cuts(&shell), abridged };
        let Scenery { batches, paints, images, .. } = Scenery::sorted(model, appearance, &inspection, sorting);
        let soup = Soup::new(batches);
        let mut things = inspection.things();
        for corner in things.iter_mut().flat_map(|thing| &mut thing.bounds) {
            *corner = (Vector::from(*corner) + to_stage.translation).into();
        }
        let mut plans = inspection.plans.clone();
        for [x, z] in plans.iter_mut().flat_map(|plan| &mut plan.figures).flat_map(|figure| &mut figure.lines).flatten()
        {
            (*x, *z) = (*x + to_stage.translation.x, *z + to_stage.translation.z);
        }
        let overview = Overview {
            plans,
            things,
            placement: Placement::new(to_stage),
            bounds: corners(&bounds),
            furnished: corners(&furnished(&objects, &shell).unwrap_or(bounds)),
            bearing: viewpoint::best_corner(&soup, &objects) as f32,
            floors: floors.iter().map(|&height| height as f32).collect(),
            paints,
            batches: soup.batches.len(),
            abridged,
            markers,
        };
        Self { overview, soup, images, inspection }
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
        let fault =
            Fault { points: marker.points.map(widen), pieces: &marker.pieces, other_pieces: &marker.other_pieces };
        let camera = self.inspection.views(&[]).finding(&self.inspection.report.findings[finding]).camera;
        let viewpoint = self.overview.placement.viewpoint(&camera);
        let between_surfaces = !marker.kind.is_about_use()
            && !matches!(marker.kind, Kind::Size | Kind::MountHeight | Kind::Scale | Kind::Unstable);
        let facing = widen(viewpoint.eye) - fault.middle();
        let section = between_surfaces.then(|| section::through(&self.soup, &fault, facing)).flatten();
        Some(CloseUp { viewpoint, section })
    }

    pub fn view_of(&self, thing: usize) -> Option<Viewpoint> {
        let view = self.inspection.views(&[]).object(&self.overview.things.get(thing)?.key)?;
        Some(self.overview.placement.viewpoint(&view.camera))
    }

    /// Where someone standing in each room sees most of it.
    pub fn eye_level_views(&self) -> Vec<Viewpoint> {
        let standpoints = |room: RoomViews| {
            // An open room may be best seen from outside and above, which is no place to stand.
            let is_standing = |camera: &Camera| room.panorama.is_none_or(|inside| inside.eye[1] == camera.eye[1]);
            let overviews = room.overviews.iter().map(|view| view.camera).filter(is_standing);
            overviews.chain(room.panorama).collect::<Vec<_>>()
        };
        let cameras = self.inspection.views(&[]).rooms().into_iter().flat_map(standpoints);
        cameras.map(|camera| self.overview.placement.viewpoint(&camera)).collect()
    }

    pub fn pick(&self, sight: &Sight) -> Option<Picked> {
        sight.pick(&self.soup)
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
            id: finding.id.clone(),
            points: finding.points.map(|point| place(point).as_vec3().into()),
            bounds: corners(&bounds),
            storey: storey_at(floors, bounds.center().y),
            kind: finding.kind,
            severity: finding.severity,
            pieces: sorted(&finding.pieces),
            other_pieces: sorted(&finding.other_pieces),
        }
    }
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
