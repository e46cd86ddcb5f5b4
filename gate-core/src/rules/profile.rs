//! How `roomgate check` runs: the `[check]` table and the profiles.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Rules;

/// Defaults for `roomgate check`. Flags and `ROOMGATE_*` variables come before them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    pub profile: Option<Profile>,
    /// Metres per file unit. Without it the unit is inferred.
    pub scale: Option<f64>,
    /// Turns the allowances for intended construction off.
    pub strict: Option<bool>,
}

/// A choice among the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Profile {
    /// Every rule.
    #[default]
    Default,
    /// How objects touch and overlap, without the rules on sizes and mounting heights.
    Contact,
}

impl Profile {
    pub fn apply(self, rules: &mut Rules) {
        match self {
            Self::Default => {}
            Self::Contact => rules.sizes.clear(),
        }
    }
}

impl FromStr for Profile {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "default" => Ok(Self::Default),
            "contact" => Ok(Self::Contact),
            _ => Err("the profiles are `default` and `contact`"),
        }
    }
}

/// Whether a number can be the metres per file unit: from micrometres to kilometres.
pub fn check_scale(scale: f64) -> Result<f64, &'static str> {
    if (1e-6..=1e3).contains(&scale) {
        Ok(scale)
    } else {
        Err("the scale is in metres per file unit, from 0.000001 to 1000; millimetres are 0.001")
    }
}
