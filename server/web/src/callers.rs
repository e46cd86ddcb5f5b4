//! Who is asking. A handler states whom it serves by the extractor that it takes.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};

use api::{Purpose, Role, Room};
use axum::extract::{ConnectInfo, FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use cookie::{Cookie, SameSite};
use store::{Actor, Caller, Error, Found, Guest, OpenShare};

use crate::App;
use crate::error::{Answer, Refusal};

pub const SHARE_COOKIE: &str = "roomgate_share";
/// The longest that browsers allow. The server knows when it really ends.
const COOKIE_DAYS: i64 = 400;

/// With HTTPS, the prefix keeps a neighbouring host from planting one. Without, two servers on one machine keep apart.
pub fn session_cookie(app: &App) -> String {
    if app.site.is_https() {
        return "__Host-roomgate".into();
    }
    format!("roomgate_{}", app.site.origin().rsplit_once(':').and_then(|(_, port)| port.parse().ok()).unwrap_or(80_u16))
}

/// Without a value, it is removed.
pub fn set_cookie(app: &App, name: &str, value: Option<&str>, path: &str) -> [(HeaderName, String); 1] {
    let cookie = Cookie::build((name, value.unwrap_or_default())).path(path).http_only(true).same_site(SameSite::Lax);
    let age = cookie::time::Duration::days(if value.is_some() { COOKIE_DAYS } else { 0 });
    [(header::SET_COOKIE, cookie.secure(app.site.is_https()).max_age(age).to_string())]
}

fn cookie(parts: &Parts, name: &str) -> Option<String> {
    let lines = parts.headers.get_all(header::COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines
        .flat_map(Cookie::split_parse)
        .flatten()
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().into())
}

fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) = parts.headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// A value of the route's path.
async fn named(parts: &mut Parts, name: &str) -> Answer<String> {
    let path = Path::<HashMap<String, String>>::from_request_parts(parts, &()).await;
    Ok(path.ok().and_then(|Path(mut values)| values.remove(name)).ok_or(Error::Missing("page"))?)
}

/// Where a request comes from.
pub struct Address(pub String);

impl Address {
    fn of(parts: &Parts, app: &App) -> Self {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.0.ip());
        // The last entry is the one that our own proxy has added.
        let forwarded = || {
            parts
                .headers
                .get_all("x-forwarded-for")
                .iter()
                .next_back()?
                .to_str()
                .ok()?
                .rsplit(',')
                .next()?
                .trim()
                .parse()
                .ok()
        };
        let address = peer.filter(|peer| app.site.is_proxy(*peer)).and_then(|_| forwarded()).or(peer);
        Self(match address.map(|address| address.to_canonical()) {
            // One subscriber has a whole /64.
            Some(IpAddr::V6(address)) => format!("{:x}", address.to_bits() >> 64),
            address => format!("{address:?}"),
        })
    }
}

async fn caller(parts: &Parts, app: &App) -> Answer<Option<Caller>> {
    let shown = match bearer(parts) {
        Some(token) => Some((Purpose::Token, token.into())),
        None => cookie(parts, &session_cookie(app)).map(|session| (Purpose::Session, session)),
    };
    let caller = match shown {
        Some((purpose, secret)) => app.store.caller(purpose, &secret).await?,
        None => None,
    };
    app.limits
        .requests
        .take(&caller.as_ref().map_or_else(|| Address::of(parts, app).0, |caller| caller.credential.clone()))?;
    Ok(caller)
}

/// Signed in, or with an API token.
pub struct Known(pub Caller);
/// Signed in. Only such a caller makes and ends credentials, so that a leaked token cannot breed.
pub struct Present(pub Caller);
/// An expert in at least one project.
pub struct AnyExpert(pub Caller);
/// An owner or an expert of the whole studio.
pub struct StudioExpert(pub Caller);
/// An owner who is signed in.
pub struct Owner(pub Caller);

/// An expert in the project of the path.
pub struct Expert {
    pub project: String,
    pub actor: Actor,
}

/// An expert, and the room of the path.
pub struct InRoom(pub Actor, pub Room);
/// An expert, and the revision of the path.
pub struct InRevision(pub Actor, pub Found);
/// Someone who may see the share of the path.
pub struct InShare(pub OpenShare, pub Guest);

macro_rules! extractors {
    ($($name:ident($parts:ident, $app:ident) $body:block)*) => {$(
        impl FromRequestParts<App> for $name {
            type Rejection = Refusal;

            async fn from_request_parts($parts: &mut Parts, $app: &App) -> Answer<Self> $body
        }
    )*};
}

fn allow<T>(is_allowed: bool, value: T, otherwise: &'static str) -> Answer<T> {
    if is_allowed { Ok(value) } else { Err(Refusal(StatusCode::FORBIDDEN, otherwise.into())) }
}

extractors! {
    Address(parts, app) {
        Ok(Self::of(parts, app))
    }
    Known(parts, app) {
        let why = if bearer(parts).is_some() { "this token is unknown, expired or revoked" } else { "sign in first" };
        Ok(Self(caller(parts, app).await?.ok_or(Error::Unproven(why))?))
    }
    Present(parts, app) {
        let Known(caller) = Known::from_request_parts(parts, app).await?;
        allow(caller.purpose == Purpose::Session, Self(caller), "an API token cannot do this; sign in")
    }
    AnyExpert(parts, app) {
        let Known(caller) = Known::from_request_parts(parts, app).await?;
        let any = api::Paging { offset: None, limit: Some(0) };
        let is_expert = caller.studio().is_some() || app.store.projects(&caller, None, any).await?.total > 0;
        allow(is_expert, Self(caller), "only an expert can do this")
    }
    StudioExpert(parts, app) {
        let Known(caller) = Known::from_request_parts(parts, app).await?;
        allow(caller.studio().is_some(), Self(caller), "only an expert of the whole studio can do this")
    }
    Owner(parts, app) {
        let Present(caller) = Present::from_request_parts(parts, app).await?;
        allow(caller.studio() == Some(Role::Owner), Self(caller), "only an owner can do this")
    }
    Expert(parts, app) {
        let (Known(caller), project) = (Known::from_request_parts(parts, app).await?, named(parts, "project").await?);
        let is_expert = app.store.role_in(&caller, &project).await? != Role::Client;
        allow(is_expert, Self { project, actor: caller.actor() }, "only the project's experts can do this")
    }
    InRoom(parts, app) {
        let Expert { project, actor, .. } = Expert::from_request_parts(parts, app).await?;
        Ok(Self(actor, app.store.room(&project, &named(parts, "room").await?).await?))
    }
    InRevision(parts, app) {
        let Expert { project, actor, .. } = Expert::from_request_parts(parts, app).await?;
        Ok(Self(actor, app.store.revision(&project, &named(parts, "revision").await?).await?))
    }
    InShare(parts, app) {
        let (caller, id) = (caller(parts, app).await?, named(parts, "share").await?);
        let secret = bearer(parts).map(Into::into).or_else(|| cookie(parts, SHARE_COOKIE));
        let (share, guest) = app.store.open_share(&id, caller.as_ref(), secret.as_deref()).await?;
        Ok(Self(share, guest))
    }
}
