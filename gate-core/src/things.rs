//! A scene's objects with what holds them, for a viewer and for comparing two scenes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::scene::{Scene, rests_on};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// As in [`crate::report::ObjectEntry::key`].
    pub key: String,
    pub name: String,
    pub class: Option<String>,
    pub room: Option<String>,
    pub is_shell: bool,
    /// The names of its nodes, by which the rules' groups can speak of it.
    pub nodes: Vec<String>,
    /// As in [`crate::Surface::piece`]. An implied floor has none.
    pub pieces: Vec<u32>,
    /// In metres.
    pub bounds: [[f64; 3]; 2],
    /// Indices of the things that it stands or lies on.
    pub rests_on: BTreeSet<usize>,
    /// Those that it meets in any other way, such as the wall that it hangs on.
    pub touches: BTreeSet<usize>,
}

/// In the order of [`crate::Surface::object`]. `tolerance` is in metres.
pub(crate) fn of(scene: &Scene, tolerance: f64) -> Vec<Thing> {
    let mut things: Vec<Thing> = (scene.objects.iter())
        .map(|object| {
            let drawn = || object.pieces.iter().copied().filter(|&piece| scene.pieces[piece].source.is_some());
            let names = scene.nodes_of(drawn()).into_iter().filter_map(|node| scene.nodes[node].name.clone());
            Thing {
                key: object.key.clone(),
                name: object.name.clone(),
                class: object.class.map(|class| scene.classes.name(class).into()),
                room: object.room.clone(),
                is_shell: object.shell.is_some(),
                nodes: names.collect::<BTreeSet<_>>().into_iter().collect(),
                pieces: drawn().map(|piece| piece as u32).collect(),
                bounds: [object.bounds.mins.into(), object.bounds.maxs.into()],
                rests_on: BTreeSet::new(),
                touches: BTreeSet::new(),
            }
        })
        .collect();
    for [a, b] in scene.contacts.all.iter().flat_map(|contact| [contact.pieces, [contact.pieces[1], contact.pieces[0]]])
    {
        let (upper, lower) = (scene.object_of[a], scene.object_of[b]);
        let thing = &mut things[upper];
        if upper != lower && !thing.is_shell && !thing.rests_on.contains(&lower) {
            let is_resting = rests_on(&scene.pieces[a], &scene.pieces[b], tolerance);
            if is_resting { &mut thing.rests_on } else { &mut thing.touches }.insert(lower);
        }
    }
    let resting: Vec<_> = things.iter().map(|thing| thing.rests_on.clone()).collect();
    for (index, thing) in things.iter_mut().enumerate() {
        thing.touches.retain(|other| !resting[index].contains(other) && !resting[*other].contains(&index));
    }
    things
}
