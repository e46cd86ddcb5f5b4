//! `roomgate closeups`

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use gate_core::report::{counted, plain};
use indicatif::{ProgressBar, ProgressStyle};
use ops::Inputs;
use ops::closeups::{self, INDEX, Outcome, Progress, Status};

use super::scene::{self, Settings};
use crate::terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Renderer {
    /// Needs no Blender and no graphics card
    Builtin,
    /// Blender's, with the scene's own materials and lights
    Cycles,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Subjects {
    Objects,
    Findings,
    Rooms,
    Panoramas,
}

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .gltf or .blend file
    file: PathBuf,
    /// The folder for the pictures, the contact sheets and closeups.json
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, env = "ROOMGATE_RENDERER", default_value = "builtin")]
    renderer: Renderer,
    /// The side of each square picture
    #[arg(long, value_name = "PIXELS", default_value_t = 512, value_parser = clap::value_parser!(u32).range(32..=2048))]
    size: u32,
    /// For each pixel, in Cycles
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=16384))]
    samples: u32,
    /// What to make pictures of; panoramas need Cycles [default: objects,findings,rooms]
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    of: Vec<Subjects>,
    /// Only the objects of this name, and their findings. `*` and `?` are wildcards, and it may be repeated
    #[arg(long, value_name = "NAME")]
    object: Vec<String>,
    /// Render also the views that have not changed
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    scene: scene::Args,
}

struct Bar(ProgressBar);

impl Progress for Bar {
    fn begin(&self, views: usize) {
        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} views, {eta} left");
        self.0.set_style(style.expect("the template is valid"));
        self.0.set_length(views as u64);
        self.0.reset();
    }

    fn advance(&self) {
        self.0.inc(1);
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let inputs = Inputs::default();
    let settings = Settings::new(&args.scene, &args.file, &inputs)?;
    let is_wanted = |subjects, by_default: bool| args.of.contains(&subjects) || args.of.is_empty() && by_default;
    let wanted = closeups::Settings {
        cycles: (args.renderer == Renderer::Cycles).then_some(args.samples),
        size: args.size,
        objects: is_wanted(Subjects::Objects, true),
        findings: is_wanted(Subjects::Findings, true),
        rooms: is_wanted(Subjects::Rooms, args.object.is_empty()),
        panoramas: is_wanted(Subjects::Panoramas, false),
        objects_named: args.object.clone(),
        again: args.again,
        for_web: false,
    };
    let bar = Bar(ProgressBar::new_spinner().with_message("Choosing the cameras"));
    bar.0.enable_steady_tick(std::time::Duration::from_millis(200));
    let outcome = closeups::make(&settings.opener(&inputs), &args.file, &args.output, &wanted, &bar);
    bar.0.finish_and_clear();
    let Outcome { index, rendered, device } = outcome.with_context(|| args.file.display().to_string())?;

    let mut text = String::new();
    for view in &index.views {
        match view.status {
            Status::NoView => writeln!(text, "not inspected: {} cannot be seen from anywhere", plain(&view.title))?,
            Status::Dark => writeln!(text, "not inspected: the picture of {} is black", plain(&view.title))?,
            Status::Shown | Status::Hidden | Status::Pending => {}
        }
    }
    let views = index.views.iter().filter(|view| view.file.is_some()).count();
    let on = device.map(|device| format!(" on {}", plain(&device))).unwrap_or_default();
    writeln!(text, "{}: {rendered} rendered{on}, {} unchanged", counted(views as u64, "view"), views - rendered)?;
    for file in index.contact_sheets.iter().map(|sheet| &*sheet.file).chain([INDEX]) {
        writeln!(text, "{}", plain(&args.output.join(file).to_string_lossy()))?;
    }
    terminal::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
