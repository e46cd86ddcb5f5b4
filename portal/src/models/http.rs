//! The API. Paths here are without its root.

use api::{Page, Paging, Problem, ROOT, SAME_SITE_HEADER, Stored};
use js_sys::Promise;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Headers, ProgressEvent, RequestInit, Response, XmlHttpRequest};

use super::{describe, settled};

const UNREACHABLE: &str = "the server cannot be reached; check the connection and try again";

#[derive(Clone, PartialEq)]
pub struct Failure {
    /// 0 if there was no answer.
    pub status: u16,
    pub message: String,
}

pub type Answer<T> = Result<T, Failure>;

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { status: 0, message }
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.message
    }
}

fn refusal(status: u16, body: &str) -> Failure {
    let problem = serde_json::from_str::<Problem>(body);
    Failure {
        status,
        message: problem.map_or_else(|_| format!("the server answered {status}"), |problem| problem.error),
    }
}

pub fn url(path: &str) -> String {
    format!("{ROOT}{path}")
}

async fn body_of(response: &Response) -> Answer<String> {
    Ok(settled::<JsValue>(response.text().map_err(describe)?).await?.as_string().unwrap_or_default())
}

async fn fetch(method: &str, path: &str, json: Option<String>) -> Answer<Response> {
    let (options, headers) = (RequestInit::new(), Headers::new().map_err(describe)?);
    _ = headers.set(SAME_SITE_HEADER, "1");
    if let Some(json) = json {
        _ = headers.set("content-type", "application/json");
        options.set_body(&json.into());
    }
    options.set_method(method);
    options.set_headers(&headers);
    let response = settled::<Response>(window().fetch_with_str_and_init(&url(path), &options)).await;
    let response = response.map_err(|_| UNREACHABLE.to_owned())?;
    if response.ok() { Ok(response) } else { Err(refusal(response.status(), &body_of(&response).await?)) }
}

async fn exchange(method: &str, path: &str, json: Option<String>) -> Answer<String> {
    body_of(&fetch(method, path, json).await?).await
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Answer<T> {
    let json = if json.is_empty() { "null" } else { json };
    Ok(serde_json::from_str(json)
        .map_err(|error| format!("the server's answer is not as expected; reload the page ({error})"))?)
}

pub async fn text(path: &str) -> Answer<String> {
    exchange("GET", path, None).await
}

pub async fn blob(path: &str) -> Answer<Blob> {
    Ok(settled(fetch("GET", path, None).await?.blob().map_err(describe)?).await?)
}

pub async fn get<T: DeserializeOwned>(path: &str) -> Answer<T> {
    parse(&text(path).await?)
}

/// Every page of a list.
pub async fn all<T: DeserializeOwned>(path: &str) -> Answer<Vec<T>> {
    let mut items = Vec::new();
    loop {
        let page: Page<T> = get(&format!("{path}?limit={}&offset={}", Paging::LARGEST, items.len())).await?;
        let is_last = page.items.is_empty() || page.offset + page.items.len() as u64 >= page.total;
        items.extend(page.items);
        if is_last {
            return Ok(items);
        }
    }
}

/// For a request whose answer is wanted.
pub async fn ask<T: DeserializeOwned>(method: &str, path: &str, body: &impl Serialize) -> Answer<T> {
    parse(&exchange(method, path, serde_json::to_string(body).ok()).await?)
}

pub async fn send(method: &str, path: &str, body: &impl Serialize) -> Answer<()> {
    exchange(method, path, serde_json::to_string(body).ok()).await.map(drop)
}

pub async fn delete(path: &str) -> Answer<()> {
    exchange("DELETE", path, None).await.map(drop)
}

/// Not with `fetch`, which does not tell how much has been sent.
pub async fn upload(project: &str, file: &Blob, on_sent: impl Fn(f64) + 'static) -> Answer<Stored> {
    let request = XmlHttpRequest::new().map_err(describe)?;
    request.open("POST", &url(&format!("/projects/{project}/files"))).map_err(describe)?;
    request.set_request_header(SAME_SITE_HEADER, "1").map_err(describe)?;
    let progress = Closure::<dyn Fn(ProgressEvent)>::new(move |event: ProgressEvent| on_sent(event.loaded()));
    request.upload().map_err(describe)?.set_onprogress(Some(progress.into_js_value().unchecked_ref()));
    let ended = Promise::new(&mut |done, _| request.set_onloadend(Some(&done)));
    request.send_with_opt_blob(Some(file)).map_err(describe)?;
    settled::<JsValue>(ended).await?;
    let body = request.response_text().ok().flatten().unwrap_or_default();
    match request.status().unwrap_or(0) {
        200..300 => parse(&body),
        0 => Err("the upload broke off; check the connection, and that the file is not past the server's limit"
            .to_owned()
            .into()),
        status => Err(refusal(status, &body)),
    }
}
