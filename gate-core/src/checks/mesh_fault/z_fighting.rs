//! Faces of two pieces that lie in one plane and look the same way, where they can be seen.

use std::collections::BTreeMap;

use crate::checks::{Fault, part_name};
use crate::geometry::{Aabb, BoundingVolume, Triangle, Vec3, area_and_middle, boxes, clip, sides};
use crate::parallel;
use crate::report::{Kind, Unit};
use crate::scene::{Scene, storey_at};
use crate::usage::Usage;

/// Faces further apart than this are told apart by any renderer.
const SAME_PLANE: f64 = 0.00005;
/// In square metres: what shows where the two differ in their material, and where they are merely darker.
const SMALLEST: [f64; 2] = [0.002, 0.02];
/// Of each piece, so that a fine mesh costs no more than a coarse one.
const MOST_FACES: usize = 128;

struct Face {
    triangle: Triangle,
    normal: Vec3,
    bounds: Aabb,
}

fn faces(scene: &Scene, piece: usize) -> Vec<Face> {
    let body = &scene.pieces[piece];
    let face = |triangle: Triangle| Face {
        normal: body.outward(triangle.normal()),
        bounds: boxes::grown(&triangle.bounds(), SAME_PLANE),
        triangle,
    };
    let mut faces: Vec<Face> =
        body.large_triangles(SMALLEST[0] / 2.0).filter(|_| body.source.is_some()).map(face).collect();
    if faces.len() > MOST_FACES {
        faces.sort_by(|a, b| {
            b.triangle.scaled_normal().length_squared().total_cmp(&a.triangle.scaled_normal().length_squared())
        });
        faces.truncate(MOST_FACES);
    }
    faces
}

/// Whether someone in a room can see that side of a point.
fn is_seen(scene: &Scene, point: Vec3, normal: Vec3) -> bool {
    let before = point + normal * 0.001;
    let is_buried = || {
        scene
            .pieces
            .within(boxes::point(before))
            .any(|piece| scene.pieces[piece].solid().is_some() && scene.pieces[piece].contains(before, 0.0))
    };
    let is_below_eyes = |floor: f64| normal.y < 0.5 || before.y - floor < 1.8;
    let floor = || scene.rooms.floors[storey_at(&scene.rooms.floors, before.y)];
    let is_indoors = || {
        !scene.has_shell
            || scene.rooms.name_at(point + normal * 0.1).is_some()
                && before.y > floor() - 0.05
                && is_below_eyes(floor())
    };
    scene
        .pieces
        .cast(point + normal * 2.0 * SAME_PLANE, normal, if normal.y < -0.5 { 0.5 } else { 0.03 }, |_| true)
        .is_none()
        && is_indoors()
        && !is_buried()
}

/// The area that fights, and a point and normal of it.
type Patch = (f64, Vec3, Vec3);

fn shared(scene: &Scene, pair: [usize; 2], faces: &[Vec<Face>]) -> Option<Patch> {
    // A sheet shows both its sides.
    let has_sheet = pair.iter().any(|&piece| scene.pieces[piece].solid().is_none());
    let (mut total, mut largest) = (0.0, None::<Patch>);
    for own in faces[pair[0]].iter().filter(|face| face.bounds.intersects(&scene.pieces[pair[1]].bounds)) {
        for other in faces[pair[1]].iter().filter(|other| other.bounds.intersects(&own.bounds)) {
            let (alike, (low, high)) =
                (own.normal.dot(other.normal), other.triangle.span(own.triangle.0[0], own.normal));
            if low < -SAME_PLANE || high > SAME_PLANE || alike < 0.0 && !has_sheet {
                continue;
            }
            let wound = own.triangle.scaled_normal();
            let common = sides(&own.triangle.0).fold(other.triangle.0.to_vec(), |part, (from, to)| {
                clip(&part, |point| wound.cross(to - from).dot(point - from))
            });
            let (area, middle) = area_and_middle(&common);
            let ways = [own.normal, -own.normal].into_iter().take(if has_sheet { 2 } else { 1 });
            if let Some(normal) = ways.filter(|_| area > 1e-4).find(|&normal| is_seen(scene, middle, normal)) {
                total += area;
                largest = largest.filter(|&(most, ..)| most >= area).or(Some((area, middle, normal)));
            }
        }
    }
    largest.map(|(_, middle, normal)| (total, middle, normal))
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    let scene = usage.scene;
    let faces = parallel::map(0..scene.pieces.len(), |piece| faces(scene, piece));
    let shell = (0..scene.pieces.len()).filter(|&piece| scene.pieces[piece].shell.is_some()).flat_map(|piece| {
        let near = scene.pieces.within(boxes::grown(&scene.pieces[piece].bounds, SAME_PLANE));
        near.filter(move |&other| other > piece && scene.pieces[other].shell.is_some()).map(move |other| [piece, other])
    });
    let pairs = scene.contacts.all.iter().map(|contact| contact.pieces).chain(shell);
    let pairs = pairs
        .filter(|pair| pair.iter().all(|&piece| !faces[piece].is_empty() && !usage.set_aside[scene.object_of[piece]]));
    let fights = parallel::filter_map(pairs, |mut pair| {
        let [own, other] = pair.map(|piece| scene.layers_of(piece).next().map(|(layer, _)| layer.material));
        // A face that is there twice in one mesh, once for each side, is how some exporters make it two-sided.
        let is_two_sided = scene.pieces[pair[0]].node() == scene.pieces[pair[1]].node()
            && boxes::coincide(&scene.pieces[pair[0]].bounds, &scene.pieces[pair[1]].bounds, 1e-4);
        let found = shared(scene, pair, &faces)
            .filter(|(area, ..)| !is_two_sided && *area >= SMALLEST[usize::from(own == other)])?;
        pair.sort_by_key(|&piece| {
            (scene.pieces[piece].shell.is_some(), (scene.pieces[piece].area * 1e4) as u64, scene.node_name(piece))
        });
        Some((pair, found))
    });
    let mut by_objects = BTreeMap::new();
    for (pair, found) in fights {
        let worst = by_objects.entry(pair.map(|piece| scene.object_of[piece])).or_insert((pair, found));
        *worst = if found.0 > worst.1.0 + 1e-6 { (pair, found) } else { *worst };
    }
    let fault = |([object, other], (pair, (area, at, normal))): ([usize; 2], ([usize; 2], Patch))| {
        let [own, far] = pair.map(|piece| {
            if object == other { part_name(scene, &[piece], "a part") } else { scene.owner(piece).name.clone() }
        });
        let both = if own == far {
            format!("two faces of {}", scene.objects[object].name)
        } else {
            format!("{own} and {far}")
        };
        let size = if area < 0.1 { format!("{:.0} cm²", area * 1e4) } else { format!("{area:.1} m²") };
        let message = format!("{both} lie in one plane over {size}, and will flicker or render black");
        let fault = Fault::new(Kind::MeshFault, object, [at + normal * 0.001, at], 0.0, message);
        let detail = format!("z {}", scene.objects[other].key);
        Fault { parts: vec![pair[0]], others: vec![pair[1]], detail, measured: area.sqrt(), ..fault }.counted_in(
            Unit::SquareCentimetres,
            area * 1e4,
            0.0,
        )
    };
    by_objects.into_iter().map(fault).collect()
}
