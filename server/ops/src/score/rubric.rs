//! BlenderWorld's `rubric.json`, and a judge's answers to it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub const RATINGS: [&str; 8] = [
    "scene_fidelity",
    "physics",
    "style_color",
    "realism",
    "layout_spatial",
    "proportion_scale",
    "lighting_material",
    "completeness",
];

#[derive(Deserialize)]
pub struct Rubric {
    #[serde(default, deserialize_with = "name")]
    pub task_id: String,
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    pub image_file: Option<String>,
    pub rubrics: Vec<Criterion>,
}

#[derive(Deserialize)]
pub struct Attachment {
    pub file: String,
}

#[derive(Deserialize)]
pub struct Criterion {
    #[serde(deserialize_with = "name")]
    pub id: String,
    pub criterion: String,
    pub pass_condition: Option<String>,
    /// Sentences that say it as checks. They come before the other two.
    #[serde(default)]
    pub checks: Vec<String>,
    pub importance_weight: u8,
    #[serde(deserialize_with = "evidence")]
    pub evidence_type: Evidence,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    SceneSummary,
    Render,
    #[serde(alias = "both")]
    Either,
}

/// A string or a number.
fn name<'a, D: Deserializer<'a>>(json: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(json)? {
        Value::String(text) => text,
        other => other.to_string(),
    })
}

fn evidence<'a, D: Deserializer<'a>>(json: D) -> Result<Evidence, D::Error> {
    Evidence::deserialize(serde::de::value::StringDeserializer::new(String::deserialize(json)?.trim().to_lowercase()))
}

impl Rubric {
    pub fn parse(text: &str) -> Result<Self> {
        let rubric: Self = serde_json::from_str(text)?;
        ensure!(!rubric.rubrics.is_empty(), "`rubrics` lists no criterion");
        let mut ids = BTreeSet::new();
        for Criterion { id, importance_weight: weight, .. } in &rubric.rubrics {
            ensure!((1..=3).contains(weight), "the `importance_weight` of {id} is {weight}, and must be 1, 2 or 3");
            ensure!(ids.insert(id), "two criteria have the id {id}");
        }
        Ok(rubric)
    }
}

/// What a judge says, be it a person or another program. It never gives a score.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Judgement {
    /// Whether each passes, by its id.
    pub criteria: BTreeMap<String, bool>,
    pub ratings: BTreeMap<String, u8>,
}

impl Judgement {
    pub fn parse(text: &str, rubric: &Rubric) -> Result<Self> {
        let judgement: Self = serde_json::from_str(text)?;
        if let Some(id) =
            judgement.criteria.keys().find(|id| rubric.rubrics.iter().all(|criterion| criterion.id != **id))
        {
            bail!("the rubric has no criterion {id}");
        }
        let is_whole = judgement.ratings.len() == RATINGS.len()
            && RATINGS.iter().all(|name| judgement.ratings.contains_key(*name));
        ensure!(
            is_whole || judgement.ratings.is_empty(),
            "`ratings` needs exactly these eight: {}",
            RATINGS.join(", ")
        );
        ensure!(judgement.ratings.values().all(|rating| (1..=10).contains(rating)), "each rating is from 1 to 10");
        Ok(judgement)
    }
}
