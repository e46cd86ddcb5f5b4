//! The studio's people, for its owners.

use api::{Access, Credential, Link, Membership, NewInvitation, Person, Project, Role};

use super::project::audit_trail;
use crate::components::forms::{Dialog, Fields, field, form, labelled, options, pairs, secret};
use crate::components::frame;
use crate::components::prelude::*;

#[derive(Clone, Copy)]
struct Page {
    live: Live,
    dialog: Dialog,
    projects: Remote<Vec<Project>>,
}

fn word(role: Option<Role>) -> &'static str {
    role.map_or("", |role| ["owner", "expert", "client"][role as usize])
}

fn role(text: &str) -> Option<Role> {
    [Role::Owner, Role::Expert, Role::Client].into_iter().find(|role| word(Some(*role)) == text)
}

impl Page {
    fn access_fields(self, access: &Access) -> AnyView {
        let studio = RwSignal::new(word(access.studio).to_owned());
        let in_studio = pairs(&[
            ("", "Only the projects below"),
            ("expert", "Expert in all projects"),
            ("owner", "Owner: also manages people"),
        ]);
        let in_project = |project: &Project| {
            let held = access.projects.iter().find(|each| each.project == project.id).map(|each| each.role);
            let roles = options(pairs(&[("", "No access"), ("expert", "Expert"), ("client", "Client")]), word(held));
            view! {
                <li>
                    <label class="inline">
                        <span class="grow">{project.name.clone()}</span>
                        <select name=project.id.clone()>{roles}</select>
                    </label>
                </li>
            }
        };
        let select = view! {
            <select name="studio" on:change=move |event| studio.set(event_target_value(&event))>
                {options(in_studio, word(access.studio))}
            </select>
        };
        view! {
            {labelled("Role", select.into_any())}
            <ul class="roles" hidden=move || !studio.read().is_empty()>
                {self.projects.now().unwrap_or_default().iter().map(in_project).collect_view()}
            </ul>
        }
        .into_any()
    }

    fn access(self, fields: &Fields) -> Access {
        let (studio, projects) = (role(&fields.text("studio")), self.projects.now().unwrap_or_default());
        let membership = |project: &Project| {
            Some(Membership { project: project.id.clone(), role: role(&fields.text(&project.id))? })
        };
        Access { studio, projects: projects.iter().filter(|_| studio.is_none()).filter_map(membership).collect() }
    }

    fn show_link(self, link: Link, remark: &'static str) {
        self.live.refresh();
        self.dialog.open("The link is ready", move || secret(link.url, remark, link.warning));
    }

    fn invite(self) {
        self.dialog.open("Invite someone", move || {
            let access = self.access_fields(&Access { studio: None, projects: Vec::new() });
            form(
                view! {
                    {field("Whom it is for", "label", "off", "")}
                    {access}
                }
                .into_any(),
                "Create the invitation",
                move |fields| async move {
                    let link = http::ask(
                        "POST",
                        "/invitations",
                        &NewInvitation { label: fields.text("label"), access: self.access(&fields) },
                    )
                    .await?;
                    self.show_link(link, "Send it to them. It works once, within two weeks.");
                    Ok(())
                },
            )
        });
    }

    fn describe(self, access: &Access) -> String {
        let projects = self.projects.get().unwrap_or_default();
        let named = |each: &Membership| {
            Some(format!(
                "{} in {}",
                word(Some(each.role)),
                projects.iter().find(|project| project.id == each.project)?.name
            ))
        };
        match (access.studio, access.projects.len()) {
            (Some(Role::Owner), _) => "owner".into(),
            (Some(_), _) => "expert in all projects".into(),
            (None, 0) => "no access".into(),
            (None, _) => access.projects.iter().filter_map(named).collect::<Vec<_>>().join(", "),
        }
    }

