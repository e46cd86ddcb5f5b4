//! Which object of an earlier report is which object now.

use std::collections::{BTreeMap, BTreeSet};

use parry3d::glamx::DVec3;

use super::{ObjectEntry, Report};

/// By the earlier key: the object now, or `None` if it is gone.
pub type Counterparts<'a> = BTreeMap<&'a str, Option<&'a ObjectEntry>>;

/// What two objects must have in common to be the same one, strongest first.
const EVIDENCE: [fn(&ObjectEntry) -> Option<String>; 5] = [
    |object| object.twins.is_none().then(|| object.key.clone()),
    |object| object.twins.clone(),
    // Renamed, or its last twin has gone or its first one come.
    |object| Some(format!("{:?}", object.centre)),
    |object| Some(object.name.clone()),
    |object| Some(object.key.clone()),
];

pub fn counterparts<'a>(earlier: &'a Report, now: &'a Report) -> Counterparts<'a> {
    let mut found: Counterparts = earlier.objects.iter().map(|object| (object.key.as_str(), None)).collect();
    let mut taken = BTreeSet::new();
    for evidence in EVIDENCE {
        let mut alike: BTreeMap<String, [Vec<&ObjectEntry>; 2]> = BTreeMap::new();
        let before = earlier.objects.iter().filter(|object| found[object.key.as_str()].is_none());
        let after = now.objects.iter().filter(|object| !taken.contains(&object.key));
        for (side, object) in before.map(|object| (0, object)).chain(after.map(|object| (1, object))) {
            if let Some(shared) = evidence(object) {
                alike.entry(shared).or_default()[side].push(object);
            }
        }
        for [before, after] in alike.into_values() {
            for (before, after) in pair_by_nearness(before, after, |object| object.centre) {
                found.insert(&before.key, Some(after));
                taken.insert(&after.key);
            }
        }
    }
    found
}

/// Those that have moved least choose first, so one that was removed cannot take its neighbour's counterpart.
pub(super) fn pair_by_nearness<T: Copy>(before: Vec<T>, after: Vec<T>, place: impl Fn(T) -> [f64; 3]) -> Vec<(T, T)> {
    // Most have not moved at all, and pairing those first keeps the search below small.
    let mut unmoved: BTreeMap<[u64; 3], Vec<T>> = BTreeMap::new();
    for &item in after.iter().rev() {
        unmoved.entry(place(item).map(f64::to_bits)).or_default().push(item);
    }
    let (mut pairs, mut moved) = (Vec::new(), Vec::new());
    for item in before {
        match unmoved.get_mut(&place(item).map(f64::to_bits)).and_then(Vec::pop) {
            Some(same) => pairs.push((item, same)),
            None => moved.push(item),
        }
    }
    let mut free: Vec<T> = unmoved.into_values().flatten().collect();
    let nearest = |item: T, free: &[T]| {
        let distances = free.iter().map(|&other| DVec3::from(place(item)).distance(place(other).into()));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    };
    moved.sort_by_cached_key(|&item| nearest(item, &free).map(|(_, distance)| distance.to_bits()));
    pairs.extend(moved.into_iter().map_while(|item| Some((item, free.swap_remove(nearest(item, &free)?.0)))));
    pairs
}
