//! The nightly runs, and the digest of one.

use api::{Digest, DigestLine, Night, Page, Person, Schedule};

use crate::components::prelude::*;
use crate::components::{frame, standing};

fn line(line: &DigestLine) -> AnyView {
    let href = line.revision.as_ref().map(|revision| format!("/p/{}/r/{revision}", line.project));
    let details = line
        .details()
        .into_iter()
        .map(|detail| view! { <span class="muted">{plain(&detail).into_owned()}</span> })
        .collect_view();
    let title = plain(&format!("{} / {}", line.project_name, line.room_name)).into_owned();
    view! {
        <li>
            <a class="line" href=href>
                <span class="grow">
                    <b>{title}</b>
                    {details}
                </span>
                {line.revision.is_some().then(|| icon(icon::ONWARD))}
            </a>
        </li>
    }
    .into_any()
}

fn digest(digest: &Digest) -> AnyView {
    let section = |(title, lines): (&'static str, &[DigestLine])| {
        let lines = lines.to_vec();
        let count = lines.len();
        (count > 0).then(|| {
            view! {
                <section>
                    <h3>{title}<span class="count">{count}</span></h3>
                    <ul class="lines">{paged(count, move |index| line(&lines[index]))}</ul>
                </section>
            }
        })
    };
    let is_quiet = digest.sections().iter().all(|(_, lines)| lines.is_empty());
    let (tone, emblem) = if is_quiet { ("pass", icon::TICK) } else { ("error", icon::ALERT) };
    let unmeasured = digest.rooms - digest.passed - digest.failed - digest.pending;
    let figures = [
        ("pass", digest.passed, "Pass"),
        ("error", digest.failed, "Fail"),
        ("warning", unmeasured, "Not measured"),
        ("quiet", digest.improved, "Improved"),
    ];
    let progress = (digest.pending > 0).then(|| view! { <progress aria-label="Rooms checked" max=digest.rooms value=digest.rooms - digest.pending></progress> });
    view! {
        <div class="verdict" role="status">
            <span class=format!("emblem {tone}")>{icon(emblem)}</span>
            <div>
                <h2>{digest.headline()}</h2>
                <p>{format!("{} · {}", words::date(&digest.night.started_at, true), counted(digest.rooms, "room"))}</p>
            </div>
            {progress}
        </div>
        {digest
            .night
            .delivery_error
            .as_ref()
            .map(|why| view! { <p class="banner warning">{icon(icon::ALERT)}{words::sentence(why)}</p> })}
        <ul class="figures">
            {figures
                .map(|(tone, count, title)| {
                    view! {
                        <li class=tone>
                            <b>{count}</b>
                            {title}
                        </li>
                    }
                })}
        </ul>
        {digest.sections().map(section)}
    }
    .into_any()
}

/// Without a `night`, the latest.
pub fn page(me: &Person, night: Option<&str>) -> AnyView {
    let (live, asked, may_begin) =
        (Live::every(2), StoredValue::new(night.map(String::from)), me.access.studio.is_some());
    let (schedule, nights) = (
        Remote::<Schedule>::at("/schedule".into(), Live::still()),
        Remote::<Page<Night>>::at("/nights?limit=30".into(), live),
    );
    let shown = Memo::new(move |_| asked.get_value().or_else(|| Some(nights.get()?.items.first()?.id.clone())));
    let begin = |_| {
        notices::attempt(async {
            http::ask::<Night>("POST", "/nights", &()).await.map(|night| address::go(&format!("/nights/{}", night.id)))
        })
    };
    let heading = move || {
        let remark = schedule.get().map(|schedule| match (&schedule.cron, &schedule.next_at) {
            (Some(cron), Some(next)) => format!(
                "Every room under the current rules. Next: {} ({cron}, {})",
                words::date(next, true),
                schedule.time_zone
            ),
            _ => "The schedule is switched off.".into(),
        });
        let button = may_begin.then(|| {
            view! {
                <button class="button" on:click=begin>
                    {icon(icon::MOON)}
                    "Run now"
                </button>
            }
        });
        frame::heading("Nightly run", remark.unwrap_or_default(), button.into_any())
    };
    let list = nights.show(move |nights| {
        let link = |night: &Night| {
            let is_open = shown.get().as_ref() == Some(&night.id);
            view! {
                <a href=format!("/nights/{}", night.id) aria-current=is_open.then_some("page")>
                    {words::date(&night.started_at, true)}
                    {night.finished_at.is_none().then(|| standing::tag("quiet", icon::CLOCK, "Running".into()))}
                </a>
            }
        };
        match nights.total {
            0 => empty(icon::MOON, "No night yet", "After each run, this page says what has broken and why."),
            _ => view! {
                <nav class="nights" aria-label="Nights">
                    {nights.items.iter().map(link).collect_view()}
                </nav>
            }
            .into_any(),
        }
    });
    let content = move |night: Option<String>| {
        night
            .map(|night| {
                view! {
                    <div class="digest">
                        {Remote::<Digest>::at(format!("/nights/{night}"), live).show(|shown| digest(&shown))}
                    </div>
                }
            })
            .into_any()
    };
    frame::studio(
        me,
        view! {
            {heading}
            <div class="beside">{keyed(move || shown.get(), content)}{list}</div>
        }
        .into_any(),
    )
}
