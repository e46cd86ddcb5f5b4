//! The watched folder: `PROJECT/ROOM.blend`, `.glb` or `.gltf`. What has changed becomes a new revision.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;

use anyhow::{Context, Result, anyhow, bail};
use api::{DigestLine, File, FileRole, Gate, NewRevision, News};
use store::{Actor, Store};

use crate::Children;
use crate::child::{Failure, Order};
use crate::task::Work;

fn name(part: Option<&std::ffi::OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().into()
}

/// Without hidden ones, such as the `._` twins that macOS leaves on shared drives.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.context("the watched folder cannot be read")?;
    paths.retain(|path| !name(path.file_name()).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Returns what could not be taken in.
pub async fn take_in(store: &Store, children: &Children, folder: &Path) -> Vec<DigestLine> {
    let problem = |project: &str, project_name: &str, room: &str, error: anyhow::Error| DigestLine {
        project: project.into(),
        project_name: project_name.into(),
        room_name: room.into(),
        revision: None,
        gate: Gate::CouldNotRun,
        error: Some(format!("{error:#}")),
        news: News::default(),
    };
    let (by, mut problems) = (Actor { name: "The watched folder".into(), person: None }, Vec::new());
    let folders = entries(folder).unwrap_or_else(|error| {
        problems.push(problem("", "Watched folder", "all rooms", error));
        Vec::new()
    });
    for folder in folders.iter().filter(|path| path.is_dir()) {
        let project_name = name(folder.file_name());
        match rooms_in(store, &by, folder).await {
            Err(error) => problems.push(problem("", &project_name, "all rooms", error)),
            Ok(None) => {}
            Ok(Some((project, rooms))) => {
                for scenes in rooms.into_values() {
                    if let Err(error) = take_room(store, children, &by, &project, &scenes).await {
                        problems.push(problem(&project, &project_name, &name(scenes[0].file_stem()), error));
                    }
                }
            }
        }
    }
    problems
}

/// The project's id, and the scene files of each room. A folder without scenes is no project.
async fn rooms_in(
    store: &Store,
    by: &Actor,
    folder: &Path,
) -> Result<Option<(String, BTreeMap<String, Vec<PathBuf>>)>> {
    let mut rooms: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in entries(folder)? {
        if matches!(FileRole::of(&name(path.file_name())), Some(FileRole::Model | FileRole::Source)) {
            rooms.entry(name(path.file_stem()).to_lowercase()).or_default().push(path);
        }
    }
    if rooms.is_empty() {
        return Ok(None);
    }
    let project = match store.project_named(&name(folder.file_name())).await? {
        Some(project) => project,
        None => store.add_project(by, &name(folder.file_name())).await?.id,
    };
    Ok(Some((project, rooms)))
}

async fn take_room(store: &Store, children: &Children, by: &Actor, project: &str, scenes: &[PathBuf]) -> Result<()> {
    // An export beside its source may be stale.
    let source = scenes.iter().find(|path| FileRole::of(&name(path.file_name())) == Some(FileRole::Source));
    let (scene, role) = match (source, scenes) {
        (Some(source), _) => (source, FileRole::Source),
        (None, [model]) => (model, FileRole::Model),
        _ => bail!("several models in the watched folder have this name"),
    };
    let scratch = store.blobs.scratch()?;
    let order =
        Order { work: Work::ListSideFiles, scene, side_files: Vec::new(), rules: "", brief: None, out: scratch.path() };
    let sides: Vec<(String, PathBuf)> =
        children.run(order, &AtomicU64::new(0)).await.map_err(|failure| match failure {
            Failure::Scene(why) => anyhow!("{}: {why}", name(scene.file_name())),
            Failure::Machine(error) => error,
        })?;
    let rules = Some(scene.with_file_name("roomgate.toml")).filter(|path| path.exists());
    let mut wanted = vec![(role, name(scene.file_name()), scene.clone())];
    wanted.extend(sides.into_iter().map(|(path, file)| (FileRole::Side, path, file)));
    wanted.extend(rules.map(|file| (FileRole::Rules, "roomgate.toml".into(), file)));
    let mut files = Vec::new();
    for (role, path, file) in wanted {
        files.push(File { role, path, hash: store.blobs.put_file(project, &file).await?.hash, size: 0 });
    }
    let new = NewRevision { room: name(scene.file_stem()), note: String::new(), files };
    // A file that has not changed must not bury a revision that someone has uploaded since.
    if !store.has_taken_in(by, project, &new).await? {
        store.add_revision(by, project, &new).await?;
    }
    Ok(())
}
