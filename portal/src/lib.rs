//! The portal, in which rooms are checked and reviewed. The gate runs in a worker; this crate only shows what it finds.
#![cfg(target_arch = "wasm32")]

mod components;
mod models;
mod routes;
mod viewer;

use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| show_crash(&panic.to_string())));
    if let Some(splash) = document().get_element_by_id("splash") {
        splash.remove();
    }
    mount_to_body(routes::App);
}

/// Written straight into the page, since Leptos cannot be trusted after a panic.
fn show_crash(cause: &str) {
    if let Some(notice) = document().get_element_by_id("crash") {
        notice.set_text_content(Some(&format!("This page has hit a bug and must be reloaded. {cause}")));
    }
}
