//! Mistakes in `roomgate.toml` that its types do not rule out.

use std::collections::BTreeSet;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Problem, did_you_mean};
use super::{CheckSettings, OpeningMeasure, Relation, Room, Rules, Scope, TurningShape, Waiver, Words, check_scale};
use crate::report::Kind;

type Checked = Result<(), Problem>;

/// Checks each number, pair and point by what its key says that it is.
pub fn numbers(table: &DeTable) -> Checked {
    table.iter().try_for_each(|(key, value)| numbers_under(key.get_ref(), value, 0))
}

fn numbers_under(key: &str, value: &Spanned<DeValue>, depth: usize) -> Checked {
    let fail = |what: &str| Err(Problem::new(value.span(), format!("`{key}` {what}")));
    match value.get_ref() {
        DeValue::Table(table) => numbers(table),
        DeValue::Array(items) => {
            let (length, form) = match (key, depth) {
                ("longest_side_mm" | "heights", 0) => (2, "must be [least, greatest]"),
                ("ranges_mm", 1) => (2, "must be a list of [least, greatest]"),
                ("box", 0) => (2, "must be two corners, each [x, y, z]"),
                ("box", 1) => (3, "must be two corners, each [x, y, z]"),
                ("polygon", 1) => (2, "must be a list of corners, each [x, z]"),
                _ => (items.len(), ""),
            };
            if items.len() != length {
                return fail(form);
            }
            items.iter().try_for_each(|item| numbers_under(key, item, depth + 1))?;
            let is_range = form.contains("least");
            match (is_range, &items[..]) {
                (true, [least, greatest]) if number(least).zip(number(greatest)).is_some_and(|(a, b)| a > b) => {
                    fail("has a reversed range: the least value comes first")
                }
                _ => Ok(()),
            }
        }
        _ => match number(value) {
            Some(number) if !number.is_finite() => fail("must be a finite number"),
            Some(_) if key == "ranges_mm" && depth < 2 => fail("must be a list of ranges, as in [[420, 490]]"),
            Some(number) if number < 0.0 && key.ends_with("_mm") && key != "measured_mm" => fail("cannot be negative"),
            Some(number) if key.ends_with("degrees") && !(0.0..=180.0).contains(&number) => {
                fail("must be from 0 to 180")
            }
            Some(number) if key.ends_with("_share") && !(0.0..=1.0).contains(&number) => fail("must be from 0 to 1"),
            _ => Ok(()),
        },
    }
}

fn number(value: &Spanned<DeValue>) -> Option<f64> {
    match value.get_ref() {
        DeValue::Float(float) => float.as_str().parse().ok(),
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64),
        _ => None,
    }
}

/// A place in the user's file. Stepping to something that only the built-in rules have stays put.
#[derive(Clone, Copy)]
struct Place<'a> {
    value: &'a Spanned<DeValue<'a>>,
    is_written: bool,
}

impl<'a> Place<'a> {
    fn step(self, to: Option<&'a Spanned<DeValue<'a>>>) -> Self {
        let to = to.filter(|_| self.is_written);
        Self { value: to.unwrap_or(self.value), is_written: to.is_some() }
    }

    fn at(self, key: &str) -> Self {
        self.step(self.value.get_ref().get(key))
    }

    fn nth(self, index: usize) -> Self {
        self.step(self.value.get_ref().get(index))
    }

    fn item(self, text: &str) -> Self {
        let items = self.value.get_ref().as_array();
        self.step(items.and_then(|items| items.iter().find(|item| item.get_ref().as_str() == Some(text))))
    }

    fn require(self, holds: bool, message: impl Into<String>) -> Checked {
        if holds { Ok(()) } else { Err(Problem::new(self.value.span(), message)) }
    }
}

