//! What happens in a project, as it happens.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::{Stream, StreamExt, stream};

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(listen))
}

/// Workers on other machines write only to the database, so that is where events are looked for.
const LOOK_EVERY: Duration = Duration::from_millis(400);

struct Listener {
    app: App,
    request: Parts,
    after: u64,
    running: Vec<Run>,
}

impl Listener {
    /// None ends the stream. Access is checked before anything is sent, so that revoking it takes effect at once.
    async fn news(&mut self, project: &str) -> Option<Vec<sse::Event>> {
        let store = &self.app.store;
        let (events, running) =
            (store.events_after(project, self.after).await.ok()?, store.running(project).await.ok()?);
        if events.is_empty() && running == self.running {
            return Some(Vec::new());
        }
        Expert::from_request_parts(&mut self.request, &self.app).await.ok()?;
        self.after = events.last().map_or(self.after, |event| event.number);
        let progress = (running != self.running).then(|| sse::Event::default().event("progress").json_data(&running));
        self.running = running;
        let messages = events.iter().map(|event| sse::Event::default().id(event.number.to_string()).json_data(event));
        messages.chain(progress).collect::<Result<_, _>>().ok()
    }
}

/// Server-sent events: an `Event` for all that happens, and `progress` with the runs at work. `Last-Event-ID` resumes.
#[utoipa::path(get, path = "/projects/{project}/events", responses((status = 200, content_type = "text/event-stream")))]
async fn listen(
    State(app): State<App>,
    Expert { project, .. }: Expert,
    request: Parts,
) -> Answer<Sse<impl Stream<Item = Result<sse::Event, Infallible>>>> {
    let resumed = request.headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let after = resumed.unwrap_or(app.store.last_event(&project).await?);
    let listener = Listener { app, request, after, running: Vec::new() };
    let news = stream::unfold((listener, project), async |(mut listener, project)| {
        tokio::time::sleep(LOOK_EVERY).await;
        Some((stream::iter(listener.news(&project).await?), (listener, project)))
    });
    let ready = stream::iter([sse::Event::default().event("ready").id(after.to_string()).data("{}")]);
    Ok(Sse::new(ready.chain(news.flatten()).map(Ok)).keep_alive(KeepAlive::default()))
}
