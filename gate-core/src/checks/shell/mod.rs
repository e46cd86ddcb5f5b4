mod ceiling;
mod overlaps;
mod walls;

use std::collections::BTreeSet;

use super::{Fault, span};
use crate::geometry::{Vec2, Vec3, flat, raised};
use crate::layout::OpeningKind;
use crate::report::{Kind, Severity};
use crate::scene::Space;
use crate::usage::Usage;

pub const EXPLANATION: &str = "\
The walls, floors and ceilings do not make sound rooms: two rooms overlap, two walls miss each other, a wall is \
turned the wrong way or shows the room its back, or a ceiling falls short of the walls. A room that is open on a side \
or has no ceiling, as a diorama is, only ever warns, and so does one of several that has no door.

To mend it, close the gap, turn the wall, or flip its normals.";

/// A place on a wall, as seen from inside a room.
struct Spot<'a> {
    room: &'a str,
    piece: usize,
    /// At the height of the eyes, or lower on a low wall.
    at: Vec3,
    /// Level, into the room.
    inward: Vec3,
    /// The way that the face looks.
    normal: Vec3,
    floor: f64,
    /// How much of the wall it stands for.
    length: f64,
}

fn spots<'a>(usage: &Usage<'a>) -> Vec<Spot<'a>> {
    const APART: f64 = 0.4;
    let (scene, mut spots) = (usage.scene, Vec::new());
    let rooms: BTreeSet<&str> = usage.members.keys().copied().filter(|room| usage.is_lived_in(room)).collect();
    for storey in &usage.storeys {
        let walls =
            storey.edges.iter().filter(|edge| edge.owner.is_some_and(|owner| scene.objects[owner].shell.is_some()));
        for edge in walls.map(|edge| edge.segment).filter(|edge| edge.length() >= 0.3) {
            let steps = (edge.length() / APART).ceil();
            // An outline runs with the wall on one hand, so a sheet has an edge for each of its sides.
            let inward = raised((edge.1 - edge.0).perp() / edge.length(), 0.0);
            spots.extend((0..steps as u32).filter_map(|step| {
                let before =
                    raised(edge.0.lerp(edge.1, (f64::from(step) + 0.5) / steps), storey.floor + 0.6) + inward * 0.1;
                let room = scene.rooms.name_at(before).filter(|room| rooms.contains(room))?;
                let (piece, distance) = scene.pieces.cast_at_shell(before, -inward, 0.15)?;
                let normal = scene.pieces[piece].outward(scene.pieces[piece].cast(before, -inward, 0.15)?.normal);
                Some(Spot {
                    room,
                    piece,
                    at: before - inward * distance,
                    inward,
                    normal,
                    floor: storey.floor,
                    length: edge.length() / steps,
                })
            }));
        }
    }
    spots
}

/// One finding for each room that has some walls and is open elsewhere.
fn open_rooms(usage: &Usage, spots: &[Spot], roofless: &[&str]) -> Vec<Fault> {
    let scene = usage.scene;
    let is_walled = |space: &Space| space.walled_sides(scene) >= 2;
    let is_building =
        scene.rooms.spaces().filter(|(_, space)| is_walled(space)).nth(scene.rooms.floors.len()).is_some();
    let of_room = |room: &&str| {
        let own = spots
            .iter()
            .find(|spot| spot.room == *room)
            .filter(|_| !usage.room_is(Some(room), &["outdoors".into()]))?;
        let is_indoors = scene.rooms.spaces().any(|(name, space)| name == *room && is_walled(space));
        let storey = usage.storey_at(own.at);
        let cell = scene.rooms.plans[storey.index].as_ref().filter(|_| is_indoors)?.grid.side;
        let sides = storey
            .open_sides
            .iter()
            .filter(|cells| cells.len() > 4 && scene.rooms.name_at(raised(cells[0], own.at.y)) == Some(room));
        let (open, longest) =
            (sides.clone().map(|cells| cells.len() as f64 * cell).sum::<f64>(), sides.max_by_key(|cells| cells.len()));
        let farthest = |cells: &[Vec2], from: Vec2| {
            cells.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
        };
        let ends = longest
            .map_or([flat(own.at); 2], |cells| [farthest(cells, cells[0]), farthest(cells, farthest(cells, cells[0]))]);
        let fault = |message| Fault::of_room(Kind::Shell, room, ends.map(|end| raised(end, own.at.y)), 0.0, message);
        let walled: f64 = spots.iter().filter(|spot| spot.room == *room).map(|spot| spot.length).sum();
        let lack = match open {
            // The floor goes on beyond the walls, so its edge says nothing about them.
            _ if open > 2.0 * walled => "walls on some sides only".into(),
            ..2.0 => format!("no wall along about {}", span((open * 20.0).round() / 20.0)),
            _ => format!("no wall along about {open:.1} m"),
        };
        let has_way_in = || {
            usage
                .apertures
                .iter()
                .any(|each| each.kind == OpeningKind::Door && each.rooms.iter().flatten().any(|own| own == room))
        };
        let fault = match (longest, roofless.contains(room)) {
            (Some(_), true) => {
                Fault { measured: open, ..fault(format!("{room} is not enclosed: it has no ceiling, and {lack}")) }
            }
            (Some(_), false) => Fault { measured: open, ..fault(format!("{room} is not enclosed: it has {lack}")) },
            // One room by itself is often modelled without its door.
            (None, _) if is_building && !has_way_in() => {
                return Some(
                    Fault { detail: "sealed".into(), ..fault(format!("no door leads into {room}")).without_size() }
                        .like("sealed"),
                );
            }
            (None, true) => fault(format!("{room} has no ceiling")).without_size(),
            (None, false) => return None,
        };
        Some(Fault { detail: "open".into(), ..fault }.like("open"))
    };
    usage.members.keys().filter_map(of_room).collect()
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    let Some(scope) = usage.fault_rule("shell").filter(|_| usage.scene.has_shell) else { return Vec::new() };
    let spots = spots(usage);
    let (ceilings, roofless) = ceiling::check(usage.scene, &spots);
    let faults = [
        overlaps::check(usage),
        walls::gaps(usage),
        walls::turned(usage),
        walls::facing_away(usage.scene, &spots),
        ceilings,
    ];
    let open = open_rooms(usage, &spots, &roofless).into_iter().map(|fault| fault.under(&scope));
    let only_warning = |fault: Fault| Fault { severity: fault.severity.max(Severity::Warning), ..fault };
    faults.into_iter().flatten().map(|fault| fault.under(&scope)).chain(open.map(only_warning)).collect()
}
