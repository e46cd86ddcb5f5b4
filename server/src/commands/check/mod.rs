//! `roomgate check`

mod baseline;
mod output;
mod settings;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use clap::builder::BoolishValueParser;
use gate_core::report::{Comparison, Outcome, Report, Verdict};
use gate_core::rules::{Profile, check_scale};

use self::baseline::Baseline;
use self::output::{Format, Output};
use self::settings::Settings;
use crate::files::Inputs;
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "Exit code: 0 if every file passes, 1 if one fails, 2 if one could not be checked.")]
pub struct Args {
    /// The .glb or .gltf files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Short for --format json
    #[arg(long)]
    json: bool,
    /// The form of the report [default: text, or what the extension of -o implies]
    #[arg(long, env = "ROOMGATE_FORMAT")]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The project's rules [default: roomgate.toml beside the model, else in the working folder]
    #[arg(long, value_name = "TOML", env = "ROOMGATE_RULES")]
    rules: Option<PathBuf>,
    /// `default`, or `contact` to leave out the rules on sizes and mounting heights
    #[arg(long, value_name = "NAME", env = "ROOMGATE_PROFILE")]
    profile: Option<Profile>,
    /// Report only on this room
    #[arg(long, value_name = "NAME", env = "ROOMGATE_ROOM")]
    room: Option<String>,
    /// Metres per file unit, such as 0.001 for millimetres [default: inferred]
    #[arg(long, value_name = "F", env = "ROOMGATE_SCALE", value_parser = scale, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Allow no overlap as intended construction
    #[arg(long, env = "ROOMGATE_STRICT", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    strict: Option<bool>,
    /// An earlier JSON report, against which findings are sorted into new, unchanged and fixed
    #[arg(long, value_name = "REPORT", env = "ROOMGATE_BASELINE")]
    baseline: Option<PathBuf>,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    check_scale(text.parse().unwrap_or(f64::NAN))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let inputs = Inputs::default();
    let output = Output::new(&args)?;
    // A mistake in the settings stops the run before any file is checked.
    let settings = args.files.iter().map(|file| Settings::new(&args, file, &inputs));
    let settings = settings.collect::<anyhow::Result<Vec<_>>>()?;
    let baseline = args.baseline.as_ref().map(|path| Baseline::read(path, &args.files, &inputs)).transpose()?;

    // A panic is reported as the file's one error, not printed as well.
    panic::set_hook(Box::new(|_| {}));
    let mut outcomes = Vec::new();
    for (file, settings) in args.files.iter().zip(settings) {
        let report = check(file, &settings, &inputs).map_err(|cause| format!("{cause:#}"));
        if let Err(cause) = &report {
            terminal::tell(&format!("{}: {cause}", file.display()));
        }
        let compare = |(baseline, now): (&Baseline, _)| Comparison::new(baseline.report_on(file), now, &settings.rules);
        outcomes.push(Outcome {
            file: file.display().to_string(),
            rules_file: settings.rules_file.as_ref().map(|path| path.display().to_string()),
            baseline: baseline.as_ref().zip(report.as_ref().ok()).map(compare),
            report,
        });
    }
    drop(panic::take_hook());

    output.write(&outcomes, &inputs)?;
    Ok(ExitCode::from(outcomes.iter().map(exit_code).max().unwrap_or(0)))
}

fn check(file: &Path, settings: &Settings, inputs: &Inputs) -> anyhow::Result<Report> {
    let check = || Ok(gate_core::check(inputs.model(file)?, &settings.rules, &settings.options)?);
    panic::catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("a bug in roomgate stopped the check: {}", message.unwrap_or("no cause is known")))
    })
}

fn exit_code(outcome: &Outcome) -> u8 {
    match outcome.report.as_ref().map(|report| report.verdict) {
        Ok(Verdict::Pass) => 0,
        Ok(Verdict::Fail) => 1,
        Err(_) => 2,
    }
}
