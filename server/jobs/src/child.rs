//! Runs a task in a process of its own, within limits of time and memory.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use api::RunKind;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::task::{Said, Task, Work};

/// Blender takes this many times as long as the gate may.
const BLENDER_PATIENCE: u32 = 12;
const SECRET_VARIABLES: [&str; 3] = ["ROOMGATE_", "AWS_", "PG"];

#[derive(Clone)]
pub struct Children {
    /// `roomgate` itself.
    pub program: PathBuf,
    pub patience: Duration,
    pub most_bytes: u64,
    /// In pixels, for Cycles.
    pub render_size: u32,
    pub blender: Option<PathBuf>,
    /// Its address and token. It is used for Cycles alone, since it holds one scene at a time.
    pub remote_blender: Option<(String, String)>,
}

pub enum Failure {
    /// The scene's or its rules' doing, so trying again would not help.
    Scene(String),
    Machine(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Machine(error.into())
    }
}

pub struct Order<'a> {
    pub work: Work,
    pub scene: &'a Path,
    pub side_files: Vec<String>,
    pub rules: &'a str,
    pub brief: Option<&'a Path>,
    /// An empty folder for results, which also takes the child's temporary files.
    pub out: &'a Path,
}

impl Children {
    pub(crate) async fn run<T: DeserializeOwned>(&self, order: Order<'_>, percent: &AtomicU64) -> Result<T, Failure> {
        let is_cycles = matches!(order.work, Work::Pictures(RunKind::Render));
        let patience =
            self.patience * if is_cycles || matches!(order.work, Work::Export) { BLENDER_PATIENCE } else { 1 };
        let task = Task {
            work: order.work,
            scene: order.scene.into(),
            side_files: order.side_files,
            rules: order.rules.into(),
            brief: order.brief.map(Into::into),
            out: order.out.into(),
            render_size: self.render_size,
            blender: self.blender.clone(),
            remote_blender: self.remote_blender.clone().filter(|_| is_cycles),
            // A graphics card's driver maps far more than it uses.
            most_bytes: (!is_cycles).then_some(self.most_bytes),
        };
        let mut command = Command::new(&self.program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name != "ROOMGATE_CACHE") {
            if SECRET_VARIABLES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        let log = order.out.join(".log");
        command.arg("task").envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, order.out))).kill_on_drop(true);
        // In a group of its own, Ctrl+C on the server does not read as the scene's crash.
        #[cfg(unix)]
        command.process_group(0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(std::fs::File::create(&log)?).spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("they are piped");
        input.write_all(format!("{}\n", serde_json::to_string(&task)?).as_bytes()).await?;

        let listen = async {
            let mut lines = BufReader::new(output).lines();
            while let Some(line) = lines.next_line().await? {
                match serde_json::from_str(&line) {
                    Ok(Said::Percent(reached)) => percent.store(reached, Ordering::Relaxed),
                    Ok(Said::Done(answer)) => return Ok(serde_json::from_value(answer)?),
                    Ok(Said::Failed(why)) => return Err(Failure::Scene(without_folders(&why, &task))),
                    Err(_) => {}
                }
            }
            Err(self.crash(child.wait().await?, &String::from_utf8_lossy(&std::fs::read(&log)?)))
        };
        let late =
            |_| Failure::Scene(format!("it was stopped after {} s, the limit of --job-seconds", patience.as_secs()));
        tokio::time::timeout(patience, listen).await.map_err(late)?
    }

    fn crash(&self, ending: std::process::ExitStatus, log: &str) -> Failure {
        if log.contains("memory allocation of") || log.contains("Resource temporarily unavailable") {
            return Failure::Scene(format!(
                "it needs more than {} MB of memory, the limit of --job-memory",
                self.most_bytes >> 20
            ));
        }
        // Someone has ended it, or the system has for want of memory.
        #[cfg(unix)]
        if matches!(std::os::unix::process::ExitStatusExt::signal(&ending), Some(9 | 15)) {
            return Failure::Machine(anyhow::anyhow!("its process was killed"));
        }
        let cause = log.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("note:")).unwrap_or_default();
        Failure::Scene(format!("it crashed its job ({ending}) {cause}").trim_end().into())
    }
}

/// The worker's scratch folders mean nothing to whoever reads the error.
fn without_folders(message: &str, task: &Task) -> String {
    let folders = [task.scene.parent().unwrap_or(&task.out), &task.out].map(|folder| format!("{}/", folder.display()));
    folders.iter().fold(message.into(), |message, folder| message.replace(folder, ""))
}
