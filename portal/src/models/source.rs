//! The files of one room in the browser: dropped, picked, or fetched from a revision.

use api::{Revision, ending, file_name};
use js_sys::{Array, Map, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, Response,
};

use super::address::encoded;
use super::{Outcome, http, settled};

/// A file and its path within what was chosen.
pub type Chosen = (String, File);

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub model: Blob,
    /// By path from the model's folder.
    pub side_files: Map,
    /// The text of a `roomgate.toml`.
    pub rules: Option<String>,
    /// Markdown.
    pub brief: Option<Blob>,
}

impl Source {
    pub async fn sample() -> Outcome<Self> {
        let response: Response = settled(window().fetch_with_str("/sample-flat.glb")).await?;
        let model = settled(response.blob().map_err(super::describe)?).await?;
        Ok(Self { name: "Sample flat".into(), model, side_files: Map::new(), rules: None, brief: None })
    }

    /// `rules` is the hash of those that a check ran under.
    pub async fn of_revision(project: &str, revision: &Revision, rules: &str) -> Outcome<Self> {
        let files = revision.model_files().ok_or("it has no model")?;
        let path =
            |file: &api::File| format!("/projects/{project}/files/{}/{}", file.hash, encoded(file_name(&file.path)));
        let (model, side_files) = (http::blob(&path(&files[0])).await?, Map::new());
        let folder = files[0].path.trim_end_matches(file_name(&files[0].path));
        for file in files[1..].iter().filter(|file| ending(&file.path) != "blend") {
            side_files
                .set(&file.path.strip_prefix(folder).unwrap_or(&file.path).into(), &*http::blob(&path(file)).await?);
        }
        let rules = Some(http::text(&format!("/projects/{project}/files/{rules}/roomgate.toml")).await?);
        let brief = match revision.brief() {
            Some(brief) => Some(http::blob(&path(brief)).await?),
            None => None,
        };
        Ok(Self { name: revision.room_name.clone(), model, side_files, rules, brief })
    }

    /// Rules or a brief without a model apply to the `previous` room.
    pub async fn new(files: &[Chosen], previous: Option<Self>) -> Outcome<Self> {
        let ending = |endings: &'static [&str]| {
            files.iter().filter(move |(path, _)| endings.iter().any(|ending| path.to_lowercase().ends_with(ending)))
        };
        let depth = |(path, _): &&Chosen| path.matches('/').count();
        // A folder may hold other TOML files, but one that was chosen by itself is meant as rules.
        let is_rules = |chosen: &&Chosen| chosen.1.name() == "roomgate.toml" || depth(chosen) == 0;
        let rules = ending(&[".toml"]).filter(is_rules).min_by_key(depth);
        let rules = match rules {
            Some((_, file)) => settled::<JsValue>(file.text()).await?.as_string(),
            None => None,
        };

        let is_brief = |chosen: &&Chosen| chosen.1.name().eq_ignore_ascii_case("brief.md") || depth(chosen) == 0;
        let brief =
            ending(&[".md", ".markdown"]).filter(is_brief).min_by_key(depth).map(|(_, file)| Blob::from(file.clone()));

        let top = ending(&[".glb", ".gltf"]).map(|chosen| depth(&chosen)).min();
        let models: Vec<_> = ending(&[".glb", ".gltf"]).filter(|chosen| Some(depth(chosen)) == top).collect();
        let (path, model) = match (&models[..], previous) {
            ([model], _) => model,
            ([], Some(previous)) if rules.is_some() || brief.is_some() => {
                return Ok(Self { rules: rules.or(previous.rules), brief: brief.or(previous.brief), ..previous });
            }
            ([], _) => return Err("there is no .glb or .gltf file here; export the room as glTF first".into()),
            (several, _) => return Err(format!("there are {} models here; choose one at a time", several.len())),
        };
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let side_files = Map::new();
        for (path, file) in files {
            if let Some(within) = path.strip_prefix(folder) {
                side_files.set(&within.into(), file);
            }
        }
        Ok(Self { name: model.name(), model: model.clone().into(), side_files, rules, brief })
    }
}

pub fn picked(list: Option<FileList>) -> Vec<Chosen> {
    let with_path = |file: File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        (path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
    };
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).map(with_path).collect()
}

/// Must be called during the drop event, after which the browser empties `transfer`.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Outcome<Vec<Chosen>>> + use<> {
    let items = transfer.items();
    let entries = (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?);
    let (entries, files): (Vec<_>, _) = (entries.collect(), picked(transfer.files()));
    async move { if entries.iter().any(FileSystemEntry::is_directory) { walk(entries).await } else { Ok(files) } }
}

async fn walk(mut entries: Vec<FileSystemEntry>) -> Outcome<Vec<Chosen>> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_file() {
            let handle: &FileSystemFileEntry = entry.unchecked_ref();
            let file = Promise::new(&mut |done, failed| handle.file_with_callback_and_callback(&done, &failed));
            files.push((entry.full_path().trim_start_matches('/').into(), settled(file).await?));
            continue;
        }
        let reader = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
        // A folder is listed in parts, the last of them empty.
        loop {
            let part =
                Promise::new(&mut |done, failed| _ = reader.read_entries_with_callback_and_callback(&done, &failed));
            let part: Array = settled(part).await?;
            if part.length() == 0 {
                break;
            }
            entries.extend(part.iter().map(JsCast::unchecked_into));
        }
    }
    Ok(files)
}
