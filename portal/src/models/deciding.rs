//! Deciding findings, singly or in bulk, and taking that back.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use api::{Decision, NewDecision, Ruling};
use gate_core::report::{Severity, counted};
use leptos::prelude::*;

use super::{Desk, http, notices, outbox, words};

/// What this page has done.
#[derive(Default)]
struct History {
    /// By the finding and the version that each replaced.
    made: BTreeMap<(String, u64), Decision>,
    /// What would take back each step, the latest last.
    undo: Vec<Vec<NewDecision>>,
}

impl History {
    /// The last of this page's own decisions that have followed the version which was seen. They are no conflict.
    fn own_since(&self, change: &NewDecision) -> Option<&Decision> {
        let after = |version: u64| self.made.get(&(change.finding.clone(), version));
        std::iter::successors(after(change.seen), |own| after(own.version)).last()
    }
}

async fn send(history: &RefCell<History>, path: &str, mut changes: Vec<NewDecision>) -> http::Answer<Vec<Decision>> {
    for change in &mut changes {
        change.seen = history.borrow().own_since(change).map_or(change.seen, |own| own.version);
    }
    let made: Vec<Decision> = http::ask("POST", path, &changes).await?;
    history.borrow_mut().made.extend(made.iter().map(|own| ((own.finding.clone(), own.version - 1), own.clone())));
    Ok(made)
}

#[derive(Clone, Copy)]
pub struct Deciding {
    desk: Desk,
    /// The server's, with those that this page has made since it last asked.
    pub decisions: RwSignal<BTreeMap<String, Decision>>,
    /// The ids of the leads that are ticked for a decision in bulk.
    pub ticked: RwSignal<BTreeSet<String>>,
    /// A waiver that waits for its reason.
    pub asking: RwSignal<Option<Vec<NewDecision>>>,
    history: StoredValue<Rc<RefCell<History>>, LocalStorage>,
    pub undo_last: Option<Callback<()>>,
}

impl Deciding {
    pub fn new(desk: Desk) -> Self {
        let mut deciding = Self {
            desk,
            decisions: RwSignal::default(),
            ticked: RwSignal::default(),
            asking: RwSignal::new(None),
            history: StoredValue::new_local(Rc::default()),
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
        let Some(checked) = review.checked.get().filter(|_| review.what_if.get().is_nothing()) else {
            return Vec::new();
        };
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
        let (history, path) = (self.history.get_value(), self.desk.path("/decisions"));
        let sending = async move {
            let made = send(&history, &path, changes).await?;
            let mut history = history.borrow_mut();
            let reversal = |made: &Decision| {
                let own =
                    made.version.checked_sub(2).and_then(|version| history.made.get(&(made.finding.clone(), version)));
                let before = own.or(known.get(&made.finding));
                NewDecision {
                    finding: made.finding.clone(),
                    ruling: before.map_or(Ruling::Open, |before| before.ruling),
                    reason: before.map(|before| before.reason.clone()).unwrap_or_default(),
                    seen: made.version,
                    measured_mm: before.map(|before| before.measured_mm),
                }
            };
            let reversals = made.iter().map(reversal).collect();
            history.undo.push(reversals);
            Ok(made)
        };
        outbox::post(sending, move |made| {
            self.desk.live.refresh();
            let Some(made) = made else { return };
            self.learn(&made);
            notices::tell(
                format!("{}: {}", words::ruling(ruling), counted(made.len() as u64, "finding")),
                false,
                self.undo_last,
            );
        });
    }

    pub fn take_back(self) {
        let (history, path) = (self.history.get_value(), self.desk.path("/decisions"));
        let sending = async move {
            let Some(reversals) = history.borrow_mut().undo.pop() else { return Ok(Vec::new()) };
            send(&history, &path, reversals).await
        };
        outbox::post(sending, move |made| {
            self.desk.live.refresh();
            let Some(made) = made.filter(|made| !made.is_empty()) else { return };
            self.learn(&made);
            self.desk.review.select(Some(made[0].finding.clone()));
            notices::tell("Undone".into(), false, None);
        });
    }
}
