use super::Fault;
use crate::geometry::Vec3;
use crate::report::Kind;
use crate::rules::{MissingRule, Scope};
use crate::usage::{Subject, Usage};

pub const EXPLANATION: &str = "\
A room or a fitting lacks what it needs: a bathroom has no WC, a switch frame has no insert. A room's kind comes from \
its name, or else from what is in it. If the room holds things without a class that could be the one, the finding \
says so and only warns. The `missing` table of the rules lists what is needed, and a project can add to it.

To mend it, add the thing, or give it a name or a `class` tag that says what it is.";

fn in_words(needs: &[String]) -> String {
    needs[0].replace("toilet", "WC").replace('_', " ")
}

fn of_room(usage: &Usage, room: &str, members: &[usize], rule: &MissingRule) -> Option<Fault> {
    let scene = usage.scene;
    let has_it = |&object: &usize| {
        usage.is_any(object, &rule.needs)
            || scene.objects[object]
                .pieces
                .iter()
                .any(|&piece| rule.needs.iter().any(|word| usage.is_part(piece, word)))
    };
    let could_be_it = |&&object: &&usize| {
        let fits = |class| scene.classes.fits(class, scene.objects[object].longest_side(), 1.0);
        usage.class(object).is_none() && rule.needs.iter().filter_map(|class| scene.classes.find(class)).any(fits)
    };
    if members.iter().any(has_it) {
        return None;
    }
    let centre = scene.rooms.spaces().find(|(name, _)| *name == room).map(|(_, space)| space.centre + Vec3::Y);
    let centre = centre.or_else(|| Some(scene.objects[*members.first()?].bounds.center()))?;
    let fault =
        Fault::of_room(Kind::Missing, room, [centre; 2], 0.0, format!("{room} has no {}", in_words(&rule.needs)));
    let unknown = members.iter().filter(could_be_it).count();
    Some(fault.guessing(
        (unknown > 0).then(|| {
            format!("that it is none of {} without a class", crate::report::counted(unknown as u64, "object"))
        }),
    ))
}

fn of_object(usage: &Usage, subject: &Subject, rule: &MissingRule) -> Option<Fault> {
    let (scene, object) = (usage.scene, &usage.scene.objects[subject.object]);
    let is_it = |piece: usize| {
        usage.is_any(scene.object_of[piece], &rule.needs) || rule.needs.iter().any(|word| usage.is_part(piece, word))
    };
    let has_grip = || usage.leaves.iter().any(|leaf| leaf.subject.object == subject.object && leaf.handle.is_some());
    if subject.pieces.iter().copied().chain(scene.touching(object).map(|(_, other)| other)).any(is_it)
        || rule.needs.iter().any(|word| word == "handle") && has_grip()
    {
        return None;
    }
    let fault = Fault::of_scene(
        Kind::Missing,
        [subject.bounds.center(); 2],
        0.0,
        format!("{} has no {}", subject.name, in_words(&rule.needs)),
    );
    let is_nameless = |&piece: &usize| scene.label(piece).is_none_or(|label| label.part.is_empty());
    let guess = (subject.pieces.len() > 1 && subject.pieces.iter().any(is_nameless))
        .then(|| "that it is none of its nameless parts".into());
    Some(fault.about(subject).guessing(guess))
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    let of_rule = |(scope, rule): (Scope, &MissingRule)| {
        let faults: Vec<Fault> = if scope.classes.is_empty() {
            let rooms = usage.members.iter().filter(|(room, _)| usage.applies_in(&scope, Some(room)));
            rooms.filter_map(|(room, members)| of_room(usage, room, members, rule)).collect()
        } else {
            usage.subjects(&scope).iter().filter_map(|subject| of_object(usage, subject, rule)).collect()
        };
        faults.into_iter().map(|fault| fault.without_size().under(&scope).like("")).collect::<Vec<_>>()
    };
    usage.rules.missing().flat_map(of_rule).collect()
}
