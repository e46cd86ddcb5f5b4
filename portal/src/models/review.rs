//! The room in the 3D view: what is chosen in it, and how it is looked at.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use gate_core::Thing;
use gate_core::report::Finding;
use gate_core::views::Camera;
use gate_view::{CloseUp, Marker, Overview, Picked, Section, Sight, Viewpoint};
use js_sys::Uint8Array;
use leptos::prelude::*;

use super::gate::Gate;
use super::source::Source;
use super::{Checked, Listing, Outcome, WhatIf, address, marks};
use crate::viewer::{Lens, Look, Orbit, Viewer};

/// In CSS pixels: a measurement that begins this close to a corner begins at it.
const SNAP: f32 = 10.0;

/// How far the 3D view is. The findings do not wait for it.
#[derive(Clone, PartialEq)]
pub enum Scenery {
    Loading { percent: usize },
    Shown,
    Unavailable(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Orbit,
    Plan,
    /// The number of the standpoint.
    EyeLevel(usize),
}

/// What a click in the view does.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Select,
    Measure,
    Pin,
}

#[derive(Clone, Copy)]
pub struct Review {
    /// The report that is listed, which need not be the one that was staged.
    pub checked: RwSignal<Option<Arc<Checked>>>,
    pub source: RwSignal<Option<Source>, LocalStorage>,
    pub scenery: RwSignal<Scenery>,
    pub overview: RwSignal<Option<Arc<Overview>>>,
    /// The classes of the rules, and their tolerance for contact.
    pub rules: RwSignal<(Vec<String>, f64)>,
    pub what_if: RwSignal<WhatIf>,
    /// The names of the plan's switches that are off.
    pub hidden_layers: RwSignal<BTreeSet<&'static str>>,
    pub listing: Listing,
    /// A finding's id.
    pub selected: RwSignal<Option<String>>,
    /// An object's key. A finding and an object are never chosen together.
    pub object: RwSignal<Option<String>>,
    /// Those of the stored pictures, by id or key, so that the view can match them.
    pub cameras: StoredValue<HashMap<String, Camera>>,
    pub section: RwSignal<Option<Section>>,
    pub look: RwSignal<Look>,
    pub mode: RwSignal<Mode>,
    pub tool: RwSignal<Tool>,
    /// The ends of the measurement, as far as they have been chosen.
    pub measured: RwSignal<Vec<[f32; 3]>>,
    /// Where the comment that is being written belongs.
    pub pin: RwSignal<Option<[f32; 3]>>,
    /// Where the user has steered the camera, if it is not where the choices above put it.
    pub steered: RwSignal<Option<Orbit>>,
    /// The camera of the last frame drawn.
    pub lens: RwSignal<Option<Lens>>,
    pub viewer: StoredValue<Outcome<Viewer>, LocalStorage>,
    /// The one that holds what is shown, and the one that is at work on what is to be shown.
    pub(super) gates: StoredValue<[Option<Rc<Gate>>; 2], LocalStorage>,
}

impl Review {
    pub fn new() -> Self {
        let review = Self {
            checked: RwSignal::new(None),
            source: RwSignal::new_local(None),
            scenery: RwSignal::new(Scenery::Loading { percent: 0 }),
            overview: RwSignal::new(None),
            rules: RwSignal::new((Vec::new(), 2.0)),
            what_if: RwSignal::default(),
            hidden_layers: RwSignal::default(),
            listing: Listing::new(),
            selected: RwSignal::new(None),
            object: RwSignal::new(None),
            cameras: StoredValue::default(),
            section: RwSignal::new(None),
            look: RwSignal::new(Look { cutaway: true, storey: usize::MAX, ..Look::default() }),
            mode: RwSignal::new(Mode::Orbit),
            tool: RwSignal::new(Tool::Select),
            measured: RwSignal::new(Vec::new()),
            pin: RwSignal::new(None),
            steered: RwSignal::new(None),
            lens: RwSignal::new(None),
            viewer: StoredValue::new_local(Err("the view has not started".into())),
            gates: StoredValue::new_local([None, None]),
        };
        Effect::new(move |_| review.look.with(|look| review.with_viewer(|viewer| viewer.set_look(*look))));
        Effect::new(move |_| marks::of(review).map(|marks| review.with_viewer(|viewer| viewer.set_marks(marks))));
        on_cleanup(move || _ = review.with_viewer(Viewer::end));
        review
    }

    pub fn with_viewer<T>(self, action: impl FnOnce(&Viewer) -> T) -> Option<T> {
        self.viewer.try_get_value()?.ok().map(|viewer| action(&viewer))
    }

    pub fn finding(self) -> Option<Finding> {
        self.checked.get()?.finding(&self.selected.get()?).cloned()
    }

    /// With its place among the markers.
    pub fn marker(self) -> Option<(usize, Marker)> {
        let (id, overview) = (self.selected.get()?, self.overview.get()?);
        overview.markers.iter().position(|marker| marker.id == id).map(|index| (index, overview.markers[index].clone()))
    }

    /// With its place among the things.
    pub fn thing(self) -> Option<(usize, Thing)> {
        let (key, overview) = (self.object.get()?, self.overview.get()?);
        overview.things.iter().position(|thing| thing.key == key).map(|index| (index, overview.things[index].clone()))
    }

