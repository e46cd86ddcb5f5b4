//! The API, from outside.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use api::{Page, Problem, Project, ROOT, Stored};
use reqwest::{Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;

pub struct Client {
    http: reqwest::Client,
    /// Without a slash at its end.
    pub origin: String,
    token: String,
}

impl Client {
    pub fn new(url: &Url) -> Result<Self> {
        let token = std::env::var("ROOMGATE_TOKEN").ok().filter(|token| !token.trim().is_empty());
        let token = token.context("set ROOMGATE_TOKEN to an API token; the portal makes them under Settings")?;
        let http = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(20))
            .redirect(reqwest::redirect::Policy::none());
        // Reading the system's certificates takes longer than a small push.
        let http = if url.scheme() == "https" { http } else { http.tls_certs_only([]) };
        Ok(Self { http: http.build()?, origin: url.origin().ascii_serialization(), token: token.trim().into() })
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{ROOT}{path}", self.origin)).bearer_auth(&self.token)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| {
            let error = anyhow::Error::from(error);
            anyhow!("cannot reach {}: {}", self.origin, error.root_cause())
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let problem = response.json::<Problem>().await;
        Err(anyhow!(problem.map_or_else(|_| format!("{} answered {status}", self.origin), |problem| problem.error)))
    }

    pub async fn ask<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        self.send(request).await?.json().await.with_context(|| format!("{} does not answer like roomgate", self.origin))
    }

    /// In the list at that path.
    pub async fn find<T: DeserializeOwned>(&self, path: &str, name: &str) -> Result<Option<T>> {
        anyhow::ensure!(!name.trim().is_empty(), "a name is empty");
        Ok(self.ask::<Page<T>>(self.request(Method::GET, path).query(&[("name", name)])).await?.items.pop())
    }

    pub async fn project(&self, name: &str) -> Result<Option<Project>> {
        self.find("/projects", name).await
    }

    /// Returns its hash. A file that the project has already is not sent again.
    pub async fn upload(&self, project: &str, path: &Path) -> Result<String> {
        let hash = store::hash_file(path)?;
        if self.send(self.request(Method::HEAD, &format!("/projects/{project}/files/{hash}/file"))).await.is_ok() {
            return Ok(hash);
        }
        let file = tokio::fs::File::open(path).await?;
        let request = self.request(Method::POST, &format!("/projects/{project}/files"));
        // With its length, a file that is too large is refused before it is sent.
        let request = request.header(reqwest::header::CONTENT_LENGTH, file.metadata().await?.len());
        let stored: Stored = self.ask(request.body(file)).await?;
        anyhow::ensure!(stored.hash == hash, "it changed while it was being sent");
        Ok(hash)
    }
}
