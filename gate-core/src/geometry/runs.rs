//! Searches among a body's runs of triangles. The tree over them is built when it is first needed.

use std::ops::Range;

use parry3d::either::Either;
use parry3d::partitioning::{Bvh, BvhNode};

use super::{Aabb, Body, boxes};

impl Body {
    /// Runs to a leaf of the tree. Most fine meshes are asked a few questions, so building costs more than asking.
    fn leaf_size(&self) -> usize {
        if self.runs.len() > 128 { 8 } else { 1 }
    }

    fn leaf(&self, leaf: u32) -> Range<u32> {
        let size = self.leaf_size() as u32;
        leaf * size..(self.runs.len() as u32).min((leaf + 1) * size)
    }

    fn tree(&self) -> &Bvh {
        let leaves = || self.runs.chunks(self.leaf_size()).map(|runs| boxes::around(runs.iter().copied()));
        self.tree.get_or_init(|| boxes::tree(leaves()))
    }

    /// The runs whose boxes pass `test`, which must also pass every box that holds one that does.
    pub(super) fn runs_where(&self, test: impl Fn(&Aabb) -> bool + Copy) -> impl Iterator<Item = u32> {
        const FEW: usize = 8;
        let candidates = if self.runs.len() <= FEW {
            Either::Left(0..self.runs.len() as u32)
        } else {
            Either::Right(self.tree().leaves(move |node| test(&node.aabb())).flat_map(|leaf| self.leaf(leaf)))
        };
        candidates.filter(move |&run| test(&self.runs[run as usize]))
    }

    /// The runs that meet `region`, for a question asked once: looking at each is cheaper than building the tree.
    pub(super) fn runs_in(&self, region: Aabb) -> impl Iterator<Item = u32> {
        let meets = move |aabb: &Aabb| boxes::gap_squared(aabb, &region) == 0.0;
        if self.runs.len() > 1024 {
            Either::Left(self.runs_where(meets))
        } else {
            Either::Right((0..self.runs.len() as u32).filter(move |&run| meets(&self.runs[run as usize])))
        }
    }

    /// The cheapest of what `measure` finds in a run, if it is under `limit`. No run costs less than its box's `bound`.
    pub(super) fn best_of_runs<T: Copy>(
        &self,
        limit: f64,
        bound: impl Fn(&Aabb) -> f64,
        measure: impl Fn(u32, f64) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let in_leaf = |leaf: u32, limit: f64| {
            self.leaf(leaf).fold(None, |best: Option<(f64, T)>, run| {
                let limit = best.map_or(limit, |(cost, _)| cost);
                let found = (bound(&self.runs[run as usize]) < limit).then(|| measure(run, limit)).flatten();
                found.filter(|&(cost, _)| cost < limit).or(best)
            })
        };
        self.tree().find_best(limit, |node: &BvhNode, _| bound(&node.aabb()), in_leaf).map(|(_, found)| found)
    }
}
