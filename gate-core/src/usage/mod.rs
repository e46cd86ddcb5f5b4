//! The room as people use it: what things are, which way they face, what moves, and where the floor is free.

pub mod leaves;
mod motions;
pub mod network;
pub mod relations;
mod resemblance;
mod stance;
mod storey;
mod subjects;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use motions::Motion;
pub use stance::Stance;
pub use storey::{Obstacle, Storey};
pub use subjects::Subject;

use crate::geometry::{Vec3, flat};
use crate::layout::fronts::{self, Facing};
use crate::layout::openings::{self, Aperture};
use crate::layout::{self, OpeningKind};
use crate::parallel;
use crate::rules::{Rules, Scope};
use crate::scene::{ClassId, Scene, storey_at};

pub struct Usage<'a> {
    pub scene: &'a Scene,
    pub rules: &'a Rules,
    /// Second copies, and objects in the wrong unit. They have findings of their own and no place in the room.
    pub set_aside: &'a [bool],
    pub apertures: Vec<Aperture>,
    /// For each object, the aperture that it fills.
    pub aperture_of: Vec<Option<usize>>,
    /// For each object without a class, the one that its shape suggests.
    pub resembles: Vec<Option<ClassId>>,
    /// Each room's objects, by its name.
    pub members: BTreeMap<&'a str, Vec<usize>>,
    pub storeys: Vec<Storey>,
    pub leaves: Vec<leaves::Leaf>,
    kinds_of_room: BTreeMap<&'a str, Vec<&'a str>>,
    facings: Vec<OnceLock<Facing>>,
}

impl<'a> Usage<'a> {
    pub fn new(scene: &'a Scene, rules: &'a Rules, set_aside: &'a [bool]) -> Self {
        let (apertures, mut resembles) = parallel::join(|| openings::find(scene), || resemblance::of_all(scene));
        let mut aperture_of = vec![None; scene.objects.len()];
        for (index, aperture) in apertures.iter().enumerate() {
            let class = scene.classes.find(if aperture.kind == OpeningKind::Door { "door" } else { "window" });
            for &object in &aperture.objects {
                aperture_of[object] = Some(index);
                resembles[object] = class.filter(|_| scene.objects[object].class.is_none());
            }
        }
        let mut usage = Self {
            scene,
            rules,
            set_aside,
            apertures,
            aperture_of,
            resembles,
            members: layout::members(scene),
            storeys: Vec::new(),
            leaves: Vec::new(),
            kinds_of_room: BTreeMap::new(),
            facings: vec![OnceLock::new(); scene.objects.len()],
        };
        usage.kinds_of_room = usage.members.keys().map(|&room| (room, usage.kinds(room))).collect();
        (usage.storeys, usage.leaves) = parallel::join(|| storey::of_all(&usage), || leaves::find(&usage));
        usage
    }

