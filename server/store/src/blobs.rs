//! Files under `PROJECT/SHA-256`. Each project has its own, so deleting one needs no count of references, and no
//! project can learn what another holds.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use api::{File, Stored};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, TryStreamExt};
use object_store::aws::AmazonS3Builder;
use object_store::buffered::BufWriter;
use object_store::local::LocalFileSystem;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio_util::io::{ReaderStream, StreamReader};

use crate::{Error, Location, Result};

/// In the place of a project, for what belongs to none.
pub const STUDIO: &str = "studio";
const CHUNK: usize = 256 * 1024;

pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn hash_file(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher) = (std::io::BufReader::with_capacity(CHUNK, std::fs::File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}

#[derive(Clone)]
pub struct Blobs {
    store: Arc<dyn ObjectStore>,
    /// If the files are on this machine's disk.
    folder: Option<PathBuf>,
    scratch: PathBuf,
}

fn key(project: &str, hash: &str) -> Result<object_store::path::Path> {
    let is_hash = hash.len() == 64 && hash.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
    if is_hash { Ok([project, hash].into_iter().collect()) } else { Err(Error::Missing("file")) }
}

/// Other users of the machine have no business in it.
fn make_private(folder: &Path) -> anyhow::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).with_context(|| format!("cannot create {}", folder.display()))
}

impl Blobs {
    pub(crate) fn open(location: &Location) -> anyhow::Result<Self> {
        let scratch = std::path::absolute(location.data.join("scratch"))?;
        make_private(&scratch)?;
        if let Some(place) = location.storage.as_deref().and_then(|url| url.strip_prefix("s3://")) {
            let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
            let bucket = AmazonS3Builder::from_env().with_bucket_name(bucket).build()?;
            return Ok(Self { store: Arc::new(PrefixStore::new(bucket, prefix)), folder: None, scratch });
        }
        let is_url = location.storage.as_ref().is_some_and(|place| place.contains("://"));
        anyhow::ensure!(!is_url, "--storage takes an s3:// URL or a folder");
        let folder = location.storage.as_ref().map_or(location.data.join("files"), PathBuf::from);
        make_private(&folder)?;
        let store = Arc::new(LocalFileSystem::new_with_prefix(&folder)?.with_fsync(true));
        Ok(Self { store, folder: Some(folder), scratch })
    }

    /// A folder that is removed when it is dropped.
    pub fn scratch(&self) -> Result<TempDir> {
        Ok(tempfile::tempdir_in(&self.scratch)?)
    }

    /// Removes what a killed process has left.
    pub(crate) fn clear_old_scratch(&self) -> Result<()> {
        for entry in std::fs::read_dir(&self.scratch)?.flatten() {
            let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > Duration::from_secs(24 * 3600)) {
                _ = std::fs::remove_dir_all(entry.path());
            }
        }
        Ok(())
    }

    pub async fn size(&self, project: &str, hash: &str) -> Result<Option<u64>> {
        match async { Ok(self.store.head(&key(project, hash)?).await?) }.await {
            Ok(found) => Ok(Some(found.size)),
            Err(Error::Missing(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Returns the hash.
    pub async fn put(&self, project: &str, bytes: Vec<u8>) -> Result<String> {
        let hash = hash(&bytes);
        if self.size(project, &hash).await?.is_none() {
            self.store.put(&key(project, &hash)?, bytes.into()).await?;
        }
        Ok(hash)
    }

    /// Takes no more memory for a large file than for a small one.
    pub async fn put_stream(
        &self,
        project: &str,
        mut chunks: impl Stream<Item = Result<Bytes>> + Unpin,
        most_bytes: u64,
    ) -> Result<Stored> {
        // The name is known only at the end.
        let folder = self.scratch()?;
        let spool = folder.path().join("upload");
        let mut file = tokio::io::BufWriter::with_capacity(CHUNK, tokio::fs::File::create(&spool).await?);
        let (mut hasher, mut size) = (Sha256::new(), 0);
        while let Some(chunk) = chunks.try_next().await? {
            size += chunk.len() as u64;
            if size > most_bytes {
                return Err(Self::too_large(most_bytes));
            }
            hasher.update(&chunk);
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
        let hash = hex::encode(hasher.finalize());
        if self.size(project, &hash).await?.is_none() {
            let mut writer = BufWriter::new(self.store.clone(), key(project, &hash)?).with_max_concurrency(2);
            let mut spooled = tokio::io::BufReader::with_capacity(CHUNK, tokio::fs::File::open(&spool).await?);
            if let Err(error) = tokio::io::copy_buf(&mut spooled, &mut writer).await {
                _ = writer.abort().await;
                return Err(error.into());
            }
            writer.shutdown().await?;
        }
        Ok(Stored { hash, size })
    }

    pub fn too_large(most_bytes: u64) -> Error {
        Error::TooLarge(format!("the file is larger than this server's limit of {} MB", most_bytes >> 20))
    }

    pub async fn put_file(&self, project: &str, path: &Path) -> Result<Stored> {
        let chunks = ReaderStream::with_capacity(tokio::fs::File::open(path).await?, CHUNK);
        self.put_stream(project, chunks.map_err(Error::from), u64::MAX).await
    }

    pub async fn bytes(&self, project: &str, hash: &str) -> Result<Bytes> {
        Ok(self.store.get(&key(project, hash)?).await?.bytes().await?)
    }

    /// With its size.
    pub async fn stream(&self, project: &str, hash: &str) -> Result<(u64, BoxStream<'static, std::io::Result<Bytes>>)> {
        let found = self.store.get(&key(project, hash)?).await?;
        let size = found.meta.size;
        // The store's own stream reads a local file 8 KB at a time, with a change of thread for each.
        if let object_store::GetResultPayload::File(file, _) = found.payload {
            return Ok((size, ReaderStream::with_capacity(tokio::fs::File::from_std(file), CHUNK).boxed()));
        }
        Ok((size, found.into_stream().map_err(std::io::Error::from).boxed()))
    }

    /// Lays the files out in a folder under their paths. They must only be read.
    pub async fn fetch(&self, project: &str, files: &[File], into: &Path) -> Result<()> {
        for file in files {
            let (key, path) = (key(project, &file.hash)?, into.join(&file.path));
            std::fs::create_dir_all(path.parent().unwrap_or(into))?;
            if self.folder.as_ref().is_none_or(|folder| std::fs::hard_link(folder.join(key.as_ref()), &path).is_err()) {
                let mut copy = tokio::fs::File::create_new(&path).await?;
                tokio::io::copy_buf(&mut StreamReader::new(self.stream(project, &file.hash).await?.1), &mut copy)
                    .await?;
                copy.flush().await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn hashes(&self, project: &str) -> Result<Vec<String>> {
        let found: Vec<_> = self.store.list(Some(&project.into())).try_collect().await?;
        let names = found.iter().filter_map(|file| file.location.filename());
        Ok(names.filter(|name| key(project, name).is_ok()).map(Into::into).collect())
    }

    pub(crate) async fn delete_project(&self, project: &str) -> Result<()> {
        let Some(folder) = &self.folder else {
            let keys = self.store.list(Some(&project.into())).map_ok(|file| file.location).boxed();
            return Ok(self.store.delete_stream(keys).try_for_each(async |_| Ok(())).await?);
        };
        // Unlike the store's own listing, this also finds the halves of interrupted writes.
        match tokio::fs::remove_dir_all(folder.join(project)).await {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
}