/// Checks the merged rules, and blames what `written` says.
pub fn meaning(rules: &Rules, check: &CheckSettings, written: &Spanned<DeTable>) -> Checked {
    let root = Spanned::new(written.span(), DeValue::Table(written.get_ref().clone()));
    let file = Place { value: &root, is_written: true };
    if let Some(Err(why)) = check.scale.map(check_scale) {
        return file.at("check").at("scale").require(false, why);
    }
    for (name, class) in &rules.classes {
        let place = file.at("classes").at(name);
        known_classes(rules, &class.is, place.at("is"))?;
        known_classes(rules, &class.parts, place.at("parts"))?;
        // The built-in classes have no cycle, so any cycle passes through a step that the user wrote.
        for broader in class.is.iter().filter(|broader| place.at("is").item(broader).is_written) {
            let message = format!("`is` goes round in a cycle: `{name}` is `{broader}`, which is `{name}`");
            place.at("is").item(broader).require(!is_a(rules, broader, name), message)?;
        }
    }
    named_rules(rules, file)?;
    for (name, allowance) in &rules.allowances {
        let place = file.at("allowances").at(name);
        some_known_classes(rules, &allowance.classes, place.at("classes"))?;
        some_known_classes(rules, &allowance.into, place.at("into"))?;
    }
    for (index, group) in rules.groups.iter().enumerate() {
        let place = file.at("groups").nth(index);
        place.at("nodes").require(!group.nodes.is_empty(), "a group needs at least one name in `nodes`")?;
        known_classes(rules, group.class.as_slice(), place.at("class"))?;
    }
    for (name, room) in &rules.rooms {
        sound_room(name, room, file.at("rooms").at(name))?;
    }
    rules.waivers.iter().enumerate().try_for_each(|(index, waiver)| sound_waiver(waiver, file.at("waivers").nth(index)))
}

fn named_rules(rules: &Rules, file: Place) -> Checked {
    let place = |scope: Scope| file.at(scope.section).at(scope.name);
    for scope in rules.scopes() {
        let classes = place(scope).at("classes");
        match scope.section {
            "turning" | "faults" => known_classes(rules, scope.classes, classes),
            "missing" => known_things(rules, scope.classes, classes),
            "relations" if !scope.classes.is_empty() => known_things(rules, scope.classes, classes),
            _ => some_known_classes(rules, scope.classes, classes),
        }?;
        known_classes(rules, scope.except, place(scope).at("except"))?;
    }
    const NEEDS_RANGE: &str = "the rule needs at least one range in `ranges_mm`, or `least_mm`";
    for (scope, rule) in rules.sizes().chain(rules.comfort()) {
        place(scope).at("ranges_mm").require(!rule.ranges_mm.is_empty() || rule.least_mm.is_some(), NEEDS_RANGE)?;
    }
    for (scope, rule) in rules.turning() {
        place(scope).at("shapes").require(!rule.shapes.is_empty(), "`shapes` needs `square`, `circle` or `t`")?;
        let has_arm = !rule.shapes.contains(&TurningShape::T) || rule.arm_mm.is_some_and(|arm| arm < rule.size_mm);
        place(scope).require(has_arm, "a `t` needs an `arm_mm` that is less than its `size_mm`")?;
    }
    for (scope, rule) in rules.clearances() {
        known_classes(rules, &rule.ignore, place(scope).at("ignore"))?;
    }
    for (scope, rule) in rules.openings() {
        match rule.measure {
            OpeningMeasure::Covered => place(scope).require(rule.most_share.is_some(), "`covered` needs `most_share`"),
            _ => {
                place(scope).require(rule.least_mm.or(rule.most_mm).is_some(), "the rule needs `least_mm` or `most_mm`")
            }
        }?;
    }
    for (scope, rule) in rules.swings() {
        known_classes(rules, &rule.clear_of, place(scope).at("clear_of"))?;
        place(scope).require(rule.degrees.is_some() || rule.outward, "the rule needs `degrees` or `outward`")?;
        place(scope).at("outward").require(!rule.outward || !rule.rooms.is_empty(), "`outward` needs `rooms`")?;
    }
    for (scope, rule) in rules.relations() {
        let (place, has_range) = (place(scope), !rule.ranges_mm.is_empty() || rule.least_mm.is_some());
        known_things(rules, &rule.of, place.at("of"))?;
        known_classes(rules, &rule.except_of, place.at("except_of"))?;
        place.at("is").require(!rule.is.needs_other() || !rule.of.is_empty(), "this relation needs `of`")?;
        place
            .at("of")
            .require(rule.is != Relation::InTriangle || rule.of.len() == 2, "a triangle needs two classes in `of`")?;
        place.at("is").require(has_range || !rule.is.needs_range(), NEEDS_RANGE)?;
        let is_fit = matches!(rule.kind, None | Some(Kind::Relation | Kind::Comfort | Kind::Clearance | Kind::Missing));
        place.at("kind").require(is_fit, "`kind` is relation, comfort, clearance or missing")?;
    }
    for (scope, rule) in rules.missing() {
        known_things(rules, &rule.needs, place(scope).at("needs"))?;
        place(scope).at("needs").require(!rule.needs.is_empty(), "`needs` is empty")?;
        place(scope)
            .require(!rule.classes.is_empty() || !rule.rooms.is_empty(), "the rule needs `rooms` or `classes`")?;
    }
    Ok(())
}

