//! Objects from names, for scenes with one node per part. Names propose and proximity confirms.

use std::collections::{BTreeMap, BTreeSet};

use super::{Evidence, REACH, Standing, Unit, clusters};
use crate::geometry::{Aabb, boxes};
use crate::rules::Mount;
use crate::scene::Label;
use crate::sets::Sets;

struct Member<'a> {
    unit: Unit,
    label: &'a Label,
    bounds: Aabb,
}

/// `loose` has one unit for each cluster of pieces in a node.
pub fn units(evidence: &Evidence, loose: Vec<Unit>) -> Vec<Unit> {
    let shell_nodes = evidence.pieces.iter().filter(|piece| piece.shell.is_some()).filter_map(|piece| piece.node());
    // A word that also begins the names of walls is a room's.
    let rooms: BTreeSet<&str> = shell_nodes.filter_map(|node| evidence.labels[node].stem.split(' ').next()).collect();
    let mut families: BTreeMap<(&str, Option<usize>), Vec<Member>> = BTreeMap::new();
    let mut units = Vec::new();
    for (node, unit) in loose.into_iter().filter_map(|unit| Some((unit.node?, unit))) {
        let member = Member { bounds: evidence.pieces.bounds(&unit.pieces), label: &evidence.labels[node], unit };
        let stem = member.label.stem.as_str();
        if stem.is_empty() || member.label.class().is_none() && rooms.contains(stem.trim_end()) {
            units.push(merge(evidence, &[&member]));
        } else {
            families.entry((stem, evidence.nodes[node].parent)).or_default().push(member);
        }
    }
    for family in families.values() {
        let mut variants: BTreeMap<&str, Vec<&Member>> = BTreeMap::new();
        family.iter().for_each(|member| variants.entry(&member.label.variant).or_default().push(member));
        let near = variants.values().flat_map(|members| neighbours(evidence, members));
        let objects: Vec<Vec<&Member>> = near.flat_map(|members| separate(evidence, members)).collect();
        units.extend(adopt_parts(evidence, objects).iter().map(|members| merge(evidence, members)));
    }
    units
}

/// Known parts belong together when they are near, unknown ones only when they touch.
fn neighbours<'a>(evidence: &Evidence, members: &[&'a Member<'a>]) -> Vec<Vec<&'a Member<'a>>> {
    let touch = |a: &Member, b: &Member| {
        let is_of_b = |piece| b.unit.pieces.binary_search(&piece).is_ok();
        a.unit.pieces.iter().any(|&piece| evidence.contacts.of(piece).any(is_of_b))
    };
    let mut sets = Sets::new(members.len());
    boxes::close_pairs(&members.iter().map(|member| member.bounds).collect::<Vec<_>>(), REACH, |a, b| {
        let (first, second) = (members[a], members[b]);
        let are_assemblies = first.unit.pieces.len() > 2 && second.unit.pieces.len() > 2 && evidence.has_shell;
        if !first.label.is_unsure && !second.label.is_unsure || !are_assemblies && touch(first, second) {
            sets.join(a, b);
        }
    });
    sets.groups().into_iter().map(|group| group.into_iter().map(|index| members[index]).collect()).collect()
}

/// Too small or too thin for its class, like the legs of a chair whose every part is called `chair`.
fn is_too_slight(evidence: &Evidence, unit: &Unit) -> bool {
    let Some(class) = unit.class.filter(|&class| evidence.classes.mount(class) == Some(Mount::Floor)) else {
        return false;
    };
    let (plan, height) = (evidence.pieces.plan(&unit.pieces), evidence.pieces.bounds(&unit.pieces).extents().y);
    let is_thin =
        plan.width.min(height) < 0.15 * plan.length.max(height) && evidence.classes.is(Some(class), "furniture");
    unit.pieces.len() == 1
        && (is_thin
            || plan.length.max(height) < 0.6 * evidence.classes.longest_side(class).map_or(0.0, |range| range[0]))
}

