//! How `roomgate check` runs: the `[check]` table and the profiles.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

/// The rules that lie between the gate's own and a project's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    /// The gate's checks alone.
    Contact,
    /// The gate's checks fail a room, and the rules on its use only warn.
    #[default]
    Default,
    /// An ordinary German home.
    DeHome,
    /// A barrier-free home.
    #[serde(rename = "din-18040-2")]
    Din,
    /// A home for a wheelchair user.
    #[serde(rename = "din-18040-2-r")]
    DinR,
    /// The 2010 ADA Standards for Accessible Design.
    Ada,
    /// Kitchens and baths by the NKBA's guidelines and the US residential code.
    Nkba,
}

impl Profile {
    pub const ALL: [Self; 7] =
        [Self::Default, Self::Contact, Self::DeHome, Self::Din, Self::DinR, Self::Ada, Self::Nkba];

    /// Its name, what it is for, and the profile that it is laid over.
    fn entry(self) -> (&'static str, &'static str, Option<Self>) {
        match self {
            Self::Contact => ("contact", "The gate's checks alone", None),
            Self::Default => ("default", "Everyday advice", Some(Self::Contact)),
            Self::DeHome => ("de-home", "German home", Some(Self::Default)),
            Self::Din => ("din-18040-2", "DIN 18040-2, barrier-free", Some(Self::DeHome)),
            Self::DinR => ("din-18040-2-r", "DIN 18040-2 R, wheelchair", Some(Self::Din)),
            Self::Ada => ("ada", "ADA 2010", Some(Self::Default)),
            Self::Nkba => ("nkba", "NKBA kitchen and bath", Some(Self::Default)),
        }
    }

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn label(self) -> &'static str {
        self.entry().1
    }

    /// Whether it follows a published standard, which roomgate cannot certify.
    pub fn is_standard(self) -> bool {
        !matches!(self, Self::Contact | Self::Default)
    }

    /// Itself, then those beneath it.
    pub(super) fn layers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |profile| profile.entry().2)
    }

    /// What it says beyond those beneath it, in the form of a `roomgate.toml`.
    pub fn toml(self) -> &'static str {
        match self {
            Self::Contact => include_str!("builtin.toml"),
            Self::Default => include_str!("profiles/default.toml"),
            Self::DeHome => include_str!("profiles/de-home.toml"),
            Self::Din => include_str!("profiles/din-18040-2.toml"),
            Self::DinR => include_str!("profiles/din-18040-2-r.toml"),
            Self::Ada => include_str!("profiles/ada.toml"),
            Self::Nkba => include_str!("profiles/nkba.toml"),
        }
    }
}

impl FromStr for Profile {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.trim().replace(['_', ' '], "-");
        let known = Self::ALL.into_iter().find(|profile| profile.name().eq_ignore_ascii_case(&name));
        known.ok_or_else(|| format!("the profiles are {}", Self::ALL.map(Self::name).join(", ")))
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
