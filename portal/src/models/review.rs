//! The room on the page, from its files to its picture, and the finding being looked at.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use gate_core::report::{Group, Report, Severity};
use gate_view::{Batch, CloseUp, Overview, Section};
use js_sys::Float32Array;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Outcome;
use super::gate::Gate;
use super::source::{Chosen, Source};
use crate::viewer::{self, Lens, Viewer};

#[derive(Clone)]
pub enum Phase {
    Empty,
    Checking,
    Failed(String),
    Checked(Arc<Checked>),
}

/// How far the 3D view is. The findings do not wait for it.
#[derive(Clone, PartialEq)]
pub enum Scenery {
    Loading { percent: usize },
    Shown,
    Unavailable(String),
}

pub struct Checked {
    pub json: String,
    pub report: Report,
    /// Errors and warnings, by cause.
    pub faults: Vec<Item>,
    /// Allowances and waived findings.
    pub excused: Vec<Item>,
}

/// Findings with one cause, as indices into the report.
#[derive(Clone)]
pub struct Item {
    pub headline: String,
    pub lead: usize,
    pub rest: Vec<usize>,
}

impl Checked {
    fn new(json: String) -> Outcome<Self> {
        let report: Report = serde_json::from_str(&json).map_err(|error| error.to_string())?;
        let indices: HashMap<_, _> = report.findings.iter().map(std::ptr::from_ref).zip(0..).collect();
        let item = |group: Group| Item {
            headline: group.headline().into(),
            lead: indices[&std::ptr::from_ref(group.lead)],
            rest: group.rest.iter().map(|&finding| indices[&std::ptr::from_ref(finding)]).collect(),
        };
        let faults = report.groups().into_iter().map(item).collect();
        let excused = Group::all(report.findings.iter().filter(|finding| finding.severity == Severity::Info));
        let excused = excused.into_iter().map(item).collect();
        Ok(Self { json, report, faults, excused })
    }
}

#[derive(Clone, Copy)]
pub struct Review {
    pub phase: RwSignal<Phase>,
    pub source: RwSignal<Option<Source>, LocalStorage>,
    pub scenery: RwSignal<Scenery>,
    pub overview: RwSignal<Option<Arc<Overview>>>,
    /// An index into the report's findings.
    pub selected: RwSignal<Option<usize>>,
    pub section: RwSignal<Option<Section>>,
    pub storey: RwSignal<usize>,
    pub cutaway: RwSignal<bool>,
    /// The camera of the last frame drawn.
    pub lens: RwSignal<Option<Lens>>,
    pub viewer: StoredValue<Outcome<Viewer>, LocalStorage>,
    gate: StoredValue<Option<Rc<Gate>>, LocalStorage>,
}

impl Review {
    pub fn new() -> Self {
        Self {
            phase: RwSignal::new(Phase::Empty),
            source: RwSignal::new_local(None),
            scenery: RwSignal::new(Scenery::Loading { percent: 0 }),
            overview: RwSignal::new(None),
            selected: RwSignal::new(None),
            section: RwSignal::new(None),
            storey: RwSignal::new(0),
            cutaway: RwSignal::new(true),
            lens: RwSignal::new(None),
            viewer: StoredValue::new_local(Err("the view has not started".into())),
            gate: StoredValue::new_local(None),
        }
    }

    pub fn checked(self) -> Option<Arc<Checked>> {
        self.phase.with(|phase| if let Phase::Checked(checked) = phase { Some(checked.clone()) } else { None })
    }

    pub fn with_viewer<T>(self, action: impl FnOnce(&Viewer) -> T) -> Option<T> {
        self.viewer.get_value().ok().map(|viewer| action(&viewer))
    }

    pub fn open_files(self, files: impl Future<Output = Outcome<Vec<Chosen>>> + 'static) {
        let previous = self.source.get_untracked();
        self.open(async move { Source::new(&files.await?, previous) });
    }

