//! Making links for clients, and what those links open.

use store::{Error, Guest};

use super::files;
use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_shares, share))
        .routes(routes!(revoke_share))
        .routes(routes!(open_share))
        .routes(routes!(get_presentation))
        .routes(routes!(get_tour_picture))
        .routes(routes!(remark))
        .routes(routes!(sign_off))
}

/// The project's client links.
#[utoipa::path(get, path = "/projects/{project}/shares", params(Paging), responses((status = 200, body = Page<Share>)))]
async fn list_shares(
    State(app): State<App>,
    expert: Expert,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Share>>> {
    Ok(Json(app.store.shares(&expert.project, paging).await?))
}

/// Makes a link that shows these revisions and findings, and no others.
#[utoipa::path(
    post,
    path = "/projects/{project}/shares",
    request_body = NewShare,
    responses((status = 201, body = Link))
)]
async fn share(State(app): State<App>, expert: Expert, Json(new): Json<NewShare>) -> Created<Link> {
    let minted = app.store.share(&expert.actor, &expert.project, &new).await?;
    created(app.site.link(format!("{}/s/{}#{}", app.site.origin(), minted.id, minted.secret), minted))
}

/// Revokes a link.
#[utoipa::path(delete, path = "/projects/{project}/shares/{share}", responses((status = 204)))]
async fn revoke_share(
    State(app): State<App>,
    expert: Expert,
    Path((_, id)): Path<(String, String)>,
) -> Answer<StatusCode> {
    done(app.store.revoke_share(&expert.actor, &expert.project, &id).await?)
}

/// Trades a link's secret for a cookie that opens this share alone. The secret also works as a bearer token.
#[utoipa::path(post, path = "/shares/{share}/open", request_body = Secret, security(()), responses((status = 204)))]
async fn open_share(
    State(app): State<App>,
    Address(from): Address,
    Path(id): Path<String>,
    Json(link): Json<Secret>,
) -> Answer<Response> {
    app.limits.attempts.take(&from)?;
    let (share, _) = app.store.open_share(&id, None, Some(&link.secret)).await?;
    let cookie = set_cookie(&app, SHARE_COOKIE, Some(&link.secret), &format!("{ROOT}/shares/{}", share.id));
    Ok((StatusCode::NO_CONTENT, cookie).into_response())
}

/// All that the client sees.
#[utoipa::path(get, path = "/shares/{share}", responses((status = 200, body = Presentation)))]
async fn get_presentation(State(app): State<App>, InShare(share, guest): InShare) -> Answer<Json<Presentation>> {
    let (rooms, is_preview) = (app.store.presented_rooms(&share).await?, matches!(guest, Guest::Expert));
    let visitor = if let Guest::Client(client) = guest { Some(client.name) } else { None };
    Ok(Json(Presentation {
        title: share.title,
        message: share.message,
        author: share.author,
        rooms,
        visitor,
        is_preview,
    }))
}

/// A picture of the tour.
#[utoipa::path(
    get,
    path = "/shares/{share}/rooms/{revision}/files/{hash}/{name}",
    responses((status = 200, content_type = "image/jpeg"))
)]
async fn get_tour_picture(
    State(app): State<App>,
    InShare(share, _): InShare,
    Path((_, revision, hash, name)): Path<(String, String, String, String)>,
) -> Answer<Response> {
    let wanted = Some(format!("{hash}/{name}"));
    if app.store.tour(&share, &revision).await?.iter().all(|stop| stop.picture != wanted) {
        return Err(Error::Missing("picture").into());
    }
    files::send(&app, &share.project, &hash, &name).await
}

/// Adds the client's comment.
#[utoipa::path(post, path = "/shares/{share}/remarks", request_body = NewRemark, responses((status = 204)))]
async fn remark(
    State(app): State<App>,
    InShare(share, guest): InShare,
    Json(new): Json<NewRemark>,
) -> Answer<StatusCode> {
    app.limits.answers.take(&share.id)?;
    done(app.store.remark(&share, &guest, &new).await?)
}

/// Signs off one room or several, or asks for changes.
#[utoipa::path(post, path = "/shares/{share}/sign-offs", request_body = NewSignOff, responses((status = 204)))]
async fn sign_off(
    State(app): State<App>,
    InShare(share, guest): InShare,
    Json(new): Json<NewSignOff>,
) -> Answer<StatusCode> {
    app.limits.answers.take(&share.id)?;
    done(app.store.sign_off(&share, &guest, &new).await?)
}
