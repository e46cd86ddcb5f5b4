//! Signing in, and what people do for themselves.

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sign_in, sign_out))
        .routes(routes!(inspect_link))
        .routes(routes!(redeem_link))
        .routes(routes!(me))
        .routes(routes!(change_password))
        .routes(routes!(list_tokens, make_token))
        .routes(routes!(revoke_token))
        .routes(routes!(list_waiting))
        .routes(routes!(list_my_shares))
}

fn signed_in(app: &App, session: &str) -> Answer<Response> {
    Ok((StatusCode::NO_CONTENT, set_cookie(app, &session_cookie(app), Some(session), "/")).into_response())
}

/// Signs in, and sets the cookie.
#[utoipa::path(post, path = "/session", request_body = SignIn, security(()), responses((status = 204)))]
async fn sign_in(State(app): State<App>, Address(from): Address, Json(claim): Json<SignIn>) -> Answer<Response> {
    let account = claim.email.trim().to_lowercase();
    app.limits.guesses.take(&format!("{from} {account}"))?;
    app.limits.attempts.take(&from)?;
    app.limits.attempts.take(&account)?;
    signed_in(&app, &app.store.sign_in(&claim).await?)
}

/// Signs out.
#[utoipa::path(delete, path = "/session", responses((status = 204)))]
async fn sign_out(State(app): State<App>, Present(caller): Present) -> Answer<Response> {
    app.store.sign_out(&caller).await?;
    Ok((StatusCode::NO_CONTENT, set_cookie(&app, &session_cookie(&app), None, "/")).into_response())
}

/// Says what a link is for, without using it up.
#[utoipa::path(
    post,
    path = "/links/inspect",
    request_body = Secret,
    security(()),
    responses((status = 200, body = LinkInfo))
)]
async fn inspect_link(
    State(app): State<App>,
    Address(from): Address,
    Json(link): Json<Secret>,
) -> Answer<Json<LinkInfo>> {
    app.limits.attempts.take(&from)?;
    Ok(Json(app.store.link_info(&link.secret).await?))
}

/// Uses up an invitation or a recovery link, and signs in.
#[utoipa::path(post, path = "/links/redeem", request_body = Redemption, security(()), responses((status = 204)))]
async fn redeem_link(State(app): State<App>, Address(from): Address, Json(form): Json<Redemption>) -> Answer<Response> {
    app.limits.attempts.take(&from)?;
    signed_in(&app, &app.store.redeem(&form).await?)
}

/// Who is asking.
#[utoipa::path(get, path = "/me", responses((status = 200, body = Person)))]
async fn me(State(app): State<App>, Known(caller): Known) -> Answer<Json<Person>> {
    Ok(Json(app.store.person(&caller.person).await?))
}

/// Changes the password, and ends all other sessions.
#[utoipa::path(put, path = "/me/password", request_body = NewPassword, responses((status = 204)))]
async fn change_password(
    State(app): State<App>,
    Present(caller): Present,
    Json(change): Json<NewPassword>,
) -> Answer<StatusCode> {
    app.limits.guesses.take(&caller.person)?;
    done(app.store.change_password(&caller, &change).await?)
}

/// The caller's API tokens.
#[utoipa::path(get, path = "/me/tokens", params(Paging), responses((status = 200, body = Page<Credential>)))]
async fn list_tokens(
    State(app): State<App>,
    Present(caller): Present,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Credential>>> {
    Ok(Json(app.store.tokens(&caller, paging).await?))
}

/// Makes an API token, to be sent as `Authorization: Bearer`.
#[utoipa::path(post, path = "/me/tokens", request_body = NewToken, responses((status = 201, body = Token)))]
async fn make_token(State(app): State<App>, Present(caller): Present, Json(new): Json<NewToken>) -> Created<Token> {
    created(app.store.make_token(&caller, &new).await?)
}

/// Revokes an API token.
#[utoipa::path(delete, path = "/me/tokens/{token}", responses((status = 204)))]
async fn revoke_token(State(app): State<App>, Present(caller): Present, Path(id): Path<String>) -> Answer<StatusCode> {
    done(app.store.revoke(&caller, Purpose::Token, &id).await?)
}

/// The rooms that need an expert, the most urgent first.
#[utoipa::path(get, path = "/me/waiting", params(Paging), responses((status = 200, body = Page<Room>)))]
async fn list_waiting(
    State(app): State<App>,
    Known(caller): Known,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Room>>> {
    Ok(Json(app.store.waiting_for(&caller, paging).await?))
}

/// What has been shared with the caller as a client.
#[utoipa::path(get, path = "/me/shares", params(Paging), responses((status = 200, body = Page<Share>)))]
async fn list_my_shares(
    State(app): State<App>,
    Known(caller): Known,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Share>>> {
    Ok(Json(app.store.shared_with(&caller, paging).await?))
}
