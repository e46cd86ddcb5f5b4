//! Which room each object is in: the one that is declared for it, else the space between the walls where it is.

mod floor_plan;
mod grid;
mod storeys;

use std::collections::{BTreeMap, BTreeSet};

pub use floor_plan::{BAND, FloorPlan, Space};
pub use grid::Grid;
pub use storeys::storey_at;

use super::{Object, Scene};
use crate::geometry::Vec3;
use crate::rules::{Room, Rules};

/// A storey, and an index into the spaces of its plan.
type Place = (usize, usize);

#[derive(Default)]
pub struct Rooms {
    /// The height of each storey's floor, from the lowest up.
    pub floors: Vec<f64>,
    /// For each storey, unless nothing is built there.
    pub plans: Vec<Option<FloorPlan>>,
    /// Several spaces have one name where a declared room holds them all.
    names: BTreeMap<Place, String>,
    pub declared: BTreeSet<String>,
}

impl Rooms {
    fn place(&self, point: Vec3, find: fn(&FloorPlan, Vec3) -> Option<usize>) -> Option<Place> {
        let storey = storey_at(&self.floors, point.y);
        Some((storey, find(self.plans.get(storey)?.as_ref()?, point)?))
    }

    pub fn name_at(&self, point: Vec3) -> Option<&str> {
        self.names.get(&self.place(point, FloorPlan::space_at)?).map(String::as_str)
    }

    /// Also for a point in a wall, or just outside the floor.
    pub fn name_near(&self, point: Vec3) -> Option<&str> {
        self.names.get(&self.place(point, FloorPlan::space_near)?).map(String::as_str)
    }

    /// The room that each space of a storey's plan belongs to, if any.
    pub fn names_in(&self, storey: usize) -> Vec<Option<&str>> {
        let count = self.plans[storey].as_ref().map_or(0, |plan| plan.spaces.len());
        (0..count).map(|space| self.names.get(&(storey, space)).map(String::as_str)).collect()
    }

    /// Each with the name of its room.
    pub fn spaces(&self) -> impl Iterator<Item = (&str, &Space)> {
        let space = |&(storey, index): &Place| Some(&self.plans[storey].as_ref()?.spaces[index]);
        self.names.iter().filter_map(move |(place, name)| Some((name.as_str(), space(place)?)))
    }
}

