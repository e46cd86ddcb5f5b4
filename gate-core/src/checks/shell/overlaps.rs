//! Rooms that are built, or declared, in each other's place.

use crate::checks::{Fault, length};
use crate::geometry::{Aabb, Vec3, boxes};
use crate::report::Kind;
use crate::rules::Room;
use crate::scene::{Piece, Scene, Shell};
use crate::usage::Usage;

/// Floors may meet under a wall of this thickness.
const THICKEST_WALL: f64 = 0.4;

fn floors(scene: &Scene) -> Vec<Fault> {
    let is_floor =
        |piece: &Piece| piece.shell == Some(Shell::Floor) && piece.source.is_some() && piece.plan().width >= 1.0;
    let overlap = |(a, b): (usize, usize)| {
        let (own, other) = (&scene.pieces[a], &scene.pieces[b]);
        let is_apart = own.node() == other.node() || (own.bounds.maxs.y - other.bounds.maxs.y).abs() > 0.03;
        // A finish on a slab, or a building on its ground, lies wholly within it.
        let is_laid_on =
            own.plan().margin_around(other.plan()).max(other.plan().margin_around(own.plan())) > -THICKEST_WALL;
        let ways = [own.plan().axis, own.plan().axis.perp(), other.plan().axis, other.plan().axis.perp()];
        let (depth, way) = ways
            .into_iter()
            .map(|way| (-own.plan().gap_along(other.plan(), way), way))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let common = crate::geometry::Rect::spanning(way, |way| {
            let (own, other) = (own.plan().span(way), other.plan().span(way));
            (own.0.max(other.0), own.1.min(other.1))
        });
        let is_on_both = |at: Vec3| [own, other].iter().all(|floor| floor.cast(at, Vec3::NEG_Y, 1.0).is_some());
        if is_apart
            || is_laid_on
            || depth <= THICKEST_WALL
            || !common.grid(3, 0.6, own.bounds.maxs.y + 0.5).all(is_on_both)
        {
            return None;
        }
        let mut pair = [a, b];
        pair.sort_by_key(|&piece| &scene.owner(piece).key);
        let [first, second] = pair.map(|piece| &scene.owner(piece).name);
        let points =
            [-0.5, 0.5].map(|half| crate::geometry::raised(common.centre + way * depth * half, own.bounds.maxs.y));
        let message = format!("two rooms overlap: {first} and {second} share {}", length(depth));
        let fault = Fault::new(Kind::Shell, scene.object_of[pair[0]], points, THICKEST_WALL, message);
        Some(Fault { others: vec![pair[1]], detail: format!("overlap {}", scene.owner(pair[1]).key), ..fault })
    };
    let pairs = (0..scene.pieces.len()).filter(|&a| is_floor(&scene.pieces[a])).flat_map(|a| {
        let mut near: Vec<usize> = scene
            .pieces
            .within(boxes::grown(&scene.pieces[a].bounds, 0.03))
            .filter(|&b| b > a && is_floor(&scene.pieces[b]))
            .collect();
        near.sort_unstable();
        near.into_iter().map(move |b| (a, b))
    });
    pairs.filter_map(overlap).collect()
}

fn declared(usage: &Usage) -> Vec<Fault> {
    const SAMPLES: u32 = 32;
    let scene = usage.scene;
    let markers = scene
        .nodes
        .iter()
        .filter_map(|node| Some((node.tags.room.as_ref()?, node.tags.outline.as_deref()?, scene.metres_per_unit)));
    let rooms: Vec<(&String, &Room, f64)> =
        usage.rules.rooms.iter().map(|(name, room)| (name, room, 1.0)).chain(markers).collect();
    let bounds: Vec<Aabb> = rooms.iter().map(|(_, room, unit)| room.bounds().scaled(Vec3::splat(*unit))).collect();
    let mut faults = Vec::new();
    boxes::close_pairs(&bounds, 0.0, |a, b| {
        let common = boxes::common(&bounds[a], &bounds[b]);
        let (size, height) = (common.extents(), common.center().y.clamp(-1e3, 1e3));
        let share = |step: u32| (f64::from(step) + 0.5) / f64::from(SAMPLES);
        let places = (0..SAMPLES * SAMPLES).map(|step| {
            (common.mins + size * Vec3::new(share(step / SAMPLES), 0.0, share(step % SAMPLES))).with_y(height)
        });
        let shared = places
            .filter(|&at| [rooms[a], rooms[b]].iter().all(|(_, room, unit)| room.contains((at / *unit).into())))
            .count();
        let depth = size.x.min(size.z) * shared as f64 / f64::from(SAMPLES * SAMPLES);
        if depth > THICKEST_WALL && size.y > 1.0 && rooms[a].0 != rooms[b].0 {
            let (way, middle) = (if size.x < size.z { Vec3::X } else { Vec3::Z }, common.center().with_y(height));
            let message = format!("the declared rooms {} and {} overlap by {}", rooms[a].0, rooms[b].0, length(depth));
            let fault = Fault::of_room(
                Kind::Shell,
                rooms[a].0,
                [-0.5, 0.5].map(|half| middle + way * depth * half),
                THICKEST_WALL,
                message,
            );
            faults.push(Fault { detail: format!("overlap {}", rooms[b].0), ..fault });
        }
    });
    faults
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    floors(usage.scene).into_iter().chain(declared(usage)).collect()
}
