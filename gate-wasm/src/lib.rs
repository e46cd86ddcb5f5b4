//! The gate for web pages. `assets/gate-worker.js` runs it in a Web Worker; `docs/portal.md` shows how to call it.
#![cfg(target_arch = "wasm32")]

use gate_core::Inspection;
use gate_core::brief::Brief;
use gate_core::load::{self, Bytes, SideFiles};
use gate_core::rules::{Rules, RulesFile};
use gate_view::Stage;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// A panic becomes an exception that carries its message. The module must not be used again after one.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("roomgate has a bug: {panic}"))));
}

/// Checks a `.glb` or `.gltf` file.
///
/// `side_file` is given the path of each file that the model refers to, and returns a `Uint8Array` or nothing.
/// `rules` is the text of a `roomgate.toml`. `tolerance_mm` replaces its tolerances for contact, overlap and alignment,
/// and `profile` its profile. `brief` is Markdown.
#[wasm_bindgen]
pub fn check(
    model: Vec<u8>,
    side_file: Option<Function>,
    rules: Option<String>,
    tolerance_mm: Option<f64>,
    profile: Option<String>,
    brief: Option<String>,
) -> Result<Checked, JsError> {
    let profile = profile.map(|name| name.parse().map_err(|why: String| JsError::new(&why))).transpose()?;
    let file = RulesFile::parse(&rules.unwrap_or_default(), profile)
        .map_err(|error| JsError::new(&format!("roomgate.toml: {error}")))?;
    let (mut rules, mut options) = file.settled();
    options.brief = brief.as_deref().map(Brief::from_markdown).transpose()?;
    if let Some(tolerance) = tolerance_mm {
        let tolerances = &mut rules.tolerances;
        [tolerances.contact_mm, tolerances.overlap_mm, tolerances.alignment_mm] = [tolerance; 3];
    }
    let (model, appearance) = load::load_with_appearance(&model, &Supplier(side_file), options.detail(&rules))?;
    let inspection = gate_core::inspect(model.clone(), &rules, &options)?;
    Ok(Checked {
        report: inspection.report.to_json(),
        rules,
        unstaged: Some((model, appearance, inspection)),
        stage: None,
    })
}

/// A checked room. Its other methods than `report` serve the portal, and return `gate_view`'s types as postcard.
#[wasm_bindgen]
pub struct Checked {
    report: String,
    rules: Rules,
    /// Kept until a picture is asked for, so that a page that wants only the report does not wait for one.
    unstaged: Option<(load::Model, load::Appearance, Inspection)>,
    stage: Option<Stage>,
}

#[wasm_bindgen]
impl Checked {
    /// The same bytes as `roomgate check --json` prints.
    pub fn report(&self) -> String {
        self.report.clone()
    }

    pub fn overview(&mut self) -> Result<Vec<u8>, JsError> {
        encode(&self.stage().overview)
    }

    pub fn batch(&mut self, index: usize) -> Result<Vec<u8>, JsError> {
        encode(&self.stage().batch(index))
    }

    /// An image file as it is stored; empty if it is missing.
    pub fn image(&mut self, index: usize) -> Vec<u8> {
        self.stage().image(index).unwrap_or_default().to_vec()
    }

    #[wasm_bindgen(js_name = closeUp)]
    pub fn close_up(&mut self, finding: usize) -> Result<Vec<u8>, JsError> {
        encode(&self.stage().close_up(finding))
    }

    #[wasm_bindgen(js_name = viewOf)]
    pub fn view_of(&mut self, thing: usize) -> Result<Vec<u8>, JsError> {
        encode(&self.stage().view_of(thing))
    }

    #[wasm_bindgen(js_name = eyeLevelViews)]
    pub fn eye_level_views(&mut self) -> Result<Vec<u8>, JsError> {
        encode(&self.stage().eye_level_views())
    }

    pub fn pick(&mut self, sight: &[u8]) -> Result<Vec<u8>, JsError> {
        encode(&self.stage().pick(&postcard::from_bytes(sight).map_err(|error| JsError::new(&error.to_string()))?))
    }

    /// The names of the classes, and the tolerance for contact.
    pub fn rules(&self) -> Result<Vec<u8>, JsError> {
        encode(&(self.rules.classes.keys().collect::<Vec<_>>(), self.rules.tolerances.contact_mm))
    }
}

impl Checked {
    fn stage(&mut self) -> &Stage {
        self.stage.get_or_insert_with(|| {
            let (model, appearance, inspection) = self.unstaged.take().expect("a room is either staged or not");
            Stage::new(&model, appearance, inspection)
        })
    }
}

fn encode(value: &impl serde::Serialize) -> Result<Vec<u8>, JsError> {
    postcard::to_stdvec(value).map_err(|error| JsError::new(&error.to_string()))
}

struct Supplier(Option<Function>);

impl SideFiles for Supplier {
    fn read(&self, path: &str) -> Result<Bytes<'_>, String> {
        let answer = self.0.as_ref().map(|supply| supply.call1(&JsValue::NULL, &path.into()));
        let answer = answer.transpose().map_err(|_| "the browser could not read it")?;
        match answer.and_then(|answer| answer.dyn_into::<Uint8Array>().ok()) {
            Some(bytes) => Ok(Box::new(bytes.to_vec())),
            None => load::NoSideFiles.read(path),
        }
    }
}
