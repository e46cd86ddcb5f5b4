//! Correcting what the gate took an object for, and taking that back.

use std::collections::BTreeSet;
use std::sync::Arc;

use gate_core::Thing;
use gate_core::rules::Group;
use gate_view::Overview;

use super::forms::{Dialog, Fields, choice, field, form, labelled, options, pairs};
use super::prelude::*;
use crate::models::Desk;

/// The rules speak of nodes by name, so a name that other objects have too would take those along.
fn can_be_named(things: &[Thing], members: &[usize]) -> bool {
    let names: BTreeSet<String> =
        members.iter().flat_map(|&index| &things[index].nodes).map(|name| name.to_lowercase()).collect();
    let is_shared = |(index, other): (usize, &Thing)| {
        !members.contains(&index) && other.nodes.iter().any(|name| names.contains(&name.to_lowercase()))
    };
    members.iter().all(|&index| !things[index].nodes.is_empty()) && !things.iter().enumerate().any(is_shared)
}

pub fn dialog_form(desk: Desk, dialog: Dialog, overview: Arc<Overview>, index: usize) -> AnyView {
    let (things, thing, deed) = (&overview.things, &overview.things[index], RwSignal::new("one".to_owned()));
    let known = desk.review.rules.get_untracked().0.into_iter().map(|class| (class.clone(), class.replace('_', " ")));
    let classes = [(String::new(), "As the gate finds it".into())].into_iter().chain(known).collect();
    let distance = |other: &Thing| {
        (0..3)
            .map(|axis| {
                (other.bounds[0][axis] - thing.bounds[1][axis])
                    .max(thing.bounds[0][axis] - other.bounds[1][axis])
                    .max(0.0)
            })
            .sum::<f64>()
    };
    let mut neighbours: Vec<usize> = (0..things.len())
        .filter(|&other| other != index && !things[other].is_shell && distance(&things[other]) < 0.5)
        .collect();
    neighbours.sort_by(|&a, &b| distance(&things[a]).total_cmp(&distance(&things[b])));
    let tick = |name: &'static str, value: String, words: String, is_ticked: bool| {
        view! {
            <label class="tick">
                <input type="checkbox" name=name value=value checked=is_ticked />
                {words}
            </label>
        }
    };
    let parts =
        thing.nodes.iter().map(|node| tick("part", node.clone(), plain(node).into_owned(), true)).collect_view();
    let others = neighbours
        .iter()
        .take(40)
        .map(|&other| tick("other", other.to_string(), plain(&things[other].name).into_owned(), false))
        .collect_view();
    let deeds = [
        ("one", "The ticked things are one object"),
        ("each", "Each ticked part is an object of its own"),
        ("ignore", "Leave the ticked things out of the checks"),
    ];
    let fields = view! {
        {labelled(
            "What is true",
            view! {
                <select name="deed" bind:value=deed>
                    {options(pairs(&deeds), "one")}
                </select>
            }
                .into_any(),
        )}
        <div class="pair" hidden=move || *deed.read() != "one">
            {field("Name", "name", "off", &thing.name)}
            {choice("Class", "class", classes, thing.class.as_deref().unwrap_or_default())}
        </div>
        <div class="pair">
            <fieldset class="ticks">
                <legend>"Its parts"</legend>
                {parts}
            </fieldset>
            <fieldset class="ticks">
                <legend>"Objects near it"</legend>
                {others}
            </fieldset>
        </div>
        <p class="muted">"It holds for later revisions too, and goes into the room's roomgate.toml."</p>
    };
    form(fields.into_any(), "Save and check again", move |fields: Fields| {
        let things = &overview.things;
        let others: Vec<usize> = fields.all("other").iter().filter_map(|other| other.parse().ok()).collect();
        let (deed, nodes) = (
            fields.text("deed"),
            [fields.all("part"), others.iter().flat_map(|&other| things[other].nodes.clone()).collect()].concat(),
        );
        let is_split =
            nodes.len() < things[index].nodes.len() && fields.text("name") == things[index].name && deed == "one";
        let objection = match can_be_named(things, &[&others[..], &[index]].concat()) {
            false => Some(
                "its parts have no names of their own in the file, so the rules cannot single it out; name them in Blender",
            ),
            true => is_split.then_some("give the parts that you are splitting off a name of their own"),
        };
        let [object, class] =
            ["name", "class"].map(|name| Some(fields.text(name)).filter(|text| deed == "one" && !text.is_empty()));
        let group = Group { nodes, object, class, ignore: deed == "ignore" };
        async move {
            objection.map_or(Ok(()), |objection| Err(objection.to_owned()))?;
            http::send("POST", &desk.path("/corrections"), &group).await?;
            dialog.close();
            desk.live.refresh();
            Ok(())
        }
    })
}

pub fn list(desk: Desk) -> Option<AnyView> {
    let all = desk.corrections.get().filter(|all| !all.is_empty())?;
    let line = |correction: &api::Correction| {
        let path = format!("/corrections/{}", correction.id);
        view! {
            <li>
                {plain(&api::describe_group(&correction.group)).into_owned()} " · " {correction.author.clone()} " "
                <button class="link" on:click=move |_| desk.send("DELETE", &path, ())>
                    "Take back"
                </button>
            </li>
        }
    };
    Some(
        view! {
            <section class="remarks corrections">
                <h3>"Corrections"</h3>
                <ul>{all.iter().map(line).collect_view()}</ul>
            </section>
        }
        .into_any(),
    )
}
