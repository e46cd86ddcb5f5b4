//! `roomgate check`

use std::path::PathBuf;
use std::process::ExitCode;

use gate_core::report::Verdict;
use gate_core::rules::Rules;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[arg(long, required = true)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = gate_core::check(crate::files::load_model(&args.file)?, &Rules::builtin(), &Default::default())?;
    print!("{}", report.to_json());
    Ok(ExitCode::from(u8::from(report.verdict == Verdict::Fail)))
}
