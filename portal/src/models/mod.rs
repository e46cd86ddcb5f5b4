//! What the pages know, and how they come to know it.

pub mod address;
mod bookmark;
mod checked;
mod deciding;
mod desk;
mod gate;
pub mod http;
mod listing;
mod live;
mod loading;
mod marks;
pub mod notices;
pub mod outbox;
mod remote;
mod review;
pub mod source;
pub mod uploads;
pub mod words;

pub use checked::{Checked, Item};
pub use deciding::Deciding;
pub use desk::{Agreement, Desk};
pub use gate::WhatIf;
use js_sys::Promise;
pub use listing::{Grouping, Listing, Only};
pub use live::Live;
pub use remote::Remote;
pub use review::{Mode, Review, Scenery, Tool};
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

pub async fn pause(milliseconds: i32) {
    let window = leptos::prelude::window();
    let timer = Promise::new(&mut |done, _| {
        _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(&done, milliseconds)
    });
    _ = JsFuture::from(timer).await;
}
