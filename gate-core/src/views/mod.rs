//! Where to put a camera to see an object, a finding or a room.
//!
//! Cameras stand in free space and look through nothing but glass, so any renderer can use them.

mod finding;
mod object;
mod room;
mod sight;

use serde::{Deserialize, Serialize};

use self::sight::{Shot, Sight};
use crate::parallel;
use crate::report::Finding;
use crate::scene::Scene;

/// With less of its subject in view, a picture is not of that subject.
pub const LEAST_VISIBLE: f64 = 0.02;

/// Across the shorter side of a close-up, unless there is no room to step back.
pub const USUAL_DEGREES: f64 = 40.0;

/// Upright, in glTF axes and the file's units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub eye: [f64; 3],
    pub target: [f64; 3],
    /// Across the shorter side of the picture.
    pub field_of_view_degrees: f64,
    /// A free place above and beside the eye, from which a lamp lights the target.
    pub lamp: [f64; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// Of the pixels that the subject would cover in a square picture, the share that nothing hides.
    /// For a view of a room, the share of its objects that show.
    pub visible: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectView {
    pub key: String,
    pub name: String,
    pub room: Option<String>,
    /// As in [`crate::Surface::piece`].
    pub pieces: Vec<u32>,
    /// None if it can be seen from nowhere.
    pub view: Option<View>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RoomViews {
    /// None for a scene without rooms.
    pub room: Option<String>,
    pub overviews: Vec<View>,
    pub details: Vec<View>,
    /// The share of the room's objects that show in at least one of those.
    pub coverage: f64,
    pub panorama: Option<Camera>,
}

/// Chooses cameras in a checked scene.
pub struct Views<'a> {
    sight: Sight<'a>,
    only_room: Option<&'a str>,
}

impl<'a> Views<'a> {
    pub(crate) fn new(scene: &'a Scene, only_room: Option<&'a str>, glass: &[u32]) -> Self {
        Self { sight: Sight::new(scene, glass), only_room }
    }

    fn is_wanted(&self, room: Option<&str>) -> bool {
        self.only_room.is_none() || room == self.only_room
    }

    fn view(&self, (shot, visible): (Shot, f64)) -> View {
        View { camera: self.sight.camera(&shot), visible: (visible * 1e3).round() / 1e3 }
    }

    /// One for each object that `is_named` and is no part of the shell, in the order of their keys.
    pub fn objects(&self, is_named: impl Fn(&str) -> bool) -> Vec<ObjectView> {
        let things = self.sight.scene.objects.iter();
        let things = things.filter(|object| {
            object.shell.is_none() && is_named(&object.name) && self.is_wanted(object.room.as_deref())
        });
        let mut views = parallel::map(things, |object| ObjectView {
            key: object.key.clone(),
            name: object.name.clone(),
            room: object.room.clone(),
            pieces: object.pieces.iter().map(|&piece| piece as u32).collect(),
            view: object::shot(&self.sight, object).map(|found| self.view(found)),
        });
        views.sort_by(|a, b| a.key.cmp(&b.key));
        views
    }

    /// None for the shell, and for what can be seen from nowhere.
    pub fn object(&self, key: &str) -> Option<View> {
        let object = self.sight.scene.objects.iter().find(|object| object.key == key && object.shell.is_none())?;
        object::shot(&self.sight, object).map(|found| self.view(found))
    }

    /// A fault that is hidden still gets a camera, which looks at where it is.
    pub fn finding(&self, finding: &Finding) -> View {
        self.view(finding::shot(&self.sight, finding))
    }

    pub fn findings(&self, findings: &[&Finding]) -> Vec<View> {
        parallel::map(findings, |finding| self.finding(finding))
    }

    /// Eight views of each furnished room, the fullest first; fewer where there is no more to see.
    pub fn rooms(&self) -> Vec<RoomViews> {
        let scene = self.sight.scene;
        let mut rooms: Vec<_> =
            crate::layout::members(scene).into_iter().map(|(name, all)| (Some(name), all)).collect();
        // A room that is cut from a flat brings its neighbours' doors and skirting along.
        let is_furnishing = |&object: &usize| {
            ["opening", "trim", "door_handle"].iter().all(|class| !scene.is(&scene.objects[object], class))
        };
        rooms.retain(|(_, objects)| objects.iter().any(is_furnishing));
        rooms.sort_by_key(|(_, objects)| std::cmp::Reverse(objects.len()));
        if rooms.is_empty() {
            rooms
                .push((None, (0..scene.objects.len()).filter(|&index| scene.objects[index].shell.is_none()).collect()));
        }
        rooms.retain(|(name, objects)| self.is_wanted(*name) && !objects.is_empty());
        parallel::map(rooms, |(name, objects)| {
            let tour = room::tour(&self.sight, name, &objects);
            let views = |shots: Vec<_>| shots.into_iter().map(|shot| self.view(shot)).collect();
            RoomViews {
                room: name.map(Into::into),
                overviews: views(tour.overviews),
                details: views(tour.details),
                coverage: (tour.coverage * 1e3).round() / 1e3,
                panorama: tour.panorama.map(|shot| self.sight.camera(&shot)),
            }
        })
    }
}