    /// Flies to a finding, or back to the whole room.
    pub fn select(self, finding: Option<String>) {
        self.selected.set(finding);
        self.object.set(None);
        self.enter(Mode::Orbit);
    }

    pub fn show_object(self, key: String) {
        self.selected.set(None);
        self.object.set(Some(key));
        self.enter(Mode::Orbit);
    }

    pub fn enter(self, mode: Mode) {
        self.mode.set(mode);
        self.steered.set(None);
        self.aim();
    }

    /// Chooses the item that is `by` places from the chosen one, going round at the ends.
    pub fn step(self, by: isize) {
        let (items, selected) = (untrack(|| self.listing.order(self)), self.selected.get_untracked());
        let current = items.iter().position(|item| item.ids().any(|id| Some(id) == selected.as_ref()));
        if let Some(next) =
            current.map_or(by.min(0), |current| current as isize + by).checked_rem_euclid(items.len() as isize)
        {
            self.select(Some(items[next as usize].lead.clone()));
        }
    }

    /// Puts the camera where the choices say.
    pub fn aim(self) {
        self.section.set(None);
        let gate = self.gates.read_value()[0].clone();
        let choices = move || (self.selected.get_untracked(), self.object.get_untracked(), self.mode.get_untracked());
        let chosen = choices();
        address::spawn(async move {
            let (orbit, section) = match &gate {
                Some(gate) => self.destination(gate).await.unwrap_or_default(),
                None => (None, None),
            };
            if choices() == chosen {
                self.section.set(section);
                let (storey, as_plan) = (self.look.get_untracked().storey, chosen.2 == Mode::Plan);
                // The view may have been given less room for a picture beside it.
                request_animation_frame(move || match self.steered.try_get_untracked().flatten().or(orbit) {
                    Some(orbit) => _ = self.with_viewer(|viewer| viewer.fly_to(orbit)),
                    None => _ = self.with_viewer(|viewer| viewer.fly_home(storey, as_plan)),
                });
            }
        });
    }

    async fn destination(self, gate: &Gate) -> Outcome<(Option<Orbit>, Option<Section>)> {
        let placement = self.overview.get_untracked().ok_or("nothing is shown")?.placement;
        let pictured = |key: &str| self.cameras.read_value().get(key).map(|camera| placement.viewpoint(camera));
        Ok(match (self.mode.get_untracked(), untrack(|| self.marker()), untrack(|| self.thing())) {
            (Mode::EyeLevel(number), ..) => {
                let views: Vec<Viewpoint> = gate.ask("eyeLevelViews", 0).await?;
                (number.checked_rem(views.len()).map(|index| Orbit::standing(views[index])), None)
            }
            (Mode::Orbit, Some((index, marker)), _) => {
                let CloseUp { viewpoint, section } =
                    gate.ask::<Option<_>>("closeUp", index).await?.ok_or("it has no place")?;
                self.look.maybe_update(|look| std::mem::replace(&mut look.storey, marker.storey) != marker.storey);
                (Some(Orbit::at(pictured(&marker.id).unwrap_or(viewpoint))), section)
            }
            (Mode::Orbit, _, Some((index, thing))) => {
                (pictured(&thing.key).or(gate.ask("viewOf", index).await?).map(Orbit::at), None)
            }
            _ => (None, None),
        })
    }

    /// Uses the tool at a place of the view, in CSS pixels.
    pub fn click(self, at: [f32; 2]) {
        let (Some(Some(sight)), Some(gate)) =
            (self.with_viewer(|viewer| viewer.sight(at)), self.gates.read_value()[0].clone())
        else {
            return;
        };
        let (Some(overview), Some(lens)) = (self.overview.get_untracked(), self.lens.get_untracked()) else { return };
        address::spawn(async move {
            let pick = async |sight: &Sight| -> Option<Picked> {
                gate.ask("pick", Uint8Array::from(&postcard::to_stdvec(sight).ok()?[..])).await.ok()?
            };
            let tool = self.tool.get_untracked();
            // Highlights show through everything else, so nothing else stops the ray.
            let faults = untrack(|| marks::faults(self, &overview));
            let only = Some(faults.iter().flat_map(|(marker, _)| marker.pieces.iter().copied()).collect());
            if let (Tool::Select, Some(hit)) = (tool, pick(&Sight { only, ..sight.clone() }).await) {
                return self.select(
                    faults
                        .iter()
                        .find(|(marker, _)| marker.pieces.contains(&hit.piece))
                        .map(|(marker, _)| marker.id.clone()),
                );
            }
            let Some(Picked { piece, point, corner }) = pick(&sight).await else { return };
            let is_near = lens.place(corner).is_some_and(|[x, y]| (x - at[0]).hypot(y - at[1]) < SNAP);
            match tool {
                Tool::Measure => self.measured.update(|ends| {
                    ends.truncate(ends.len() % 2);
                    ends.push(if is_near { corner } else { point });
                }),
                Tool::Pin => self.pin.set(Some(point)),
                Tool::Select => {
                    let thing = overview.things.iter().find(|thing| !thing.is_shell && thing.pieces.contains(&piece));
                    self.steered.set(self.with_viewer(Viewer::orbit).flatten());
                    self.selected.set(None);
                    self.object.set(thing.map(|thing| thing.key.clone()));
                }
            }
        });
    }
}