/// Splits neighbours of one name into objects: `chair_seat` and `chair_seat.001` side by side are two chairs.
fn separate<'a>(evidence: &Evidence, members: Vec<&'a Member<'a>>) -> Vec<Vec<&'a Member<'a>>> {
    let mut by_part: BTreeMap<&str, Vec<&Member>> = BTreeMap::new();
    members.iter().for_each(|member| by_part.entry(&member.label.part).or_default().push(member));
    let wholes = by_part.get("").into_iter().flatten().filter(|member| !is_too_slight(evidence, &member.unit));
    let wholes: Vec<&Member> = wholes.copied().collect();
    if by_part.len() == 1 && (wholes.len() == members.len() || !members[0].label.part.is_empty()) {
        return members.into_iter().map(|member| vec![member]).collect();
    }
    let count = by_part.values().map(Vec::len).min().unwrap_or(1);
    let seeds = if !wholes.is_empty() {
        wholes
    } else {
        // Two of every part can be one object too, but then none of them is a broad body, seat or top.
        let width = |member: &Member| evidence.pieces.plan(&member.unit.pieces).width;
        let all: Vec<usize> = members.iter().flat_map(|member| member.unit.pieces.iter().copied()).collect();
        let rarest =
            || by_part.iter().filter(|(part, list)| list.len() == count && !part.is_empty()).map(|(_, list)| list);
        let is_repeated = rarest().count() > 1 || by_part.values().all(|list| list.len() % count == 0);
        let broadest = rarest().max_by(|a, b| width(a[0]).total_cmp(&width(b[0])));
        let is_broad = |seeds: &&Vec<&Member>| {
            count > 1 && is_repeated && width(seeds[0]) >= 0.2 * evidence.pieces.plan(&all).width
        };
        broadest.filter(is_broad).cloned().unwrap_or_default()
    };
    if seeds.len() < 2 {
        return vec![members];
    }
    by_numbers(&members, seeds.len()).unwrap_or_else(|| by_distance(&members, &seeds))
}

/// The split that the names' numbers give, if it makes `count` objects that each hang together.
fn by_numbers<'a>(members: &[&'a Member<'a>], count: usize) -> Option<Vec<Vec<&'a Member<'a>>>> {
    let tags: [fn(&Label) -> &str; 3] =
        [|label| &label.copy, |label| label.index.split(' ').next().unwrap_or(""), |label| &label.index];
    tags.into_iter().find_map(|tag| {
        let mut objects: BTreeMap<&str, Vec<&Member>> = BTreeMap::new();
        members.iter().for_each(|member| objects.entry(tag(member.label)).or_default().push(member));
        let is_one = |object: &Vec<&Member>| clusters(&object.iter().map(|m| m.bounds).collect::<Vec<_>>()).len() == 1;
        (objects.len() == count && objects.values().all(is_one)).then(|| objects.into_values().collect())
    })
}

/// Gives each part to the nearest seed; between seeds equally near, to the one that has fewest of that part.
fn by_distance<'a>(members: &[&'a Member<'a>], seeds: &[&'a Member<'a>]) -> Vec<Vec<&'a Member<'a>>> {
    let tree = boxes::tree(seeds.iter().map(|seed| seed.bounds));
    let mut objects: Vec<Vec<&Member>> = seeds.iter().map(|&seed| vec![seed]).collect();
    let is_seed: BTreeSet<usize> = seeds.iter().map(|seed| seed.unit.pieces[0]).collect();
    for &member in members.iter().filter(|member| !is_seed.contains(&member.unit.pieces[0])) {
        let gap = |seed: u32| boxes::gap(&seeds[seed as usize].bounds, &member.bounds);
        let least =
            tree.find_best(f64::MAX, |node, _| boxes::gap(&node.aabb(), &member.bounds), |seed, _| Some(gap(seed)));
        let reach = least.map_or(0.0, |(_, gap)| gap) + 0.002;
        let rank = |&seed: &u32| {
            let object = &objects[seed as usize];
            let twins = object.iter().filter(|other| {
                other.label.part == member.label.part && boxes::coincide(&other.bounds, &member.bounds, 0.002)
            });
            let apart = crate::geometry::flat(object[0].bounds.center() - member.bounds.center()).length();
            (twins.count(), (apart * 1000.0) as u64, seed)
        };
        let region = boxes::grown(&member.bounds, reach);
        let chosen = tree.intersect_aabb(&region).filter(|&seed| gap(seed) <= reach).min_by_key(rank);
        objects[chosen.unwrap_or_default() as usize].push(member);
    }
    objects
}

