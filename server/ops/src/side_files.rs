//! What must travel with a scene for another machine to open it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::folder_of;
use crate::scene::is_blend;
use crate::studio::Studio;
use crate::{Inputs, Venue};

/// Each file with the relative path to upload it under. Those outside the scene's folder go under `outside/`.
pub fn of(scene: &Path, blender: Option<PathBuf>) -> Result<Vec<(String, PathBuf)>> {
    let (inputs, folder) = (Inputs::default(), std::path::absolute(folder_of(scene))?);
    inputs.admit(scene)?;
    if !is_blend(scene) {
        // A `.glb` seldom has any, and is not worth decoding here to find that out.
        if inputs.names_files(scene)? {
            inputs.model_with_appearance(scene, gate_core::load::Detail::Materials)?;
        }
        return Ok(inputs.side_files().into_iter().map(|path| (path.clone(), folder.join(path))).collect());
    }
    let (files, folder) =
        (Studio::open(&Venue::Here(blender), scene, &[])?.client.side_files()?, folder.canonicalize()?);
    let real = |file: &PathBuf| Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    let files: Vec<PathBuf> = files.iter().filter_map(real).collect();
    let outside = || files.iter().filter(|file| !file.starts_with(&folder));
    // No more of their folders is named than tells them apart.
    let shared =
        outside().flat_map(|file| file.ancestors().skip(1)).find(|top| outside().all(|file| file.starts_with(top)));
    let named = |file: &PathBuf| {
        let path = match file.strip_prefix(&folder) {
            Ok(within) => within.into(),
            Err(_) => Path::new("outside").join(shared.and_then(|top| file.strip_prefix(top).ok()).unwrap_or(file)),
        };
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy().replace([':', '\\'], "")).collect();
        (parts.join("/"), file.clone())
    };
    Ok(files.iter().map(named).collect())
}
