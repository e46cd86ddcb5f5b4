//! Checking a file on this device. It needs no account, and nothing is uploaded.

use std::sync::Arc;

use js_sys::Array;
use web_sys::{Blob, Url};

use crate::components::picker::{drop_target, picker};
use crate::components::prelude::*;
use crate::components::viewport::viewport;
use crate::components::{closeup, findings, frame, profile, tools};
use crate::models::source::{Chosen, Source};
use crate::models::{Outcome, Review};

#[derive(Clone)]
enum Phase {
    Empty,
    Checking,
    Failed(String),
    Checked,
}

#[derive(Clone, Copy)]
struct Bench {
    review: Review,
    phase: RwSignal<Phase>,
}

impl Bench {
    fn open(self, source: impl Future<Output = Outcome<Source>> + 'static) {
        self.review.close();
        self.phase.set(Phase::Checking);
        address::spawn(async move {
            match source.await {
                Ok(source) => self.load(source).await,
                Err(why) => self.phase.set(Phase::Failed(why)),
            }
        });
    }

    async fn load(self, source: Source) {
        let take = |checked: Outcome<_>| {
            self.phase.set(checked.as_ref().map_or_else(|why| Phase::Failed(why.clone()), |_| Phase::Checked));
            self.review.checked.set(checked.ok().map(Arc::new));
        };
        self.review.load(source, take).await;
    }

    fn open_files(self, files: Vec<Chosen>) {
        let previous = self.review.source.get_untracked();
        self.open(async move { Source::new(&files, previous).await });
    }

    fn close(self) {
        self.review.close();
        self.phase.set(Phase::Empty);
    }

    fn choices(self) -> AnyView {
        view! {
            <div class="actions">
                {picker("Choose files".into_any(), "button primary", false, move |files| self.open_files(files))}
                {picker("Choose a folder".into_any(), "button", true, move |files| self.open_files(files))}
                <button class="button sample" on:click=move |_| self.open(Source::sample())>
                    "Try the sample flat"
                </button>
            </div>
            <p class="hint">"A .glb, or a .gltf with its side files. Add a roomgate.toml for your own rules, or a brief in Markdown."</p>
        }
        .into_any()
    }

    /// What is shown instead of a room: the invitation, the wait, or why a file could not be checked.
    fn welcome(self) -> Option<AnyView> {
        let content = match self.phase.get() {
            Phase::Checked => return None,
            Phase::Checking => view! {
                {waiting("Measuring every object…")}
                <div class="actions">
                    <button class="button" on:click=move |_| self.close()>
                        "Cancel"
                    </button>
                </div>
            }
            .into_any(),
            Phase::Failed(why) => view! {
                {problem("This could not be checked", &why, None)}
                {self.choices()}
            }.into_any(),
            Phase::Empty => view! {
                <svg class="sketch" viewBox="0 0 220 130" aria-hidden="true">
                    <path class="table" d="M20 92h180v7H20zM38 99v28M182 99v28" />
                    <ellipse class="shadow" cx="90" cy="92" rx="20" ry="2" />
                    <path
                        class="vase"
                        d="M81 10h18c0 10-4 12-3 19 1 6 13 11 13 27 0 10-4 18-7 20H78c-3-2-7-10-7-20 0-16 12-21 13-27 1-7-3-9-3-19z"
                    />
                    <path class="measure" d="M108 76h22M124 76v16m-3-3 3 3 3-3m-6-10 3-3 3 3" />
                    <text x="136" y="86">
                        "6.2 mm"
                    </text>
                </svg>
                <h2>"Drop a room here"</h2>
                <p>
                    "See what floats, overlaps or is the wrong size, to the millimetre. The file never leaves this device."
                </p>
                {self.choices()}
            }
            .into_any(),
        };
        Some(
            view! {
                <section class="welcome">
                    <div class="card">{content}</div>
                </section>
            }
            .into_any(),
        )
    }
}

fn download(review: Review) -> Option<AnyView> {
    let (checked, name) =
        (review.checked.get().filter(|_| review.what_if.read().tolerance_mm.is_none())?, review.source.get()?.name);
    let url =
        Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&(&checked.json).into())).ok()?)
            .ok()?;
    let (href, file) =
        (url.clone(), format!("{}.roomgate.json", name.trim_end_matches(".glb").trim_end_matches(".gltf")));
    on_cleanup(move || _ = Url::revoke_object_url(&url));
    let link = view! {
        <a class="button download" href=href download=file title="Download the report as JSON">
            {icon(icon::DOWNLOAD)}
            <span class="word">"Report"</span>
        </a>
    };
    Some(link.into_any())
}

pub fn page() -> AnyView {
    address::set_title("Check a file");
    let (review, phase) = (Review::new(), RwSignal::new(Phase::Empty));
    let bench = Bench { review, phase };
    if address::query() == "sample" {
        bench.open(Source::sample());
    }
    let what_if = Memo::new(move |_| review.what_if.get());
    Effect::watch(
        move || what_if.get(),
        move |_, _, _| _ = review.source.get_untracked().map(|source| address::spawn(bench.load(source))),
        false,
    );
    frame::shortcuts(move |key| tools::press(review, key));
    let name = move || review.source.read().as_ref().map_or("Check a file".into(), |source| source.name.clone());
    let has_rules = move || review.source.read().as_ref().is_some_and(|source| source.rules.is_some());
    let controls = view! { {tools::bar(review, &[], Arc::new(|| None))} };
    let is_checked = move || matches!(*phase.read(), Phase::Checked);
    view! {
        <div class="app">
            <header class="bar">
                {frame::brand()} <h1>{name}</h1> <span class="chip" hidden=move || !has_rules()>
                    "Your own rules"
                </span> <span class="spacer"></span>
                <span class="privacy">{icon(icon::LOCK)} "Checked on this device, never uploaded"</span>
                {move || download(review)}
                {picker(
                    view! {
                        {icon(icon::OPEN)}
                        <span class="word">"Open"</span>
                    }
                        .into_any(),
                    "button",
                    false,
                    move |files| bench.open_files(files),
                )}
            </header>
            <main class="workspace">
                <div class="stage" inert=move || !is_checked()>
                    {viewport(review, ().into_any(), controls.into_any())}
                    {closeup::detail(review)}
                </div>
                <div class="panel" hidden=move || !is_checked()>
                    {move || review.checked.get().map(|checked| findings::summary(&checked))}
                    {profile::picker(review)}
                    {findings::list(review, None)}
                    <p class="tally">
                        <span class="keys">
                            <kbd>"↑"</kbd>
                            <kbd>"↓"</kbd>
                            " step through"
                            <kbd>"Esc"</kbd>
                            " whole room"
                        </span>
                    </p>
                </div>
                {move || bench.welcome()}
            </main>
            {drop_target("Drop to check this room", move |files| bench.open_files(files))}
        </div>
    }
    .into_any()
}
