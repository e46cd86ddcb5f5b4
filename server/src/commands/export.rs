//! `roomgate export`

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use gate_core::report::{counted, plain};
use ops::Inputs;
use ops::export::{MANIFEST, export};

use super::scene::{self, Settings};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The .blend file. It is opened with its scripts off, and is not changed
    file: PathBuf,
    /// The folder for scene.glb, a .glb of each room, and manifest.json
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Bake the colour of procedural materials to textures, instead of taking its mean
    #[arg(long)]
    bake: bool,
    #[command(flatten)]
    scene: scene::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let inputs = Inputs::default();
    let settings = Settings::new(&args.scene, &args.file, &inputs)?;
    let manifest = export(&settings.opener(&inputs), &args.file, &args.output, args.bake);
    let manifest = manifest.with_context(|| args.file.display().to_string())?;

    let listed = |key: &str| manifest.blender[key].as_array().into_iter().flatten();
    let approximated = listed("materials").filter(|material| material["export"] == "approximated").count() as u64;
    let left_out = counted(listed("left_out").count() as u64, "object");
    let mut files = vec![(&*manifest.file, "the whole scene".to_owned())];
    files.extend(manifest.rooms.iter().map(|each| {
        let area = each.room.area_m2.map(|area| format!(", {area} m²")).unwrap_or_default();
        (&*each.file, format!("{}: {}{area}", each.room.name, counted(each.room.objects.len() as u64, "object")))
    }));
    files.push((MANIFEST, format!("{left_out} left out, {} approximated", counted(approximated, "material"))));
    let width = files.iter().map(|(file, _)| file.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for (file, what) in files {
        let padding = " ".repeat(width - file.chars().count());
        writeln!(text, "{}{padding}  {}", plain(&args.output.join(file).to_string_lossy()), plain(&what))?;
    }
    listed("warnings").filter_map(|warning| warning.as_str()).for_each(terminal::tell);
    terminal::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
