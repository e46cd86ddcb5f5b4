//! The tree of objects, what the chosen one rests on, and correcting what the gate took it for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gate_core::rules::Group;
use gate_core::{Thing, length};
use gate_view::Overview;

use super::forms::{Dialog, Fields, choice, field, form, labelled, options, pairs};
use super::prelude::*;
use crate::models::{Desk, Review, Scenery};

fn name_of(thing: &Thing) -> String {
    plain(&thing.name).into_owned()
}

/// Lines of the tree: a heading, or a thing with its depth.
enum Line {
    Heading(String),
    Thing(usize, usize),
}

/// By room, with each thing under the one that it rests on.
fn tree(things: &[Thing], search: &str) -> Vec<Line> {
    let mut order: Vec<usize> = (0..things.len()).filter(|&index| !things[index].is_shell).collect();
    order.sort_by_cached_key(|&index| (things[index].room.clone(), things[index].name.to_lowercase()));
    if !search.is_empty() {
        let matches = |thing: &Thing| {
            [&thing.name]
                .into_iter()
                .chain(&thing.class)
                .chain(&thing.nodes)
                .any(|text| text.to_lowercase().contains(search))
        };
        return order.into_iter().filter(|&index| matches(&things[index])).map(|index| Line::Thing(index, 0)).collect();
    }
    let support = |index: usize| things[index].rests_on.iter().copied().find(|&below| !things[below].is_shell);
    let mut carried: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    order
        .iter()
        .filter_map(|&index| Some((support(index)?, index)))
        .for_each(|(below, index)| carried.entry(below).or_default().push(index));
    let (mut lines, mut listed, mut room) = (Vec::new(), BTreeSet::new(), None);
    // Things that rest only on each other have no root, and come last.
    for &root in order.iter().filter(|&&index| support(index).is_none()).chain(&order) {
        let mut pending = vec![(root, 0)];
        while let Some((index, depth)) = pending.pop() {
            if listed.insert(index) {
                if depth == 0 && room.replace(&things[index].room) != Some(&things[index].room) {
                    lines.push(Line::Heading(words::sentence(things[index].room.as_deref().unwrap_or("in no room"))));
                }
                lines.push(Line::Thing(index, depth));
                pending.extend(carried.get(&index).into_iter().flatten().rev().map(|&above| (above, depth + 1)));
            }
        }
    }
    lines
}

pub fn panel(desk: Desk, dialog: Dialog) -> AnyView {
    let (review, search) = (desk.review, RwSignal::new(String::new()));
    let lines = move || {
        let Some(overview) = review.overview.get() else {
            let Scenery::Unavailable(why) = review.scenery.get() else { return waiting("Finding the objects…") };
            return problem("No objects", &why, None);
        };
        let lines = tree(&overview.things, &search.read().trim().to_lowercase());
        let is_empty = lines.is_empty();
        let rows = paged(lines.len(), move |index| match &lines[index] {
            Line::Heading(room) => view! { <li><h3>{plain(room).into_owned()}</h3></li> }.into_any(),
            &Line::Thing(index, depth) => row(review, &overview.things[index], depth),
        });
        view! { <ul class="tree">{rows}</ul>{is_empty.then(|| view! { <p class="sound">"No object matches."</p> })} }
            .into_any()
    };
    view! {
        {move || review.overview.get().zip(review.thing()).map(|(overview, (index, _))| card(desk, dialog, overview, index))}
        <div class="filters"><input type="search" aria-label="Search the objects" placeholder="Search" bind:value=search /></div>
        <div class="scroller">{move || corrections(desk)}{lines}</div>
    }
    .into_any()
}

fn row(review: Review, thing: &Thing, depth: usize) -> AnyView {
    let key = StoredValue::new(thing.key.clone());
    view! {
        <li><button
            class="thing"
            class:carried={depth > 0}
            style:margin-left=format!("{}px", 16 * depth.min(8))
            aria-current=move || pressed(review.object.read().as_ref() == Some(&*key.read_value()))
            on:click=move |_| review.show_object(key.get_value())
        >
            <span class="grow">{name_of(thing)}</span>{thing.class.as_ref().map(|class| view! { <span class="chip">{class.replace('_', " ")}</span> })}
        </button></li>
    }
    .into_any()
}

