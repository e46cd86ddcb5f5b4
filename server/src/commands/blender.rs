//! `roomgate blender` and `roomgate extension`

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use blender::{Launch, Supervisor};

use super::scene::TOKEN_VARIABLE;
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "The token is ROOMGATE_BLENDER_TOKEN. Without that, one is generated and printed.")]
pub struct ServeArgs {
    /// The folder that holds the scene, and the only one that file commands can reach
    #[arg(long, value_name = "DIR")]
    work: PathBuf,
    /// The scene to begin with, unless the work folder has one
    #[arg(long, value_name = "FILE")]
    open: Option<PathBuf>,
    /// The address for commands. Whoever has the token can run any code there
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7467")]
    listen: String,
    /// The address for status, logs and reading files
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7468")]
    status_listen: String,
    /// Blender's program, or a Python that has bpy [default: found or installed]
    #[arg(long, value_name = "PATH", env = "ROOMGATE_BLENDER")]
    blender: Option<PathBuf>,
}

pub fn serve(args: ServeArgs) -> Result<ExitCode> {
    let usual = Launch::new(blender::find_or_install(args.blender.as_deref())?, &args.work);
    let given = env::var(TOKEN_VARIABLE).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
    let shown = if given.is_some() { String::new() } else { format!("token    {}\n", usual.token) };
    let ServeArgs { open: first_scene, listen, status_listen, .. } = args;
    let token = given.unwrap_or(usual.token.clone());
    let supervisor = Supervisor::start(Launch { first_scene, listen, status_listen, token, ..usual })?;
    let [commands, status] = [supervisor.client(), supervisor.status_client()];
    terminal::print(format!("{shown}status   {}\ncommands {}\n", status.address(), commands.address()))?;
    supervisor.wait()?;
    Ok(ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct ExtensionArgs {
    #[arg(short, long, value_name = "ZIP", default_value = "roomgate-blender.zip")]
    output: PathBuf,
}

pub fn extension(ExtensionArgs { output }: ExtensionArgs) -> Result<ExitCode> {
    let is_zip = output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
    anyhow::ensure!(is_zip, "Blender installs only a file whose name ends in .zip");
    fs::write(&output, blender::extension::zip()?).with_context(|| format!("cannot write {}", output.display()))?;
    terminal::tell(&format!("wrote {}; drop it onto Blender's window to install it", output.display()));
    Ok(ExitCode::SUCCESS)
}
