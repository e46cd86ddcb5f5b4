//! Opens a scene, whether it is glTF or needs Blender to export it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use blender::Materials;
use gate_core::load::{Appearance, Detail, Model};
use gate_core::rules::Rules;
use gate_core::{Inspection, Options};
use gate_view::Scenery;
use render::Renderer;
use serde_json::Value;

use crate::studio::Studio;
use crate::{Inputs, Venue};

pub struct Opener<'a> {
    pub inputs: &'a Inputs,
    pub venue: &'a Venue,
    pub rules: &'a Rules,
    pub options: &'a Options,
}

pub struct Scene {
    /// The file itself, or its export.
    pub gltf: PathBuf,
    /// For a `.blend`: the Blender that holds it, and the manifest of the export.
    pub blender: Option<(Studio, Value)>,
}

pub fn is_blend(path: &Path) -> bool {
    let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).unwrap_or_default();
    // Blender's backups end in `.blend1`.
    ending.trim_end_matches(|letter: char| letter.is_ascii_digit()) == "blend"
}

impl Scene {
    /// What may make the export differ from the artist's render.
    pub fn warnings(&self) -> Vec<String> {
        let listed = self.blender.iter().flat_map(|(_, manifest)| manifest["warnings"].as_array()).flatten();
        listed.filter_map(Value::as_str).map(Into::into).collect()
    }
}

impl Opener<'_> {
    pub(crate) fn detail(&self) -> Detail {
        self.options.detail(self.rules)
    }

    pub(crate) fn open(&self, path: &Path, materials: Materials) -> Result<Scene> {
        if !is_blend(path) {
            return Ok(Scene { gltf: path.into(), blender: None });
        }
        ensure!(self.inputs.admit(path)? > 0, "the file is empty");
        let side_files = if self.inputs.is_upload { self.inputs.side_files() } else { Vec::new() };
        let studio = Studio::open(self.venue, path, &side_files)?;
        if self.inputs.is_upload {
            studio.client.confine(&side_files)?;
        }
        let manifest = studio.client.export("export.glb", materials)?;
        ensure!(manifest["objects"].get(0).is_some(), "nothing in its active scene is rendered");
        Ok(Scene { gltf: studio.fetch("export.glb")?, blender: Some((studio, manifest)) })
    }

    pub(crate) fn inspect(&self, scene: &Scene, model: Model) -> Result<Inspection> {
        let mut inspection = gate_core::inspect(model, self.rules, self.options)?;
        inspection.report.notes.extend(scene.warnings());
        Ok(inspection)
    }

    pub(crate) fn stage(&self, scene: &Scene) -> Result<(Inspection, Renderer)> {
        let (model, appearance): (Model, Appearance) = self.inputs.model_with_appearance(&scene.gltf, self.detail())?;
        let inspection = self.inspect(scene, model.clone())?;
        let renderer = Renderer::new(Scenery::whole(&model, appearance, &inspection));
        Ok((inspection, renderer))
    }
}
