//! The nightly runs and their digests.

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_schedule)).routes(routes!(list_nights, begin_night)).routes(routes!(get_digest))
}

/// When the nightly run begins.
#[utoipa::path(get, path = "/schedule", responses((status = 200, body = Schedule)))]
async fn get_schedule(State(app): State<App>, _: AnyExpert) -> Answer<Json<Schedule>> {
    Ok(Json(app.nightly.timetable.schedule()))
}

/// The nightly runs, the latest first.
#[utoipa::path(get, path = "/nights", params(Paging), responses((status = 200, body = Page<Night>)))]
async fn list_nights(State(app): State<App>, _: AnyExpert, Query(paging): Query<Paging>) -> Answer<Json<Page<Night>>> {
    Ok(Json(app.store.nights(paging).await?))
}

/// Begins a nightly run now, unless one is going on.
#[utoipa::path(post, path = "/nights", responses((status = 202, body = Night)))]
async fn begin_night(State(app): State<App>, _: StudioExpert) -> Created<Night> {
    let last = app.store.nights(Paging { offset: None, limit: Some(1) }).await?.items.pop();
    let night = match last.filter(|night| night.finished_at.is_none()) {
        Some(going_on) => going_on,
        None => app.nightly.begin(None).await?,
    };
    Ok((StatusCode::ACCEPTED, Json(night)))
}

/// What a night has found in the caller's projects.
#[utoipa::path(get, path = "/nights/{night}", responses((status = 200, body = Digest)))]
async fn get_digest(
    State(app): State<App>,
    AnyExpert(caller): AnyExpert,
    Path(night): Path<String>,
) -> Answer<Json<Digest>> {
    Ok(Json(app.store.digest(&night, Some(&caller)).await?))
}
