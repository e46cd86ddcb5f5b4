//! `roomgate rules`

use std::process::ExitCode;

use gate_core::rules::{Rules, json_schema};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Print the JSON Schema of roomgate.toml instead
    #[arg(long)]
    schema: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.schema { terminal::print(json_schema()) } else { terminal::print(Rules::builtin_toml()) }?;
    Ok(ExitCode::SUCCESS)
}
