//! Comments, each of which may be pinned to a point and a view.

use api::{Comment, NewComment, Pin, Resolution};

use super::forms::{area, form};
use super::frame::avatar;
use super::prelude::*;
use crate::models::{Desk, Tool};

/// Who said what, and when.
pub fn speech(author: &str, at: &str, text: &str, more: AnyView) -> AnyView {
    view! {
        {avatar(author)}
        <div class="grow">
            <p>
                <b>{author.to_owned()}</b>
                <time class="muted" datetime=at.to_owned() title=words::date(at, true)>
                    {words::ago(at)}
                </time>
            </p>
            <p class="prose">{text.to_owned()}</p>
            {more}
        </div>
    }
    .into_any()
}

/// With their letters.
fn pinned(comments: &[Comment]) -> impl Iterator<Item = (char, &Comment, &Pin)> {
    let with_pins = comments.iter().filter_map(|comment| Some((comment, comment.pin.as_ref()?)));
    ('A'..='Z').cycle().zip(with_pins).map(|(letter, (comment, pin))| (letter, comment, pin))
}

fn entry(desk: Desk, comment: &Comment, letter: Option<char>) -> AnyView {
    let (path, is_resolved) = (format!("/comments/{}", comment.id), comment.is_resolved);
    let view = comment.pin.clone().zip(letter).map(|(pin, letter)| {
        view! {
            <button class="link" on:click=move |_| desk.review.restore(&pin.view)>
                {format!("Show pin {letter}")}
            </button>
        }
    });
    let more = view! {
        {comment
            .picture
            .as_ref()
            .map(|file| view! { <img class="quoted" alt="The picture that this is about" src=desk.file_url(file) /> })}
        <p>
            <span class="chip">
                {if comment.is_from_client {
                    "From the client"
                } else if comment.is_for_client {
                    "The client sees this"
                } else {
                    "Internal"
                }}
            </span>
            {view}
            <button
                class="link"
                on:click=move |_| {
                    desk.send(
                        "PATCH",
                        &path,
                        Resolution {
                            is_resolved: !is_resolved,
                        },
                    )
                }
            >
                {if is_resolved { "Resolved · reopen" } else { "Resolve" }}
            </button>
        </p>
    };
    view! {
        <li class="speech" class:resolved=is_resolved>
            {speech(&comment.author, &comment.at, &comment.text, more.into_any())}
        </li>
    }
    .into_any()
}

pub fn panel(desk: Desk) -> AnyView {
    let review = desk.review;
    let list = desk.comments.show(move |comments| {
        if comments.is_empty() {
            return empty(
                icon::COMMENT,
                "No comments yet",
                "Pin one to a point, and whoever opens it sees what you saw.",
            );
        }
        let letter = |comment: &Comment| {
            pinned(&comments).find(|(_, pinned, _)| pinned.id == comment.id).map(|(letter, ..)| letter)
        };
        view! { <ol>{comments.iter().map(|comment| entry(desk, comment, letter(comment))).collect_view()}</ol> }
            .into_any()
    });
    let is_pinning = move || review.tool.get() == Tool::Pin;
    let toggle = move |_| {
        review.tool.set(if is_pinning() { Tool::Select } else { Tool::Pin });
        review.pin.set(None);
    };
    let pin_words = move || match (is_pinning(), review.pin.get()) {
        (_, Some(_)) => "Pinned",
        (true, None) => "Click in the room…",
        (false, None) => "Pin to a point",
    };
    let fields = view! {
        {area("Comment", "text", "What should the others know?")}
        <div class="inline">
            <button class="button" type="button" aria-pressed=move || pressed(is_pinning()) on:click=toggle>
                {icon(icon::COMMENT)}
                {pin_words}
            </button>
            <label class="tick">
                <input type="checkbox" name="shared" />
                "Show to the client"
            </label>
        </div>
    };
    let composer = form(fields.into_any(), "Comment", move |fields| async move {
        let pin = review.pin.get_untracked().zip(review.overview.get_untracked());
        let pin = pin.map(|(point, overview)| Pin {
            point: overview.placement.to_file(point),
            view: untrack(|| review.bookmark()),
        });
        let new = NewComment { text: fields.text("text"), pin, is_for_client: !fields.text("shared").is_empty() };
        http::send("POST", &desk.path("/comments"), &new).await?;
        review.pin.set(None);
        review.tool.set(Tool::Select);
        desk.live.refresh();
        Ok(())
    });
    view! {
        <div class="scroller" tabindex="0">
            {list}
        </div>
        <div class="composer">{composer}</div>
    }
    .into_any()
}

/// The pins of open comments, for the overlay.
pub fn drawing(desk: Desk, open_panel: impl Fn() + Copy + Send + 'static) -> AnyView {
    let review = desk.review;
    let bubble = move |letter: char, [x, y]: [f32; 2], title: String, view: Option<String>| {
        let open = move |_| {
            view.iter().for_each(|view| review.restore(view));
            open_panel();
        };
        view! {
            <g class="pin said" transform=format!("translate({x:.1} {y:.1})") on:click=open>
                <title>{title}</title>
                <path d="M0 0v-13a12 12 0 1 1 12 13z" />
                <text x="12" y="-12">
                    {letter}
                </text>
            </g>
        }
    };
    let drawn = move || {
        let (lens, placement, comments) = (review.lens.get()?, review.overview.get()?.placement, desk.comments.get()?);
        let open =
            pinned(&comments).filter(|(_, comment, _)| !comment.is_resolved).filter_map(|(letter, comment, pin)| {
                Some(bubble(
                    letter,
                    lens.place(placement.to_stage(pin.point))?,
                    comment.text.clone(),
                    Some(pin.view.clone()),
                ))
            });
        let new = review.pin.get().and_then(|point| Some(bubble('+', lens.place(point)?, String::new(), None)));
        Some(open.chain(new).collect_view())
    };
    drawn.into_any()
}
