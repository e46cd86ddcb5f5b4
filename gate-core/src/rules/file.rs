//! Reading `roomgate.toml` and laying it over a profile.
//!
//! They are merged as TOML trees, with the user's positions kept, so that every error can name its line.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::error::{Problem, RulesError, did_you_mean};
use super::named::{OWN_SOURCE, SECTIONS};
use super::{CheckSettings, Profile, Rules, validate};
use crate::Options;

/// Lists under these keys are added to. Any other list is replaced.
pub(super) const EXTENDED: [&str; 4] = ["words", "is", "parts", "room_kinds"];

/// All that a `roomgate.toml` says, with its profile beneath it.
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub rules: Rules,
    pub check: CheckSettings,
}

impl Rules {
    /// The rules that apply without a `roomgate.toml`.
    pub fn builtin() -> Self {
        Self::from_toml("").expect("the built-in rules are valid")
    }

    /// A project's rules, laid over its profile. [`RulesFile::parse`] also gives its `[check]` table.
    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        Ok(RulesFile::parse(text, None)?.rules)
    }
}

impl RulesFile {
    /// `profile` comes before the one that the file names.
    pub fn parse(text: &str, profile: Option<Profile>) -> Result<Self, RulesError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self::merge(text, profile).map_err(|problem| problem.located_in(text))
    }

    /// The rules and options of a check that has no other flags.
    pub fn settled(self) -> (Rules, Options) {
        let Self { rules, check } = self;
        (rules, Options { scale: check.scale, strict: check.strict.unwrap_or(false), ..Options::default() })
    }

    fn merge(text: &str, profile: Option<Profile>) -> Result<Self, Problem> {
        let written = DeTable::parse(text)?;
        validate::numbers(written.get_ref())?;
        let mut merged = written.clone();
        let check = match merged.get_mut().remove("check") {
            Some(table) => CheckSettings::deserialize(toml::de::ValueDeserializer::from(table))?,
            None => CheckSettings::default(),
        };
        let profile = profile.or(check.profile).unwrap_or_default();

        // A project's rules on the room in use are checked for mistakes even where they do not apply.
        let speaks_of_use = || written.get_ref().keys().any(|key| is_about_use(key.get_ref()));
        let base = tree(if profile == Profile::Contact && speaks_of_use() { Profile::Default } else { profile });
        sort_out(merged.get_mut(), &base)?;
        fill_in(merged.get_mut(), base, false);
        let off = take_switches(merged.get_mut())?;

        let mut rules = Rules::deserialize(toml::Deserializer::from(merged))?;
        if !written.get_ref().is_empty() {
            validate::meaning(&rules, &check, &written)?;
        }
        let is_on = |section: &str, name: &str| {
            !(profile == Profile::Contact && is_about_use(section))
                && off.iter().all(|off| (off.0, &*off.1) != (section, name))
        };
        rules.retain_named(is_on);
        rules.allowances.retain(|name, _| is_on("allowances", name));
        rules.profile = profile;
        Ok(Self { rules, check })
    }
}

fn is_about_use(section: &str) -> bool {
    section != "sizes" && SECTIONS.contains(&section)
}

fn tree(profile: Profile) -> DeTable<'static> {
    let layers = profile.layers().map(|layer| DeTable::parse(layer.toml()).expect("a profile is valid").into_inner());
    let lay = |mut above, below| {
        fill_in(&mut above, below, false);
        above
    };
    layers.reduce(lay).unwrap_or_default()
}

fn sections() -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().copied().chain(["allowances"])
}

fn names_in<'a>(tree: &'a DeTable, section: &str) -> Vec<&'a str> {
    let rules = tree.get(section).and_then(|section| section.get_ref().as_table());
    rules.into_iter().flat_map(DeTable::keys).map(|key| key.get_ref().as_ref()).collect()
}

/// Drops changes to another profile's rules, and takes a rule whose values are changed off its source's account.
fn sort_out(written: &mut DeTable, base: &DeTable) -> Result<(), Problem> {
    for section in sections() {
        let Some(DeValue::Table(rules)) = written.get_mut(section).map(Spanned::get_mut) else { continue };
        let (built_in, mut foreign) = (names_in(base, section), Vec::new());
        for (key, rule) in rules.iter_mut() {
            let (name, span): (&str, _) = (key.get_ref(), rule.span());
            let DeValue::Table(fields) = rule.get_mut() else { continue };
            // With a field that is mistyped, the error that names that field is the more useful one.
            let marks = ["classes", "needs", "shapes"];
            let looks_new = fields.keys().any(|field| did_you_mean(field.get_ref(), marks).is_some());
            if !built_in.contains(&name) && (!looks_new || section == "faults") {
                if !Profile::ALL.into_iter().any(|profile| names_in(&tree(profile), section).contains(&name)) {
                    let hint = did_you_mean(name, built_in.iter().copied()).unwrap_or_default();
                    let need = match section {
                        "faults" => "",
                        "missing" => ", and a new rule needs `needs`",
                        "turning" => ", and a new rule needs `shapes`",
                        _ => ", and a new rule needs `classes`",
                    };
                    return Err(Problem::new(key.span(), format!("`{section}.{name}` is not built in{need}{hint}")));
                }
                foreign.push(name.to_owned());
            }
            let has_values = fields.keys().any(|field| !["enabled", "severity"].contains(&&**field.get_ref()));
            if has_values && section != "allowances" && !fields.contains_key("source") {
                let own = Spanned::new(span.clone(), DeValue::String(OWN_SOURCE.into()));
                fields.insert(Spanned::new(span, "source".into()), own);
            }
        }
        foreign.iter().for_each(|name| _ = rules.remove(name.as_str()));
    }
    Ok(())
}

/// Removes each `enabled`, and returns the sections and names of the rules that it switches off.
fn take_switches(merged: &mut DeTable) -> Result<Vec<(&'static str, String)>, Problem> {
    let mut off = Vec::new();
    for section in sections() {
        let Some(DeValue::Table(rules)) = merged.get_mut(section).map(Spanned::get_mut) else { continue };
        for (name, rule) in rules.iter_mut() {
            let DeValue::Table(fields) = rule.get_mut() else { continue };
            let Some(switch) = fields.remove("enabled") else { continue };
            match switch.get_ref().as_bool() {
                Some(enabled) => off.extend((!enabled).then(|| (section, name.get_ref().to_string()))),
                None => return Err(Problem::new(switch.span(), "`enabled` must be true or false")),
            }
        }
    }
    Ok(off)
}

/// Adds to `written` what only `base` says.
fn fill_in<'a>(written: &mut DeTable<'a>, base: DeTable<'a>, extend_all: bool) {
    for (key, base_value) in base {
        let name: &str = key.get_ref();
        // These say one thing in two ways.
        if name == "least_mm" && written.contains_key("ranges_mm") {
            continue;
        }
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
