//! What owners do about people.

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_people))
        .routes(routes!(set_access))
        .routes(routes!(remove_person))
        .routes(routes!(make_recovery_link))
        .routes(routes!(list_invitations, invite))
        .routes(routes!(revoke_invitation))
        .routes(routes!(studio_audit_trail))
}

/// Everyone with an account.
#[utoipa::path(get, path = "/people", params(Paging), responses((status = 200, body = Page<Person>)))]
async fn list_people(State(app): State<App>, _: Owner, Query(paging): Query<Paging>) -> Answer<Json<Page<Person>>> {
    Ok(Json(app.store.people(paging).await?))
}

/// Sets someone's roles.
#[utoipa::path(put, path = "/people/{person}/access", request_body = Access, responses((status = 204)))]
async fn set_access(
    State(app): State<App>,
    Owner(by): Owner,
    Path(person): Path<String>,
    Json(access): Json<Access>,
) -> Answer<StatusCode> {
    done(app.store.set_access(&by.actor(), &person, &access).await?)
}

/// Removes someone, with their sessions, tokens, invitations and client links.
#[utoipa::path(delete, path = "/people/{person}", responses((status = 204)))]
async fn remove_person(State(app): State<App>, Owner(by): Owner, Path(person): Path<String>) -> Answer<StatusCode> {
    done(app.store.remove_person(&by.actor(), &person).await?)
}

/// Makes a link with which someone sets a new password.
#[utoipa::path(post, path = "/people/{person}/recovery", responses((status = 201, body = Link)))]
async fn make_recovery_link(State(app): State<App>, Owner(by): Owner, Path(person): Path<String>) -> Created<Link> {
    let minted = app.store.recovery_link(&by.actor(), &person).await?;
    created(app.site.link(app.site.entry_url(&minted.secret), minted))
}

/// The invitations that are still open.
#[utoipa::path(get, path = "/invitations", params(Paging), responses((status = 200, body = Page<Credential>)))]
async fn list_invitations(
    State(app): State<App>,
    _: Owner,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Credential>>> {
    Ok(Json(app.store.invitations(paging).await?))
}

/// Makes a link with which one person joins.
#[utoipa::path(post, path = "/invitations", request_body = NewInvitation, responses((status = 201, body = Link)))]
async fn invite(State(app): State<App>, Owner(by): Owner, Json(new): Json<NewInvitation>) -> Created<Link> {
    let minted = app.store.invite(&by.actor(), &new).await?;
    created(app.site.link(app.site.entry_url(&minted.secret), minted))
}

/// Revokes an invitation.
#[utoipa::path(delete, path = "/invitations/{invitation}", responses((status = 204)))]
async fn revoke_invitation(State(app): State<App>, Owner(by): Owner, Path(id): Path<String>) -> Answer<StatusCode> {
    done(app.store.revoke(&by, Purpose::Invitation, &id).await?)
}

/// What has been done to people, tokens and whole projects.
#[utoipa::path(get, path = "/audit", params(Paging), responses((status = 200, body = Page<Event>)))]
async fn studio_audit_trail(
    State(app): State<App>,
    _: Owner,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Event>>> {
    Ok(Json(app.store.audit_trail("", paging).await?))
}
