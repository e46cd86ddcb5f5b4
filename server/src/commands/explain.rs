//! `roomgate explain`

use std::process::ExitCode;

use anyhow::Context;
use gate_core::explain;
use gate_core::report::Kind;

use crate::terminal;

const COLUMNS: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// A kind of finding, such as `floating`. Without one, the kinds are listed
    kind: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let text = match args.kind {
        Some(name) => page(kind_named(&name)?),
        None => Kind::ALL.map(summary).concat(),
    };
    terminal::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

fn kind_named(name: &str) -> anyhow::Result<Kind> {
    let wanted = name.to_lowercase().replace(['-', ' '], "_");
    Kind::ALL.into_iter().find(|kind| kind.name() == wanted).with_context(|| {
        format!("no kind of finding is called `{name}`; the kinds are {}", Kind::ALL.map(Kind::name).join(", "))
    })
}

fn page(kind: Kind) -> String {
    format!("# {}\n\n{}\n", kind.name(), textwrap::fill(explain(kind), COLUMNS))
}

fn summary(kind: Kind) -> String {
    let first_sentence = explain(kind).split(". ").next().unwrap_or_default().lines().next().unwrap_or_default();
    let name = format!("{:15}", kind.name());
    let indent = " ".repeat(name.len());
    let layout = textwrap::Options::new(COLUMNS).initial_indent(&name).subsequent_indent(&indent);
    textwrap::fill(first_sentence.trim_end_matches('.'), layout) + "\n"
}
