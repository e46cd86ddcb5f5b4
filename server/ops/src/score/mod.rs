//! Scoring a submission against a rubric. Measurements and judges give verdicts; only this file does the arithmetic.

mod rubric;
mod submission;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use gate_core::Options;
use gate_core::brief::Brief;
use gate_core::report::{Requirement, Status};
use gate_core::rules::Rules;
use rubric::{Criterion, Evidence};
pub use rubric::{Judgement, Rubric};
use serde::Serialize;
pub use submission::Inventory;

use crate::{Inputs, Opener, Venue};

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Fail,
    NotJudged,
    Pass,
}

#[derive(Serialize)]
pub struct Marked {
    pub id: String,
    pub criterion: String,
    pub weight: u8,
    /// The worst of the two that apply.
    pub verdict: Verdict,
    /// None where it does not apply, as is `judged`.
    pub measured: Option<Verdict>,
    pub judged: Option<Verdict>,
    pub measurements: Vec<Requirement>,
}

#[derive(Serialize)]
pub struct Score {
    pub submission: String,
    pub task_id: String,
    /// Why it scores 0.
    pub failure: Option<String>,
    /// None until every criterion has a verdict and there are ratings.
    pub score: Option<f64>,
    /// The weighted percentage of the criteria that pass. One that is not judged does not.
    pub pass_rate: f64,
    pub ratings: Option<BTreeMap<String, u8>>,
    pub criteria: Vec<Marked>,
}

#[derive(Serialize)]
pub struct Batch {
    /// None if any submission has no score yet. One that failed counts as 0.
    pub mean_score: Option<f64>,
    pub mean_pass_rate: f64,
    pub submissions: Vec<Score>,
}

impl Batch {
    pub fn new(submissions: Vec<Score>) -> Self {
        let count = submissions.len().max(1) as f64;
        let mean_score = submissions.iter().map(|each| each.score).sum::<Option<f64>>().map(|sum| sum / count);
        Self {
            mean_score,
            mean_pass_rate: submissions.iter().map(|each| each.pass_rate).sum::<f64>() / count,
            submissions,
        }
    }
}

/// The ways in which a criterion is said, the most exact first.
fn wordings(criterion: &Criterion) -> [String; 3] {
    [criterion.checks.join(". "), criterion.pass_condition.clone().unwrap_or_default(), criterion.criterion.clone()]
}

/// `said` has what became of each of its [`wordings`].
fn mark(criterion: &Criterion, said: [Vec<Requirement>; 3], judgement: &Judgement) -> Marked {
    let has_check = |requirements: &Vec<Requirement>| requirements.iter().any(|each| each.status != Status::NotChecked);
    let is_confirmed = !criterion.checks.is_empty();
    let is_measurable = criterion.evidence_type != Evidence::Render || is_confirmed;
    let measurements = said
        .into_iter()
        .take(if is_confirmed { 1 } else { 3 })
        .find(has_check)
        .filter(|_| is_measurable)
        .unwrap_or_default();
    let statuses = || measurements.iter().map(|each| each.status);
    let measured = (!measurements.is_empty())
        .then(|| if statuses().any(|status| status == Status::Fail) { Verdict::Fail } else { Verdict::Pass });
    // What measuring leaves open goes to the judge too.
    let needs_judge = criterion.evidence_type != Evidence::SceneSummary
        || measured.is_none()
        || statuses().any(|status| status == Status::NotChecked);
    let given = judgement.criteria.get(&criterion.id).map(|&passes| if passes { Verdict::Pass } else { Verdict::Fail });
    let judged = needs_judge.then(|| given.unwrap_or(Verdict::NotJudged));
    let verdict = measured.into_iter().chain(judged).min().unwrap_or(Verdict::NotJudged);
    Marked {
        id: criterion.id.clone(),
        criterion: criterion.criterion.clone(),
        weight: criterion.importance_weight,
        verdict,
        measured,
        judged,
        measurements,
    }
}

fn measure(submission: &Path, rubric: &Rubric, rules: &Rules, venue: &Venue) -> Result<Vec<Requirement>> {
    let scratch = tempfile::tempdir()?;
    let (blend, side_files) = Inventory::of(submission)?.lay_out(submission, scratch.path())?;
    let options =
        Options { brief: Some(Brief::from_sentences(rubric.rubrics.iter().flat_map(wordings))?), ..Options::default() };
    Ok(crate::check::report(
        &Opener { inputs: &Inputs::of_upload(side_files), venue, rules, options: &options },
        &blend,
    )?
    .spec)
}

/// A submission that cannot be opened scores 0. An error is this machine's, such as its having no Blender.
pub fn score(submission: &Path, rubric: &Rubric, judgement: &Judgement, rules: &Rules, venue: &Venue) -> Result<Score> {
    let (name, task_id) = (submission.display().to_string(), rubric.task_id.clone());
    let requirements = match measure(submission, rubric, rules, venue) {
        Ok(requirements) => requirements,
        Err(error) => {
            if Inventory::of(submission).is_ok_and(|inventory| inventory.blend.is_some()) {
                venue.probe()?;
            }
            let failure = Some(format!("{error:#}"));
            return Ok(Score {
                submission: name,
                task_id,
                failure,
                score: Some(0.0),
                pass_rate: 0.0,
                ratings: None,
                criteria: Vec::new(),
            });
        }
    };
    let of_line = |line: usize| requirements.iter().filter(|each| each.line == line).cloned().collect();
    let marked = |(index, criterion): (usize, &Criterion)| {
        mark(criterion, [1, 2, 3].map(|wording| of_line(3 * index + wording)), judgement)
    };
    let criteria: Vec<Marked> = rubric.rubrics.iter().enumerate().map(marked).collect();

    let weight = |least: Verdict| {
        criteria.iter().filter(|each| each.verdict >= least).map(|each| f64::from(each.weight)).sum::<f64>()
    };
    let pass_rate = 100.0 * weight(Verdict::Pass) / weight(Verdict::Fail);
    let ratings = Some(judgement.ratings.clone()).filter(|ratings| !ratings.is_empty());
    let mean_rating = ratings
        .as_ref()
        .map(|ratings| ratings.values().map(|&rating| f64::from(rating)).sum::<f64>() / ratings.len() as f64);
    let is_all_judged = criteria.iter().all(|each| each.verdict != Verdict::NotJudged);
    let score = mean_rating.filter(|_| is_all_judged).map(|mean| (pass_rate + 10.0 * mean) / 2.0);
    Ok(Score { submission: name, task_id, failure: None, score, pass_rate, ratings, criteria })
}
