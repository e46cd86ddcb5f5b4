//! `roomgate push`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use api::{File, FileRole, Gate, Named, NewRevision, NewRun, Project, Revision, Run, RunKind};
use gate_core::report::{counted, plain};
use reqwest::Method;

use super::Target;
use super::client::Client;
use crate::commands::scene::rules_near;
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "Exit code: 0 if every room passes, 1 if one fails, 2 if one could not be pushed or checked.")]
pub struct Args {
    /// A .glb, .gltf or .blend file for each room. Its textures and other side files go with it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    target: Target,
    /// The room's name [default: the file's]
    #[arg(long, value_name = "NAME")]
    room: Option<String>,
    /// What has changed
    #[arg(short = 'm', long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    /// The room's rules [default: roomgate.toml beside the model, else in the working folder]
    #[arg(long, value_name = "TOML", env = "ROOMGATE_RULES")]
    rules: Option<PathBuf>,
    /// The .blend that a glTF file was exported from
    #[arg(long, value_name = "BLEND")]
    source: Option<PathBuf>,
    /// The brief, and what is attached to it; it may be repeated
    #[arg(long, value_name = "FILE")]
    brief: Vec<PathBuf>,
    /// The floor plan
    #[arg(long, value_name = "PICTURE")]
    plan: Option<PathBuf>,
    /// A picture of what is wanted; it may be repeated
    #[arg(long, value_name = "PICTURE")]
    reference: Vec<PathBuf>,
    /// A finished render, for clients to see; it may be repeated
    #[arg(long, value_name = "PICTURE")]
    render: Vec<PathBuf>,
    /// How long to wait for the verdict. With 0, the exit code says only that the upload is stored
    #[arg(long, value_name = "SECONDS", default_value_t = 900)]
    wait: u32,
    /// Print the revisions as JSON
    #[arg(long)]
    json: bool,
    /// Blender's program, or a Python that has bpy, to list what a .blend refers to [default: found or installed]
    #[arg(long, value_name = "PATH", env = "ROOMGATE_BLENDER")]
    blender: Option<PathBuf>,
}

fn name(part: Option<&std::ffi::OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().into()
}

impl Args {
    fn room_of(&self, scene: &Path) -> String {
        self.room.clone().unwrap_or_else(|| name(scene.file_stem()))
    }

