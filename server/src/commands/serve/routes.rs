//! What the server answers.

use axum::Router;
use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::{Start, assets};

/// The page may load and contact only this server, which accepts no upload.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const SECURITY_HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", CONTENT_POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub fn router(start: Start) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/healthz", get("ok\n"))
        .route("/{name}", get(asset))
        .layer(map_response(secure))
        .with_state(start)
}

async fn page(State(start): State<Start>, RawQuery(query): RawQuery, request: HeaderMap) -> Response {
    match (start, query) {
        (Start::SampleFlat, None) => Redirect::temporary("?sample").into_response(),
        _ => assets::respond("index.html", &request),
    }
}

async fn asset(Path(name): Path<String>, request: HeaderMap) -> Response {
    assets::respond(&name, &request)
}

async fn secure(mut response: Response) -> Response {
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
