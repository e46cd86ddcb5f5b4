//! What is done for every request: the checks of its host and origin, and the headers of its response.

use api::SAME_SITE_HEADER;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::App;
use crate::error::{Answer, Refusal};

/// The page may load and contact only this server.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Unless the handler has set them.
const USUAL_HEADERS: [(&str, &str); 7] = [
    ("cache-control", "private, no-cache"),
    ("content-security-policy", CONTENT_POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-robots-tag", "noindex"),
];

fn admit(app: &App, request: &Request) -> Answer<()> {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    // A load balancer asks under any name.
    if !app.site.answers_to(host) && request.uri().path() != "/healthz" {
        let advice = "this server does not answer to that name; start it with the name in --public-url";
        return Err(Refusal(StatusCode::MISDIRECTED_REQUEST, advice.into()));
    }
    let is_foreign = text(header::ORIGIN).is_some_and(|origin| !app.site.is_own_origin(origin, host));
    let could_be_forged = headers.contains_key(header::COOKIE) && !headers.contains_key(SAME_SITE_HEADER);
    if !request.method().is_safe() && (is_foreign || could_be_forged) {
        return Err(Refusal(StatusCode::FORBIDDEN, "this request does not come from the portal's own page".into()));
    }
    Ok(())
}

pub async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let mut response = match admit(&app, &request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let https = app.site.is_https().then_some(("strict-transport-security", "max-age=31536000"));
    for (name, value) in USUAL_HEADERS.into_iter().chain(https) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Gives JSON an ETag, answers 304 to whoever has it already, and words axum's own refusals like ours.
pub async fn finish(request: Request, next: Next) -> Response {
    let (is_get, asked) = (request.method() == Method::GET, request.headers().get(header::IF_NONE_MATCH).cloned());
    let (mut parts, mut body) = next.run(request).await.into_parts();
    let is_json = parts.headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if parts.status.is_client_error() && !is_json {
        let said = String::from_utf8_lossy(&to_bytes(body, 4096).await.unwrap_or_default()).into_owned();
        let said =
            if said.is_empty() { parts.status.canonical_reason().unwrap_or_default().to_lowercase() } else { said };
        return Refusal(parts.status, said).into_response();
    }
    if !is_get || parts.status != StatusCode::OK {
        return Response::from_parts(parts, body);
    }
    if is_json && !parts.headers.contains_key(header::ETAG) {
        let bytes = to_bytes(body, usize::MAX).await.unwrap_or_default();
        let tag = HeaderValue::try_from(format!("W/\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(&bytes)));
        parts.headers.extend(tag.map(|tag| (header::ETAG, tag)));
        body = bytes.into();
    }
    let tags = asked.as_ref().and_then(|tags| tags.to_str().ok()).unwrap_or_default();
    if parts.headers.get(header::ETAG).is_some_and(|tag| tags.split(',').any(|known| known.trim() == tag)) {
        (parts.status, body) = (StatusCode::NOT_MODIFIED, Body::empty());
        parts.headers.remove(header::CONTENT_LENGTH);
    }
    Response::from_parts(parts, body)
}
