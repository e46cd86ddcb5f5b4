//! The brief's specification, with what was measured for each sentence.

use gate_core::report::{Requirement, Status, tally};

use super::prelude::*;
use super::standing::tag;
use crate::models::Review;

const NODES_NAMED: usize = 6;

fn line(review: Review, requirement: &Requirement) -> AnyView {
    let Requirement { text, status, evidence, objects, nodes, finding, .. } = requirement;
    let (tone, emblem) = [("error", icon::CROSS), ("warning", icon::ALERT), ("pass", icon::TICK)][*status as usize];
    let (finding, object) = (finding.clone(), objects.first().cloned());
    let has_place = finding.is_some() || object.is_some();
    let show = move |_| match (&finding, &object) {
        (Some(_), _) => review.select(finding.clone()),
        (None, Some(object)) => review.show_object(object.clone()),
        (None, None) => {}
    };
    let more =
        if nodes.len() > NODES_NAMED { format!(" and {} more", nodes.len() - NODES_NAMED) } else { String::new() };
    let nodes = plain(&nodes[..nodes.len().min(NODES_NAMED)].join(", ")).into_owned() + &more;
    view! {
        <li data-status=status.label()>
            <b>{plain(text).into_owned()}</b>
            {tag(tone, emblem, words::sentence(status.label()))}
            <p>{words::sentence(&plain(evidence))}</p>
            {has_place.then(|| view! { <button class="link" on:click=show>"Show " {nodes}</button> })}
        </li>
    }
    .into_any()
}

pub fn checklist(review: Review) -> AnyView {
    let content = move || {
        let checked = review.checked.get().filter(|checked| !checked.report.spec.is_empty())?;
        let mut order: Vec<usize> = (0..checked.report.spec.len()).collect();
        order.sort_by_key(|&index| checked.report.spec[index].status == Status::Pass);
        Some(view! {
            <section class="spec">
                <h3>"Specification" <span class="muted">{tally(&checked.report.spec)}</span></h3>
                <ol>{paged(order.len(), move |index| line(review, &checked.report.spec[order[index]]))}</ol>
            </section>
        })
    };
    content.into_any()
}
