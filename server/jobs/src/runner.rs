//! Carries out one run: fetches its files, has a child do the work, and stores what comes of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use api::{Difference, File, Picture, RunKind};
use futures_util::{StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;
use store::{Finished, Found, Lease, Store};
use tempfile::TempDir;

use crate::Children;
use crate::child::{Failure, Order};
use crate::task::{OUTPUT, Summary, Work};

/// A worker that has been silent for this long is given up for lost.
const LEASE_SECONDS: i64 = 15;
const RENEW_EVERY: Duration = Duration::from_secs(1);

pub struct Runner<'a> {
    pub store: &'a Store,
    children: &'a Children,
    pub lease: &'a Lease,
    scratch: TempDir,
    percent: AtomicU64,
}

pub async fn carry_out(store: &Store, children: &Children, run: &str) -> store::Result<()> {
    let Some(lease) = &store.claim(run, LEASE_SECONDS).await? else { return Ok(()) };
    let runner = Runner { store, children, lease, scratch: store.blobs.scratch()?, percent: AtomicU64::new(0) };
    let hold_lease = async {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            // An error is no proof that the lease is gone, and the final write is fenced anyway.
            if let Ok(false) = store.renew(lease, LEASE_SECONDS, runner.percent.load(Ordering::Relaxed)).await {
                return;
            }
        }
    };
    let outcome = tokio::select! {
        outcome = runner.work() => outcome,
        () = hold_lease => return Ok(()),
    };
    match outcome {
        Ok(finished) => store.finish(lease, finished).await,
        Err(Failure::Scene(why)) => store.finish(lease, Finished::Failed(why)).await,
        Err(Failure::Machine(error)) => {
            tracing::warn!("run {run}: {error:#}");
            tokio::time::sleep(Duration::from_millis(250 * lease.run.attempts)).await;
            store.release(lease, "the worker failed, as its log tells").await
        }
    }
}

/// A scene's files, laid out on this machine.
pub struct Fetched {
    scene: PathBuf,
    side_files: Vec<String>,
    brief: Option<PathBuf>,
}

impl Runner<'_> {
    fn new_folder(&self) -> std::io::Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.scratch)?.keep())
    }

    /// The first of the files is the scene.
    async fn fetch(&self, files: Vec<File>) -> Result<Fetched, Failure> {
        let folder = self.new_folder()?;
        self.store.blobs.fetch(&self.lease.project, &files, &folder).await?;
        let scene = folder.join(&files[0].path);
        let within = files[0].path.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let side_files = files[1..].iter().filter_map(|file| Some(file.path.strip_prefix(&within)?.into())).collect();
        Ok(Fetched { scene, side_files, brief: None })
    }

    pub async fn fetch_model(&self, revision: &Found) -> Result<Fetched, Failure> {
        let Some(files) = revision.model_files() else {
            let why = self.store.export_error(&revision.id).await?.unwrap_or("it has not been exported".into());
            return Err(Failure::Scene(format!("the .blend could not be exported: {why}")));
        };
        self.with_brief(self.fetch(files).await?, revision).await
    }

    async fn with_brief(&self, scene: Fetched, revision: &Found) -> Result<Fetched, Failure> {
        let Some(brief) = revision.brief() else { return Ok(scene) };
        Ok(Fetched { brief: Some(self.fetch(vec![brief.clone()]).await?.scene), ..scene })
    }

    /// Returns the answer, and the folder with what the child has written.
    async fn ask<T: DeserializeOwned>(
        &self,
        work: Work,
        scene: &Fetched,
        rules: &str,
    ) -> Result<(T, PathBuf), Failure> {
        let out = self.new_folder()?;
        let order = Order {
            work,
            scene: &scene.scene,
            side_files: scene.side_files.clone(),
            rules,
            brief: scene.brief.as_deref(),
            out: &out,
        };
        Ok((self.children.run(order, &self.percent).await?, out))
    }

    /// With the report as JSON.
    pub async fn check(&self, model: &Fetched, rules: &str) -> Result<(Summary, Vec<u8>), Failure> {
        let (summary, out) = self.ask(Work::Check, model, rules).await?;
        Ok((summary, tokio::fs::read(out.join(OUTPUT)).await?))
    }

    /// Replaces each name in the folder by `HASH/NAME` in the store.
    async fn keep_pictures(&self, folder: &Path, names: Vec<&mut String>) -> Result<(), Failure> {
        let mut keeping = Vec::new();
        for name in names {
            keeping.push(async move {
                let hash =
                    self.store.blobs.put(&self.lease.project, tokio::fs::read(folder.join(&*name)).await?).await?;
                *name = format!("{hash}/picture.jpg");
                Ok(())
            });
        }
        futures_util::stream::iter(keeping).buffer_unordered(4).try_collect().await
    }

    async fn work(&self) -> Result<Finished, Failure> {
        let (Lease { project, run, .. }, blobs) = (self.lease, &self.store.blobs);
        let revision = self.store.revision(project, &run.revision).await?;
        let rules = self.store.rules_of(&revision).await?;
        match (run.kind, revision.source_files()) {
            (RunKind::Check, _) => {
                let (summary, report) = self.check(&self.fetch_model(&revision).await?, &rules.text).await?;
                let news = match run.night {
                    Some(_) => Some(self.news(&revision, &rules.text, summary.gate, &report).await?),
                    None => None,
                };
                let (Summary { gate, errors, warnings }, basis) = (summary, rules.basis());
                let (report, rules) =
                    tokio::try_join!(blobs.put(project, report), blobs.put(project, rules.text.into_bytes()))?;
                Ok(Finished::Checked { gate, errors, warnings, report, rules, basis, news })
            }
            (RunKind::Export, source) => {
                let source = self.fetch(source.ok_or(Failure::Scene("there is no .blend".into()))?).await?;
                let (notes, out) = self.ask(Work::Export, &source, "").await?;
                Ok(Finished::Exported { model: blobs.put_file(project, &out.join(OUTPUT)).await?.hash, notes })
            }
            (RunKind::Compare, _) => {
                let earlier = self.store.revision(project, run.against.as_deref().unwrap_or_default()).await?;
                let (earlier, later) = (self.fetch_model(&earlier).await?, self.fetch_model(&revision).await?);
                let (mut all, out): (Vec<Difference>, _) =
                    self.ask(Work::CompareWith(earlier.scene), &later, &rules.without_waivers).await?;
                self.keep_pictures(
                    &out,
                    all.iter_mut().flat_map(|each| [&mut each.before, &mut each.after]).flatten().collect(),
                )
                .await?;
                Ok(Finished::Compared(blobs.put(project, serde_json::to_vec(&all)?).await?))
            }
            (kind, source) => {
                // Only the source has the artist's own lights and shaders.
                let scene = match source.filter(|_| kind == RunKind::Render && revision.exported.is_some()) {
                    Some(source) => self.with_brief(self.fetch(source).await?, &revision).await?,
                    None => self.fetch_model(&revision).await?,
                };
                let (mut all, out): (Vec<Picture>, _) =
                    self.ask(Work::Pictures(kind), &scene, &rules.without_waivers).await?;
                self.keep_pictures(
                    &out,
                    all.iter_mut().flat_map(|each| [&mut each.file, &mut each.marked]).flatten().collect(),
                )
                .await?;
                Ok(Finished::Pictures(all))
            }
        }
    }
}
