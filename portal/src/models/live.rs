//! Tells a page when to ask the server again.

use api::{Event, Run};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{EventSource, MessageEvent};

use super::{address, http, pause};

#[derive(Clone, Copy)]
pub struct Live {
    changed: Trigger,
    is_due: StoredValue<bool>,
    /// The project's runs that are at work.
    pub running: RwSignal<Vec<Run>>,
}

impl Live {
    /// Changes only when it is told to.
    pub fn still() -> Self {
        Self { changed: Trigger::new(), is_due: StoredValue::new(false), running: RwSignal::new(Vec::new()) }
    }

    /// For a page that spans projects.
    pub fn every(seconds: i32) -> Self {
        let live = Self::still();
        address::spawn(async move {
            loop {
                pause(seconds * 1000).await;
                if !document().hidden() {
                    live.refresh();
                }
            }
        });
        live
    }

    /// Follows a project's events; with a `revision`, not the runs of others.
    pub fn of(project: &str, revision: Option<String>) -> Self {
        let (live, url) = (Self::still(), http::url(&format!("/projects/{project}/events")));
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            let data = message.data().as_string().unwrap_or_default();
            let is_elsewhere =
                |event: Event| event.topic == api::Topic::Run && revision.is_some() && event.revision != revision;
            match &*message.type_() {
                "progress" => _ = live.running.try_set(http::parse(&data).unwrap_or_default()),
                "message" if http::parse(&data).is_ok_and(is_elsewhere) => {}
                _ => live.refresh_soon(),
            }
        });
        let (listener, source) = (listener.into_js_value(), StoredValue::new_local(None::<EventSource>));
        let close = move || _ = source.try_update_value(|source| source.take().map(|source| source.close()));
        // A browser has six connections to a server for all its tabs, so a hidden one gives its own back.
        let attend = move || {
            close();
            if let Some(opened) = (!document().hidden()).then(|| EventSource::new(&url).ok()).flatten() {
                for kind in ["ready", "message", "progress"] {
                    _ = opened.add_event_listener_with_callback(kind, listener.unchecked_ref());
                }
                source.set_value(Some(opened));
            }
        };
        attend();
        let watching = window_event_listener_untyped("visibilitychange", move |_| attend());
        on_cleanup(move || {
            watching.remove();
            close();
        });
        live
    }

    pub fn track(self) {
        self.changed.track();
    }

    pub fn refresh(self) {
        self.changed.notify();
    }

    /// Events come in bursts.
    fn refresh_soon(self) {
        if self.is_due.try_update_value(|is_due| std::mem::replace(is_due, true)) == Some(false) {
            address::spawn(async move {
                pause(60).await;
                self.is_due.set_value(false);
                self.refresh();
            });
        }
    }
}