/// The names with their weights, the greatest first; of equals, the first in the alphabet.
fn tally<'a>(votes: impl Iterator<Item = (&'a str, f64)>) -> Vec<(&'a str, f64)> {
    let mut tally: BTreeMap<&str, f64> = BTreeMap::new();
    votes.for_each(|(name, weight)| *tally.entry(name).or_default() += weight);
    let mut ranked = Vec::from_iter(tally);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

/// What a room with these objects is for. An open plan may be for two things.
fn purpose(scene: &Scene, objects: &[usize]) -> Option<String> {
    let objects = objects.iter().map(|&index| &scene.objects[index]);
    let votes = objects.filter_map(|object| Some((scene.classes.room(object.class?)?, object.area.sqrt())));
    match tally(votes)[..] {
        [(first, most), (second, next), ..] if next > 0.6 * most => {
            Some(format!("{} and {}", first.min(second), first.max(second)))
        }
        [(first, _), ..] => Some(first.into()),
        [] => None,
    }
}

/// What the floor under a space is called, as in `Kitchen_floor`, if that floor is no other space's.
fn floor_names(scene: &Scene, rooms: &Rooms) -> BTreeMap<Place, String> {
    let mut by_floor: BTreeMap<usize, Vec<Place>> = BTreeMap::new();
    for (storey, plan) in rooms.plans.iter().enumerate() {
        for (index, space) in plan.iter().flat_map(|plan| plan.spaces.iter().enumerate()) {
            let under = scene.pieces.cast_at_floor(space.centre + Vec3::Y * 0.7, 1.4);
            if let Some(node) = under.and_then(|(piece, _)| scene.pieces[piece].node()) {
                by_floor.entry(node).or_default().push((storey, index));
            }
        }
    }
    let name = |(node, places): (usize, Vec<Place>)| {
        let [place] = places[..] else { return None };
        Some((place, scene.lexicon.room_in(scene.nodes[node].name.as_ref()?)?))
    };
    by_floor.into_iter().filter_map(name).collect()
}

/// The named spaces, and the room of each object.
pub fn find(scene: &Scene, rules: &Rules) -> (Rooms, Vec<Option<String>>) {
    let markers = scene.nodes.iter().filter_map(|node| node.tags.room.as_ref().zip(node.tags.outline.as_deref()));
    let outlines: Vec<(&String, &Room)> = rules.rooms.iter().collect();
    let markers: Vec<(&String, &Room)> = markers.collect();
    let outlined = |point: Vec3| {
        let holding = |rooms: &[(&String, &Room)], point: Vec3| {
            rooms.iter().find(|(_, room)| room.contains(point.to_array())).map(|(name, _)| (*name).clone())
        };
        holding(&outlines, point).or_else(|| holding(&markers, point / scene.metres_per_unit))
    };
    let said = |object: &Object| object.room.clone().or_else(|| outlined(object.bounds.center()));
    let mut of_object: Vec<Option<String>> = scene.objects.iter().map(said).collect();

    let floors = storeys::floors(scene);
    let plan = |storey: usize| {
        let next_floor = floors.get(storey + 1).copied().unwrap_or(f64::MAX);
        scene.has_shell.then(|| FloorPlan::new(scene, floors[storey], next_floor))?
    };
    let plans = crate::parallel::map(0..floors.len(), plan);
    let mut rooms = Rooms { floors, plans, ..Rooms::default() };
    rooms.declared = of_object.iter().flatten().cloned().collect();

    let mut members: BTreeMap<Place, Vec<usize>> = BTreeMap::new();
    for (storey, plan) in rooms.plans.iter().enumerate() {
        members.extend((0..plan.as_ref().map_or(0, |plan| plan.spaces.len())).map(|index| ((storey, index), vec![])));
    }
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| object.shell.is_none()) {
        if let Some(place) = rooms.place(object.bounds.center(), FloorPlan::space_near) {
            members.entry(place).or_default().push(index);
        }
    }
    let mut floor_names = floor_names(scene, &rooms);
    let mut taken: BTreeSet<String> =
        rooms.declared.iter().chain(rules.rooms.keys()).map(|n| n.to_lowercase()).collect();
    let mut counts: BTreeMap<Option<String>, usize> = BTreeMap::new();
    // The largest first, so that numbers do not depend on how the building is turned.
    let mut spaces: Vec<_> = members.into_iter().collect();
    let space = |(storey, index): Place| &rooms.plans[storey].as_ref().expect("a space is in a plan").spaces[index];
    spaces.sort_by(|a, b| a.0.0.cmp(&b.0.0).then(space(b.0).area.total_cmp(&space(a.0).area)));
    let mut names = BTreeMap::new();
    for (place, members) in spaces {
        let inside = space(place).centre + Vec3::Y;
        if members.is_empty() && space(place).walled_sides(scene) <= 2 {
            continue;
        }
        // A box that is drawn around part of a space is meant to leave the rest out.
        let tagged = members.iter().filter_map(|&index| Some((scene.objects[index].room.as_deref()?, 1.0)));
        let is_all_outlined = members.iter().all(|&index| of_object[index].is_some());
        let declared = tally(tagged)
            .first()
            .map(|(name, _)| name.to_string())
            .or_else(|| outlined(inside).filter(|_| is_all_outlined));
        let name = declared.unwrap_or_else(|| {
            let kind = floor_names.remove(&place).or_else(|| purpose(scene, &members));
            let count = counts.entry(kind.clone()).or_default();
            loop {
                *count += 1;
                let numbered = format!("{} {count}", kind.as_deref().unwrap_or("room"));
                let name = kind.clone().filter(|_| *count == 1).unwrap_or(numbered);
                if taken.insert(name.to_lowercase()) {
                    break name;
                }
            }
        });
        members.into_iter().for_each(|index| _ = of_object[index].get_or_insert_with(|| name.clone()));
        names.insert(place, name);
    }
    rooms.names = names;
    (rooms, of_object)
}
