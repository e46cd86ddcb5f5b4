//! The routes. Each is declared once, which gives both its handler and its entry in the OpenAPI document.

mod account;
mod events;
mod exports;
mod files;
mod nights;
mod people;
mod projects;
mod reviews;
mod revisions;
mod shares;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::routing::get;
use utoipa::openapi::path::{ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Object, OpenApi, Ref, Required, ResponseBuilder, Type};
use utoipa_axum::router::OpenApiRouter;

use crate::App;
use crate::error::Answer;

type Routes = OpenApiRouter<App>;

/// What every file of routes needs.
mod prelude {
    pub use api::*;
    pub use axum::Json;
    pub use axum::extract::{Path, Query, State};
    pub use axum::http::{StatusCode, header};
    pub use axum::response::{IntoResponse, Response};
    pub use utoipa_axum::routes;

    pub(super) use super::Routes;
    pub(crate) use crate::App;
    pub use crate::callers::*;
    pub use crate::error::Answer;

    pub type Created<T> = Answer<(StatusCode, Json<T>)>;

    pub fn created<T>(value: T) -> Created<T> {
        Ok((StatusCode::CREATED, Json(value)))
    }

    pub fn done((): ()) -> Answer<StatusCode> {
        Ok(StatusCode::NO_CONTENT)
    }
}

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "roomgate",
        description = "Rooms, their revisions, what the gate measures in them, and what people decide."
    ),
    components(schemas(api::Problem, api::Difference, api::Event))
)]
struct Document;

pub fn all() -> Router<App> {
    let parts = [
        ("Account", account::routes()),
        ("People", people::routes()),
        ("Projects", projects::routes()),
        ("Projects", events::routes()),
        ("Files", files::routes()),
        ("Revisions", revisions::routes()),
        ("Revisions", exports::routes()),
        ("Reviews", reviews::routes()),
        ("Clients", shares::routes()),
        ("Nights", nights::routes()),
    ];
    let described = parts.into_iter().map(|(tag, mut routes)| {
        complete(routes.get_openapi_mut(), tag);
        routes
    });
    let api = described.fold(Routes::new(), Routes::merge);
    let (router, mut document) =
        Routes::with_openapi(<Document as utoipa::OpenApi>::openapi()).nest(api::ROOT, api).split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    document.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    let document = axum::body::Bytes::from(document.to_json().expect("the document is plain data"));
    let openapi = get(async move || ([(header::CONTENT_TYPE, "application/json")], document));
    router.route(&format!("{}/openapi.json", api::ROOT), openapi).route("/healthz", get(health))
}

/// Adds what is the same for all routes: the values in the path, and the form of a refusal.
fn complete(document: &mut OpenApi, tag: &str) {
    let refusal = ResponseBuilder::new().description("A refusal");
    let refusal = refusal.content("application/json", Content::new(Some(Ref::from_schema_name("Problem")))).build();
    for (path, item) in &mut document.paths.paths {
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete].into_iter().flatten()
        {
            operation.tags = Some(vec![tag.into()]);
            operation.responses.responses.insert("default".into(), refusal.clone().into());
            let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
            let in_path = names.map(|name| {
                let parameter =
                    ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path).required(Required::True);
                parameter.schema(Some(Object::with_type(Type::String))).build().into()
            });
            operation.parameters = Some(in_path.chain(operation.parameters.take().unwrap_or_default()).collect());
        }
    }
}

async fn health(State(app): State<App>) -> Answer<&'static str> {
    app.store.ping().await?;
    Ok("ok\n")
}
