//! The settings for one file: flags, then `ROOMGATE_*` variables, then `roomgate.toml`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gate_core::Options;
use gate_core::rules::{CheckSettings, Rules, RulesFile};

use super::Args;
use crate::files::Inputs;

const RULES_FILE: &str = "roomgate.toml";

pub struct Settings {
    pub rules_file: Option<PathBuf>,
    pub rules: Rules,
    pub options: Options,
}

impl Settings {
    /// `args` holds the flags and, beneath them, the variables.
    pub fn new(args: &Args, model: &Path, inputs: &Inputs) -> anyhow::Result<Self> {
        let nearby = [model.with_file_name(RULES_FILE), RULES_FILE.into()];
        // A broken link counts as found: checking without the project's rules would be a silent mistake.
        let rules_file = args.rules.clone().or_else(|| nearby.into_iter().find(|path| path.symlink_metadata().is_ok()));
        let RulesFile { mut rules, check } = match &rules_file {
            Some(path) => read(path, inputs).with_context(|| path.display().to_string())?,
            None => RulesFile { rules: Rules::builtin(), check: CheckSettings::default() },
        };
        args.profile.or(check.profile).unwrap_or_default().apply(&mut rules);
        let options = Options {
            scale: args.scale.or(check.scale),
            strict: args.strict.or(check.strict).unwrap_or(false),
            room: args.room.clone(),
        };
        Ok(Self { rules_file, rules, options })
    }
}

fn read(path: &Path, inputs: &Inputs) -> anyhow::Result<RulesFile> {
    Ok(RulesFile::parse(&inputs.text(path)?)?)
}