/// Lets a lone part whose number or side came first, such as `sofa_L_arm`, join the object beside it.
fn adopt_parts<'a>(evidence: &Evidence, mut objects: Vec<Vec<&'a Member<'a>>>) -> Vec<Vec<&'a Member<'a>>> {
    let is_lone_part = |object: &[&Member]| match object {
        [only] => !only.label.is_unsure && (!only.label.part.is_empty() || is_too_slight(evidence, &only.unit)),
        _ => false,
    };
    let bounds: Vec<Aabb> = objects.iter().map(|object| boxes::around(object.iter().map(|m| m.bounds))).collect();
    let is_lone: Vec<bool> = objects.iter().map(|object| is_lone_part(object)).collect();
    let mut pairs = Vec::new();
    boxes::close_pairs(&bounds, REACH, |a, b| pairs.push((boxes::gap(&bounds[a], &bounds[b]), a, b)));
    pairs.sort_by(|x, y| x.0.total_cmp(&y.0).then((x.1, x.2).cmp(&(y.1, y.2))));
    let (mut sets, mut has_object) = (Sets::new(objects.len()), is_lone.iter().map(|lone| !lone).collect::<Vec<_>>());
    for (_, a, b) in pairs {
        let are_alike = is_lone[a]
            && is_lone[b]
            && objects[a][0].label.part == objects[b][0].label.part
            && !objects[a][0].label.part.is_empty();
        let (a, b) = (sets.root(a), sets.root(b));
        if !(are_alike || has_object[a] && has_object[b]) {
            has_object[sets.join(a, b)] = has_object[a] || has_object[b];
        }
    }
    let gather = |group: Vec<usize>| group.into_iter().flat_map(|index| std::mem::take(&mut objects[index])).collect();
    sets.groups().into_iter().map(gather).collect()
}

fn merge(evidence: &Evidence, members: &[&Member]) -> Unit {
    let pieces: Vec<usize> = members.iter().flat_map(|member| member.unit.pieces.iter().copied()).collect();
    let rank = |member: &&&Member| {
        (
            !member.label.is_unsure,
            member.label.part.is_empty(),
            (evidence.pieces.area(&member.unit.pieces) * 1e6) as u64,
        )
    };
    let lead = members.iter().max_by_key(rank).unwrap_or(&members[0]);
    let label = lead.label;
    // A `plant_pot` by itself is a pot.
    let lone_container =
        label.part_class.filter(|&class| members.len() == 1 && evidence.classes.is(Some(class), "container"));
    let class = lone_container.or_else(|| evidence.class_for(label, &pieces));
    let is_assembly =
        evidence.has_shell && (members.len() > 1 || pieces.len() > 1 + usize::from(label.stem.is_empty()));
    let is_named_part = members.len() == 1 && !label.part.is_empty() && !label.is_unsure;
    let standing = if is_assembly && !is_named_part || class.is_some() && (members.len() > 1 || label.part.is_empty()) {
        Standing::Whole
    } else if label.stem.is_empty() || is_named_part && label.part_class.is_none() {
        Standing::Fragment
    } else {
        Standing::Named
    };
    let copy = if label.copy.is_empty() { String::new() } else { format!(".{}", label.copy) };
    let title = (members.len() > 1).then(|| format!("{}{copy}", label.title));
    Unit { pieces, node: lead.unit.node, class, standing, title }
}
