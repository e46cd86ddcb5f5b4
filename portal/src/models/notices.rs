//! A line at the foot of the page that says what has just happened.

use leptos::prelude::*;

use super::http::Answer;
use super::{address, pause, words};

#[derive(Clone)]
pub struct Notice {
    number: u32,
    pub text: String,
    pub is_failure: bool,
    pub undo: Option<Callback<()>>,
}

thread_local! {
    static SHOWN: ArcRwSignal<Option<Notice>> = ArcRwSignal::new(None);
}

pub fn shown() -> ArcRwSignal<Option<Notice>> {
    SHOWN.with(Clone::clone)
}

/// A failure stays until it is dismissed or replaced.
pub fn tell(text: String, is_failure: bool, undo: Option<Callback<()>>) {
    let number = shown().with_untracked(|last| last.as_ref().map_or(0, |last| last.number + 1));
    shown().set(Some(Notice { number, text, is_failure, undo }));
    address::spawn(async move {
        pause(7000).await;
        shown().update(|notice| _ = notice.take_if(|notice| notice.number == number && !notice.is_failure));
    });
}

pub fn fail(why: &str) {
    tell(format!("{}.", words::sentence(why)), true, None);
}

/// Does something on the server, and says so if that fails.
pub fn attempt(work: impl Future<Output = Answer<()>> + 'static) {
    address::spawn(async move { work.await.unwrap_or_else(|failure| fail(&failure.message)) });
}