    /// Each with the path that it is stored under.
    fn files_of(&self, scene: &Path) -> Result<Vec<(FileRole, String, PathBuf)>> {
        let role = FileRole::of(&name(scene.file_name())).filter(|role| *role != FileRole::Rules);
        let mut own = vec![(role.context("it is not a .glb, .gltf or .blend file")?, scene.to_owned())];
        own.extend(self.source.iter().map(|source| (FileRole::Source, source.clone())));
        let mut sides = std::collections::BTreeMap::new();
        for (_, scene) in &own {
            sides.extend(ops::side_files::of(scene, self.blender.clone())?);
        }
        own.extend(self.rules.clone().or_else(|| rules_near(scene)).map(|rules| (FileRole::Rules, rules)));
        let attached = [
            (FileRole::Brief, &self.brief[..]),
            (FileRole::Plan, self.plan.as_slice()),
            (FileRole::Reference, &self.reference),
            (FileRole::Render, &self.render),
        ];
        own.extend(attached.into_iter().flat_map(|(role, paths)| paths.iter().map(move |path| (role, path.clone()))));
        if let Some((_, missing)) = own.iter().find(|(_, path)| !path.is_file()) {
            bail!("{} is not a file", missing.display());
        }
        let own = own.into_iter().map(|(role, file)| (role, name(file.file_name()).replace([':', '\\'], "-"), file));
        Ok(own.chain(sides.into_iter().map(|(path, file)| (FileRole::Side, path, file))).collect())
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let rooms: std::collections::BTreeSet<_> =
        args.files.iter().map(|scene| args.room_of(scene).to_lowercase()).collect();
    ensure!(
        rooms.len() == args.files.len(),
        "two of the files would be the same room; push a .blend with its export by --source"
    );
    let client = Client::new(&args.target.url)?;
    let found = client.project(&args.target.project).await?;
    let gathered = args.files.iter().map(|scene| args.files_of(scene).with_context(|| scene.display().to_string()));
    let gathered: Vec<_> = gathered.collect::<Result<_>>()?;
    let project = match found {
        Some(project) => project,
        None => make_project(&client, &args.target.project).await?,
    };
    let mut pushed = Vec::new();
    for (scene, contents) in args.files.iter().zip(gathered) {
        let mut files = Vec::new();
        for (role, path, file) in contents {
            let hash = client.upload(&project.id, &file).await.with_context(|| file.display().to_string())?;
            files.push(File { role, path, hash, size: 0 });
        }
        let new = NewRevision { room: args.room_of(scene), note: args.note.clone(), files };
        let request = client.request(Method::POST, &format!("/projects/{}/revisions", project.id)).json(&new);
        let answer = client.send(request).await.with_context(|| scene.display().to_string())?;
        if answer.status() == reqwest::StatusCode::OK {
            terminal::tell(&format!("{}: nothing has changed, so there is no new revision", scene.display()));
        }
        pushed.push(answer.json::<Revision>().await?);
    }

    let (deadline, mut code) = (Instant::now() + Duration::from_secs(args.wait.into()), 0);
    for revision in &mut pushed {
        let path = format!("/projects/{}/revisions/{}", project.id, revision.id);
        let problem = if args.wait == 0 { None } else { await_check(&client, &project, revision, deadline).await? };
        *revision = client.ask(client.request(Method::GET, &path)).await?;
        let title = format!("{}, revision {}", plain(&revision.room_name), revision.number);
        let (said, ending) = match (revision.standing.gate, problem) {
            _ if args.wait == 0 => ("is stored".into(), 0),
            (_, Some(problem)) => {
                terminal::tell(&format!("{title}: {problem}"));
                ("could not be checked".into(), 2)
            }
            (Gate::Pass, None) => ("passes".into(), 0),
            _ => (format!("fails with {}", counted(revision.standing.errors, "error")), 1),
        };
        code = code.max(ending);
        if !args.json {
            terminal::print(format!("{title} {said}\n{}/p/{}/r/{}\n", client.origin, project.id, plain(&revision.id)))?;
        }
    }
    if args.json {
        terminal::print(serde_json::to_string_pretty(&pushed)? + "\n")?;
    }
    Ok(ExitCode::from(code))
}

async fn make_project(client: &Client, name: &str) -> Result<Project> {
    match client.ask(client.request(Method::POST, "/projects").json(&Named { name: name.into() })).await {
        Ok(project) => {
            terminal::tell(&format!("made the new project {name}"));
            Ok(project)
        }
        // Another push may have made it in the same moment.
        Err(why) => client
            .project(name)
            .await?
            .ok_or(why)
            .with_context(|| format!("this token reaches no project called {name:?}")),
    }
}

/// Returns why there is no verdict, if there is none.
async fn await_check(
    client: &Client,
    project: &Project,
    revision: &Revision,
    deadline: Instant,
) -> Result<Option<String>> {
    let runs = format!("/projects/{}/revisions/{}/runs", project.id, revision.id);
    // A new revision has its check queued. One that was there already is measured again, under today's rules.
    let queued = client.ask::<api::Page<Run>>(client.request(Method::GET, &runs)).await?.items;
    let mut run =
        match queued.into_iter().find(|run| run.kind == RunKind::Check && revision.standing.gate == Gate::Pending) {
            Some(run) => run,
            None => {
                client
                    .ask(client.request(Method::POST, &runs).json(&NewRun { kind: RunKind::Check, against: None }))
                    .await?
            }
        };
    let mut pause = Duration::from_millis(10);
    while !run.state.is_over() {
        if Instant::now() > deadline {
            return Ok(Some("it is stored, but its check has not ended in time; is a worker running?".into()));
        }
        tokio::time::sleep(pause).await;
        pause = pause.mul_f32(1.25).min(Duration::from_secs(1));
        run = client.ask(client.request(Method::GET, &format!("/projects/{}/runs/{}", project.id, run.id))).await?;
    }
    Ok(run.error)
}
