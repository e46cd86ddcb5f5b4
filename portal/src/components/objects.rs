//! The tree of objects, and what the chosen one rests on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gate_core::{Thing, length};
use gate_view::Overview;

use super::corrections;
use super::forms::Dialog;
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
            Line::Heading(room) => view! {
                <li>
                    <h3>{plain(room).into_owned()}</h3>
                </li>
            }
            .into_any(),
            &Line::Thing(index, depth) => row(review, &overview.things[index], depth),
        });
        view! {
            <ul class="tree">{rows}</ul>
            {is_empty.then(|| view! { <p class="sound">"No object matches."</p> })}
        }
        .into_any()
    };
    view! {
        {move || {
            review.overview.get().zip(review.thing()).map(|(overview, (index, _))| card(desk, dialog, overview, index))
        }}
        <div class="filters">
            <input type="search" aria-label="Search the objects" placeholder="Search" bind:value=search />
        </div>
        <div class="scroller">{move || corrections::list(desk)}{lines}</div>
    }
    .into_any()
}

fn row(review: Review, thing: &Thing, depth: usize) -> AnyView {
    let key = StoredValue::new(thing.key.clone());
    view! {
        <li>
            <button
                class="thing"
                class:carried=depth != 0
                style:margin-left=format!("{}px", 16 * depth.min(8))
                aria-current=move || pressed(review.object.read().as_ref() == Some(&*key.read_value()))
                on:click=move |_| review.show_object(key.get_value())
            >
                <span class="grow">{name_of(thing)}</span>
                {thing.class.as_ref().map(|class| view! { <span class="chip">{class.replace('_', " ")}</span> })}
            </button>
        </li>
    }
    .into_any()
}

fn card(desk: Desk, dialog: Dialog, overview: Arc<Overview>, index: usize) -> AnyView {
    let (things, thing) = (&overview.things, &overview.things[index]);
    let link = |other: usize| {
        let (key, name) = (things[other].key.clone(), name_of(&things[other]));
        view! {
            <button class="link" disabled=things[other].is_shell on:click=move |_| desk.review.show_object(key.clone())>
                {name}
            </button>
        }
    };
    let relation = |title: &'static str, others: Vec<usize>| {
        (!others.is_empty()).then(|| {
            view! {
                <dt>{title}</dt>
                <dd>{others.into_iter().take(24).map(link).collect_view()}</dd>
            }
        })
    };
    let carried = (0..things.len()).filter(|&above| things[above].rests_on.contains(&index)).collect();
    let size = [0, 2, 1].map(|axis| length(thing.bounds[1][axis] - thing.bounds[0][axis])).join(" × ");
    let (title, all) = (format!("Correct {}", name_of(thing)), overview.clone());
    let correct = move |_| {
        let all = all.clone();
        dialog.open(&title, move || corrections::dialog_form(desk, dialog, all, index));
    };
    view! {
        <section class="object">
            <div>
                <h2 class="grow">{name_of(thing)}</h2>
                <button class="button" on:click=correct>
                    {icon(icon::PENCIL)}
                    "Correct"
                </button>
            </div>
            <dl>
                <dt>"Taken for"</dt>
                <dd>{thing.class.as_ref().map_or("nothing known".into(), |class| class.replace('_', " "))}</dd>
                <dt>"Box"</dt>
                <dd>{size}</dd>
                {relation("Rests on", thing.rests_on.iter().copied().collect())}
                {relation("Carries", carried)}
                {relation("Touches", thing.touches.iter().copied().collect())}
                {(thing.rests_on.is_empty() && thing.touches.is_empty())
                    .then(|| {
                        view! {
                            <dt>"Rests on"</dt>
                            <dd>"nothing"</dd>
                        }
                    })}
            </dl>
        </section>
    }
    .into_any()
}
