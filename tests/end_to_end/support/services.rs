//! A real PostgreSQL and a real S3 server, for the length of a test.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;
use toolchain::{debian, services};

use super::{free_port, succeeds, until};

pub struct Postgres {
    pub url: String,
    folder: TempDir,
}

impl Postgres {
    /// It refuses to run as root.
    fn program(&self, name: &str) -> Result<Command> {
        let mut command = Command::new(services::postgres()?.join(name));
        #[cfg(unix)]
        if debian::running_as_root() {
            const NOBODY: u32 = 65534;
            std::os::unix::fs::chown(&self.folder, Some(NOBODY), None)?;
            std::os::unix::process::CommandExt::uid(&mut command, NOBODY);
        }
        command.current_dir(&self.folder).env("PGDATA", self.folder.path().join("data")).env("LC_ALL", "C");
        Ok(command)
    }

    pub fn start() -> Result<Self> {
        let port = free_port()?;
        let postgres = Self {
            url: format!("postgres://studio:database-password@127.0.0.1:{port}/postgres"),
            folder: tempfile::tempdir()?,
        };
        succeeds(postgres.program("initdb")?.args([
            "--username=studio",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-sync",
        ]))?;
        let options = format!("-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''");
        succeeds(postgres.program("pg_ctl")?.args(["start", "--wait", "--log=log", "-o", &options]))?;
        Ok(postgres)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        _ = self.program("pg_ctl").map(|mut control| control.args(["stop", "--mode=immediate"]).output());
    }
}

pub struct S3 {
    process: Child,
    endpoint: String,
    /// Lists files without a signature.
    filer: String,
    _folder: TempDir,
}

impl S3 {
    /// None if SeaweedFS cannot be had.
    pub async fn start() -> Result<Option<Self>> {
        let Some(weed) = services::seaweed()? else { return Ok(None) };
        let folder = tempfile::tempdir()?;
        let keys = json!({"name": "studio", "credentials": [{"accessKey": "studio", "secretKey": "storage-secret"}], "actions": ["Admin", "Read", "Write", "List"]});
        fs::write(folder.path().join("s3.json"), json!({"identities": [keys]}).to_string())?;
        let mut command = Command::new(weed);
        command.args(["server", "-s3", "-s3.config=s3.json", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]);
        command.args([
            "-master.volumeSizeLimitMB=64",
            "-volume.max=32",
            "-s3.port.iceberg=0",
            "-master.telemetry=false",
        ]);
        let mut ports = Vec::new();
        for part in ["s3", "filer", "master", "volume"] {
            ports.push(free_port()?);
            command
                .arg(format!("-{part}.port={}", ports[ports.len() - 1]))
                .arg(format!("-{part}.port.grpc={}", free_port()?));
        }
        let log = folder.path().join("log");
        let process = command.current_dir(&folder).stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?;
        let [endpoint, filer] = [0, 1].map(|part| format!("http://127.0.0.1:{}", ports[part]));
        let mut s3 = Self { process, endpoint, filer, _folder: folder };
        until("SeaweedFS", async || {
            ensure!(s3.process.try_wait()?.is_none(), "SeaweedFS has ended: {}", fs::read_to_string(&log)?);
            let is_up = Self::http().get(&s3.endpoint).send().await.is_ok();
            // A folder under /buckets is a bucket.
            let made = Self::http().post(format!("{}/buckets/rooms/", s3.filer)).send().await;
            Ok(made.ok().filter(|_| is_up))
        })
        .await?;
        Ok(Some(s3))
    }

    fn http() -> reqwest::Client {
        super::Api::nobody("").http
    }

    pub fn settings(&self) -> [(&'static str, &str); 6] {
        [
            ("ROOMGATE_STORAGE", "s3://rooms/studio-files"),
            ("AWS_ENDPOINT", &self.endpoint),
            ("AWS_ALLOW_HTTP", "true"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_ACCESS_KEY_ID", "studio"),
            ("AWS_SECRET_ACCESS_KEY", "storage-secret"),
        ]
    }

    pub async fn count_files(&self, project_id: &str) -> Result<usize> {
        let listing = Self::http()
            .get(format!("{}/buckets/rooms/studio-files/{project_id}/", self.filer))
            .header("accept", "application/json");
        let listing: serde_json::Value = listing.send().await?.json().await.unwrap_or_default();
        Ok(listing["Entries"].as_array().map_or(0, Vec::len))
    }
}

impl Drop for S3 {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
