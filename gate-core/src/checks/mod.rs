//! The gate's checks, one to a file, and how their faults become a report's findings.

mod alignment;
mod allowances;
mod causes;
mod clearance;
mod comfort;
mod detached_part;
mod duplicate;
mod fault;
mod flat_standin;
mod floating;
pub mod in_use;
mod intersection;
mod mesh_fault;
mod missing;
mod mount_height;
mod not_grounded;
mod openings;
mod outside_room;
mod relation;
mod scale;
mod shell;
mod size;
mod support;
mod swing;
mod textile_clash;
mod turning;
mod unstable;
mod walkway;

pub use causes::findings;
pub use fault::{Fault, length, name_towards, part_name, span};
pub use size::main_surface;

use crate::parallel;
use crate::report::{Kind, Severity};
use crate::rules::Rules;
use crate::scene::{Object, Scene, tolerance};

/// What a kind of finding means, how it is measured and how to mend it, as Markdown.
pub fn explain(kind: Kind) -> &'static str {
    match kind {
        Kind::Floating => floating::EXPLANATION,
        Kind::DetachedPart => detached_part::EXPLANATION,
        Kind::NotGrounded => not_grounded::EXPLANATION,
        Kind::Intersection => intersection::EXPLANATION,
        Kind::TextileClash => textile_clash::EXPLANATION,
        Kind::Duplicate => duplicate::EXPLANATION,
        Kind::Unstable => unstable::EXPLANATION,
        Kind::Size => size::EXPLANATION,
        Kind::MountHeight => mount_height::EXPLANATION,
        Kind::Scale => scale::EXPLANATION,
        Kind::Alignment => alignment::EXPLANATION,
        Kind::Shell => shell::EXPLANATION,
        Kind::OutsideRoom => outside_room::EXPLANATION,
        Kind::Walkway => walkway::EXPLANATION,
        Kind::Clearance => clearance::EXPLANATION,
        Kind::Swing => swing::EXPLANATION,
        Kind::Relation => relation::EXPLANATION,
        Kind::Missing => missing::EXPLANATION,
        Kind::Comfort => comfort::EXPLANATION,
        Kind::FlatStandin => flat_standin::EXPLANATION,
        Kind::MeshFault => mesh_fault::EXPLANATION,
        Kind::Spec => crate::brief::EXPLANATION,
    }
}

struct Gate<'a> {
    scene: &'a Scene,
    rules: &'a Rules,
    strict: bool,
    /// The tolerances, in metres.
    contact: f64,
    overlap: f64,
    /// For each piece, whether a chain of contacts leads to the shell.
    held: Vec<bool>,
    /// Objects whose first fault makes the later checks meaningless.
    settled: Vec<bool>,
}

impl Gate<'_> {
    /// Runs a check on each object that is no part of the shell and is still in question.
    fn each<T: Send>(&self, check: impl Fn(usize, &Object) -> Option<T> + Sync) -> Vec<T> {
        let open = self
            .scene
            .objects
            .iter()
            .enumerate()
            .filter(|(index, object)| object.shell.is_none() && !self.settled[*index]);
        parallel::filter_map(open, |(index, object)| check(index, object))
    }

    fn settle(&mut self, faults: &[Fault]) {
        faults.iter().filter_map(|fault| fault.object).for_each(|object| self.settled[object] = true);
    }
}

/// The gate's own checks. Also returns, for each object, whether it is a second copy or in the wrong unit.
pub fn run(scene: &Scene, rules: &Rules, strict: bool) -> (Vec<Fault>, Vec<bool>) {
    let mut gate = Gate {
        scene,
        rules,
        strict,
        contact: tolerance(rules.tolerances.contact_mm),
        overlap: tolerance(rules.tolerances.overlap_mm),
        held: support::held(scene),
        settled: vec![false; scene.objects.len()],
    };
    // A second copy has every fault of the first, and needs only deleting.
    let mut faults = duplicate::check(&gate);
    gate.settle(&faults);
    let clashes = intersection::check(&gate);
    let adrift = support::adrift(&gate);
    faults.extend(floating::check(&gate, &adrift));

    let mut sizes = scale::check(&gate);
    gate.settle(&sizes);
    let set_aside = gate.settled.clone();
    sizes.extend(size::check(&gate));
    sizes.extend(mount_height::check(&gate));
    if scene.wrong_unit.as_ref().is_some_and(|unit| unit.name.is_none()) {
        // The factor is only roughly right, and so is every size.
        sizes.iter_mut().for_each(|fault| fault.severity = fault.severity.max(Severity::Warning));
    }
    faults.extend(sizes);
    faults.extend(scale::of_scene(scene));
    faults.extend(detached_part::check(&gate, &adrift));
    faults.extend(alignment::check(&gate));

    let not_grounded = not_grounded::check(&gate);
    // What is wedged in something, or is not on its feet, has no balance to judge.
    gate.settle(&not_grounded);
    faults.extend(not_grounded);
    for clash in clashes.iter().filter(|clash| !clash.is_shallow_seat) {
        gate.settle(std::slice::from_ref(&clash.fault));
    }
    faults.extend(clashes.into_iter().map(|clash| clash.fault));
    faults.extend(unstable::check(&gate));
    (faults, set_aside)
}
