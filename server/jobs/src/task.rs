//! What a child process is asked to do, and the child's side of doing it.

use std::io::{BufRead, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use api::{Gate, Picture, Renderer, RunKind, Subject};
use blender::Client;
use gate_core::report::{Severity, Verdict};
use gate_core::rules::RulesFile;
use ops::closeups::{self, Entry, Progress, Status};
use ops::{Inputs, Opener, Venue};
use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

/// The name under which a check or an export leaves its result.
pub(crate) const OUTPUT: &str = "output";
const CYCLES_SAMPLES: u32 = 48;

#[derive(Serialize, Deserialize)]
pub(crate) struct Task {
    pub work: Work,
    pub scene: PathBuf,
    /// Paths from the scene's folder.
    pub side_files: Vec<String>,
    pub rules: String,
    pub brief: Option<PathBuf>,
    /// The folder for what it writes.
    pub out: PathBuf,
    pub render_size: u32,
    pub blender: Option<PathBuf>,
    /// Its address and token.
    pub remote_blender: Option<(String, String)>,
    pub most_bytes: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Work {
    Check,
    Export,
    Pictures(RunKind),
    CompareWith(PathBuf),
    ListSideFiles,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub gate: Gate,
    pub errors: u64,
    pub warnings: u64,
}

/// A line of the child's standard output.
#[derive(Serialize, Deserialize)]
pub(crate) enum Said {
    Percent(u64),
    Done(Value),
    Failed(String),
}

impl Said {
    fn say(&self) {
        println!("{}", serde_json::json!(self));
    }
}

#[derive(Default)]
struct Percent {
    done: AtomicUsize,
    of: AtomicUsize,
}

impl Progress for Percent {
    fn begin(&self, views: usize) {
        self.of.store(views, Ordering::Relaxed);
    }

    fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        Said::Percent((100 * done / self.of.load(Ordering::Relaxed).max(1)) as u64).say();
    }
}

/// The whole life of a child process.
pub fn main() -> Result<()> {
    let mut line = String::new();
    std::io::stdin().lock().read_line(&mut line)?;
    let task: Task = serde_json::from_str(&line).context("this command is for roomgate's workers")?;
    yield_to_the_server(task.most_bytes);
    // The pipe closes when the worker ends, however it does.
    std::thread::spawn(|| {
        _ = std::io::stdin().read(&mut [0]);
        std::process::exit(2);
    });
    task.perform().map_or_else(|error| Said::Failed(format!("{error:#}")), Said::Done).say();
    Ok(())
}

#[cfg(unix)]
fn yield_to_the_server(most_bytes: Option<u64>) {
    use rustix::process::{Resource, Rlimit, nice, setrlimit};
    _ = nice(10);
    if most_bytes.is_some() {
        _ = setrlimit(Resource::Data, Rlimit { current: most_bytes, maximum: most_bytes });
    }
    _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    // If the machine runs out of memory, Linux is to end this process first.
    #[cfg(target_os = "linux")]
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
}

#[cfg(not(unix))]
fn yield_to_the_server(_: Option<u64>) {}

impl Task {
    fn perform(self) -> Result<Value> {
        gate_core::start_threads();
        let (rules, mut options) = RulesFile::parse(&self.rules, None).context("roomgate.toml")?.settled();
        let venue = match &self.remote_blender {
            Some((address, token)) => Venue::Remote(Client::new(address, token)),
            None => Venue::Here(self.blender.clone()),
        };
        let inputs = Inputs::of_upload(self.side_files);
        options.brief = self.brief.map(|path| inputs.brief(&path).context("the brief")).transpose()?;
        let (opener, scene) =
            (Opener { inputs: &inputs, venue: &venue, rules: &rules, options: &options }, &self.scene);
        Ok(match self.work {
            Work::Check => {
                let report = ops::check::report(&opener, scene)?;
                std::fs::write(self.out.join(OUTPUT), report.to_json())?;
                let gate = if report.verdict == Verdict::Pass { Gate::Pass } else { Gate::Fail };
                to_value(Summary {
                    gate,
                    errors: report.causes(Severity::Error),
                    warnings: report.causes(Severity::Warning),
                })?
            }
            Work::Export => to_value(ops::export::whole(&opener, scene, &self.out.join(OUTPUT))?)?,
            Work::Pictures(kind) => {
                let made = closeups::make(
                    &opener,
                    scene,
                    &self.out,
                    &picture_settings(kind, self.render_size),
                    &Percent::default(),
                )?;
                to_value(made.index.views.into_iter().map(|entry| picture(entry, kind)).collect::<Vec<_>>())?
            }
            Work::CompareWith(earlier) => {
                to_value(ops::compare::compare(&opener, [&earlier, scene], &self.out, &Percent::default())?)?
            }
            Work::ListSideFiles => to_value(ops::side_files::of(scene, self.blender)?)?,
        })
    }
}

fn picture_settings(kind: RunKind, render_size: u32) -> closeups::Settings {
    let of_objects = kind == RunKind::Gallery;
    closeups::Settings {
        cycles: (kind == RunKind::Render).then_some(CYCLES_SAMPLES),
        size: match kind {
            RunKind::Render => render_size,
            RunKind::Gallery => 400,
            _ => 800,
        },
        objects: of_objects,
        findings: !of_objects,
        rooms: !of_objects,
        panoramas: false,
        objects_named: Vec::new(),
        again: false,
        for_web: true,
    }
}

/// Its files are still names in the task's folder.
fn picture(entry: Entry, kind: RunKind) -> Picture {
    Picture {
        subject: match entry.subject {
            closeups::Subject::Finding => Subject::Finding,
            closeups::Subject::Object => Subject::Object,
            _ => Subject::Room,
        },
        key: entry.key,
        title: entry.title,
        renderer: if kind == RunKind::Render { Renderer::Cycles } else { Renderer::Builtin },
        file: entry.file,
        marked: entry.annotated_file,
        is_clear: entry.status == Status::Shown,
        camera: entry.camera,
    }
}
