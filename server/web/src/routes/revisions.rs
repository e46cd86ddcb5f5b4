//! Revisions, and the runs on them.

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(add_revision))
        .routes(routes!(get_revision))
        .routes(routes!(list_runs, start_run))
        .routes(routes!(get_run))
        .routes(routes!(list_findings))
        .routes(routes!(list_pictures))
}

/// Adds a revision of uploaded files, and queues its check. If the room's latest has the same files,
/// that comes with 200.
#[utoipa::path(
    post,
    path = "/projects/{project}/revisions",
    request_body = NewRevision,
    responses((status = 201, body = Revision))
)]
async fn add_revision(State(app): State<App>, expert: Expert, Json(new): Json<NewRevision>) -> Created<Revision> {
    let (found, is_new) = app.store.add_revision(&expert.actor, &expert.project, &new).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(found.revision)))
}

/// A revision.
#[utoipa::path(get, path = "/projects/{project}/revisions/{revision}", responses((status = 200, body = Revision)))]
async fn get_revision(InRevision(_, revision): InRevision) -> Answer<Json<Revision>> {
    Ok(Json(revision.revision))
}

/// A revision's runs, the latest first.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/runs",
    params(Paging),
    responses((status = 200, body = Page<Run>))
)]
async fn list_runs(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Run>>> {
    Ok(Json(app.store.runs(&revision, paging).await?))
}

/// Queues a run. Asking twice gives the same one.
#[utoipa::path(
    post,
    path = "/projects/{project}/revisions/{revision}/runs",
    request_body = NewRun,
    responses((status = 202, body = Run))
)]
async fn start_run(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Json(new): Json<NewRun>,
) -> Created<Run> {
    Ok((StatusCode::ACCEPTED, Json(app.store.start_run(&revision, &new).await?)))
}

/// A run.
#[utoipa::path(get, path = "/projects/{project}/runs/{run}", responses((status = 200, body = Run)))]
async fn get_run(State(app): State<App>, expert: Expert, Path((_, run)): Path<(String, String)>) -> Answer<Json<Run>> {
    Ok(Json(app.store.run(&expert.project, &run).await?))
}

/// The findings of the last check, each with its decision.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/findings",
    params(Paging),
    responses((status = 200, body = Page<DecidedFinding>))
)]
async fn list_findings(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<DecidedFinding>>> {
    let (report, mut decisions) =
        (app.store.report(&revision).await?, app.store.decisions_by_finding(&revision).await?);
    let page = paging.cut(report.findings);
    let items =
        page.items.into_iter().map(|finding| DecidedFinding { decision: decisions.remove(&finding.id), finding });
    Ok(Json(Page { items: items.collect(), total: page.total, offset: page.offset }))
}

/// The best picture of each finding, view and object.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/pictures",
    params(Paging),
    responses((status = 200, body = Page<Picture>))
)]
async fn list_pictures(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Picture>>> {
    Ok(Json(paging.cut(app.store.pictures(&revision).await?)))
}
