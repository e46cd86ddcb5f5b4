//! The API, as one person or token uses it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

pub const PASSWORD: &str = "correct horse battery";
const PATIENCE: Duration = Duration::from_secs(240);

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).into()
}

pub async fn until<T>(what: &str, mut probe: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = probe().await? {
            return Ok(found);
        }
        tokio::time::sleep(Duration::from_millis(80)).await;
    }
    bail!("waited in vain for {what}")
}

#[derive(Clone)]
pub struct Api {
    pub(super) http: reqwest::Client,
    pub origin: String,
    /// The header that says who is asking.
    pub proof: Option<(&'static str, String)>,
}

impl Api {
    pub fn nobody(origin: &str) -> Self {
        #[expect(deprecated, reason = "it is the one that is built")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0).build();
        Self { http: http.expect("it needs nothing"), origin: origin.into(), proof: None }
    }

    pub fn with_token(&self, secret: &str) -> Self {
        Self { proof: Some(("authorization", format!("Bearer {secret}"))), ..self.clone() }
    }

    /// As the portal's page sends it, but without a body.
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let method = Method::from_bytes(method.to_uppercase().as_bytes()).expect("it is a method");
        let request = self.http.request(method, format!("{}/api/v1{path}", self.origin)).header("x-roomgate", "1");
        self.proof.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }

    /// The status, and the body as JSON or else as a string.
    pub async fn call(&self, method: &str, path: &str, body: Value) -> Result<(u16, Value)> {
        let request = self.request(method, path);
        let response = if body.is_null() { request } else { request.json(&body) }.send().await?;
        let (status, body) = (response.status().as_u16(), response.text().await?);
        Ok((status, serde_json::from_str(&body).unwrap_or(body.into())))
    }

    pub async fn send(&self, method: &str, path: &str, body: Value) -> Result<Value> {
        let (status, answer) = self.call(method, path, body).await?;
        ensure!(status < 300, "{method} {path}: {status} {answer}");
        Ok(answer)
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.send("GET", path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.send("POST", path, body).await
    }

    /// Checks that it is refused with this status, and returns why.
    pub async fn refused(&self, wanted: u16, method: &str, path: &str, body: Value) -> Result<String> {
        let (status, answer) = self.call(method, path, body).await?;
        ensure!(status == wanted, "{method} {path}: {status} instead of {wanted}: {answer}");
        Ok(text(&answer["error"]))
    }

    pub async fn items(&self, path: &str) -> Result<Vec<Value>> {
        Ok(self.get(&format!("{path}?limit=500")).await?["items"].as_array().context("it is no list")?.clone())
    }

    pub async fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        Ok(self.request("GET", path).send().await?.error_for_status()?.bytes().await?.into())
    }

    /// Posts to a route that sets a cookie, and goes on with that.
    pub async fn enter(&self, path: &str, body: Value) -> Result<Self> {
        let response = self.request("POST", path).json(&body).send().await?;
        let Some(cookie) = response.headers().get("set-cookie") else { bail!("{path}: {}", response.text().await?) };
        Ok(Self {
            proof: Some(("cookie", cookie.to_str()?.split(';').next().unwrap_or_default().into())),
            ..self.clone()
        })
    }

    /// Their e-mail address is their name at example.com.
    pub async fn join(&self, link: &str, name: &str) -> Result<Self> {
        let secret = link.trim().split_once('#').context("a link has its secret after #")?.1;
        let form =
            json!({"secret": secret, "name": name, "email": format!("{name}@example.com"), "password": PASSWORD});
        Self::nobody(&self.origin).enter("/links/redeem", form).await
    }

    pub async fn invite(&self, name: &str, access: Value) -> Result<Self> {
        self.join(&text(&self.post("/invitations", json!({"label": name, "access": access})).await?["url"]), name).await
    }

    pub async fn token(&self) -> Result<String> {
        Ok(text(&self.post("/me/tokens", json!({"label": "tests"})).await?["secret"]))
    }

    /// Returns its path.
    pub async fn add_project(&self, name: &str) -> Result<String> {
        Ok(format!("/projects/{}", text(&self.post("/projects", json!({"name": name})).await?["id"])))
    }

    /// Each file is a role, a path and its content. Returns the revision's path.
    pub async fn upload(&self, project: &str, room: &str, contents: &[(&str, &str, &[u8])]) -> Result<String> {
        let mut files = Vec::new();
        for (role, path, content) in contents {
            let response = self.request("POST", &format!("{project}/files")).body(content.to_vec()).send().await?;
            files.push(json!({"role": role, "path": path, "hash": response.error_for_status()?.json::<Value>().await?["hash"]}));
        }
        let revision = self.post(&format!("{project}/revisions"), json!({"room": room, "files": files})).await?;
        Ok(format!("{project}/revisions/{}", text(&revision["id"])))
    }

    /// A room whose crate hovers by so much, once it has been checked.
    pub async fn add_room(&self, project: &str, room: &str, gap_mm: f64) -> Result<String> {
        let revision = self.upload(project, room, &[("model", "room.glb", &super::room_file("crate", gap_mm))]).await?;
        self.finished(&revision, "check").await.map(|_| revision)
    }

    /// The revision's latest run of this kind, once all of them are over.
    pub async fn finished(&self, revision: &str, kind: &str) -> Result<Value> {
        until(&format!("the {kind} of {revision}"), async || {
            let runs: Vec<_> =
                self.items(&format!("{revision}/runs")).await?.into_iter().filter(|run| run["kind"] == kind).collect();
            Ok(runs.first().filter(|_| runs.iter().all(|run| !run["finished_at"].is_null())).cloned())
        })
        .await
    }

    /// What the gate says once its checks are over.
    pub async fn gate(&self, revision: &str) -> Result<String> {
        self.finished(revision, "check").await?;
        Ok(text(&self.get(revision).await?["gate"]))
    }

    pub async fn first_finding(&self, revision: &str) -> Result<Value> {
        Ok(self.items(&format!("{revision}/findings")).await?.first().context("there is no finding")?.clone())
    }

    /// Begins a nightly run, and returns its digest.
    pub async fn night(&self) -> Result<Value> {
        let path = format!("/nights/{}", text(&self.post("/nights", Value::Null).await?["id"]));
        until("the night", async || {
            Ok(Some(self.get(&path).await?).filter(|digest| !digest["night"]["finished_at"].is_null()))
        })
        .await
    }
}
