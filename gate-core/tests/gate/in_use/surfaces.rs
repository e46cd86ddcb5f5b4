//! Flat stand-ins, and what shows in renders.

use gate_core::load::{Coat, Material, Model, Texture, Wrap};

use super::Trial;
use super::fittings::{room, solid};
use crate::meshes::{Affine, Triangles, block, moved, sheet};
use crate::room::{Room, Thing, thing};

/// Gives each node the material that `choose` picks for its name, and UVs that map each quad to the whole image.
pub fn coat(model: &mut Model, materials: Vec<Material>, choose: impl Fn(&str) -> Option<usize>) {
    (model.materials, model.image_shapes) = (materials, vec![Some(1.0), Some(8.0)]);
    for instance in &model.instances {
        let (mesh, material) =
            (&mut model.meshes[instance.mesh], choose(model.nodes[instance.node].name.as_deref().unwrap_or_default()));
        let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]]
            .into_iter()
            .cycle()
            .take(mesh.positions.len())
            .collect();
        mesh.coats = vec![Coat {
            vertices: 0..mesh.positions.len(),
            triangles: 0..mesh.triangles.len(),
            material,
            uvs: Some(uvs),
            has_colours: false,
        }];
    }
}

fn textured(image: usize) -> Material {
    let texture =
        Texture { image, uv_set: 0, wrap: [Wrap::Repeat; 2], offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2] };
    Material { base_colour_texture: Some(texture), ..Material::default() }
}

/// The shell is plain, and all else has a square image.
fn pictured(model: &mut Model, _: Affine) {
    coat(model, vec![Material::default(), textured(0)], |name| {
        Some(usize::from(!["wall", "floor", "ceiling"].iter().any(|shell| name.starts_with(shell))))
    });
}

fn with(thing: Thing) -> Room {
    room(4.0, 4.0).with([thing])
}

fn card(width: f64, height: f64) -> Triangles {
    moved(
        sheet(width, height),
        crate::meshes::at(0.0, height / 2.0, 0.0) * Affine::from_rotation_x(std::f64::consts::FRAC_PI_2),
    )
}

#[test]
fn a_picture_of_a_solid_thing_is_a_stand_in() {
    let trial = |thing: Thing| Trial {
        amend: &pictured,
        ..with(thing.at(2.0, 0.0, 2.0)).under("default", "faults.flat_standin")
    };
    trial(thing("plant", card(0.6, 1.2))).says("plant is a picture on a flat face, 0 mm thick");
    trial(thing("bookcase", block(0.8, 1.8, 0.005))).says("5 mm thick");
    trial(thing("bookcase", block(0.8, 1.8, 0.007))).passes();
    trial(thing("plant", [card(0.6, 1.2), moved(card(0.6, 1.2), super::turn(90.0))].concat())).says("2 flat faces");
    trial(thing("poster", card(0.6, 1.2))).passes();
    trial(thing("rug", sheet(2.0, 1.5)).at(0.0, 0.001, 0.0)).passes();
    trial(thing("Plane", card(0.6, 1.2))).says("guessed");
    with(thing("plant", card(0.6, 1.2)).at(2.0, 0.0, 2.0)).under("default", "faults.flat_standin").passes();
}

#[test]
fn flipped_faces_and_solids_that_are_inside_out() {
    let flipped = |count: usize| {
        let mut faces = block(0.5, 0.5, 0.5);
        faces.iter_mut().rev().take(count).for_each(|face| face.swap(1, 2));
        with(thing("crate", faces).at(2.0, 0.0, 2.0)).under("default", "faults.flipped_faces")
    };
    flipped(0).passes();
    flipped(2).says("crate has flipped faces, along 2");
    flipped(12).says("crate is inside out");
    with(thing("tray", block(0.5, 0.1, 0.5).split_off(2)).at(2.0, 0.0, 2.0))
        .under("default", "faults.flipped_faces")
        .passes();
}

#[test]
fn faces_in_one_plane_fight_only_where_they_are_seen() {
    let rug =
        |height: f64| with(thing("rug", sheet(2.0, 1.5)).at(2.0, height, 2.0)).under("default", "faults.z_fighting");
    rug(0.0).says("rug and floor lie in one plane over 3.0 m²");
    rug(0.0005).passes();
    // A box on the floor and a wall on the slab meet face to face.
    with(solid("crate", [1.0, 0.5, 1.0]).at(0.5, 0.0, 0.0)).under("default", "faults.z_fighting").passes();
    let inlay = solid("table", [1.0, 0.7, 1.0]).part("inlay", block(0.3, 0.01, 0.3), [0.0, 0.69, 0.5]);
    with(inlay.at(2.0, 0.0, 2.0)).under("default", "faults.z_fighting").says("over 900 cm²");
}

#[test]
fn a_texture_is_stretched_by_its_images_own_shape() {
    let banner = |width: f64| {
        with(thing("poster", card(width, 0.4)).at(2.0, 1.2, 0.001)).under("default", "faults.stretched_texture")
    };
    Trial { amend: &pictured, ..banner(2.3) }.passes();
    Trial { amend: &pictured, ..banner(2.5) }.says("the texture of poster is stretched 6 to 1");
    let tall = |model: &mut Model, _| {
        coat(model, vec![Material::default(), textured(1)], |name| Some(usize::from(name.starts_with("poster"))))
    };
    Trial { amend: &tall, ..banner(3.2) }.passes();
    Trial { amend: &tall, ..banner(0.4) }.says("stretched 8 to 1");
}

#[test]
fn a_missing_material_counts_unless_the_scene_is_clay() {
    let trial = || with(solid("crate", [0.5; 3]).at(2.0, 0.0, 2.0)).under("default", "faults.missing_material");
    Trial {
        amend: &|model, _| coat(model, vec![Material::default()], |name| (!name.starts_with("crate")).then_some(0)),
        ..trial()
    }
    .says("crate has no material");
    Trial {
        amend: &|model, _| coat(model, vec![Material::default()], |name| name.starts_with("crate").then_some(0)),
        ..trial()
    }
    .passes();
    Trial { amend: &pictured, ..trial() }.passes();
}
