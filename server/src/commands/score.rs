//! `roomgate score`

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use gate_core::report::{Status, counted, plain};
use gate_core::rules::{Profile, RulesFile};
use ops::score::{Batch, Inventory, Judgement, Marked, Rubric, Score, Verdict};
use ops::{Inputs, Venue};
use serde_json::json;

use crate::terminal;

const RUBRIC: &str = "rubric.json";

#[derive(clap::Args)]
#[command(
    after_help = "Exit code: 0 if every criterion passes, 1 if one fails or is not judged, 2 if nothing could be scored."
)]
pub struct Args {
    /// Zips or folders with a final.blend, or .blend files; or one folder with a submission for each task
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// A rubric.json, or a folder with a TASK/rubric.json for each task
    #[arg(long, value_name = "R", env = "ROOMGATE_RUBRIC")]
    rubric: PathBuf,
    /// A judge's verdicts and ratings as JSON; for several submissions, a folder with a NAME.json for each
    #[arg(long, value_name = "PATH")]
    judged: Option<PathBuf>,
    /// Only check that the rubric, its attachments and the submission's .blend are there
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Blender's program, or a Python that has bpy [default: found or installed]
    #[arg(long, value_name = "PATH", env = "ROOMGATE_BLENDER")]
    blender: Option<PathBuf>,
}

struct Task {
    submission: PathBuf,
    rubric_file: PathBuf,
    rubric: Rubric,
}

fn stem(path: &Path) -> String {
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default().to_string_lossy().into()
}

/// Each submission with its rubric's file. A task that nothing was handed in for is listed too, and will score 0.
fn pairs(args: &Args) -> Result<Vec<(PathBuf, PathBuf)>> {
    let only = if args.rubric.is_dir() { args.rubric.join(RUBRIC) } else { args.rubric.clone() };
    if !args.rubric.is_dir() || only.is_file() {
        return Ok(args.submissions.iter().map(|submission| (submission.clone(), only.clone())).collect());
    }
    let mut tasks: Vec<PathBuf> = args
        .rubric
        .read_dir()?
        .flatten()
        .map(|entry| entry.path())
        .filter(|task| task.join(RUBRIC).is_file())
        .collect();
    tasks.sort();
    ensure!(!tasks.is_empty(), "{} has no {RUBRIC}, and no folder that has one", args.rubric.display());
    let is_for = |submission: &Path, task: &Path| stem(submission) == stem(task);
    if let [folder] = &args.submissions[..]
        && folder.is_dir()
        && !tasks.iter().any(|task| is_for(folder, task))
    {
        let handed_in = |task: &Path| {
            let (zip, own) = (folder.join(format!("{}.zip", stem(task))), folder.join(stem(task)));
            [own.join("submission.zip"), own].into_iter().find(|path| !zip.exists() && path.exists()).unwrap_or(zip)
        };
        return Ok(tasks.into_iter().map(|task| (handed_in(&task), task.join(RUBRIC))).collect());
    }
    let pair = |submission: &PathBuf| {
        let task = tasks
            .iter()
            .find(|task| is_for(submission, task))
            .with_context(|| format!("no task is called {}", stem(submission)))?;
        Ok((submission.clone(), task.join(RUBRIC)))
    };
    args.submissions.iter().map(pair).collect()
}

fn dry_run(tasks: &[Task], as_json: bool) -> Result<ExitCode> {
    let (mut text, mut entries, mut is_complete) = (String::new(), Vec::new(), true);
    for Task { submission, rubric_file, rubric } in tasks {
        let inventory = Inventory::of(submission);
        let mut lacks = Vec::from_iter(match &inventory {
            Ok(inventory) => inventory.blend.is_none().then(|| "it has no .blend".into()),
            Err(error) => Some(format!("{error:#}")),
        });
        let attached = rubric.attachments.iter().map(|attachment| &attachment.file).chain(&rubric.image_file);
        lacks.extend(
            attached
                .filter(|file| !rubric_file.with_file_name("").join(file).is_file())
                .map(|file| format!("the rubric's {file} is missing")),
        );
        let inventory = inventory.unwrap_or_default();
        let facts = [
            inventory.blend.clone().unwrap_or("no .blend".into()),
            counted(inventory.images.len() as u64, "image"),
            counted(inventory.videos.len() as u64, "video"),
        ];
        let (word, criteria) = (if lacks.is_empty() { "ready" } else { "lacking" }, rubric.rubrics.len());
        writeln!(
            text,
            "{word:>7}  {}",
            plain(&format!("{}: {}; {criteria} criteria", submission.display(), facts.join(", ")))
        )?;
        lacks.iter().try_for_each(|lack| writeln!(text, "         {}", plain(lack)))?;
        is_complete &= lacks.is_empty();
        entries.push(json!({"submission": submission, "task_id": rubric.task_id, "criteria": criteria, "inventory": inventory, "lacks": lacks}));
    }
    terminal::print(if as_json { gate_core::report::pretty(&entries) } else { text })?;
    Ok(ExitCode::from(u8::from(!is_complete)))
}

