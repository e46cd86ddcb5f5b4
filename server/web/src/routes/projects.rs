//! Projects and their rooms.

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_projects, add_project))
        .routes(routes!(get_project, rename_project, delete_project))
        .routes(routes!(get_project_rules, set_project_rules))
        .routes(routes!(audit_trail))
        .routes(routes!(list_rooms))
        .routes(routes!(get_room, change_room, delete_room))
        .routes(routes!(list_revisions))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Only the one of this name, in any case.
    name: Option<String>,
}

/// The projects in which the caller is an expert.
#[utoipa::path(get, path = "/projects", params(Paging, Search), responses((status = 200, body = Page<Project>)))]
async fn list_projects(
    State(app): State<App>,
    Known(caller): Known,
    Query(search): Query<Search>,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Project>>> {
    Ok(Json(app.store.projects(&caller, search.name.as_deref(), paging).await?))
}

/// Makes a project.
#[utoipa::path(post, path = "/projects", request_body = Named, responses((status = 201, body = Project)))]
async fn add_project(
    State(app): State<App>,
    StudioExpert(by): StudioExpert,
    Json(new): Json<Named>,
) -> Created<Project> {
    created(app.store.add_project(&by.actor(), &new.name).await?)
}

/// A project.
#[utoipa::path(get, path = "/projects/{project}", responses((status = 200, body = Project)))]
async fn get_project(State(app): State<App>, expert: Expert) -> Answer<Json<Project>> {
    Ok(Json(app.store.project(&expert.project).await?))
}

/// Renames a project.
#[utoipa::path(patch, path = "/projects/{project}", request_body = Named, responses((status = 204)))]
async fn rename_project(State(app): State<App>, expert: Expert, Json(new): Json<Named>) -> Answer<StatusCode> {
    done(app.store.rename_project(&expert.actor, &expert.project, &new.name).await?)
}

/// Deletes a project for good, and frees its storage.
#[utoipa::path(delete, path = "/projects/{project}", responses((status = 204)))]
async fn delete_project(State(app): State<App>, expert: Expert, _: Owner) -> Answer<StatusCode> {
    done(app.store.delete_project(&expert.actor, &expert.project).await?)
}

/// The project's own `roomgate.toml`.
#[utoipa::path(get, path = "/projects/{project}/rules", responses((status = 200, body = RulesText)))]
async fn get_project_rules(State(app): State<App>, expert: Expert) -> Answer<Json<RulesText>> {
    Ok(Json(app.store.project_rules(&expert.project).await?))
}

/// Replaces the project's rules, and checks every room again.
#[utoipa::path(
    put,
    path = "/projects/{project}/rules",
    request_body = RulesText,
    responses((status = 200, body = RulesText))
)]
async fn set_project_rules(
    State(app): State<App>,
    expert: Expert,
    Json(rules): Json<RulesText>,
) -> Answer<Json<RulesText>> {
    Ok(Json(app.store.set_project_rules(&expert.actor, &expert.project, &rules).await?))
}

/// Who has done what, the latest first.
#[utoipa::path(get, path = "/projects/{project}/audit", params(Paging), responses((status = 200, body = Page<Event>)))]
async fn audit_trail(
    State(app): State<App>,
    expert: Expert,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Event>>> {
    Ok(Json(app.store.audit_trail(&expert.project, paging).await?))
}

/// The rooms, by name.
#[utoipa::path(
    get,
    path = "/projects/{project}/rooms",
    params(Paging, Search),
    responses((status = 200, body = Page<Room>))
)]
async fn list_rooms(
    State(app): State<App>,
    expert: Expert,
    Query(search): Query<Search>,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Room>>> {
    Ok(Json(app.store.rooms(&expert.project, search.name.as_deref(), paging).await?))
}

/// A room.
#[utoipa::path(get, path = "/projects/{project}/rooms/{room}", responses((status = 200, body = Room)))]
async fn get_room(InRoom(_, room): InRoom) -> Answer<Json<Room>> {
    Ok(Json(room))
}

/// Renames a room, or fits its floor plan.
#[utoipa::path(patch, path = "/projects/{project}/rooms/{room}", request_body = RoomChange, responses((status = 204)))]
async fn change_room(
    State(app): State<App>,
    InRoom(by, room): InRoom,
    Json(change): Json<RoomChange>,
) -> Answer<StatusCode> {
    done(app.store.change_room(&by, &room, &change).await?)
}

/// Deletes a room with all its revisions.
#[utoipa::path(delete, path = "/projects/{project}/rooms/{room}", responses((status = 204)))]
async fn delete_room(State(app): State<App>, InRoom(by, room): InRoom, _: Owner) -> Answer<StatusCode> {
    done(app.store.delete_room(&by, &room).await?)
}

/// A room's revisions, the latest first.
#[utoipa::path(
    get,
    path = "/projects/{project}/rooms/{room}/revisions",
    params(Paging),
    responses((status = 200, body = Page<Revision>))
)]
async fn list_revisions(
    State(app): State<App>,
    InRoom(_, room): InRoom,
    Query(paging): Query<Paging>,
) -> Answer<Json<Page<Revision>>> {
    Ok(Json(app.store.revisions(&room, paging).await?))
}
