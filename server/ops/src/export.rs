//! A `.blend` as glTF: the whole scene, each room, and a manifest.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use blender::Materials;
use gate_core::layout::{Front, Opening, Room};
use serde::Serialize;
use serde_json::Value;

use crate::Opener;
use crate::folder::{Folder, generator, slug};
use crate::scene::is_blend;

pub const MANIFEST: &str = "manifest.json";

#[derive(Serialize)]
pub struct Manifest {
    generator: String,
    /// The whole scene.
    pub file: String,
    pub rooms: Vec<RoomFile>,
    pub openings: Vec<Opening>,
    /// What the exporter says.
    #[serde(flatten)]
    pub blender: Value,
    fronts: Vec<Front>,
}

#[derive(Serialize)]
pub struct RoomFile {
    pub file: String,
    #[serde(flatten)]
    pub room: Room,
}

/// Only the whole scene, unchecked. Returns what may make it differ from the artist's render.
pub fn whole(opener: &Opener, path: &Path, to: &Path) -> Result<Vec<String>> {
    let scene = opener.open(path, Materials::Approximate)?;
    fs::copy(&scene.gltf, to)?;
    Ok(scene.warnings())
}

pub fn export(opener: &Opener, path: &Path, into: &Path, bake: bool) -> Result<Manifest> {
    ensure!(is_blend(path), "only a .blend file is exported");
    let scene = opener.open(path, if bake { Materials::Bake } else { Materials::Approximate })?;
    let inspection = opener.inspect(&scene, opener.inputs.model(&scene.gltf, opener.detail())?)?;
    let (layout, only) = (inspection.layout(), &inspection.report.coverage.room);
    let (studio, blender) = scene.blender.context("a .blend is opened by Blender")?;

    let mut folder = Folder::open(into, MANIFEST)?;
    let file = folder.reserve("scene", "glb")?;
    let with_file = |room: Room| Ok(RoomFile { file: folder.reserve(&slug(&room.name), "glb")?, room });
    let is_wanted = |room: &Room| only.as_ref().is_none_or(|only| *only == room.name);
    let rooms = layout.rooms.into_iter().filter(is_wanted).map(with_file).collect::<Result<_>>()?;
    let manifest =
        Manifest { generator: generator(), file, rooms, openings: layout.openings, blender, fronts: layout.fronts };
    // First, so that a run that is cut short leaves no file that the next one takes for someone else's.
    folder.write_index(&manifest)?;

    // A node with objects of several rooms, such as a whole flat in one mesh, is left for the gate to place.
    let mut owners: BTreeMap<usize, usize> = BTreeMap::new();
    manifest.rooms.iter().flat_map(|each| &each.room.own_nodes).for_each(|&node| *owners.entry(node).or_default() += 1);
    let own = |room: &Room| room.own_nodes.iter().copied().filter(|node| owners[node] == 1).collect::<Vec<_>>();
    let tags: BTreeMap<&str, Vec<usize>> =
        manifest.rooms.iter().map(|each| (&*each.room.name, own(&each.room))).collect();
    let parts = manifest.rooms.iter().map(|each| (&each.file, Some((&*each.room.name, &each.room.nodes[..]))));
    for (name, only) in parts.chain([(&manifest.file, None)]) {
        studio.client.cut("cut.glb", only, &tags)?;
        folder.write(name, &fs::read(studio.fetch("cut.glb")?)?)?;
    }
    Ok(manifest)
}
