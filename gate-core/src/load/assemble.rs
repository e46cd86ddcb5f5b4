//! Decodes what a document draws into a [`Model`].

use std::ops::Range;

use gltf::json::mesh::Semantic;

use super::buffers::Buffers;
use super::drawing::{Drawing, Shape};
use super::error::{LoadError, Result, invalid};
use super::hierarchy::Hierarchy;
use super::looks::{Looks, coat, images_used};
use super::primitive::{self, Vertices};
use super::{Detail, Instance, Mesh, Model, Setup, SideFiles, deform, limits};
use crate::parallel;

/// Where a primitive went in its [`Mesh`].
pub struct Placed<'a> {
    pub source: &'a Vertices<'a>,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    #[cfg_attr(not(feature = "appearance"), expect(dead_code))]
    pub deformed: bool,
}

/// Also returns, mesh by mesh, what `describe` makes of each primitive while its data is at hand.
pub fn assemble<T: Send>(
    buffers: &Buffers,
    side_files: &dyn SideFiles,
    detail: Detail,
    describe: impl Fn(&Placed) -> T + Sync,
) -> Result<(Model, Vec<Vec<T>>)> {
    let hierarchy = Hierarchy::new(buffers.document)?;
    let drawing = Drawing::plan(buffers, &hierarchy)?;
    let mut model = Model { setup: Setup::read(buffers.document, &hierarchy), ..Model::default() };
    if detail > Detail::Geometry {
        let looks = Looks::of(buffers.document);
        model.materials = looks.materials();
        model.image_shapes = vec![None; looks.image_count()];
        for index in images_used(&model.materials) {
            model.image_shapes[index] = looks.image_shape(index, buffers, side_files);
        }
    }
    let describe = |placed: &Placed| {
        ((detail > Detail::Geometry).then(|| coat(placed, &model.materials, detail)), describe(placed))
    };
    let decoded = parallel::map(&drawing.shapes, |shape| decode(buffers, &drawing, shape, describe));

    model.nodes = hierarchy.nodes;
    let mut descriptions = Vec::new();
    // A Draco mesh may turn out to be empty, so meshes are numbered only now.
    let mut kept = Vec::new();
    for shape in decoded {
        let Decoded { mesh, reach, primitives } = shape?;
        kept.push((!mesh.triangles.is_empty()).then(|| {
            model.meshes.push(mesh);
            descriptions.push(primitives);
            (model.meshes.len() - 1, reach)
        }));
    }
    let mut triangles = 0;
    for instance in drawing.instances {
        let Some((mesh, reach)) = kept[instance.mesh] else { continue };
        check_placement(&instance, reach)?;
        triangles += model.meshes[mesh].triangles.len() as u64;
        model.instances.push(Instance { mesh, ..instance });
    }
    limits::TRIANGLES.admit(triangles)?;
    if triangles == 0 { Err(LoadError::NothingDrawn) } else { Ok((model, descriptions)) }
}

struct Decoded<T> {
    mesh: Mesh,
    /// The greatest magnitude of a coordinate.
    reach: f64,
    primitives: Vec<T>,
}

fn decode<T>(
    buffers: &Buffers,
    drawing: &Drawing,
    shape: &Shape,
    describe: impl Fn(&Placed) -> (Option<super::Coat>, T),
) -> Result<Decoded<T>> {
    let json = &buffers.document.meshes[shape.mesh];
    let mut mesh = Mesh { name: json.name.clone().filter(|name| !name.is_empty()), ..Mesh::default() };
    let mut primitives = Vec::new();
    let deformed = shape.skin.is_some() || shape.weights.iter().any(|&weight| weight != 0.0);
    for primitive in &json.primitives {
        // Even one that draws nothing takes time, and a mesh may be posed many ways.
        buffers.charge(64)?;
        let Some((mut triangles, source)) = primitive::decode(buffers, primitive)? else { continue };
        let Some(mut positions) = source.attribute::<3>(Semantic::Positions)? else { continue };
        deform::morph(&mut positions, &source, shape.weights)?;
        if let Some(skin) = shape.skin {
            drawing.skins[&skin].pose(&mut positions, &source)?;
        }
        let first = mesh.positions.len() as u32;
        if first > 0 {
            triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += first);
        }
        let (vertices, triangles) = (append(&mut mesh.positions, positions), append(&mut mesh.triangles, triangles));
        let (coat, description) = describe(&Placed { source: &source, vertices, triangles, deformed });
        mesh.coats.extend(coat);
        primitives.push(description);
    }
    mesh.positions.shrink_to_fit();
    mesh.triangles.shrink_to_fit();
    let reach = reach(&mesh.positions);
    check_range(reach, format_args!("mesh {} has a coordinate", shape.mesh))?;
    Ok(Decoded { mesh, reach, primitives })
}

fn append<T>(all: &mut Vec<T>, more: Vec<T>) -> Range<usize> {
    let start = all.len();
    if start == 0 {
        *all = more
    } else {
        all.extend(more)
    }
    start..all.len()
}

/// Without their sign, floats order as their bits do, with NaN on top. Whole numbers vectorise and keep the NaN.
fn reach(positions: &[[f32; 3]]) -> f64 {
    let bits = positions.as_flattened().iter().fold(0, |most, coordinate| most.max(coordinate.abs().to_bits() as i32));
    f32::from_bits(bits as u32).into()
}

fn check_placement(instance: &Instance, reach: f64) -> Result<()> {
    let (linear, shift) = (instance.to_world.matrix3, instance.to_world.translation);
    let farthest = (linear.x_axis.abs() + linear.y_axis.abs() + linear.z_axis.abs()) * reach.max(1.0) + shift.abs();
    let node = instance.node;
    farthest.to_array().into_iter().try_for_each(|far| check_range(far, format_args!("node {node} has a transform")))
}

fn check_range(magnitude: f64, what: std::fmt::Arguments) -> Result<()> {
    match magnitude {
        _ if !magnitude.is_finite() => Err(invalid!("{what} that is NaN or infinite")),
        _ if magnitude > limits::COORDINATE => Err(invalid!("{what} past the limit of {:e} units", limits::COORDINATE)),
        _ => Ok(()),
    }
}
