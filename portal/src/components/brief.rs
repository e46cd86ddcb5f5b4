//! What came with a revision: its note, the brief, pictures and files.

use api::{File, FileRole, ending, file_name, picture_type};

use super::comments::speech;
use super::findings::remarks;
use super::prelude::*;
use crate::models::Desk;

/// A longer brief is only offered for download.
const LONGEST_SHOWN: u64 = 100_000;

fn place(file: &File) -> String {
    format!("{}/{}", file.hash, address::encoded(file_name(&file.path)))
}

fn text_of(desk: Desk, file: &File) -> AnyView {
    let path = StoredValue::new(format!("/projects/{}/files/{}", desk.project(), place(file)));
    let text = Remote::new(move || async move { http::text(&path.get_value()).await });
    text.show(|text| view! { <p class="prose">{text.trim().to_owned()}</p> }.into_any())
}

pub fn panel(desk: Desk) -> AnyView {
    desk.revision.once(move |revision| {
        let of = |role| revision.files.iter().filter(move |file| file.role == role);
        let is_text = |file: &&File| matches!(&*ending(&file.path), "md" | "txt") && file.size <= LONGEST_SHOWN;
        let texts: Vec<_> = of(FileRole::Brief).filter(is_text).map(|file| text_of(desk, file)).collect();
        let picture = |file: &File| {
            let [href, url] = [(); 2].map(|()| desk.file_url(&place(file)));
            view! {
                <a href=href target="_blank">
                    <img loading="lazy" alt=file.path.clone() src=url />
                </a>
            }
        };
        let pictures = |(role, title): (FileRole, &'static str)| {
            let all: Vec<_> = of(role).filter(|file| picture_type(&file.path).is_some()).map(picture).collect();
            (!all.is_empty()).then(|| {
                view! {
                    <h3>{title}</h3>
                    <div class="pictures">{all}</div>
                }
            })
        };
        let files = revision.files.clone();
        let line = move |index: usize| {
            let file = &files[index];
            view! {
                <li>
                    <a class="grow" href=desk.file_url(&place(file)) download>
                        {file.path.clone()}
                    </a>
                    <span class="muted">{format!("{} · {}", file.role.label(), words::size(file.size))}</span>
                </li>
            }
            .into_any()
        };
        let note = if revision.note.is_empty() { "Uploaded this revision." } else { &revision.note };
        view! {
            <div class="scroller brief">
                <div class="speech">{speech(&revision.author, &revision.created_at, note, ().into_any())}</div>
                {super::checklist::checklist(desk.review)}
                <h3>"Brief"</h3>
                {of(FileRole::Brief)
                    .next()
                    .is_none()
                    .then(|| {
                        view! { <p class="muted">"There is none. Upload one as a new revision; the model is kept."</p> }
                    })}
                {texts}
                {[(FileRole::Plan, "Floor plan"), (FileRole::Reference, "References"), (FileRole::Render, "Renders")]
                    .map(pictures)}
                {move || {
                    desk.revision
                        .get()
                        .map(|revision| remarks(
                            "The export may differ from Blender's render",
                            "notes",
                            revision.export_notes.clone(),
                        ))
                }}
                <h3>"Files"</h3>
                <ul class="files">{paged(revision.files.len(), line)}</ul>
            </div>
        }
        .into_any()
    })
}