/// Classes, or words for parts.
fn known_things(rules: &Rules, names: &[String], place: Place) -> Checked {
    let Words { parts, feet, handles, hinges, frames, working_parts, fixings, .. } = &rules.words;
    let is_part = |name: &&String| {
        [parts, feet, handles, hinges, frames, working_parts, fixings].iter().any(|list| list.contains(name))
    };
    known_classes(rules, &names.iter().filter(|name| !is_part(name)).cloned().collect::<Vec<_>>(), place)
}

fn known_classes(rules: &Rules, names: &[String], place: Place) -> Checked {
    let Some(unknown) = names.iter().find(|name| !rules.classes.contains_key(*name)) else { return Ok(()) };
    let hint = did_you_mean(unknown, rules.classes.keys().map(String::as_str));
    let hint = hint.unwrap_or_else(|| format!("; add it with [classes.{unknown}]"));
    place.item(unknown).require(false, format!("unknown class `{unknown}`{hint}"))
}

fn some_known_classes(rules: &Rules, names: &[String], place: Place) -> Checked {
    place.require(!names.is_empty(), "the list of classes is empty; `enabled = false` switches a rule off")?;
    known_classes(rules, names, place)
}

fn is_a(rules: &Rules, class: &str, broader: &str) -> bool {
    let mut seen = BTreeSet::from([class]);
    let mut pending = vec![class];
    while let Some(class) = pending.pop() {
        let next = rules.classes.get(class).into_iter().flat_map(|class| &class.is);
        pending.extend(next.map(String::as_str).filter(|next| seen.insert(next)));
    }
    seen.contains(broader)
}

fn sound_room(name: &str, room: &Room, place: Place) -> Checked {
    match (&room.r#box, &room.polygon) {
        (Some([a, b]), None) => {
            place.at("heights").require(room.heights.is_none(), "`heights` goes with a `polygon`, not a `box`")?;
            let solid = a.iter().zip(b).all(|(a, b)| a != b);
            place.at("box").require(solid, format!("the box of room `{name}` is flat; corners are [x, y, z] with y up"))
        }
        (None, Some(corners)) => place.at("polygon").require(corners.len() >= 3, "a `polygon` needs three corners"),
        _ => place.require(false, format!("room `{name}` needs exactly one of `box` and `polygon`")),
    }
}

fn sound_waiver(waiver: &Waiver, place: Place) -> Checked {
    place.require(waiver.id.is_some() || waiver.object.is_some(), "a waiver needs an `id` or an `object`")?;
    place.at("reason").require(!waiver.reason.trim().is_empty(), "a waiver needs a `reason` that is not empty")
}
