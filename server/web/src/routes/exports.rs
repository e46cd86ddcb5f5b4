//! A revision as files for elsewhere: reports, its rules and its source.

use axum::body::Body;
use gate_core::report::{self, Illustrations};
use ops::check::PICTURES_IN_A_PAGE;
use store::{Error, Found};
use tokio_util::io::ReaderStream;
use zip::write::SimpleFileOptions;

use super::files::{self, attachment};
use super::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_report))
        .routes(routes!(get_html_report))
        .routes(routes!(get_bcf))
        .routes(routes!(get_rules))
        .routes(routes!(get_source))
}

const ROOM_VIEWS_IN_A_PAGE: usize = 3;
/// The report's own page allows no more than this.
const REPORT_POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox allow-modals";

fn file_stem(revision: &Found) -> String {
    format!("{}-{}", ops::slug(&revision.room_name), revision.number)
}

async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> anyhow::Result<T> + Send + 'static) -> Answer<T> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from)??)
}

async fn illustrated(app: &App, revision: &Found, title: String, most: usize) -> Answer<report::Outcome> {
    let (report, mut illustrations) = (app.store.report(revision).await?, Illustrations::default());
    let made = app.store.pictures(revision).await?.into_iter().filter(|picture| picture.renderer != Renderer::Uploaded);
    for Picture { subject, key, title, file, marked, camera, .. } in made {
        let Some(file) = marked.or(file) else { continue };
        let jpeg = async || Ok::<_, Error>(app.store.blobs.bytes(&revision.project, &file[..64]).await?.to_vec());
        match subject {
            Subject::Finding if illustrations.findings.len() < most => {
                illustrations.cameras.extend(camera.map(|camera| (key.clone(), camera)));
                illustrations.findings.insert(key, jpeg().await?);
            }
            Subject::Room if illustrations.rooms.len() < ROOM_VIEWS_IN_A_PAGE => {
                _ = illustrations.rooms.insert(title, jpeg().await?)
            }
            _ => {}
        }
    }
    if illustrations.findings.is_empty() && illustrations.rooms.is_empty() && !report.groups().is_empty() {
        return Err(Error::Conflict("the pictures are not ready yet; try again in a moment".into()).into());
    }
    // A report's title is a file's name, of which only the last part would show.
    Ok(report::Outcome {
        file: title.replace(['/', '\\'], "∕"),
        rules_file: None,
        report: Ok(report),
        baseline: None,
        illustrations,
    })
}

/// The last check's report, as `roomgate check --json` prints it.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/report.json",
    responses((status = 200, body = Object))
)]
async fn get_report(State(app): State<App>, InRevision(_, revision): InRevision) -> Answer<Response> {
    let (hash, name) = (app.store.report_hash(&revision).await?, format!("{}.roomgate.json", file_stem(&revision)));
    let mut response = files::send(&app, &revision.project, &hash, &name).await?;
    // Unlike the file, what this path names can change.
    response.headers_mut().remove(header::CACHE_CONTROL);
    Ok(response)
}

/// The report as one page with its pictures, to mail or print.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/report.html",
    responses((status = 200, content_type = "text/html"))
)]
async fn get_html_report(State(app): State<App>, InRevision(_, revision): InRevision) -> Answer<Response> {
    let outcome = illustrated(&app, &revision, revision.title(), PICTURES_IN_A_PAGE).await?;
    let page = off_the_runtime(move || Ok(report::to_html(&[outcome]))).await?;
    Ok(([(header::CONTENT_TYPE, "text/html; charset=utf-8"), (header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], page)
        .into_response())
}

/// The findings as BCF 3.0, with viewpoints, snapshots and decisions.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/report.bcf",
    responses((status = 200, content_type = "application/zip"))
)]
async fn get_bcf(State(app): State<App>, InRevision(_, revision): InRevision) -> Answer<Response> {
    let place = format!("{}, {}", app.store.project(&revision.project).await?.name, revision.room_name);
    let (outcome, decisions) =
        (illustrated(&app, &revision, place, usize::MAX).await?, app.store.decisions_by_finding(&revision).await?);
    let zip = off_the_runtime(move || ops::bcf::write(&[outcome], &decisions)).await?;
    Ok((attachment(&format!("{}.bcf", file_stem(&revision)), "application/zip"), zip).into_response())
}

/// The rules in force, with the experts' waivers and corrections. Under them `roomgate check` agrees with the portal.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/roomgate.toml",
    responses((status = 200, content_type = "text/plain"))
)]
async fn get_rules(State(app): State<App>, InRevision(_, revision): InRevision) -> Answer<Response> {
    Ok((attachment("roomgate.toml", "text/plain; charset=utf-8"), app.store.rules_of(&revision).await?.to_file())
        .into_response())
}

/// The `.blend` as it was uploaded; in a zip, if textures came with it.
#[utoipa::path(
    get,
    path = "/projects/{project}/revisions/{revision}/source",
    responses((status = 200, content_type = "application/octet-stream"))
)]
async fn get_source(State(app): State<App>, InRevision(_, revision): InRevision) -> Answer<Response> {
    let all = revision.source_files().ok_or(Error::Missing(".blend in this revision"))?;
    if let [only] = &all[..] {
        return files::send(&app, &revision.project, &only.hash, file_name(&only.path)).await;
    }
    let folder = app.store.blobs.scratch()?;
    app.store.blobs.fetch(&revision.project, &all, folder.path()).await?;
    let archive = off_the_runtime(move || {
        let mut zip = zip::ZipWriter::new(tempfile::tempfile_in(folder.path().parent().unwrap_or(folder.path()))?);
        for file in all {
            zip.start_file(
                &file.path,
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored).large_file(true),
            )?;
            std::io::copy(&mut std::fs::File::open(folder.path().join(&file.path))?, &mut zip)?;
        }
        let mut archive = zip.finish()?;
        std::io::Seek::rewind(&mut archive)?;
        Ok(archive)
    });
    let body = Body::from_stream(ReaderStream::with_capacity(tokio::fs::File::from_std(archive.await?), 1 << 18));
    Ok((attachment(&format!("{}.zip", file_stem(&revision)), "application/zip"), body).into_response())
}