    fn person(self, person: &Person) -> AnyView {
        let (held, path) = (StoredValue::new(person.clone()), format!("/people/{}", person.id));
        let path = StoredValue::new(path);
        let edit = move |_| {
            let (person, path) = (held.get_value(), path.get_value());
            self.dialog.open(&format!("Access of {}", person.name), move || {
                form(self.access_fields(&person.access), "Save", move |fields| {
                    let path = format!("{path}/access");
                    async move { http::send("PUT", &path, &self.access(&fields)).await.map(|()| address::reload()) }
                })
            });
        };
        let recover = move |_| {
            let path = format!("{}/recovery", path.get_value());
            notices::attempt(async move {
                http::ask("POST", &path, &())
                    .await
                    .map(|link| self.show_link(link, "It sets a new password. It works once, within a day."))
            });
        };
        let remove = move |_| {
            let (path, consequence) = (
                path.get_value(),
                "Their sessions, API tokens, invitations and client links end at once. What they have decided and said stays.",
            );
            self.dialog.confirm(
                &format!("Remove {}?", held.get_value().name),
                consequence.into(),
                "Remove",
                move || {
                    let path = path.clone();
                    async move { http::delete(&path).await.map(|()| address::reload()) }
                },
            );
        };
        view! {
            <li class="line">
                {frame::avatar(&person.name)} <span class="grow">
                    <b>{person.name.clone()}</b>
                    <span class="muted">{format!("{} · {}", person.email, self.describe(&person.access))}</span>
                </span> <button class="button" on:click=edit>
                    "Access"
                </button> <button class="button" on:click=recover>
                    "Password link"
                </button> <button class="button" on:click=remove>
                    "Remove"
                </button>
            </li>
        }
        .into_any()
    }
}

/// Tokens or invitations, each with a button that revokes it.
pub fn credentials(path: &'static str, live: Live, if_none: &'static str) -> AnyView {
    Remote::<Vec<Credential>>::list(path.into(), live).show(move |all| {
        let line = |each: &Credential| {
            let path = StoredValue::new(format!("{path}/{}", each.id));
            let revoke = move |_| {
                notices::attempt(async move { http::delete(&path.get_value()).await.map(|()| live.refresh()) })
            };
            let facts = [
                Some(format!("Made {}", words::ago(&each.created_at))),
                each.project.as_ref().map(|_| "for one project".into()),
                each.used_at.as_ref().map(|at| format!("used {}", words::ago(at))),
                each.expires_at.as_ref().map(|at| format!("until {}", words::date(at, false))),
            ];
            view! {
                <li class="line">
                    <span class="grow">
                        <b>{each.label.clone()}</b>
                        <span class="muted">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>
                    </span>
                    <button class="button" on:click=revoke>
                        "Revoke"
                    </button>
                </li>
            }
        };
        view! {
            <ul class="lines">
                {all.iter().map(line).collect_view()}
                {all.is_empty().then(|| view! { <li class="line muted">{if_none}</li> })}
            </ul>
        }
        .into_any()
    })
}

pub fn page(me: &Person) -> AnyView {
    let live = Live::still();
    let page = Page { live, dialog: Dialog::new(), projects: Remote::list("/projects".into(), live) };
    let people = Remote::<Vec<Person>>::list("/people".into(), live);
    let invite = view! {
        <button class="button primary" disabled=move || page.projects.get().is_none() on:click=move |_| page.invite()>
            {icon(icon::PLUS)}
            "Invite"
        </button>
    };
    let content = view! {
        {frame::heading(
            "People",
            "A client needs no account: a link from a project is enough.".into(),
            invite.into_any(),
        )}
        {people
            .show(move |all| {
                view! { <ul class="lines people">{all.iter().map(|person| page.person(person)).collect_view()}</ul> }
                    .into_any()
            })}
        <h2>"Open invitations"</h2>
        {credentials("/invitations", live, "There are none.")}
        <h2>"Activity"</h2>
        {audit_trail("/audit".into(), None, live)}
        {page.dialog.view()}
    };
    frame::studio(me, content.into_any())
}
