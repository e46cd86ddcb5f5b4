//! A project's files, by the hash of their content.

use axum::body::Body;
use axum::http::{HeaderMap, HeaderName};
use futures_util::TryStreamExt;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use store::{Blobs, Error};

use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(upload)).routes(routes!(download))
}

/// Whatever someone has uploaded can run no script, also if it is opened as a page.
const INERT: &str = "default-src 'none'; sandbox";

/// Stores the body as a file of the project, for a revision to name. It is streamed.
#[utoipa::path(
    post,
    path = "/projects/{project}/files",
    request_body(content_type = "application/octet-stream"),
    responses((status = 201, body = Stored))
)]
async fn upload(State(app): State<App>, expert: Expert, headers: HeaderMap, body: Body) -> Created<Stored> {
    let announced = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if announced.is_some_and(|length| length > app.most_upload_bytes) {
        return Err(Blobs::too_large(app.most_upload_bytes).into());
    }
    let chunks = body.into_data_stream().map_err(|_| Error::Invalid("the upload broke off; nothing was stored".into()));
    created(app.store.blobs.put_stream(&expert.project, chunks, app.most_upload_bytes).await?)
}

/// A file. The name gives its type, and is what it is saved under. HEAD tells whether it needs uploading.
#[utoipa::path(
    get,
    path = "/projects/{project}/files/{hash}/{name}",
    responses((status = 200, content_type = "application/octet-stream"))
)]
async fn download(
    State(app): State<App>,
    expert: Expert,
    Path((_, hash, name)): Path<(String, String, String)>,
) -> Answer<Response> {
    send(&app, &expert.project, &hash, &name).await
}

/// The headers of something to save.
pub fn attachment(name: &str, kind: &str) -> [(HeaderName, String); 3] {
    let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
    [
        (header::CONTENT_TYPE, kind.into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
        (header::CONTENT_SECURITY_POLICY, INERT.into()),
    ]
}

pub async fn send(app: &App, project: &str, hash: &str, name: &str) -> Answer<Response> {
    let kind = picture_type(name).unwrap_or(match &*ending(name) {
        "json" => "application/json",
        "glb" => "model/gltf-binary",
        "gltf" => "model/gltf+json",
        "toml" | "md" | "txt" => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    });
    let (size, chunks) = app.store.blobs.stream(project, hash).await?;
    let unchanging = [
        (header::CONTENT_LENGTH, size.to_string()),
        (header::ETAG, format!("W/\"{hash}\"")),
        (header::CACHE_CONTROL, "private, max-age=86400, immutable".into()),
    ];
    let mut response = (attachment(name, kind), unchanging, Body::from_stream(chunks)).into_response();
    if kind.starts_with("image/") {
        response.headers_mut().remove(header::CONTENT_DISPOSITION);
    }
    Ok(response)
}
