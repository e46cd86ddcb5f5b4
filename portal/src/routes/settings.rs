//! One's own API tokens and password.

use api::{NewPassword, NewToken, Person, Project, Token};

use super::people::credentials;
use crate::components::forms::{Dialog, choice, field, form, pairs, secret};
use crate::components::frame;
use crate::components::prelude::*;

fn new_token(dialog: Dialog, live: Live, projects: &[Project]) -> AnyView {
    let reach = [(String::new(), "All my projects".into())]
        .into_iter()
        .chain(projects.iter().map(|project| (project.id.clone(), project.name.clone())));
    let lifetimes = pairs(&[("30", "30 days"), ("365", "A year"), ("", "Never")]);
    let fields = view! {
        {field("What it is for", "label", "off", "")}
        <div class="pair">
            {choice("It reaches", "project", reach.collect(), "")}{choice("Expires after", "days", lifetimes, "365")}
        </div>
    };
    form(fields.into_any(), "Create the token", move |fields| async move {
        let project = Some(fields.text("project")).filter(|project| !project.is_empty());
        let token: Token = http::ask(
            "POST",
            "/me/tokens",
            &NewToken { label: fields.text("label"), project, days: fields.text("days").parse().ok() },
        )
        .await?;
        live.refresh();
        dialog.open("The token is ready", move || {
            secret(token.secret, "Put it in ROOMGATE_TOKEN, or in the Blender extension's preferences.", None)
        });
        Ok(())
    })
}

pub fn page(me: &Person) -> AnyView {
    let (live, dialog) = (Live::still(), Dialog::new());
    let projects = Remote::<Vec<Project>>::list("/projects".into(), live);
    let add =
        move |_| dialog.open("New API token", move || new_token(dialog, live, &projects.now().unwrap_or_default()));
    let example = format!(
        "ROOMGATE_TOKEN=… roomgate push kitchen.blend --project NAME --url {}",
        location().origin().unwrap_or_default()
    );
    let tokens = frame::is_expert(me).then(|| {
        view! {
            <div class="inline">
                <h2 class="grow">"API tokens"</h2>
                <button class="button" disabled=move || projects.get().is_none() on:click=add>
                    {icon(icon::PLUS)}
                    "New token"
                </button>
            </div>
            <p class="muted">
                "For Blender, a shell or CI: " <code>{example}</code> " The API is described in "
                <a href=http::url("/openapi.json")>"OpenAPI"</a> "."
            </p>
            {credentials("/me/tokens", live, "You have no tokens.")}
        }
    });
    let fields = view! {
        {field("Current password", "current", "current-password", "")}
        {field("New password", "password", "new-password", "")}
    };
    let password = form(fields.into_any(), "Change the password", async |fields| {
        http::send(
            "PUT",
            "/me/password",
            &NewPassword { current: fields.text("current"), password: fields.text("password") },
        )
        .await?;
        notices::tell("The password is changed, and your other devices are signed out".into(), false, None);
        Ok(())
    });
    let heading = frame::heading("Settings", format!("{} · {}", me.name, me.email), ().into_any());
    frame::studio(
        me,
        view! {
            {heading}
            {tokens}
            <h2>"Password"</h2>
            <div class="narrow">{password}</div>
            {dialog.view()}
        }
        .into_any(),
    )
}
