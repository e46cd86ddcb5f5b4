//! Turns chosen files into revisions: what each file is, which rooms they make, and sending them.

use std::collections::{BTreeMap, BTreeSet};

use api::{File, FileRole, NewRevision, Revision, ending, file_name, picture_type};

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

/// With a guess at what each one is, for the user to put right.
pub fn sort_out(mut files: Vec<Chosen>) -> Vec<Offered> {
    files.retain(|(path, _)| !path.split('/').any(|part| part.starts_with('.')));
    files.sort_by_key(|(path, _)| (path.matches('/').count(), path.clone()));
    let top = files
        .iter()
        .find(|(path, _)| is_scene(FileRole::of(path)))
        .map_or("", |(path, _)| path.trim_end_matches(file_name(path)))
        .to_owned();
    let has_side_files = files.iter().any(|(path, _)| matches!(&*ending(path), "gltf" | "blend"));
    let offer = |(path, file): Chosen| {
        let path = path.strip_prefix(&top).unwrap_or(&path).replace([':', '\\'], "-");
        let (lower, is_picture) = (path.to_lowercase(), picture_type(&path).is_some());
        let says =
            |words: &[&str]| lower.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word));
        let role = match FileRole::of(&path) {
            Some(FileRole::Source) if path.contains('/') => Some(FileRole::Side),
            Some(_) if path.contains('/') => None,
            Some(role) => Some(role),
            None if is_picture && says(&["plan", "floorplan", "grundriss"]) => Some(FileRole::Plan),
            None if is_picture && says(&["reference", "references", "ref", "mood", "moodboard"]) => {
                Some(FileRole::Reference)
            }
            None if is_picture && (!has_side_files || says(&["render", "renders"])) => Some(FileRole::Render),
            None if matches!(&*ending(&path), "md" | "txt" | "pdf" | "docx") => Some(FileRole::Brief),
            None => Some(FileRole::Side)
                .filter(|_| (has_side_files || ending(&path) == "bin") && !ending(&path).starts_with("blend")),
        };
        Offered { role, path, file }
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

/// Several rooms are named after their files, and share all others. `on_sent` is given a share from 0 to 1.
pub async fn send(
    project: &str,
    files: &[Offered],
    room: &str,
    note: &str,
    on_sent: impl Fn(f64) + Clone + 'static,
) -> Answer<Vec<Revision>> {
    let wanted = || files.iter().filter_map(|offered| Some((offered.role?, offered)));
    let (total, mut sent, mut stored) =
        (wanted().map(|(_, offered)| offered.file.size()).sum::<f64>().max(1.0), 0.0, Vec::new());
    for (role, Offered { path, file, .. }) in wanted() {
        let on_sent = on_sent.clone();
        let hash = http::upload(project, file, move |bytes| on_sent((sent + bytes) / total)).await?.hash;
        stored.push(File { role, path: path.clone(), hash, size: 0 });
        sent += file.size();
    }
    let mut by_room: BTreeMap<String, Vec<File>> = BTreeMap::from([(room.into(), stored.clone())]);
    if let names @ [_, _, ..] = &rooms(files)[..] {
        let own = |name: &str| {
            stored.iter().filter(|file| !is_scene(Some(file.role)) || stem(&file.path) == name).cloned().collect()
        };
        by_room = names.iter().map(|name| (name.clone(), own(name))).collect();
    }
    let mut made = Vec::new();
    for (room, files) in by_room {
        made.push(
            http::ask(
                "POST",
                &format!("/projects/{project}/revisions"),
                &NewRevision { room, note: note.into(), files },
            )
            .await?,
        );
    }
    Ok(made)
}