    /// By its name, or else by what is in it.
    fn kinds(&self, room: &str) -> Vec<&'a str> {
        let words = |name: &str| self.scene.lexicon.terms(name).into_iter().map(|term| term.text).collect::<Vec<_>>();
        let (own, kinds) = (words(room), self.rules.room_kinds.iter());
        let is_named = |names: &[String]| names.iter().any(|name| own.contains(&name.to_lowercase().replace(' ', "")));
        let named: Vec<&str> = kinds.filter(|(_, names)| is_named(names)).map(|(kind, _)| kind.as_str()).collect();
        let held =
            self.members[room].iter().filter_map(|&object| self.scene.classes.room(self.scene.objects[object].class?));
        if named.is_empty() { held.collect() } else { named }
    }

    /// Whether the room is of one of these kinds, or is called so.
    pub fn room_is(&self, room: Option<&str>, kinds: &[String]) -> bool {
        let is = |room: &str, kind: &String| {
            self.kinds_of_room.get(room).is_some_and(|own| own.contains(&kind.as_str()))
                || room.eq_ignore_ascii_case(kind)
        };
        room.is_some_and(|room| kinds.iter().any(|kind| is(room, kind)))
    }

    /// A space that holds nothing and has no name, in a building that is furnished, is a cavity or a shaft.
    pub fn is_lived_in(&self, room: &str) -> bool {
        let is_furnished = |objects: &Vec<usize>| {
            objects.iter().any(|&object| {
                self.aperture_of[object].is_none()
                    && self.scene.objects[object].height() > 0.3
                    && self.scene.objects[object].plan.width > 0.2
            })
        };
        let has_door = || {
            self.apertures
                .iter()
                .any(|each| each.is_doorway() && !each.is_outer() && each.rooms.iter().flatten().any(|own| own == room))
        };
        let is_named = self.scene.rooms.declared.contains(room) || !room.starts_with("room ");
        is_named
            || self.members.get(room).is_some_and(is_furnished)
            || has_door()
            || !self.members.values().any(is_furnished)
    }

    pub fn applies_in(&self, scope: &Scope, room: Option<&str>) -> bool {
        (scope.rooms.is_empty() || self.room_is(room, scope.rooms))
            && !self.room_is(room, scope.except_rooms)
            && self.is_whole(room)
    }

    /// Not the scrap of a neighbour that came along when one room was cut out.
    pub fn is_whole(&self, room: Option<&str>) -> bool {
        room.zip(self.scene.setup.room.as_deref()).is_none_or(|(room, cut_for)| room == cut_for)
    }

    /// One of the `faults` of the rules, if it is in force.
    pub fn fault_rule(&self, name: &str) -> Option<Scope<'a>> {
        self.rules.faults().map(|(scope, _)| scope).find(|scope| scope.name == name)
    }

    /// The class that an object has, or else is taken to have.
    pub fn class(&self, object: usize) -> Option<ClassId> {
        self.scene.objects[object].class.or(self.resembles[object]).or(self.scene.objects[object].guess)
    }

    pub fn is(&self, object: usize, class: &str) -> bool {
        self.scene.classes.is(self.class(object), class)
    }

    pub fn is_any(&self, object: usize, classes: &[impl AsRef<str>]) -> bool {
        classes.iter().any(|class| self.is(object, class.as_ref()))
    }

    pub fn facing(&self, object: usize) -> Facing {
        *self.facings[object].get_or_init(|| fronts::front(self.scene, &self.scene.objects[object], self.class(object)))
    }

    pub fn front_guess(&self, object: usize) -> Option<String> {
        self.facing(object).is_guess.then(|| format!("the front of {}", self.scene.objects[object].name))
    }

    pub fn storey_at(&self, point: Vec3) -> &Storey {
        &self.storeys[storey_at(&self.scene.rooms.floors, point.y)]
    }

    pub fn storey_of(&self, object: usize) -> &Storey {
        self.storey_at(self.scene.objects[object].bounds.center())
    }

    /// A shell in one mesh is a wall to whatever stands beside it.
    pub fn name_in_plan(&self, object: usize) -> &str {
        let object = &self.scene.objects[object];
        if object.shell == Some(crate::scene::Shell::Enclosure) { "the wall" } else { &object.name }
    }

    pub fn aperture_name(&self, aperture: &Aperture) -> String {
        let what = match aperture.kind {
            OpeningKind::Door if aperture.objects.is_empty() => "doorway",
            OpeningKind::Door => "door",
            OpeningKind::Window => "window",
        };
        match (aperture.objects.first(), &aperture.rooms) {
            (Some(&object), _) if self.scene.objects[object].class.is_some() => self.scene.objects[object].name.clone(),
            (_, [Some(a), Some(b)]) if a != b => format!("the {what} between {} and {}", a.min(b), a.max(b)),
            (_, [Some(room), _] | [_, Some(room)]) => format!("the {what} of {room}"),
            _ => format!("the {what}"),
        }
    }

    /// Whether a rule is about this doorway or window, and if so, the guess that this rests on.
    pub fn covers(&self, scope: &Scope, aperture: &Aperture) -> Option<Option<String>> {
        let classes = &self.scene.classes;
        let plain = classes.find(if aperture.kind == OpeningKind::Door { "door" } else { "window" });
        let named = aperture.objects.first().and_then(|&object| self.scene.objects[object].class);
        let class =
            named.filter(|&class| classes.is(Some(class), "door") == (aperture.kind == OpeningKind::Door)).or(plain);
        let is_wanted = |class| {
            let is_among = |names: &[String]| names.iter().any(|name| classes.is(class, name));
            is_among(scope.classes) && !is_among(scope.except)
        };
        let is_here = aperture.rooms.iter().flatten().any(|room| self.applies_in(scope, Some(room)));
        if !is_here || aperture.kind == OpeningKind::Door && !aperture.is_doorway() {
            return None;
        }
        let is_only_way_in = || {
            let mut outer = self.apertures.iter().filter(|other| other.is_doorway() && other.is_outer());
            self.members.len() > 1 && outer.all(|other| flat(other.hole.centre) == flat(aperture.hole.centre))
        };
        match is_wanted(class) {
            true => Some(None),
            false => (aperture.is_doorway()
                && aperture.is_outer()
                && is_wanted(classes.find("entrance_door"))
                && is_only_way_in())
            .then(|| Some(format!("that {} is the entrance", self.aperture_name(aperture)))),
        }
    }
}
