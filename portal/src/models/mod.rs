//! What the page knows, and how it comes to know it.

mod gate;
mod review;
pub mod source;
pub mod words;

use js_sys::Promise;
pub use review::{Checked, Item, Phase, Review, Scenery};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

/// A failure is a sentence for the user.
pub type Outcome<T> = Result<T, String>;

pub fn describe(error: JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or(error.as_string()).unwrap_or_else(|| "the browser gave no reason".into())
}

pub async fn settled<T: JsCast>(promise: Promise) -> Outcome<T> {
    JsFuture::from(promise).await.map(JsCast::unchecked_into).map_err(describe)
}
