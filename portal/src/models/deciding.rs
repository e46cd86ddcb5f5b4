//! Deciding findings, singly or in bulk, and taking that back.

use std::collections::{BTreeMap, BTreeSet};

use api::{Decision, NewDecision, Ruling};
use gate_core::report::{Severity, counted};
use leptos::prelude::*;

use super::{Desk, address, http, notices, pause, words};

#[derive(Clone, Copy)]
pub struct Deciding {
    desk: Desk,
    /// The server's, with those that this page has made since it last asked.
    pub decisions: RwSignal<BTreeMap<String, Decision>>,
    /// The ids of the leads that are ticked for a decision in bulk.
    pub ticked: RwSignal<BTreeSet<String>>,
    /// A waiver that waits for its reason.
    pub asking: RwSignal<Option<Vec<NewDecision>>>,
    /// What would take back each decision, the latest last.
    undo: StoredValue<Vec<Vec<NewDecision>>>,
    is_sending: StoredValue<bool>,
    pub undo_last: Option<Callback<()>>,
}

impl Deciding {
    pub fn new(desk: Desk) -> Self {
        let mut deciding = Self {
            desk,
            decisions: RwSignal::default(),
            ticked: RwSignal::default(),
            asking: RwSignal::new(None),
            undo: StoredValue::default(),
            is_sending: StoredValue::new(false),
            undo_last: None,
        };
        deciding.undo_last = Some(Callback::new(move |()| deciding.take_back()));
        Effect::new(move || deciding.learn(&desk.decisions.get().unwrap_or_default()));
        Effect::new(move |_| {
            let (checked, decisions) = (desk.review.checked.get()?, deciding.decisions.read());
            let holds = |decision: &&Decision| {
                decision.ruling != Ruling::Open
                    && checked.finding(&decision.finding).is_some_and(|finding| !decision.has_lapsed(finding))
            };
            desk.review
                .listing
                .decided
                .set(decisions.values().filter(holds).map(|decision| decision.finding.clone()).collect());
            Some(())
        });
        deciding
    }

    fn learn(self, decisions: &[Decision]) {
        self.decisions.update(|known| {
            for decision in decisions {
                if known.get(&decision.finding).is_none_or(|known| known.version < decision.version) {
                    known.insert(decision.finding.clone(), decision.clone());
                }
            }
        });
    }

    /// The ticked findings, else the chosen one; each with those that share its cause. A tolerance that is only being
    /// tried gives none.
    pub fn targets(self) -> Vec<String> {
        let review = self.desk.review;
        let Some(checked) = review.checked.get().filter(|_| review.what_if.get().is_none()) else { return Vec::new() };
        let leads =
            if self.ticked.read().is_empty() { review.selected.get().into_iter().collect() } else { self.ticked.get() };
        let is_fault = |id: &String| {
            checked.finding(id).is_some_and(|finding| finding.severity != Severity::Info || finding.waived.is_some())
        };
        leads
            .iter()
            .flat_map(|lead| checked.with_followers(lead))
            .filter(is_fault)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub fn tick(self, id: &str) {
        self.ticked.update(|ticked| _ = ticked.remove(id) || ticked.insert(id.into()));
    }

    /// A waiver first asks for its reason.
    pub fn decide(self, ruling: Ruling) {
        let known = self.decisions.get_untracked();
        let change = |finding: String| {
            let seen = known.get(&finding).map_or(0, |decision| decision.version);
            NewDecision { finding, ruling, reason: String::new(), seen, measured_mm: None }
        };
        match untrack(|| self.targets()).into_iter().map(change).collect::<Vec<_>>() {
            changes if changes.is_empty() => {}
            changes if ruling == Ruling::Waived => self.asking.set(Some(changes)),
            changes => self.commit(changes),
        }
    }

    pub fn waive(self, reason: &str) {
        if let Some(changes) = self.asking.try_update(Option::take).flatten() {
            self.commit(changes.into_iter().map(|change| NewDecision { reason: reason.into(), ..change }).collect());
        }
    }

    /// The next finding is shown at once, and the server is told meanwhile.
    fn commit(self, changes: Vec<NewDecision>) {
        let (known, ruling) = (self.decisions.get_untracked(), changes[0].ruling);
        if self.ticked.try_update(std::mem::take).is_some_and(|ticked| ticked.is_empty()) && ruling != Ruling::Open {
            self.desk.review.step(1);
        }
        self.in_turn(async move {
            let made = self.send(&changes).await?;
            let reversal = |made: &Decision| {
                let before = known.get(&made.finding);
                NewDecision {
                    finding: made.finding.clone(),
                    ruling: before.map_or(Ruling::Open, |before| before.ruling),
                    reason: before.map(|before| before.reason.clone()).unwrap_or_default(),
                    seen: made.version,
                    measured_mm: before.map(|before| before.measured_mm),
                }
            };
            self.undo.write_value().push(made.iter().map(reversal).collect());
            notices::tell(
                format!("{}: {}", words::ruling(ruling), counted(made.len() as u64, "finding")),
                false,
                self.undo_last,
            );
            Ok(())
        });
    }

    pub fn take_back(self) {
        self.in_turn(async move {
            let Some(reversals) = self.undo.write_value().pop() else { return Ok(()) };
            for made in self.send(&reversals).await? {
                // An earlier step on the same finding now follows this one.
                let mut undo = self.undo.write_value();
                let earlier = undo.iter_mut().rev().flatten().find(|earlier| earlier.finding == made.finding);
                if let Some(earlier) = earlier.filter(|earlier| earlier.seen + 2 <= made.version) {
                    earlier.seen = made.version;
                }
            }
            self.desk.review.select(Some(reversals[0].finding.clone()));
            notices::tell("Undone".into(), false, None);
            Ok(())
        });
    }

    /// So that an undo never overtakes what it undoes.
    fn in_turn(self, work: impl Future<Output = http::Answer<()>> + 'static) {
        address::spawn(async move {
            while self.is_sending.get_value() {
                pause(10).await;
            }
            self.is_sending.set_value(true);
            work.await.unwrap_or_else(|failure| notices::fail(&failure.message));
            self.is_sending.set_value(false);
            self.desk.live.refresh();
        });
    }

    async fn send(self, changes: &Vec<NewDecision>) -> http::Answer<Vec<Decision>> {
        let made: Vec<Decision> = http::ask("POST", &self.desk.path("/decisions"), changes).await?;
        self.learn(&made);
        Ok(made)
    }
}
