//! The files of one room, as the user dropped or picked them. They stay in the browser.

use js_sys::{Array, Map, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, Response,
};

use super::{Outcome, settled};

/// A file and its path within what was chosen.
pub type Chosen = (String, File);

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub model: Blob,
    /// By path from the model's folder.
    pub side_files: Map,
    pub rules: Option<File>,
}

impl Source {
    pub async fn sample() -> Outcome<Self> {
        let response: Response = settled(window().fetch_with_str("sample-flat.glb")).await?;
        let model = settled(response.blob().map_err(super::describe)?).await?;
        Ok(Self { name: "Sample flat".into(), model, side_files: Map::new(), rules: None })
    }

    /// Rules without a model apply to the `previous` room.
    pub fn new(files: &[Chosen], previous: Option<Self>) -> Outcome<Self> {
        let ending = |endings: &'static [&str]| {
            files.iter().filter(move |(path, _)| endings.iter().any(|ending| path.to_lowercase().ends_with(ending)))
        };
        let depth = |(path, _): &&Chosen| path.matches('/').count();
        // A folder may hold other TOML files, but one that was chosen by itself is meant as rules.
        let is_rules = |chosen: &&Chosen| chosen.1.name() == "roomgate.toml" || depth(chosen) == 0;
        let rules = ending(&[".toml"]).filter(is_rules).min_by_key(depth).map(|(_, file)| file.clone());

        let top = ending(&[".glb", ".gltf"]).map(|chosen| depth(&chosen)).min();
        let models: Vec<_> = ending(&[".glb", ".gltf"]).filter(|chosen| Some(depth(chosen)) == top).collect();
        let (path, model) = match (&models[..], previous) {
            ([model], _) => model,
            ([], Some(previous)) if rules.is_some() => return Ok(Self { rules, ..previous }),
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
        Ok(Self { name: model.name(), model: model.clone().into(), side_files, rules })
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
