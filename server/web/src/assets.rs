//! The portal's files, which the binary holds compressed.

use std::io::Read;

use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use flate2::read::GzDecoder;

use crate::App;

pub struct Asset {
    pub name: &'static str,
    pub etag: &'static str,
    pub gzip: &'static [u8],
    /// Empty if there is none.
    pub brotli: &'static [u8],
}

/// A path without a file's ending is one of the portal's pages.
pub async fn respond(State(app): State<App>, method: Method, uri: Uri, request: HeaderMap) -> Response {
    let path = uri.path().trim_start_matches('/');
    let name = if path.contains('.') || path.starts_with("api/") { path } else { "index.html" };
    let Some(asset) = app.assets.iter().find(|asset| asset.name == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    if !method.is_safe() {
        return StatusCode::METHOD_NOT_ALLOWED.into_response();
    }
    let headers = [
        (header::CONTENT_TYPE, media_type(name)),
        (header::ETAG, asset.etag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "Accept-Encoding"),
    ];
    for (coding, content) in [("br", asset.brotli), ("gzip", asset.gzip)] {
        if !content.is_empty() && accepts(&request, coding) {
            return (headers, [(header::CONTENT_ENCODING, coding)], content).into_response();
        }
    }
    (headers, asset.plain()).into_response()
}

fn accepts(request: &HeaderMap, coding: &str) -> bool {
    let lines = request.get_all(header::ACCEPT_ENCODING).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).any(|listed| listed.trim() == coding)
}

impl Asset {
    pub fn plain(&self) -> Vec<u8> {
        let mut plain = Vec::new();
        GzDecoder::new(self.gzip).read_to_end(&mut plain).expect("the build script writes valid gzip");
        plain
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        Some("glb") => "model/gltf-binary",
        _ => "application/octet-stream",
    }
}
