//! Two revisions side by side: what is new, what is fixed, and what has moved.

use api::{Change, Difference, NewRun, Person, Revision, Run, RunKind};

use crate::components::forms::options;
use crate::components::gallery::progress;
use crate::components::prelude::*;
use crate::components::{frame, standing};

const SECTIONS: [(&str, &str, &[Change]); 4] = [
    ("New findings", "error", &[Change::New, Change::Worse]),
    ("Fixed", "pass", &[Change::Fixed, Change::ObjectRemoved]),
    ("What moved", "quiet", &[Change::Moved, Change::Reshaped, Change::Added, Change::Removed]),
    ("Unchanged findings", "warning", &[Change::Unchanged, Change::NotChecked]),
];

/// `revisions` are the earlier and the later one.
fn card(project: &str, revisions: &[String; 2], difference: &Difference, tone: &'static str) -> AnyView {
    let (emblem, change) = match difference.change {
        Change::New => (icon::PLUS, "New"),
        Change::Worse => (icon::ALERT, "Worse"),
        Change::Fixed => (icon::TICK, "Fixed"),
        Change::ObjectRemoved => (icon::TICK, "Gone with its object"),
        Change::Unchanged => (icon::ALERT, "Unchanged"),
        Change::NotChecked => (icon::ALERT, "Not checked"),
        Change::Moved => (icon::ONWARD, "Moved"),
        Change::Reshaped => (icon::FRAME, "Reshaped"),
        Change::Added => (icon::PLUS, "Added"),
        Change::Removed => (icon::CROSS, "Removed"),
    };
    let picture = |(file, side): (&Option<String>, &'static str)| {
        let url = http::url(&format!("/projects/{project}/files/{}", file.as_ref()?));
        Some(view! {
            <figure>
                <img loading="lazy" alt=format!("{side}: {}", plain(&difference.text)) src=url />
                <figcaption>{side}</figcaption>
            </figure>
        })
    };
    let holder = &revisions
        [usize::from(!matches!(difference.change, Change::Fixed | Change::ObjectRemoved | Change::NotChecked))];
    let link = difference
        .finding
        .as_ref()
        .map(|finding| view! { <a href=format!("/p/{project}/r/{holder}?finding={}", finding.id)>"Open in 3D"</a> });
    view! {
        <li class="difference">
            <div>{[(&difference.before, "Before"), (&difference.after, "After")].map(picture)}</div>
            <p>
                {standing::tag(tone, emblem, change.into())}
                <span class="grow">{plain(&difference.text).into_owned()}</span>{link}
            </p>
        </li>
    }
    .into_any()
}

fn sections(project: StoredValue<String>, revisions: StoredValue<[String; 2]>, all: &[Difference]) -> AnyView {
    if all.is_empty() {
        return empty(icon::TICK, "No difference", "Nothing has moved, and neither revision has a finding.");
    }
    let of = |changes: &[Change]| all.iter().filter(|each| changes.contains(&each.change)).cloned().collect::<Vec<_>>();
    let figure = |(title, tone, changes)| {
        view! {
            <li class=tone>
                <b>{of(changes).len()}</b>
                {title}
            </li>
        }
    };
    let section = |(title, tone, changes): (&'static str, &'static str, _)| {
        let listed = of(changes);
        let count = listed.len();
        let card = move |index: usize| card(&project.read_value(), &revisions.read_value(), &listed[index], tone);
        (count > 0).then(|| {
            view! {
                <h2>{title}<span class="count">{count}</span></h2>
                <ul class="differences">{paged(count, card)}</ul>
            }
        })
    };
    view! {
        <ul class="figures">{SECTIONS.map(figure)}</ul>
        {SECTIONS.map(section)}
    }
    .into_any()
}

pub fn page(me: &Person, project: &str, later: &str, earlier: &str) -> AnyView {
    let (live, path) = (Live::of(project, Some(later.into())), StoredValue::new(format!("/projects/{project}")));
    let (project, pair) = (StoredValue::new(project.to_owned()), StoredValue::new([earlier, later].map(String::from)));
    let started = Remote::<Run>::new(move || async move {
        let [against, later] = pair.get_value();
        http::ask(
            "POST",
            &format!("{}/revisions/{later}/runs", path.get_value()),
            &NewRun { kind: RunKind::Compare, against: Some(against) },
        )
        .await
    });
    let history = Remote::<Vec<Revision>>::new(move || async move {
        let later: Revision = http::get(&format!("{}/revisions/{}", path.get_value(), pair.get_value()[1])).await?;
        http::all(&format!("{}/rooms/{}/revisions", path.get_value(), later.room)).await
    });
    let heading = move || {
        let all = history.get()?;
        let choice = |side: usize| {
            let changed = move |event| {
                let mut pair = pair.get_value();
                pair[side] = event_target_value(&event);
                address::go(&format!("/p/{}/r/{}/since/{}", project.get_value(), pair[1], pair[0]));
            };
            let named = all.iter().map(|each| (each.id.clone(), format!("Revision {}", each.number))).collect();
            view! {
                <select aria-label=["Before", "After"][side] on:change=changed>
                    {options(named, &pair.read_value()[side])}
                </select>
            }
        };
        let back = format!("/p/{}/r/{}", project.get_value(), pair.read_value()[1]);
        let actions = view! {
            {choice(0)}
            {icon(icon::ONWARD)}
            {choice(1)}
            <a class="button" href=back>
                "Back to the review"
            </a>
        };
        Some(frame::heading(
            &all.first()?.room_name,
            "Both are measured under the later one's rules, without waivers.".into(),
            actions.into_any(),
        ))
    };
    let content = started.show(move |first| {
        let run = Remote::<Run>::at(format!("{}/runs/{}", path.get_value(), first.id), live);
        run.show(move |run| {
            let at_work = (!run.state.is_over())
                .then(|| live.running.read().iter().find(|each| each.id == run.id).cloned())
                .flatten();
            progress(at_work.or(Some((*run).clone())), "Comparing", address::reload).unwrap_or_else(|| {
                let file =
                    format!("{}/files/{}/differences.json", path.get_value(), run.output.clone().unwrap_or_default());
                Remote::<Vec<Difference>>::at(file, Live::still()).show(move |all| sections(project, pair, &all))
            })
        })
    });
    frame::studio(
        me,
        view! {
            {heading}
            {content}
        }
        .into_any(),
    )
}
