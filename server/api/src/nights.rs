//! The nightly run and its digest.

use crate::Gate;

wire! {
    pub struct Night {
        pub id: String,
        pub due_at: String,
        pub started_at: String,
        pub finished_at: Option<String>,
        /// Why the webhook or the e-mail has not gone out.
        pub delivery_error: Option<String>,
    }

    pub struct Schedule {
        /// None if the nightly run is off.
        pub cron: Option<String>,
        pub time_zone: String,
        pub next_at: Option<String>,
    }

    /// How a room's findings differ from the last night's.
    #[derive(Default)]
    #[serde(default)]
    pub struct News {
        /// Faults that came or grew with a new model.
        pub from_scene: Vec<String>,
        /// Faults that the last night's model has too, now that the rules or the gate have changed.
        pub from_rules: Vec<String>,
        /// How many faults are gone.
        pub fixed: u64,
        /// Whether an expert had approved the room, which now fails for a new reason.
        pub is_approval_broken: bool,
    }

    pub struct DigestLine {
        pub project: String,
        pub project_name: String,
        pub room_name: String,
        /// None for a watched file that could not be taken in.
        pub revision: Option<String>,
        pub gate: Gate,
        pub error: Option<String>,
        pub news: News,
    }

    pub struct Digest {
        pub night: Night,
        pub rooms: u64,
        pub passed: u64,
        pub failed: u64,
        pub pending: u64,
        /// Rooms that have lost a fault and gained none.
        pub improved: u64,
        /// These are in none of the other lists.
        pub approved_now_failing: Vec<DigestLine>,
        pub scene_worsened: Vec<DigestLine>,
        pub rules_changed: Vec<DigestLine>,
        pub could_not_run: Vec<DigestLine>,
    }
}

impl DigestLine {
    pub fn details(&self) -> Vec<String> {
        let News { from_scene, from_rules, is_approval_broken, .. } = &self.news;
        let cause = |lines: &[String], cause: &str| {
            let told = |line: &String| if *is_approval_broken { format!("{cause}: {line}") } else { line.clone() };
            lines.iter().map(told).collect::<Vec<_>>()
        };
        let mut details =
            [cause(from_scene, "Scene"), cause(from_rules, "Rules"), self.error.iter().cloned().collect()].concat();
        details.extend(details.is_empty().then(|| "It passed when it was approved, and still fails.".into()));
        details
    }
}

impl Digest {
    /// In the order of their urgency.
    pub fn sections(&self) -> [(&'static str, &[DigestLine]); 4] {
        [
            ("Approved, and now failing", &self.approved_now_failing),
            ("Scene worsened", &self.scene_worsened),
            ("Rules changed", &self.rules_changed),
            ("Could not run", &self.could_not_run),
        ]
    }

    pub fn headline(&self) -> String {
        let listed = self.sections().into_iter().filter(|(_, lines)| !lines.is_empty());
        let parts: Vec<String> = listed.map(|(title, lines)| format!("{}: {}", title, lines.len())).collect();
        match (parts.is_empty(), self.pending) {
            (true, 0) => "Nothing broke".into(),
            (true, _) => "Nothing has broken so far".into(),
            (false, _) => parts.join(" · "),
        }
    }
}
