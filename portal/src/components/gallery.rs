//! Every picture of a revision: the room's views, and a close-up of each object.

use api::{Picture, Run, RunKind, Subject};

use super::prelude::*;
use crate::models::Desk;

/// How a run is getting on, unless it is done.
pub fn progress(run: Option<Run>, doing: &str, retry: impl Fn() + 'static) -> Option<AnyView> {
    Some(match run? {
        Run { error: Some(why), .. } => problem(&format!("{doing} has failed"), &why, Some(Box::new(retry))),
        Run { state: api::RunState::Done, .. } => return None,
        Run { state: api::RunState::Queued, .. } => waiting(&format!("{doing}: waiting for a worker…")),
        Run { progress: 0, .. } => waiting(&format!("{doing}…")),
        Run { progress, .. } => waiting(&format!("{doing}… {progress}%")),
    })
}

/// `close` goes back to the 3D view.
pub fn gallery(desk: Desk, close: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    desk.start(RunKind::Gallery);
    let search = RwSignal::new(String::new());
    let tile = move |picture: &Picture| {
        let (key, title) = (picture.key.clone(), plain(&picture.title).into_owned());
        let image = match &picture.file {
            Some(file) => view! { <img loading="lazy" alt="" src=desk.file_url(file) /> }.into_any(),
            None => view! { <span class="thumb">"Cannot be seen from anywhere"</span> }.into_any(),
        };
        if picture.subject == Subject::Room {
            let href = picture.file.as_ref().map(|file| desk.file_url(file));
            return view! {
                <li>
                    <a href=href target="_blank">
                        {image}
                        <span>{words::sentence(&title)}</span>
                    </a>
                </li>
            }
            .into_any();
        }
        let faults = desk.review.checked.read_untracked().as_ref().map_or(0, |checked| {
            checked
                .faults
                .iter()
                .filter(|item| checked.finding(&item.lead).is_some_and(|finding| finding.object_key == key))
                .count()
        });
        let flag = (faults > 0).then(|| super::standing::tag("error", icon::ALERT, counted(faults as u64, "finding")));
        let open = move |_| {
            desk.review.show_object(key.clone());
            close();
        };
        view! {
            <li>
                <button on:click=open>{image}{flag}<span>{title}</span></button>
            </li>
        }
        .into_any()
    };
    let tiles = move |subject| {
        move || {
            let (pictures, search) = (desk.pictures.get().unwrap_or_default(), search.read().trim().to_lowercase());
            let is_wanted =
                |picture: &&Picture| picture.subject == subject && picture.title.to_lowercase().contains(&search);
            let mut all: Vec<Picture> = pictures.iter().filter(is_wanted).cloned().collect();
            all.sort_by_cached_key(|picture| {
                if subject == Subject::Object { picture.title.to_lowercase() } else { String::new() }
            });
            paged(all.len(), move |index| tile(&all[index]))
        }
    };
    let status = move |kind, doing: &'static str| move || progress(desk.run(kind), doing, move || desk.start(kind));
    view! {
        <section class="gallery" aria-label="Gallery">
            <div class="heading">
                <div>
                    <h2>"Gallery"</h2>
                </div>
                <input type="search" aria-label="Search the pictures" placeholder="Search" bind:value=search />
                <button
                    class="button"
                    title="With the scene's own lights and materials. Clients then see these."
                    on:click=move |_| desk.start(RunKind::Render)
                >
                    {icon(icon::PICTURE)}
                    "Render with Cycles"
                </button>
                <button class="plain" aria-label="Close the gallery" on:click=move |_| close()>
                    {icon(icon::CROSS)}
                </button>
            </div>
            {status(RunKind::Render, "Rendering with Cycles")}
            <h3>"Views"</h3>
            {status(RunKind::Pictures, "Rendering the views")}
            <ul class="tiles views">{tiles(Subject::Room)}</ul>
            <h3>"Every object"</h3>
            {status(RunKind::Gallery, "Rendering the objects")}
            <ul class="tiles objects">{tiles(Subject::Object)}</ul>
        </section>
    }
    .into_any()
}
