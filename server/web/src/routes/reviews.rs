//! What experts decide and say about a revision.

use gate_core::rules::Group;

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_decisions, decide))
        .routes(routes!(list_corrections, correct))
        .routes(routes!(undo_correction))
        .routes(routes!(list_comments, comment))
        .routes(routes!(resolve_comment))
        .routes(routes!(get_review))
        .routes(routes!(assess))
        .routes(routes!(give_verdict))
}

/// The room's decisions, which hold for all its revisions.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/decisions",
    params(Paging),
    responses((status = 200, body = Page<Decision>))
)]
async fn list_decisions(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Decision>>> {
    Ok(Json(app.store.decisions(&revision, paging).await?))
}

/// Decides findings. If someone else has decided one of them meanwhile, nothing is saved and the answer is 409.
#[utoipa::path(
    post,
    path = "/projects/{project}/revisions/{revision}/decisions",
    request_body = Vec<NewDecision>,
    responses((status = 200, body = Vec<Decision>))
)]
async fn decide(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Json(changes): Json<Vec<NewDecision>>,
) -> Answer<Json<Vec<Decision>>> {
    Ok(Json(app.store.decide(&by, &revision, &changes).await?))
}

/// The room's corrections of grouping and class.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/corrections",
    params(Paging),
    responses((status = 200, body = Page<Correction>))
)]
async fn list_corrections(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Correction>>> {
    Ok(Json(app.store.corrections(&revision, paging).await?))
}

/// Adds a `[[groups]]` entry to the rules of the room, and checks it again.
#[utoipa::path(
    post,
    path = "/projects/{project}/revisions/{revision}/corrections",
    request_body = Object,
    responses((status = 201, body = Correction))
)]
async fn correct(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Json(group): Json<Group>,
) -> Created<Correction> {
    created(app.store.correct(&by, &revision, group).await?)
}

/// Takes a correction back.
#[utoipa::path(
    delete,
    path = "/projects/{project}/revisions/{revision}/corrections/{correction}",
    responses((status = 204))
)]
async fn undo_correction(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Path((_, _, id)): Path<(String, String, String)>,
) -> Answer<StatusCode> {
    done(app.store.undo_correction(&by, &revision, &id).await?)
}

/// The comments of experts and clients, the oldest first.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/comments",
    params(Paging),
    responses((status = 200, body = Page<Comment>))
)]
async fn list_comments(
    State(app): State<App>,
    InRevision(_, revision): InRevision,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Comment>>> {
    Ok(Json(app.store.comments(&revision, paging).await?))
}

/// Adds a comment, which is internal unless it says otherwise.
#[utoipa::path(
    post,
    path = "/projects/{project}/revisions/{revision}/comments",
    request_body = NewComment,
    responses((status = 201, body = Comment))
)]
async fn comment(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Json(new): Json<NewComment>,
) -> Created<Comment> {
    created(app.store.comment(&by, &revision, &new).await?)
}

/// Resolves or reopens a comment.
#[utoipa::path(
    patch,
    path = "/projects/{project}/revisions/{revision}/comments/{comment}",
    request_body = Resolution,
    responses((status = 204))
)]
async fn resolve_comment(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Path((_, _, id)): Path<(String, String, String)>,
    Json(change): Json<Resolution>,
) -> Answer<StatusCode> {
    done(app.store.resolve_comment(&by, &revision, &id, change.is_resolved).await?)
}

/// Each reviewer's checklist and ratings, and the verdicts.
#[utoipa::path(get, path = "/projects/{project}/revisions/{revision}/review", responses((status = 200, body = Review)))]
async fn get_review(State(app): State<App>, InRevision(_, revision): InRevision) -> Answer<Json<Review>> {
    Ok(Json(app.store.review(&revision).await?))
}

/// Saves the caller's own checklist and ratings.
#[utoipa::path(
    put,
    path = "/projects/{project}/revisions/{revision}/assessment",
    request_body = Assessment,
    responses((status = 204))
)]
async fn assess(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Json(assessment): Json<Assessment>,
) -> Answer<StatusCode> {
    done(app.store.assess(&by, &revision, &assessment).await?)
}

/// Approves the revision or requests changes. If another verdict has come meanwhile, the answer is 409.
#[utoipa::path(
    post,
    path = "/projects/{project}/revisions/{revision}/verdicts",
    request_body = NewVerdict,
    responses((status = 201, body = Verdict))
)]
async fn give_verdict(
    State(app): State<App>,
    InRevision(by, revision): InRevision,
    Json(new): Json<NewVerdict>,
) -> Created<Verdict> {
    created(app.store.give_verdict(&by, &revision, &new).await?)
}
