//! The brief as a test: Markdown to sentences, sentences to checks, and checks to evidence.

mod amounts;
mod evidence;
mod finish;
mod form;
mod grammar;
mod markdown;
mod noun;
mod selection;
mod sentences;
mod setup;
mod words;

use evidence::{Evidence, Outcome};
use grammar::Check;
use sentences::Clause;

use crate::checks::Fault;
use crate::report::{Finding, Kind, Requirement, Status, Unchecked};
use crate::usage::Usage;

pub(crate) const EXPLANATION: &str = "\
The room does not meet a sentence of its brief: the wooden legs are 102 mm high, where 150 mm is wanted. The sentences \
under a heading such as Specification or Acceptance criteria are binding, and each becomes a check if it can. One that \
names something that is not there fails. One that is not a check is listed as not checked, and is never counted as met.

To mend it, change the room. If the wrong thing was measured, name its node in backticks, or give it a `class` tag.";

const MOST_BYTES: usize = 1 << 20;
const MOST_STATEMENTS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BriefError {
    #[error("the brief is larger than 1 MiB")]
    TooLarge,
    #[error("the brief has more than {MOST_STATEMENTS} binding sentences")]
    TooLong,
    #[error("the brief is not text; save it as Markdown in UTF-8")]
    NotText,
}

/// A list item, a table row or a paragraph that binds.
#[derive(Clone, Debug)]
struct Statement {
    text: String,
    line: usize,
    /// The headings and list items that it is under, the outermost first.
    under: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Brief(Vec<Statement>);

impl Brief {
    pub fn from_markdown(text: &str) -> Result<Self, BriefError> {
        match text.len() {
            _ if text.contains('\0') => Err(BriefError::NotText),
            ..=MOST_BYTES => Self::admit(markdown::statements(text.trim_start_matches('\u{feff}'))),
            _ => Err(BriefError::TooLarge),
        }
    }

    /// Each is on a line of its own, from 1.
    pub fn from_sentences(sentences: impl IntoIterator<Item = String>) -> Result<Self, BriefError> {
        Self::admit(
            sentences.into_iter().zip(1..).map(|(text, line)| Statement { text, line, under: Vec::new() }).collect(),
        )
    }

    fn admit(statements: Vec<Statement>) -> Result<Self, BriefError> {
        let sentences: usize = statements
            .iter()
            .map(|each| {
                1 + each.text.matches([';', ',']).count()
                    + each.text.matches(". ").count()
                    + each.text.matches(" and ").count()
            })
            .sum();
        if sentences > 4 * MOST_STATEMENTS || statements.len() > MOST_STATEMENTS {
            Err(BriefError::TooLong)
        } else {
            Ok(Self(statements))
        }
    }

    pub(crate) fn mentions_uvs(&self) -> bool {
        self.0.iter().any(|statement| {
            statement.under.iter().chain([&statement.text]).any(|text| text.to_lowercase().contains("uv"))
        })
    }
}

#[derive(Default)]
pub(crate) struct Checklist {
    pub requirements: Vec<Requirement>,
    pub faults: Vec<Fault>,
    pub unchecked: Vec<Unchecked>,
    pub notes: Vec<String>,
    /// For each failed requirement, its index and the message of its fault.
    failures: Vec<(usize, String)>,
}

impl Checklist {
    pub fn link(&mut self, findings: &[Finding]) {
        for (index, message) in &self.failures {
            let finding =
                findings.iter().find(|finding| finding.kind == Kind::Spec && finding.message.starts_with(message));
            self.requirements[*index].finding = finding.map(|finding| finding.id.clone());
        }
    }

    fn add(&mut self, usage: &Usage, Clause { text, line, .. }: Clause, evidence: Evidence) {
        let (scene, Evidence { outcome, words, measured, pieces, culprit }) = (usage.scene, evidence);
        let node_indices = scene.nodes_of(pieces.iter().copied());
        let sorted = |mut names: Vec<String>| {
            names.sort_unstable();
            names.dedup();
            names
        };
        match outcome {
            Outcome::Fails => {
                let message = format!("{words}; the brief says “{text}”");
                let whole = || {
                    Fault::of_scene(
                        Kind::Spec,
                        [scene.file_bounds.center() * scene.metres_per_unit; 2],
                        0.0,
                        String::new(),
                    )
                    .without_size()
                };
                let (kind, severity, rule) = (Kind::Spec, crate::report::Severity::Error, None);
                self.failures.push((self.requirements.len(), message.clone()));
                self.faults.push(Fault {
                    kind,
                    severity,
                    rule,
                    message,
                    detail: text.clone(),
                    ..culprit.map_or_else(whole, |fault| *fault)
                });
            }
            Outcome::CannotBeMeasured => {
                self.unchecked.push(Unchecked {
                    kind: Kind::Spec,
                    object: format!("“{text}”"),
                    object_key: String::new(),
                    reason: words.clone(),
                });
            }
            Outcome::Holds | Outcome::IsNoCheck => {}
        }
        self.requirements.push(Requirement {
            text,
            line,
            status: match outcome {
                Outcome::Fails => Status::Fail,
                Outcome::Holds => Status::Pass,
                Outcome::CannotBeMeasured | Outcome::IsNoCheck => Status::NotChecked,
            },
            evidence: words,
            measured: measured.map(|(value, _)| (value * 100.0).round() / 100.0 + 0.0),
            unit: measured.map(|(_, unit)| unit.into()),
            objects: sorted(pieces.iter().map(|&piece| scene.owner(piece).key.clone()).collect()),
            nodes: sorted(node_indices.iter().filter_map(|&node| scene.nodes[node].name.clone()).collect()),
            node_indices,
            finding: None,
        });
    }
}

fn measure(usage: &Usage, check: &Check, found: &[Fault]) -> Evidence {
    match check {
        Check::Form(selector, form) => form::measure(usage, selector.as_ref(), form, found),
        Check::Finish(selector, finish) => finish::measure(usage, selector.as_ref(), finish),
        Check::Setup(selector, setup) => setup::measure(usage, selector.as_ref(), setup),
    }
}

/// `found` are the faults of the other checks, which a brief may rule out.
pub(crate) fn check(usage: &Usage, brief: &Brief, found: &[Fault]) -> Checklist {
    let clauses = sentences::clauses(&brief.0, &usage.scene.lexicon);
    let evidence = crate::parallel::map(&clauses, |clause| match &clause.check {
        Some(check) => measure(usage, check, found),
        None => Evidence::new(Outcome::IsNoCheck, "this is not a sentence that can be measured".into()),
    });
    let mut checklist = Checklist::default();
    clauses.into_iter().zip(evidence).for_each(|(clause, evidence)| checklist.add(usage, clause, evidence));
    if checklist.requirements.is_empty() {
        checklist
            .notes
            .push("Nothing in the brief binds: it has no list, table or heading such as Specification.".into());
    }
    checklist
}
