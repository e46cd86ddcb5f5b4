//! The view as the query of its URL, so that every view can be sent to someone.

use leptos::prelude::*;

use super::address::{self, encoded, value_in};
use super::{Grouping, Mode, Only, Review, WhatIf, pause};
use crate::viewer::{Look, Orbit, Veil};

const VEILS: [(Veil, &str); 3] = [(Veil::None, ""), (Veil::XRay, "xray"), (Veil::Isolate, "isolate")];

fn joined(numbers: &[f32]) -> String {
    numbers.iter().map(|number| ((f64::from(*number) * 1e4).round() / 1e4).to_string()).collect::<Vec<_>>().join("_")
}

/// The first is the usual one, and has no name in a URL.
fn name_of<T: PartialEq>(names: &[(T, &str)], value: &T) -> Option<String> {
    names[1..].iter().find(|(known, _)| known == value).map(|(_, name)| name.to_lowercase().replace("by ", ""))
}

fn named<T: Copy + PartialEq>(names: &[(T, &str)], name: Option<String>) -> T {
    names.iter().map(|(value, _)| *value).find(|value| name_of(names, value) == name).unwrap_or(names[0].0)
}

impl Review {
    pub fn bookmark(self) -> String {
        let (Look { storey, cutaway, veil, section }, listing) = (self.look.get(), self.listing);
        let has_storeys = self.overview.get().is_some_and(|overview| overview.floors.len() > 1);
        let view = match self.mode.get() {
            Mode::Orbit => None,
            Mode::Plan => Some("plan".into()),
            Mode::EyeLevel(number) => Some(format!("eye{number}")),
        };
        let values = [
            ("finding", self.selected.get()),
            ("object", self.object.get()),
            ("view", view),
            ("level", has_storeys.then(|| storey.to_string())),
            ("walls", (!cutaway).then(|| "whole".into())),
            ("veil", name_of(&VEILS, &veil)),
            ("section", section.map(|(axis, share)| joined(&[axis as f32, share]))),
            ("measure", Some(joined(self.measured.read().as_flattened()))),
            ("tolerance", self.what_if.get().tolerance_mm.map(|tolerance| tolerance.to_string())),
            ("profile", self.what_if.get().profile.map(|profile| profile.name().into())),
            ("search", Some(listing.search.get())),
            ("only", name_of(&Only::NAMES, &listing.only.get())),
            ("by", name_of(&Grouping::NAMES, &listing.grouping.get())),
            ("camera", self.steered.get().map(|orbit| joined(&orbit.to_numbers()))),
        ];
        let given =
            values.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?)));
        given.map(|(name, value)| format!("{name}={}", encoded(&value))).collect::<Vec<_>>().join("&")
    }

    /// Whatever the query has wrong or leaves out is as usual.
    pub fn restore(self, query: &str) {
        let value = |name| value_in(query, name);
        let numbers = |name| -> Vec<f32> {
            value(name)
                .unwrap_or_default()
                .split('_')
                .filter_map(|number| number.parse().ok())
                .filter(|number: &f32| number.is_finite())
                .collect()
        };
        self.selected.set(value("finding"));
        self.object.set(value("object").filter(|_| value("finding").is_none()));
        self.mode.set(match value("view").as_deref() {
            Some("plan") => Mode::Plan,
            view => view.and_then(|view| view.strip_prefix("eye")?.parse().ok()).map_or(Mode::Orbit, Mode::EyeLevel),
        });
        let top = self.overview.get_untracked().map_or(usize::MAX, |overview| overview.floors.len() - 1);
        self.look.set(Look {
            storey: value("level").and_then(|level| level.parse().ok()).unwrap_or(top).min(top),
            cutaway: value("walls").is_none(),
            veil: named(&VEILS, value("veil")),
            section: numbers("section").first_chunk().map(|&[axis, share]| ((axis as usize).min(2), share)),
        });
        self.measured.set(numbers("measure").as_chunks().0.iter().copied().take(2).collect());
        let tolerance =
            value("tolerance").and_then(|text| text.parse().ok()).filter(|tolerance| (0.1..=50.0).contains(tolerance));
        let what_if = WhatIf { tolerance_mm: tolerance, profile: value("profile").and_then(|name| name.parse().ok()) };
        self.what_if.maybe_update(|tried| std::mem::replace(tried, what_if) != what_if);
        self.listing.search.set(value("search").unwrap_or_default());
        self.listing.only.set(named(&Only::NAMES, value("only")));
        self.listing.grouping.set(named(&Grouping::NAMES, value("by")));
        self.steered.set(numbers("camera").first_chunk().copied().map(Orbit::from_numbers));
        self.aim();
    }

    /// Takes up the view in the URL, and from then on keeps the URL in step. `more` is the page's own part of the query.
    pub fn follow_address(self, more: impl Fn() -> String + 'static) {
        self.restore(&address::query());
        let (path, turns) = (address::path(), StoredValue::new(0));
        Effect::new(move || {
            let query =
                [more(), self.bookmark()].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("&");
            let (url, turn) =
                (if query.is_empty() { path.clone() } else { format!("{path}?{query}") }, turns.get_value() + 1);
            turns.set_value(turn);
            // Browsers limit how often the URL may change.
            address::spawn(async move {
                pause(150).await;
                if turns.get_value() == turn {
                    address::amend(&url);
                }
            });
        });
    }
}
