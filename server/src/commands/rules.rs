//! `roomgate rules`

use std::process::ExitCode;

use gate_core::rules::{Profile, json_schema};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Print the JSON Schema of roomgate.toml instead
    #[arg(long)]
    schema: bool,
    /// Print what this profile adds to those beneath it [default: the gate's own rules and the default profile]
    #[arg(long, value_name = "NAME", conflicts_with = "schema")]
    profile: Option<Profile>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    terminal::print(match (args.schema, args.profile) {
        (true, _) => json_schema(),
        (_, Some(profile)) => profile.toml().into(),
        _ => [Profile::Contact, Profile::Default].map(Profile::toml).join("\n"),
    })?;
    Ok(ExitCode::SUCCESS)
}
