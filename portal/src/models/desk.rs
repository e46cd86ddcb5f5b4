//! A revision under review: what the server has on it, kept in step with the 3D view.

use std::sync::Arc;

use api::{Comment, Correction, Decision, NewRun, Picture, Revision, Run, RunKind};
use leptos::prelude::*;

use super::source::Source;
use super::{Checked, Live, Remote, Review, WhatIf, address, http, loading, outbox};

/// What this browser's own gate makes of the stored report.
#[derive(Clone, PartialEq)]
pub enum Agreement {
    Measuring,
    Same,
    Differs(Vec<String>),
    CouldNotMeasure(String),
}

/// The check of which the revision's standing speaks.
#[derive(PartialEq)]
pub struct Stored {
    pub run: Run,
    /// None if it could not run.
    pub checked: Option<Arc<Checked>>,
}

#[derive(Clone, Copy)]
pub struct Desk {
    pub review: Review,
    pub live: Live,
    /// The project's id and the revision's.
    pub ids: StoredValue<[String; 2]>,
    pub revision: Remote<Revision>,
    pub stored: Remote<Option<Stored>>,
    pub decisions: Remote<Vec<Decision>>,
    pub corrections: Remote<Vec<Correction>>,
    pub comments: Remote<Vec<Comment>>,
    pub pictures: Remote<Vec<Picture>>,
    pub runs: Remote<api::Page<Run>>,
    pub agreement: RwSignal<Agreement>,
}

async fn stored_check(project: String, run: Option<String>) -> http::Answer<Option<Stored>> {
    let Some(run) = run else { return Ok(None) };
    let run: Run = http::get(&format!("/projects/{project}/runs/{run}")).await?;
    let checked = match &run.output {
        Some(hash) => {
            Some(Arc::new(Checked::new(http::text(&format!("/projects/{project}/files/{hash}/report.json")).await?)?))
        }
        None => None,
    };
    Ok(Some(Stored { run, checked }))
}

impl Desk {
    pub fn open(project: &str, id: &str) -> Self {
        let (live, path) = (Live::of(project, Some(id.into())), format!("/projects/{project}/revisions/{id}"));
        let (revision, ids) =
            (Remote::<Revision>::at(path.clone(), live), StoredValue::new([project, id].map(String::from)));
        let check_run = Memo::new(move |_| revision.get()?.check_run.clone());
        let desk = Self {
            review: Review::new(),
            live,
            ids,
            revision,
            stored: Remote::new(move || stored_check(ids.read_value()[0].clone(), check_run.get())),
            decisions: Remote::list(format!("{path}/decisions"), live),
            corrections: Remote::list(format!("{path}/corrections"), live),
            comments: Remote::list(format!("{path}/comments"), live),
            pictures: Remote::list(format!("{path}/pictures"), live),
            runs: Remote::at(format!("{path}/runs"), live),
            agreement: RwSignal::new(Agreement::Measuring),
        };
        Effect::new(move |staged: Option<Option<_>>| desk.stage(staged.flatten()));
        Effect::new(move || {
            let pictures = desk.pictures.get().unwrap_or_default();
            desk.review
                .cameras
                .set_value(pictures.iter().filter_map(|each| Some((each.key.clone(), each.camera?))).collect());
        });
        desk
    }

    pub fn project(self) -> String {
        self.ids.read_value()[0].clone()
    }

    /// Of the API, under this revision.
    pub fn path(self, rest: &str) -> String {
        let [project, revision] = &*self.ids.read_value();
        format!("/projects/{project}/revisions/{revision}{rest}")
    }

    /// `file` is `HASH/NAME`.
    pub fn file_url(self, file: &str) -> String {
        http::url(&format!("/projects/{}/files/{file}", self.project()))
    }

    /// The latest of its kind.
    pub fn run(self, kind: RunKind) -> Option<Run> {
        let latest = self.runs.get()?.items.iter().find(|run| run.kind == kind)?.clone();
        Some(
            self.live
                .running
                .read()
                .iter()
                .find(|run| run.id == latest.id && !latest.state.is_over())
                .cloned()
                .unwrap_or(latest),
        )
    }

    pub fn start(self, kind: RunKind) {
        self.send("POST", "/runs", NewRun { kind, against: None });
    }

    pub fn send(self, method: &'static str, rest: &str, body: impl serde::Serialize + 'static) {
        let path = self.path(rest);
        outbox::post(async move { http::send(method, &path, &body).await }, move |_| self.live.refresh());
    }

    /// Lists the stored report, and has the browser's gate measure the same. The view is built again only if more than
    /// waivers have changed. Takes and returns what the view was built for.
    fn stage(self, staged: Option<(Option<String>, WhatIf)>) -> Option<(Option<String>, WhatIf)> {
        let (review, what_if, stored) = (self.review, self.review.what_if.get(), self.stored.get()?);
        let Stored { run, checked } = stored.as_ref().as_ref()?;
        if what_if.is_nothing() {
            review.checked.set(checked.clone());
            self.agreement.set(Agreement::Measuring);
        }
        let (checked, revision, rules) = (checked.clone()?, self.revision.now()?, run.rules.clone()?);
        let wanted = (run.basis.clone(), what_if);
        let is_staged = staged.as_ref() == Some(&wanted) && what_if.is_nothing();
        let is_current = move || self.stored.now().is_some_and(|now| Arc::ptr_eq(&now, &stored));
        address::spawn(async move {
            let judge = |here: super::Outcome<Checked>| match here {
                Ok(_) if review.what_if.get_untracked() != what_if => {}
                Ok(here) if !what_if.is_nothing() => review.checked.set(Some(Arc::new(here))),
                _ if !is_current() => {}
                Ok(here) if here == *checked => self.agreement.set(Agreement::Same),
                Ok(here) => self.agreement.set(Agreement::Differs(here.differences_from(&checked))),
                Err(why) => self.agreement.set(Agreement::CouldNotMeasure(why)),
            };
            match Source::of_revision(&self.project(), &revision, &rules).await {
                Ok(source) if is_staged => judge(loading::measure(&source).await),
                Ok(_) if review.what_if.get_untracked() != what_if => {}
                Ok(source) => review.load(source, judge).await,
                Err(why) => {
                    review.scenery.set(super::Scenery::Unavailable(why.clone()));
                    judge(Err(why));
                }
            }
        });
        Some(wanted)
    }
}
