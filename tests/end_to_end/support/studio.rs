//! A server with a data folder of its own.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Api, Server, roomgate};

pub struct Studio {
    /// Before `folder`, so that it has ended when that is removed.
    server: Option<Server>,
    pub folder: TempDir,
    /// The `ROOMGATE_*` and `AWS_*` variables of its commands.
    pub settings: Vec<(String, String)>,
    /// What the server has printed.
    pub link: String,
    pub address: String,
}

impl Studio {
    /// It is not started. Unless the settings say otherwise, it makes no pictures and has no schedule.
    pub fn new(settings: &[(&str, &str)]) -> Result<Self> {
        let usual = [("ROOMGATE_QUEUES", "gate"), ("ROOMGATE_NIGHTLY", "off")];
        let settings = usual.iter().chain(settings).map(|&(name, value)| (name.into(), value.into())).collect();
        Ok(Self {
            server: None,
            folder: tempfile::tempdir()?,
            settings,
            link: String::new(),
            address: "127.0.0.1:0".into(),
        })
    }

    /// With its owner, who is called Owner.
    pub async fn open(settings: &[(&str, &str)]) -> Result<(Self, Api)> {
        Self::new(settings)?.claim().await
    }

    pub async fn claim(mut self) -> Result<(Self, Api)> {
        self.start("serve")?;
        let owner = self.nobody().join(&self.link, "Owner").await?;
        Ok((self, owner))
    }

    pub fn started(subcommand: &str, settings: &[(&str, &str)]) -> Result<Self> {
        let mut studio = Self::new(settings)?;
        studio.start(subcommand).map(|()| studio)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.settings.push((name.into(), value.into()));
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// One that opens this studio.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = roomgate();
        command
            .arg(subcommand)
            .arg("--data")
            .arg(self.data())
            .envs(self.settings.iter().cloned())
            .env("NO_PROXY", "127.0.0.1");
        command
    }

    /// `push` or `pull`.
    pub fn client(&self, subcommand: &str, token: &str) -> Command {
        let mut command = roomgate();
        command.args([subcommand, "--url", &self.url("")]).env("ROOMGATE_TOKEN", token).env("NO_PROXY", "127.0.0.1");
        command
    }

    fn logged(&self, subcommand: &str) -> Result<Command> {
        let mut command = self.command(subcommand);
        command.stderr(File::options().create(true).append(true).open(self.folder.path().join("log"))?);
        Ok(command)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    /// After the first time, on the same port.
    pub fn start(&mut self, subcommand: &str) -> Result<()> {
        self.kill();
        let server =
            Server::spawn(self.logged(subcommand)?.args(["--listen", &self.address]), |line| Some(line.into()));
        let server = self
            .server
            .insert(server.with_context(|| fs::read_to_string(self.folder.path().join("log")).unwrap_or_default())?);
        self.link = server.address.clone();
        if self.address.ends_with(":0") {
            self.address = self.link.split('/').nth(2).context("the server prints a link")?.into();
        }
        Ok(())
    }

    pub fn kill(&mut self) {
        self.server = None;
    }

    /// `more` are settings of its own.
    pub fn worker(&self, queues: &str, more: &[(&str, &str)]) -> Result<Server> {
        let mut command = self.logged("worker")?;
        Server::spawn(command.args(["--queues", queues]).envs(more.iter().copied()), |line| Some(line.into()))
            .with_context(|| self.log())
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn nobody(&self) -> Api {
        Api::nobody(&self.url(""))
    }

    /// Stands in for the passing of time.
    pub async fn edit_database(&self, statement: &'static str) -> Result<()> {
        let pool = sqlx::SqlitePool::connect_with(
            sqlx::sqlite::SqliteConnectOptions::new().filename(self.data().join("roomgate.sqlite")),
        )
        .await?;
        anyhow::ensure!(
            sqlx::query(statement).execute(&pool).await?.rows_affected() > 0,
            "{statement} changes nothing"
        );
        pool.close().await;
        Ok(())
    }
}
