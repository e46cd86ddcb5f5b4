//! The gate for web pages. `assets/gate-worker.js` runs it in a Web Worker; `docs/portal.md` shows how to call it.
#![cfg(target_arch = "wasm32")]

use gate_core::load::{self, Bytes, SideFiles};
use gate_core::rules::Rules;
use gate_core::{Inspection, Options};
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
/// `rules` is the text of a `roomgate.toml`.
#[wasm_bindgen]
pub fn check(model: Vec<u8>, side_file: Option<Function>, rules: Option<String>) -> Result<Checked, JsError> {
    let rules = match rules {
        Some(text) => Rules::from_toml(&text).map_err(|error| JsError::new(&format!("roomgate.toml: {error}")))?,
        None => Rules::builtin(),
    };
    let (model, appearance) = load::load_with_appearance(&model, &Supplier(side_file))?;
    let inspection = gate_core::inspect(model.clone(), &rules, &Options::default())?;
    Ok(Checked { report: inspection.report.to_json(), unstaged: Some((model, appearance, inspection)), stage: None })
}

/// A checked room. Its other methods than `report` serve the portal, and return `gate_view`'s types as postcard.
#[wasm_bindgen]
pub struct Checked {
    report: String,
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

    /// `ray` holds the coordinates of two points.
    pub fn pick(&mut self, ray: &[f32]) -> Result<Vec<u8>, JsError> {
        let (&[from, to], []) = ray.as_chunks() else { return Err(JsError::new("a ray has six coordinates")) };
        encode(&self.stage().pick(from, to))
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