fn card(desk: Desk, dialog: Dialog, overview: Arc<Overview>, index: usize) -> AnyView {
    let (things, thing) = (&overview.things, &overview.things[index]);
    let link = |other: usize| {
        let (key, name) = (things[other].key.clone(), name_of(&things[other]));
        view! { <button class="link" disabled=things[other].is_shell on:click=move |_| desk.review.show_object(key.clone())>{name}</button> }
    };
    let relation = |title: &'static str, others: Vec<usize>| {
        (!others.is_empty())
            .then(|| view! { <dt>{title}</dt><dd>{others.into_iter().take(24).map(link).collect_view()}</dd> })
    };
    let carried = (0..things.len()).filter(|&above| things[above].rests_on.contains(&index)).collect();
    let size = [0, 2, 1].map(|axis| length(thing.bounds[1][axis] - thing.bounds[0][axis])).join(" × ");
    let (title, all) = (format!("Correct {}", name_of(thing)), overview.clone());
    let correct = move |_| {
        let all = all.clone();
        dialog.open(&title, move || correction(desk, dialog, all, index));
    };
    view! {
        <section class="object">
            <div><h2 class="grow">{name_of(thing)}</h2><button class="button" on:click=correct>{icon(icon::PENCIL)}"Correct"</button></div>
            <dl>
                <dt>"Taken for"</dt><dd>{thing.class.as_ref().map_or("nothing known".into(), |class| class.replace('_', " "))}</dd>
                <dt>"Box"</dt><dd>{size}</dd>
                {relation("Rests on", thing.rests_on.iter().copied().collect())}
                {relation("Carries", carried)}
                {relation("Touches", thing.touches.iter().copied().collect())}
                {(thing.rests_on.is_empty() && thing.touches.is_empty()).then(|| view! { <dt>"Rests on"</dt><dd>"nothing"</dd> })}
            </dl>
        </section>
    }
    .into_any()
}

/// The rules speak of nodes by name, so a name that other objects have too would take those along.
fn can_be_named(things: &[Thing], members: &[usize]) -> bool {
    let names: BTreeSet<String> =
        members.iter().flat_map(|&index| &things[index].nodes).map(|name| name.to_lowercase()).collect();
    let is_shared = |(index, other): (usize, &Thing)| {
        !members.contains(&index) && other.nodes.iter().any(|name| names.contains(&name.to_lowercase()))
    };
    members.iter().all(|&index| !things[index].nodes.is_empty()) && !things.iter().enumerate().any(is_shared)
}

fn correction(desk: Desk, dialog: Dialog, overview: Arc<Overview>, index: usize) -> AnyView {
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
        view! { <label class="tick"><input type="checkbox" name=name value=value checked=is_ticked />{words}</label> }
    };
    let parts =
        thing.nodes.iter().map(|node| tick("part", node.clone(), plain(node).into_owned(), true)).collect_view();
    let others = neighbours
        .iter()
        .take(40)
        .map(|&other| tick("other", other.to_string(), name_of(&things[other]), false))
        .collect_view();
    let deeds = [
        ("one", "The ticked things are one object"),
        ("each", "Each ticked part is an object of its own"),
        ("ignore", "Leave the ticked things out of the checks"),
    ];
    let fields = view! {
        {labelled("What is true", view! { <select name="deed" bind:value=deed>{options(pairs(&deeds), "one")}</select> }.into_any())}
        <div class="pair" hidden=move || *deed.read() != "one">
            {field("Name", "name", "off", &thing.name)}{choice("Class", "class", classes, thing.class.as_deref().unwrap_or_default())}
        </div>
        <div class="pair">
            <fieldset class="ticks"><legend>"Its parts"</legend>{parts}</fieldset>
            <fieldset class="ticks"><legend>"Objects near it"</legend>{others}</fieldset>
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

fn corrections(desk: Desk) -> Option<AnyView> {
    let all = desk.corrections.get().filter(|all| !all.is_empty())?;
    let line = |correction: &api::Correction| {
        let path = format!("/corrections/{}", correction.id);
        view! {
            <li>
                {plain(&api::describe_group(&correction.group)).into_owned()} " · " {correction.author.clone()} " "
                <button class="link" on:click=move |_| desk.send("DELETE", &path, ())>"Take back"</button>
            </li>
        }
    };
    Some(view! { <section class="remarks corrections"><h3>"Corrections"</h3><ul>{all.iter().map(line).collect_view()}</ul></section> }.into_any())
}
