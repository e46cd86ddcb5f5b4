//! The settings of every command that opens a scene: flags, then `ROOMGATE_*` variables, then `roomgate.toml`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use blender::Client;
use clap::builder::BoolishValueParser;
use gate_core::Options;
use gate_core::rules::{CheckSettings, Profile, Rules, RulesFile, check_scale};
use ops::{Inputs, Opener, Venue};

const RULES_FILE: &str = "roomgate.toml";
pub const TOKEN_VARIABLE: &str = "ROOMGATE_BLENDER_TOKEN";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The project's rules [default: roomgate.toml beside the model, else in the working folder]
    #[arg(long, value_name = "TOML", env = "ROOMGATE_RULES")]
    rules: Option<PathBuf>,
    /// default, contact (the gate's checks alone), de-home, din-18040-2, din-18040-2-r, ada or nkba
    #[arg(long, value_name = "NAME", env = "ROOMGATE_PROFILE")]
    profile: Option<Profile>,
    /// A Markdown brief, whose specification the room must meet
    #[arg(long, value_name = "MD", env = "ROOMGATE_BRIEF")]
    brief: Option<PathBuf>,
    /// Only this room
    #[arg(long, value_name = "NAME", env = "ROOMGATE_ROOM")]
    room: Option<String>,
    /// Metres per file unit, such as 0.001 for millimetres [default: inferred]
    #[arg(long, value_name = "F", env = "ROOMGATE_SCALE", value_parser = scale, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Allow no overlap as intended construction
    #[arg(long, env = "ROOMGATE_STRICT", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    strict: Option<bool>,
    /// Blender's program, or a Python that has bpy [default: found or installed]
    #[arg(long, value_name = "PATH", env = "ROOMGATE_BLENDER")]
    blender: Option<PathBuf>,
    /// Use the Blender that `roomgate blender` serves there. Its token is read from ROOMGATE_BLENDER_TOKEN
    #[arg(long, value_name = "ADDR", env = "ROOMGATE_REMOTE_BLENDER")]
    remote_blender: Option<String>,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    check_scale(text.parse().unwrap_or(f64::NAN))
}

pub struct Settings {
    pub rules_file: Option<PathBuf>,
    pub rules: Rules,
    pub options: Options,
    venue: Venue,
}

impl Settings {
    /// `args` holds the flags and, beneath them, the variables.
    pub fn new(args: &Args, model: &Path, inputs: &Inputs) -> anyhow::Result<Self> {
        let rules_file = args.rules.clone().or_else(|| rules_near(model));
        let RulesFile { rules, check } = match &rules_file {
            Some(path) => read(path, args.profile, inputs).with_context(|| path.display().to_string())?,
            None => RulesFile::parse("", args.profile)?,
        };
        let brief = args
            .brief
            .as_ref()
            .map(|path| inputs.brief(path).with_context(|| path.display().to_string()))
            .transpose()?;
        let check =
            CheckSettings { profile: None, scale: args.scale.or(check.scale), strict: args.strict.or(check.strict) };
        let (rules, options) = RulesFile { rules, check }.settled();
        let options = Options { room: args.room.clone(), brief, ..options };
        let venue = match &args.remote_blender {
            Some(address) => Venue::Remote(Client::new(address, &remote_token()?)),
            None => Venue::Here(args.blender.clone()),
        };
        Ok(Self { rules_file, rules, options, venue })
    }

    pub fn opener<'a>(&'a self, inputs: &'a Inputs) -> Opener<'a> {
        Opener { inputs, venue: &self.venue, rules: &self.rules, options: &self.options }
    }
}

fn read(path: &Path, profile: Option<Profile>, inputs: &Inputs) -> anyhow::Result<RulesFile> {
    Ok(RulesFile::parse(&inputs.text(path)?, profile)?)
}

/// A broken link counts as found: checking without the project's rules would be a silent mistake.
pub fn rules_near(model: &Path) -> Option<PathBuf> {
    [model.with_file_name(RULES_FILE), RULES_FILE.into()].into_iter().find(|path| path.symlink_metadata().is_ok())
}

pub fn remote_token() -> anyhow::Result<String> {
    let token = env::var(TOKEN_VARIABLE).ok().map(|token| token.trim().into());
    token.with_context(|| format!("--remote-blender needs its token in {TOKEN_VARIABLE}"))
}
