//! Reading `roomgate.toml` and laying it over the built-in rules.
//!
//! The two are merged as TOML trees, with the user's positions kept, so that every error can name its line.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::error::{Problem, RulesError, did_you_mean};
use super::{CheckSettings, Rules, validate};
use crate::Options;

const BUILTIN: &str = include_str!("builtin.toml");

/// Lists under these keys are added to. Any other list is replaced.
pub(super) const EXTENDED: [&str; 3] = ["words", "is", "parts"];

/// All that a `roomgate.toml` says, with the built-in rules beneath it.
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub rules: Rules,
    pub check: CheckSettings,
}

impl Rules {
    /// The rules that apply without a `roomgate.toml`.
    pub fn builtin() -> Self {
        toml::from_str(BUILTIN).expect("the built-in rules are valid")
    }

    /// The built-in rules with a project's laid over them. [`RulesFile::parse`] also gives its `[check]` table.
    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        Ok(RulesFile::parse(text)?.rules)
    }

    /// The built-in rules in the form of a `roomgate.toml`.
    pub fn builtin_toml() -> &'static str {
        BUILTIN
    }
}

impl RulesFile {
    pub fn parse(text: &str) -> Result<Self, RulesError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self::merge(text).map_err(|problem| problem.located_in(text))
    }

    /// The rules and options of a check that has no flags.
    pub fn settled(self) -> (Rules, Options) {
        let Self { mut rules, check } = self;
        check.profile.unwrap_or_default().apply(&mut rules);
        (rules, Options { scale: check.scale, strict: check.strict.unwrap_or(false), ..Options::default() })
    }

    fn merge(text: &str) -> Result<Self, Problem> {
        let base = DeTable::parse(BUILTIN).expect("the built-in rules are valid").into_inner();
        let written = DeTable::parse(text)?;
        validate::numbers(written.get_ref())?;

        let mut merged = written.clone();
        let check = match merged.get_mut().remove("check") {
            Some(table) => CheckSettings::deserialize(toml::de::ValueDeserializer::from(table))?,
            None => CheckSettings::default(),
        };
        let sizes_off = take_switches(merged.get_mut(), &base, "sizes")?;
        let allowances_off = take_switches(merged.get_mut(), &base, "allowances")?;
        fill_in(merged.get_mut(), base, false);

        let mut rules = Rules::deserialize(toml::Deserializer::from(merged))?;
        validate::meaning(&rules, &check, &written)?;
        rules.sizes.retain(|name, _| !sizes_off.contains(name));
        rules.allowances.retain(|name, _| !allowances_off.contains(name));
        Ok(Self { rules, check })
    }
}

/// Removes each `enabled` from a section's rules, and returns the names of those that it switches off.
fn take_switches(written: &mut DeTable, base: &DeTable, section: &str) -> Result<Vec<String>, Problem> {
    let Some(DeValue::Table(rules)) = written.get_mut(section).map(Spanned::get_mut) else { return Ok(Vec::new()) };
    let built_in = base.get(section).and_then(|section| section.get_ref().as_table());
    let built_in: Vec<&str> = built_in.into_iter().flat_map(DeTable::keys).map(|key| key.get_ref().as_ref()).collect();
    let mut off = Vec::new();
    for (key, rule) in rules.iter_mut() {
        let DeValue::Table(fields) = rule.get_mut() else { continue };
        let name: &str = key.get_ref();
        if let Some(switch) = fields.remove("enabled") {
            match switch.get_ref().as_bool() {
                Some(enabled) => off.extend((!enabled).then(|| name.to_owned())),
                None => return Err(Problem::new(switch.span(), "`enabled` must be true or false")),
            }
        }
        // With a field that is mistyped, the error that names that field is the more useful one.
        let looks_new = fields.keys().any(|field| did_you_mean(field.get_ref(), ["classes"]).is_some());
        if !built_in.contains(&name) && !looks_new {
            let hint = did_you_mean(name, built_in.iter().copied()).unwrap_or_default();
            let message = format!("`{section}.{name}` is not built in, and a new rule needs `classes`{hint}");
            return Err(Problem::new(key.span(), message));
        }
    }
    Ok(off)
}

/// Adds to `written` what only `base` says.
fn fill_in<'a>(written: &mut DeTable<'a>, base: DeTable<'a>, extend_all: bool) {
    for (key, base_value) in base {
        let name: &str = key.get_ref();
        let Some(value) = written.get_mut(name) else {
            written.insert(key, base_value);
            continue;
        };
        let extend = extend_all || EXTENDED.contains(&name);
        match (value.get_mut(), base_value.into_inner()) {
            (DeValue::Table(table), DeValue::Table(base)) => fill_in(table, base, extend),
            (DeValue::Array(items), DeValue::Array(mut all)) if extend => {
                for item in std::mem::replace(items, DeArray::new()) {
                    let text = item.get_ref().as_str();
                    if text.is_none() || all.iter().all(|known| known.get_ref().as_str() != text) {
                        all.push(item);
                    }
                }
                *items = all;
            }
            _ => {}
        }
    }
}