    pub fn open(self, source: impl Future<Output = Outcome<Source>> + 'static) {
        self.close();
        // A worker of its own for each room: the last one's memory is given back, and its crash does no harm.
        let gate = match Gate::start() {
            Ok(gate) => Rc::new(gate),
            Err(why) => return self.phase.set(Phase::Failed(why)),
        };
        self.gate.set_value(Some(gate.clone()));
        self.phase.set(Phase::Checking);
        spawn_local(async move {
            let checked = self.check(&gate, source).await;
            if gate.is_stopped() {
                return;
            }
            match checked {
                Ok(checked) => self.phase.set(Phase::Checked(Arc::new(checked))),
                Err(why) => return self.phase.set(Phase::Failed(why)),
            }
            let shown = self.show(&gate).await;
            if !gate.is_stopped() {
                self.scenery.set(shown.map_or_else(Scenery::Unavailable, |()| Scenery::Shown));
            }
        });
    }

    pub fn close(self) {
        if let Some(gate) = self.gate.get_value() {
            gate.stop();
        }
        self.with_viewer(Viewer::clear);
        self.phase.set(Phase::Empty);
        self.source.set(None);
        self.scenery.set(Scenery::Loading { percent: 0 });
        self.overview.set(None);
        self.selected.set(None);
        self.section.set(None);
        self.lens.set(None);
    }

    async fn check(self, gate: &Gate, source: impl Future<Output = Outcome<Source>>) -> Outcome<Checked> {
        let source = source.await?;
        if !gate.is_stopped() {
            self.source.set(Some(source.clone()));
        }
        Checked::new(gate.check(&source).await?)
    }

    /// Fetches the scene piece by piece, so that the page stays responsive between pieces.
    async fn show(self, gate: &Gate) -> Outcome<()> {
        let overview: Arc<Overview> = Arc::new(gate.ask("overview", 0).await?);
        self.storey.set(overview.floors.len() - 1);
        self.overview.set(Some(overview.clone()));
        let viewer = self.viewer.get_value()?;
        let mut scene = viewer.new_scene(overview.clone());
        let pictures: BTreeSet<_> = overview.paints.iter().filter_map(|paint| paint.picture).collect();
        let steps = overview.batches + pictures.len();
        let reached = |step: usize| self.scenery.set(Scenery::Loading { percent: 100 * step / steps });
        for index in 0..overview.batches {
            scene.add_batch(&gate.ask::<Option<Batch>>("batch", index).await?.ok_or("a batch is missing")?);
            reached(index);
        }
        for (index, &picture) in pictures.iter().enumerate() {
            let file = gate.bytes("image", picture.image).await?;
            reached(overview.batches + index);
            // What the browser cannot decode is drawn in its plain colour.
            if let Ok(pixels) = viewer::decode_image(&file, pictures.len()).await {
                scene.add_picture(picture, pixels);
            }
        }
        if !gate.is_stopped() {
            viewer.show(scene);
            self.select(self.selected.get_untracked());
        }
        Ok(())
    }

    /// Flies to a finding, or back to the whole room.
    pub fn select(self, finding: Option<usize>) {
        self.selected.set(finding);
        self.section.set(None);
        let (Some(index), Some(gate)) = (finding, self.gate.get_value()) else {
            self.with_viewer(|viewer| viewer.fly_home(self.storey.get_untracked()));
            return;
        };
        spawn_local(async move {
            let answer = gate.ask::<Option<CloseUp>>("closeUp", index).await;
            if gate.is_stopped() || self.selected.get_untracked() != finding {
                return;
            }
            match answer {
                Ok(None) => {}
                Ok(Some(CloseUp { viewpoint, section })) => {
                    if let Some(overview) = self.overview.get_untracked() {
                        self.storey.set(overview.markers[index].storey);
                    }
                    self.section.set(section);
                    self.with_viewer(|viewer| viewer.fly_to(viewpoint));
                }
                Err(why) => self.scenery.set(Scenery::Unavailable(why)),
            }
        });
    }

    /// Selects the finding whose highlight is at a place of the view, in CSS pixels.
    pub fn pick(self, at: [f32; 2]) {
        let (Some(Some(ray)), Some(gate)) = (self.with_viewer(|viewer| viewer.ray(at)), self.gate.get_value()) else {
            return;
        };
        spawn_local(async move {
            if let Ok(Some(finding)) = gate.ask("pick", Float32Array::from(ray.as_flattened())).await {
                self.select(Some(finding));
            }
        });
    }
}
