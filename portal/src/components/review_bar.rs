//! The bar above a review: which revision it is, and what can be done with it.

use api::{FileRole, Person, Project, Revision};

use super::forms::{Dialog, options};
use super::prelude::*;
use super::upload::Uploader;
use super::{frame, standing};
use crate::models::Desk;

pub fn header(desk: Desk, dialog: Dialog, shows_gallery: RwSignal<bool>, me: &Person, first: &Revision) -> AnyView {
    let (project, id) = (desk.project(), first.id.clone());
    address::set_title(&first.room_name);
    let named = Remote::<Project>::at(format!("/projects/{project}"), Live::still());
    let history =
        Remote::<Vec<Revision>>::list(format!("/projects/{project}/rooms/{}/revisions", first.room), desk.live);
    let choices = move || {
        let named = |each: &Revision| {
            (
                each.id.clone(),
                format!("Revision {}{}", each.number, if each.number < each.latest { " (earlier)" } else { "" }),
            )
        };
        options(history.get().unwrap_or_default().iter().map(named).collect(), &desk.ids.read_value()[1])
    };
    let compare = move || {
        let (all, own) = (history.get()?, desk.revision.get()?);
        let pair = match all.iter().find(|each| each.number < own.number) {
            Some(earlier) => [&own.id, &earlier.id],
            None => [&all.first().filter(|latest| latest.id != own.id)?.id, &own.id],
        };
        let href = format!("/p/{}/r/{}/since/{}", desk.project(), pair[0], pair[1]);
        Some(view! {
            <a class="button" href=href>
                {icon(icon::COMPARE)}
                <span class="word">"Compare"</span>
            </a>
        })
    };
    let export = |rest: &str, words: &'static str| {
        view! {
            <a href=http::url(&desk.path(rest)) target="_blank">
                {words}
            </a>
        }
    };
    let exports = view! {
        {export("/report.html", "Report to print or mail")}
        {export("/report.bcf", "BCF for BIM tools")}
        {export("/report.json", "Report as JSON")}
        {export("/roomgate.toml", "roomgate.toml with the waivers")}
        {first.file(FileRole::Source).map(|_| export("/source", "The .blend file"))}
    };
    let room_name = Signal::derive(move || desk.revision.get().map(|revision| revision.room_name.clone()));
    view! {
        <header class="bar dense">
            {frame::brand()} <a class="crumb" href=format!("/p/{project}")>
                {move || named.get().map_or("Project".into(), |project| project.name.clone())}
            </a> <h1>{room_name}</h1>
            <select
                aria-label="Revision"
                on:change=move |event| address::go(&format!("/p/{}/r/{}", desk.project(), event_target_value(&event)))
            >
                {choices}
            </select>
            {move || {
                desk.revision.get().and_then(|revision| Some(standing::outcome(revision.standing.outcome?, false)))
            }} <span class="spacer"></span> {compare}
            <button
                class="button"
                aria-pressed=move || pressed(shows_gallery.get())
                on:click=move |_| shows_gallery.update(|is_shown| *is_shown = !*is_shown)
            >
                {icon(icon::GRID)}
                <span class="word">"Gallery"</span>
            </button>
            {frame::menu(
                view! {
                    {icon(icon::DOWNLOAD)}
                    <span class="word">"Export"</span>
                }
                    .into_any(),
                "button",
                exports.into_any(),
            )} {Uploader::new(dialog, &project, room_name).view("New revision", "button")}
            <a class="button primary" href=format!("/p/{project}/clients?room={}&revision={id}", first.room)>
                {icon(icon::LINK)}
                <span class="word">"Share"</span>
            </a> {frame::account_menu(me)}
        </header>
    }
    .into_any()
}