fn lines(
    text: &mut String,
    Marked { id, criterion, weight, verdict, measured, judged, measurements }: &Marked,
) -> Result<()> {
    let word = |verdict: &Verdict| ["fail", "not judged", "pass"][*verdict as usize];
    writeln!(text, "{:>10}  {}", word(verdict), plain(&format!("{id} (weight {weight}): {criterion}")))?;
    for each in measurements {
        let label = if each.status == Status::NotChecked { "not measured" } else { "measured" };
        writeln!(text, "            {label}: {}", plain(&format!("“{}”: {}", each.text, each.evidence)))?;
    }
    if let Some(judged) = judged.filter(|_| measured.is_some()) {
        writeln!(text, "            by the judge: {}", word(&judged))?;
    }
    Ok(())
}

fn as_text(batch: &Batch) -> Result<String> {
    let figures = |score: Option<f64>, pass_rate: f64| {
        format!(
            "pass rate {pass_rate:.2}, {}",
            score.map_or("no score until a judge has given its verdicts and ratings".into(), |score| format!(
                "score {score:.2}"
            ))
        )
    };
    let mut text = String::new();
    for Score { submission, failure, score, pass_rate, criteria, .. } in &batch.submissions {
        writeln!(text, "{}", plain(submission))?;
        criteria.iter().try_for_each(|criterion| lines(&mut text, criterion))?;
        failure.iter().try_for_each(|why| writeln!(text, "    failed  {}", plain(why)))?;
        let open = criteria.iter().filter(|each| each.verdict == Verdict::NotJudged).count();
        writeln!(
            text,
            "{}{}\n",
            figures(*score, *pass_rate),
            if open > 0 { format!("; {open} not judged") } else { String::new() }
        )?;
    }
    if batch.submissions.len() > 1 {
        writeln!(text, "Mean of {}: {}", batch.submissions.len(), figures(batch.mean_score, batch.mean_pass_rate))?;
    }
    Ok(text.trim_end().to_owned() + "\n")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs = Inputs::default();
    for path in &args.submissions {
        path.metadata().with_context(|| path.display().to_string())?;
    }
    let read = |(submission, rubric_file): (PathBuf, PathBuf)| {
        let rubric = inputs
            .text(&rubric_file)
            .and_then(|text| Rubric::parse(&text))
            .with_context(|| rubric_file.display().to_string())?;
        Ok(Task { submission, rubric_file, rubric })
    };
    let tasks = pairs(&args)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    if args.dry_run {
        return dry_run(&tasks, args.json);
    }
    let judgement = |task: &Task| {
        let Some(path) = &args.judged else { return Ok(Judgement::default()) };
        ensure!(
            path.is_dir() || tasks.len() == 1,
            "for several submissions, --judged is a folder with a NAME.json for each"
        );
        let name = [&task.submission, task.submission.parent().unwrap_or(path)]
            .map(stem)
            .into_iter()
            .find(|name| name != "submission")
            .unwrap_or_default();
        let file = if path.is_dir() { path.join(format!("{name}.json")) } else { path.clone() };
        if path.is_dir() && !file.exists() {
            return Ok(Judgement::default());
        }
        inputs
            .text(&file)
            .and_then(|text| Judgement::parse(&text, &task.rubric))
            .with_context(|| file.display().to_string())
    };
    let judgements = tasks.iter().map(judgement).collect::<Result<Vec<_>>>()?;

    // Never a roomgate.toml, which a submission could bring along.
    let (rules, venue) = (RulesFile::parse("", Some(Profile::Default))?.rules, Venue::Here(args.blender));
    let scores = tasks
        .iter()
        .zip(&judgements)
        .map(|(task, judgement)| ops::score::score(&task.submission, &task.rubric, judgement, &rules, &venue));
    let batch = Batch::new(scores.collect::<Result<_>>()?);
    terminal::print(match &batch.submissions[..] {
        _ if !args.json => as_text(&batch)?,
        [only] => gate_core::report::pretty(only),
        _ => gate_core::report::pretty(&batch),
    })?;
    Ok(ExitCode::from(u8::from(batch.mean_pass_rate < 100.0)))
}
