//! The bar at the top: which room this is, opening another, and saving the report.

use js_sys::Array;
use leptos::prelude::*;
use web_sys::{Blob, HtmlInputElement, Url};

use super::icon::{self, icon};
use crate::models::{Review, source};

#[component]
pub fn Header(review: Review) -> impl IntoView {
    let name = move || review.source.with(|source| source.as_ref().map(|source| source.name.clone()));
    let rules = move || review.source.with(|source| Some(source.as_ref()?.rules.as_ref()?.name()));
    view! {
        <header>
            <button class="brand" title="Start again" on:click=move |_| review.close()>
                <span class="logo">{icon(icon::LOGO)}</span>
                <span class="word">"roomgate"</span>
            </button>
            {move || name().map(|name| view! { <h1>{name}</h1> })}
            {move || rules().map(|rules| view! { <span class="chip" title="The rules in force">{rules}</span> })}
            <span class="spacer"></span>
            <span class="privacy">{icon(icon::LOCK)} "Checked on this device, never uploaded"</span>
            {move || {
                let checked = review.checked()?;
                let file = format!("{}.roomgate.json", name()?.trim_end_matches(".glb").trim_end_matches(".gltf"));
                Some(download(&checked.json, file))
            }}
            <Picker review>{icon(icon::OPEN)} <span class="word">"Open"</span></Picker>
        </header>
    }
}

fn download(json: &str, file: String) -> impl IntoView + use<> {
    let blob = Blob::new_with_str_sequence(&Array::of1(&json.into()));
    let url = blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).unwrap_or_default();
    let href = url.clone();
    on_cleanup(move || _ = Url::revoke_object_url(&url));
    view! {
        <a class="button download" href=href download=file title="Download the report as JSON">
            {icon(icon::DOWNLOAD)} <span class="word">"Report"</span>
        </a>
    }
}

/// A button that opens the browser's dialog for files, or for a folder.
#[component]
pub fn Picker(
    review: Review,
    #[prop(optional)] folder: bool,
    #[prop(optional)] primary: bool,
    children: Children,
) -> impl IntoView {
    let input = NodeRef::<leptos::html::Input>::new();
    input.on_load(move |input| _ = input.toggle_attribute_with_force("webkitdirectory", folder));
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let files = source::picked(input.files());
        // Or choosing the same file again, after mending it, would do nothing.
        input.set_value("");
        if !files.is_empty() {
            review.open_files(async { Ok(files) });
        }
    };
    view! {
        <label class="button" class:primary=primary>
            {children()}
            <input class="unseen" type="file" multiple node_ref=input on:change=chosen />
        </label>
    }
}
