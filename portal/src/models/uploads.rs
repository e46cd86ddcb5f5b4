//! Turns chosen files into revisions: what each file is, which rooms they make, and sending them.

use std::collections::{BTreeMap, BTreeSet};

use api::{File, FileRole, NewRevision, Revision, ending, file_name, picture_type};

use super::Outcome;
use super::http::{self, Answer};
use super::source::Chosen;

#[derive(Clone)]
pub struct Offered {
    /// None if it is to be left out.
    pub role: Option<FileRole>,
    pub path: String,
    pub file: web_sys::File,
}

fn is_scene(role: Option<FileRole>) -> bool {
    matches!(role, Some(FileRole::Model | FileRole::Source))
}

fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(path, |(stem, _)| stem)
}

fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// A wrong guess at a render would reach the client, so beside a model with textures only a plain name counts.
fn guess(path: &str, is_below_scenes: bool, has_side_files: bool) -> Option<FileRole> {
    let lower = path.to_lowercase();
    let words = |text: &str| text.split(|letter: char| !letter.is_alphabetic()).map(String::from).collect::<Vec<_>>();
    let (in_name, in_folder) = (words(stem(&lower)), words(folder(&lower)));
    let telling = match (has_side_files, is_below_scenes) {
        (true, true) => in_folder,
        (true, false) => [&in_folder[..], &in_name[..1]].concat(),
        (false, _) => [in_folder, in_name].concat(),
    };
    let says = |known: &[&str]| telling.iter().any(|word| known.contains(&&**word));
    let (is_picture, ending) = (picture_type(path).is_some(), ending(path));
    match FileRole::of(path) {
        Some(FileRole::Source) if is_below_scenes => Some(FileRole::Side),
        Some(_) if is_below_scenes => None,
        Some(role) => Some(role),
        None if is_picture && says(&["plan", "floorplan", "grundriss"]) => Some(FileRole::Plan),
        None if is_picture && says(&["reference", "references", "ref", "mood", "moodboard"]) => {
            Some(FileRole::Reference)
        }
        None if is_picture && (says(&["render", "renders"]) || !has_side_files && !is_below_scenes) => {
            Some(FileRole::Render)
        }
        None if matches!(&*ending, "md" | "txt" | "pdf" | "docx") => Some(FileRole::Brief)
            .filter(|_| !says(&["license", "licence", "readme"]) && (!is_below_scenes || says(&["brief"]))),
        None => Some(FileRole::Side).filter(|_| (has_side_files || ending == "bin") && !ending.starts_with("blend")),
    }
}

/// With a guess at what each one is, for the user to put right. The scenes are those that lie highest.
pub fn sort_out(mut files: Vec<Chosen>) -> Vec<Offered> {
    let depth = |path: &str| path.matches('/').count();
    files.retain(|(path, _)| !path.split('/').any(|part| part.starts_with('.')));
    files.sort_by_key(|(path, _)| (depth(path), path.clone()));
    let scene_depth =
        files.iter().find(|(path, _)| is_scene(FileRole::of(path))).map_or(usize::MAX, |(path, _)| depth(path));
    let chosen_folder =
        files.first().and_then(|(path, _)| path.split_inclusive('/').next()).unwrap_or_default().to_owned();
    let is_one_folder = chosen_folder.ends_with('/') && files.iter().all(|(path, _)| path.starts_with(&chosen_folder));
    let has_side_files = files.iter().any(|(path, _)| matches!(&*ending(path), "gltf" | "blend"));
    let offer = |(whole, file): Chosen| {
        let path = whole[if is_one_folder { chosen_folder.len() } else { 0 }..].replace([':', '\\'], "-");
        Offered { role: guess(&path, depth(&whole) > scene_depth, has_side_files), path, file }
    };
    files.into_iter().map(offer).collect()
}

/// The names of the rooms that the files would make. A `.blend` and its export are one.
pub fn rooms(files: &[Offered]) -> Vec<String> {
    let stems: BTreeSet<&str> = files.iter().filter(|file| is_scene(file.role)).map(|file| stem(&file.path)).collect();
    let count = |role| files.iter().filter(|file| file.role == Some(role)).count();
    let is_one = count(FileRole::Model) <= 1 && count(FileRole::Source) <= 1;
    stems.into_iter().take(if is_one { 1 } else { usize::MAX }).map(Into::into).collect()
}

/// The indices of each room's files. Among several rooms, a file goes to the one whose folder it is in, or whose name is
/// in its own, and otherwise to all. A render that names no room is refused, since the wrong one's client would see it.
fn allot(files: &[&Offered], room: &str) -> Outcome<BTreeMap<String, Vec<usize>>> {
    let names = rooms(&files.iter().copied().cloned().collect::<Vec<_>>());
    if names.len() < 2 {
        return Ok([(room.into(), (0..files.len()).collect())].into());
    }
    let mut allotted: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let scenes: Vec<&str> = files.iter().filter(|file| is_scene(file.role)).map(|file| &*file.path).collect();
    for (index, Offered { role, path, .. }) in files.iter().enumerate() {
        let above = || scenes.iter().filter(|scene| path.starts_with(folder(scene))).map(|scene| stem(scene));
        let near: BTreeSet<&str> =
            if above().next().is_some() { above().collect() } else { names.iter().map(|name| &**name).collect() };
        let named = near
            .iter()
            .filter(|name| stem(path).to_lowercase().contains(&name.to_lowercase()))
            .max_by_key(|name| name.len());
        let owners = match (role, named) {
            _ if is_scene(*role) => BTreeSet::from([stem(path)]),
            (Some(FileRole::Side), _) => near,
            (_, Some(name)) => BTreeSet::from([*name]),
            (Some(FileRole::Render), None) if near.len() > 1 => {
                return Err(format!("which room does {path} show? Put the room's name in its own, or leave it out"));
            }
            _ => near,
        };
        owners.into_iter().for_each(|owner| allotted.entry(owner.into()).or_default().push(index));
    }
    Ok(allotted)
}

/// Several rooms are named after their files. `on_sent` is given a share from 0 to 1, and returns whether to go on.
pub async fn send(
    project: &str,
    files: &[Offered],
    room: &str,
    note: &str,
    on_sent: impl Fn(f64) -> bool + Clone + 'static,
) -> Answer<Vec<Revision>> {
    let wanted: Vec<&Offered> = files.iter().filter(|offered| offered.role.is_some()).collect();
    let allotted = allot(&wanted, room)?;
    let (total, mut sent, mut stored) =
        (wanted.iter().map(|offered| offered.file.size()).sum::<f64>().max(1.0), 0.0, Vec::new());
    for Offered { role, path, file } in wanted {
        let progress = on_sent.clone();
        let hash = http::upload(project, file, move |bytes| _ = progress((sent + bytes) / total)).await?.hash;
        stored.extend(role.map(|role| File { role, path: path.clone(), hash, size: 0 }));
        sent += file.size();
        if !on_sent(sent / total) {
            return Ok(Vec::new());
        }
    }
    let mut made = Vec::new();
    for (room, own) in allotted {
        let new = NewRevision {
            room,
            note: note.into(),
            files: own.into_iter().map(|index| stored[index].clone()).collect(),
        };
        made.push(http::ask("POST", &format!("/projects/{project}/revisions"), &new).await?);
    }
    Ok(made)
}
