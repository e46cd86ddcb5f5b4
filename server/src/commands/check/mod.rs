//! `roomgate check`

mod baseline;
mod output;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use gate_core::report::{Comparison, Illustrations, Outcome, Report, Verdict};
use ops::Inputs;

use self::baseline::Baseline;
use self::output::{Format, Output};
use super::scene::{self, Settings};
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "Exit code: 0 if every file passes, 1 if one fails, 2 if one could not be checked.")]
pub struct Args {
    /// The .glb, .gltf or .blend files to check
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
    /// Give each error and warning in the JSON the camera that shows it
    #[arg(long)]
    cameras: bool,
    /// An earlier JSON report, against which findings are sorted into new, unchanged and fixed
    #[arg(long, value_name = "REPORT", env = "ROOMGATE_BASELINE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    scene: scene::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    gate_core::start_threads();
    let inputs = Inputs::default();
    let output = Output::new(&args)?;
    // A mistake in the settings stops the run before any file is checked.
    let settings = args.files.iter().map(|file| Settings::new(&args.scene, file, &inputs));
    let settings = settings.collect::<anyhow::Result<Vec<_>>>()?;
    let baseline = args.baseline.as_ref().map(|path| Baseline::read(path, &args.files, &inputs)).transpose()?;

    // A panic is reported as the file's one error, not printed as well.
    panic::set_hook(Box::new(|_| {}));
    let mut outcomes = Vec::new();
    for (file, mut settings) in args.files.iter().zip(settings) {
        settings.options.cameras = args.cameras;
        let (report, illustrations) = match check(file, &settings, &inputs, output.format) {
            Ok((report, illustrations)) => (Ok(report), illustrations),
            Err(cause) => (Err(format!("{cause:#}")), Illustrations::default()),
        };
        if let Err(cause) = &report {
            terminal::tell(&format!("{}: {cause}", file.display()));
        }
        let compare = |(baseline, now): (&Baseline, _)| Comparison::new(baseline.report_on(file), now, &settings.rules);
        outcomes.push(Outcome {
            file: file.display().to_string(),
            rules_file: settings.rules_file.as_ref().map(|path| path.display().to_string()),
            baseline: baseline.as_ref().zip(report.as_ref().ok()).map(compare),
            report,
            illustrations,
        });
    }
    drop(panic::take_hook());

    output.write(&outcomes, &inputs)?;
    Ok(ExitCode::from(outcomes.iter().map(exit_code).max().unwrap_or(0)))
}

fn check(file: &Path, settings: &Settings, inputs: &Inputs, format: Format) -> anyhow::Result<(Report, Illustrations)> {
    let opener = settings.opener(inputs);
    let check = || match format {
        Format::Html => ops::check::illustrated_report(&opener, file, ops::check::PICTURES_IN_A_PAGE),
        Format::Bcf => ops::check::illustrated_report(&opener, file, usize::MAX),
        _ => Ok((ops::check::report(&opener, file)?, Illustrations::default())),
    };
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
