//! Takes connections, and passes their requests through the guards to the routes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{ConnectInfo, DefaultBodyLimit};
use axum::http::{Extensions, HeaderMap, header};
use axum::middleware::{from_fn, from_fn_with_state};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::{Server, Settings, assets, guards, routes};

/// For the headers of a request, and between the parts of its body.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_JSON_BYTES: usize = 2 << 20;
/// A larger model would keep a core busy for longer than it takes to send on most lines.
const MOST_COMPRESSED_BYTES: u64 = 16 << 20;

fn is_worth_compressing(
    _: axum::http::StatusCode,
    _: axum::http::Version,
    headers: &HeaderMap,
    _: &Extensions,
) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_small = text(header::CONTENT_LENGTH).parse().unwrap_or(0) <= MOST_COMPRESSED_BYTES;
    is_small
        && ["application/json", "text/html", "text/plain", "model/"]
            .iter()
            .any(|kind| text(header::CONTENT_TYPE).starts_with(kind))
}

/// Never returns.
pub async fn serve(mut listener: TcpListener, settings: Settings) {
    let app = Arc::new(Server { settings, limits: Default::default() });
    let compression = CompressionLayer::new().quality(CompressionLevel::Fastest);
    let router = routes::all()
        .fallback(assets::respond)
        .layer(DefaultBodyLimit::max(MOST_JSON_BYTES))
        .layer(RequestBodyTimeoutLayer::new(PATIENCE))
        .layer(from_fn(guards::finish))
        .layer(compression.compress_when(SizeAbove::new(2048).and(is_worth_compressing)))
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(app.clone(), guards::guard))
        .with_state(app);
    // Not `axum::serve`, which lets a client take for ever over its headers.
    loop {
        let (stream, peer) = axum::serve::Listener::accept(&mut listener).await;
        _ = stream.set_nodelay(true);
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        let mut http = hyper::server::conn::http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    }
}
