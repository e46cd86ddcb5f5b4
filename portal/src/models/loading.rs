//! Brings rooms from their files into the 3D view, piece by piece, so that the page stays responsive between pieces.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use gate_view::{Batch, Offsets, Overview, Picture};
use leptos::prelude::*;

use super::gate::Gate;
use super::source::Source;
use super::{Checked, Outcome, Review, Scenery, WhatIf};
use crate::viewer::{self, Scene, Viewer};

/// Measures a room without showing it.
pub async fn measure(source: &Source) -> Outcome<Checked> {
    Checked::new(Gate::start()?.check(source, WhatIf::default()).await?)
}

/// `among` is the number of rooms that share the scene.
async fn fill(
    scene: &mut Scene,
    gate: &Gate,
    room: &Overview,
    offsets: Offsets,
    among: usize,
    reached: impl Fn(usize),
) -> Outcome<()> {
    let pictures: BTreeSet<_> = room.paints.iter().filter_map(|paint| paint.picture).collect();
    let steps = room.batches + pictures.len();
    for index in 0..room.batches {
        let mut batch = gate.ask::<Option<Batch>>("batch", index).await?.ok_or("a batch is missing")?;
        offsets.apply(&mut batch);
        scene.add_batch(&batch);
        reached(100 * index / steps);
    }
    for (index, &picture) in pictures.iter().enumerate() {
        let file = gate.bytes("image", picture.image).await?;
        reached(100 * (room.batches + index) / steps);
        // What the browser cannot decode is drawn in its plain colour.
        if let Ok(pixels) = viewer::decode_image(&file, pictures.len() * among).await {
            scene.add_picture(Picture { image: picture.image + offsets.image, ..picture }, pixels);
        }
    }
    Ok(())
}

impl Review {
    /// Gives up on whatever was being loaded, and empties the view.
    pub fn close(self) {
        self.gates.update_value(|gates| std::mem::take(gates).into_iter().flatten().for_each(|gate| gate.stop()));
        self.with_viewer(Viewer::clear);
        self.checked.set(None);
        self.source.set(None);
        self.scenery.set(Scenery::Loading { percent: 0 });
        self.overview.set(None);
        self.what_if.set(WhatIf::default());
        self.lens.set(None);
        self.select(None);
    }

    /// Checks a room, tells the outcome, and shows it in the place of what is there. A later call ends this one silently.
    pub async fn load(self, source: Source, on_checked: impl FnOnce(Outcome<Checked>)) {
        // A worker of its own each time: the last one's memory is given back, and its crash does no harm.
        let gate = match Gate::start() {
            Ok(gate) => Rc::new(gate),
            Err(why) => return on_checked(Err(why)),
        };
        self.gates.update_value(|gates| _ = gates[1].replace(gate.clone()).map(|earlier| earlier.stop()));
        self.source.set(Some(source.clone()));
        let checked = gate.check(&source, self.what_if.get_untracked()).await.and_then(Checked::new);
        let failure = checked.as_ref().err().cloned();
        if !gate.is_stopped() {
            on_checked(checked);
        }
        let shown = match failure {
            Some(why) => Err(why),
            None => self.stage(&gate).await,
        };
        if !gate.is_stopped() {
            self.scenery.set(shown.map_or_else(Scenery::Unavailable, |()| Scenery::Shown));
        }
    }

    fn reached(self, percent: usize) {
        if self.scenery.get_untracked() != Scenery::Shown {
            self.scenery.set(Scenery::Loading { percent });
        }
    }

    async fn stage(self, gate: &Rc<Gate>) -> Outcome<()> {
        let overview: Arc<Overview> = Arc::new(gate.ask("overview", 0).await?);
        if self.what_if.get_untracked().tolerance_mm.is_none() {
            self.rules.set(gate.ask("rules", 0).await?);
        }
        let mut scene = self.viewer.get_value().map(|viewer| viewer.new_scene(overview.clone()));
        if let Ok(scene) = &mut scene {
            fill(scene, gate, &overview, Offsets::default(), 1, |percent| self.reached(percent)).await?;
        }
        // Also without WebGL, there are the objects and the sections.
        if self.gates.read_value()[0].is_some() && !self.what_if.get_untracked().is_nothing() {
            self.steered.set(self.with_viewer(Viewer::orbit).flatten());
        }
        self.gates.set_value([Some(gate.clone()), None]);
        self.present(overview, scene)?;
        Ok(())
    }

    fn present(self, overview: Arc<Overview>, scene: Outcome<Scene>) -> Outcome<()> {
        self.look.update(|look| look.storey = look.storey.min(overview.floors.len() - 1));
        self.overview.set(Some(overview));
        self.aim();
        let (viewer, look) = (self.viewer.get_value()?, self.look.get_untracked());
        viewer.set_look(look);
        viewer.show(scene?);
        Ok(())
    }

    /// Shows several rooms together. Returns the box of each one's furniture.
    pub async fn load_flat(self, rooms: Vec<impl Future<Output = Outcome<Source>>>) -> Outcome<Vec<[[f32; 3]; 2]>> {
        let (viewer, gate, count) = (self.viewer.get_value()?, Rc::new(Gate::start()?), rooms.len());
        let (mut whole, mut boxes): (Option<(Overview, Scene)>, _) = (None, Vec::new());
        for (index, source) in rooms.into_iter().enumerate() {
            gate.check(&source.await?, WhatIf::default()).await?;
            let room: Overview = gate.ask("overview", 0).await?;
            let offsets = whole.as_mut().map(|(whole, _)| whole.absorb(room.clone(), &mut boxes));
            let (_, scene) = whole.get_or_insert_with(|| {
                boxes.push(room.contents());
                (room.clone(), viewer.new_scene(Arc::new(room.clone())))
            });
            fill(scene, &gate, &room, offsets.unwrap_or_default(), count, |percent| {
                self.reached((100 * index + percent) / count)
            })
            .await?;
        }
        let (overview, mut scene) = whole.ok_or("no room has been checked yet")?;
        scene.overview = Arc::new(overview);
        // It holds only the last room, and so cannot say what is under the pointer.
        drop(gate);
        self.present(scene.overview.clone(), Ok(scene))?;
        Ok(boxes)
    }
}
