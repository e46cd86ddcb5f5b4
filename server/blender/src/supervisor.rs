//! Keeps a Blender running: one that crashes or gets stuck is started again, on its last saved scene and its old ports.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toolchain::blender::LIBRARIES;

use crate::{Blender, Client, extension, random_name};

const READY: &str = "roomgate-blender ";
const START_TIME: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(50);
const MOST_FAILED_STARTS: u32 = 3;
/// All that Blender gets of the environment: code that it runs could read any key or password there.
const PASSED_ON: [&str; 12] = [
    "PATH",
    "LANG",
    "LC_ALL",
    "TZ",
    "TMPDIR",
    "TEMP",
    "SystemRoot",
    "LD_LIBRARY_PATH",
    "CUDA_VISIBLE_DEVICES",
    "NVIDIA_VISIBLE_DEVICES",
    "OCIO",
    "OMP_NUM_THREADS",
];

#[derive(Clone)]
pub struct Launch {
    pub blender: Blender,
    pub work: PathBuf,
    /// The scene until a step has been saved in `work`. It is never written.
    pub first_scene: Option<PathBuf>,
    pub token: String,
    pub listen: String,
    pub status_listen: String,
}

/// Dropping it ends Blender.
pub struct Supervisor {
    launch: Launch,
    stop: Option<Sender<()>>,
    watcher: Option<JoinHandle<Result<()>>>,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Launch {
    /// On free ports that only this machine can reach, with a new token.
    pub fn new(blender: Blender, work: &Path) -> Self {
        let [listen, status_listen] = ["127.0.0.1:0"; 2].map(String::from);
        Self { blender, work: work.into(), first_scene: None, token: random_name(), listen, status_listen }
    }

    fn private(&self, name: &str) -> PathBuf {
        self.work.join(".roomgate").join(name)
    }

    /// Returns when Blender takes commands, and notes the ports that it has got.
    fn start(&mut self) -> Result<Process> {
        #[derive(Deserialize)]
        struct Ready {
            commands: String,
            status: String,
        }
        let home = toolchain::cache()?.join("blender-home");
        for folder in [&self.private(""), &home] {
            fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let mut command = self.blender.script(&extension::headless_script()?);
        command.args(["serve", "--supervised", "--listen", &self.listen, "--status-listen", &self.status_listen]);
        command.arg("--work").arg(std::path::absolute(&self.work)?);
        if let Some(scene) = &self.first_scene {
            command.arg("--open").arg(std::path::absolute(scene)?);
        }
        command.env_clear().envs(PASSED_ON.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        // Not the work folder, so that kernels for a graphics card are compiled only once.
        command.env("HOME", &home).env("USERPROFILE", &home);
        let log = fs::File::options().create(true).append(true).open(self.private("blender.log"))?;
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let mut process = Process(command.spawn().context("cannot start Blender")?);

        // Blender ends when this pipe closes, and so never outlives this process.
        _ = writeln!(process.0.stdin.as_mut().context("it is piped")?, "{}", self.token);
        let (output, (found, ready)) = (process.0.stdout.take().context("it is piped")?, mpsc::channel());
        thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut messages =
                lines.filter_map(|line| serde_json::from_slice(line.strip_prefix(READY.as_bytes())?).ok());
            messages.next().map(|message: Ready| found.send(message))
        });
        match ready.recv_timeout(START_TIME) {
            Ok(Ready { commands, status }) => (self.listen, self.status_listen) = (commands, status),
            Err(RecvTimeoutError::Timeout) => return Err(anyhow!("Blender was not ready after {START_TIME:?}")),
            Err(RecvTimeoutError::Disconnected) => return Err(self.why_it_ended(&mut process)),
        }
        Ok(process)
    }

    fn why_it_ended(&self, process: &mut Process) -> anyhow::Error {
        let ending = process.0.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let log = fs::read(self.private("blender.log")).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let last = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        match last.strip_prefix("roomgate: ") {
            Some(cause) if cause.contains("cannot open shared object") => {
                anyhow!("Blender needs a library ({cause}); on Debian or Ubuntu, install {}", LIBRARIES.join(" "))
            }
            Some(cause) => anyhow!("{cause}"),
            None => anyhow!("Blender ended while it started ({ending}): {last}"),
        }
    }

    /// When the main thread began what it is doing, and how many seconds it may take.
    fn activity(&self) -> Option<(f64, f64)> {
        let status: serde_json::Value = serde_json::from_slice(&fs::read(self.private("status.json")).ok()?).ok()?;
        status["since"].as_f64().zip(status["timeout"].as_f64())
    }

    fn watch(mut self, mut process: Process, stop: &Receiver<()>) -> Result<()> {
        let (mut activity, mut since) = (None, Instant::now());
        while stop.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
            let now = self.activity();
            if now != activity {
                (activity, since) = (now, Instant::now());
            }
            let is_stuck = activity.is_some_and(|(_, timeout)| since.elapsed().as_secs_f64() > timeout);
            if is_stuck || process.0.try_wait()?.is_some() {
                drop(process);
                process = self.restart()?;
            }
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<Process> {
        for pause in 1..MOST_FAILED_STARTS {
            match self.start() {
                Ok(process) => return Ok(process),
                Err(_) => thread::sleep(Duration::from_secs(pause.into())),
            }
        }
        self.start().context("Blender could not be restarted")
    }
}

impl Supervisor {
    pub fn start(mut launch: Launch) -> Result<Self> {
        let process = launch.start()?;
        let ((stop, stopped), watched) = (mpsc::channel(), launch.clone());
        let watcher = thread::spawn(move || watched.watch(process, &stopped));
        Ok(Self { launch, stop: Some(stop), watcher: Some(watcher) })
    }

    pub fn client(&self) -> Client {
        Client::new(&self.launch.listen, &self.launch.token).waiting_for_restarts()
    }

    /// For the read-only port, which answers however busy Blender is.
    pub fn status_client(&self) -> Client {
        Client::new(&self.launch.status_listen, &self.launch.token).waiting_for_restarts()
    }

    /// Returns only if Blender can no longer be started.
    pub fn wait(mut self) -> Result<()> {
        self.watcher.take().context("it is watched")?.join().map_err(|_| anyhow!("the supervisor has a bug"))?
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.stop.take();
        self.watcher.take().map(JoinHandle::join);
    }
}
