use super::{Fault, mount_height, size, span};
use crate::geometry::{Vec2, Vec3, raised};
use crate::report::Kind;
use crate::rules::{Measure, Scope, SizeRule};
use crate::usage::{Stance, Usage};

pub const EXPLANATION: &str = "\
Advice on a height or a distance that people usually find comfortable: of a worktop, table, basin, WC, switch or \
socket, of a wall cabinet over its worktop or a pendant over its table. It only warns. The ranges are the `comfort` \
table of the rules, and those `relations` whose kind is `comfort`.

To mend it, move the thing into the range, or set the project's own range.";

/// Knees go under this much of a thing's front.
const KNEES_DEEP: f64 = 0.2;

fn rim(usage: &Usage, object: usize, stance: &Stance) -> Option<Vec3> {
    let (scene, own) = (usage.scene, &usage.scene.objects[object]);
    let corners = own
        .pieces
        .iter()
        .filter(|&&piece| !usage.is_part(piece, "lid"))
        .flat_map(|&piece| scene.pieces[piece].vertices());
    let in_front = corners.filter(|&corner| stance.frame.local(crate::geometry::flat(corner)).y >= 0.5 * stance.half.y);
    let top = in_front.map(|corner| corner.y).reduce(f64::max)?;
    Some(raised(stance.frame.world(Vec2::Y * stance.half.y), top))
}

/// The shortest of rays across the middle of its front.
fn nearest(usage: &Usage, origins: impl Iterator<Item = Vec3>, way: Vec3, reach: f64) -> Option<[Vec3; 2]> {
    let is_fixed = |piece: usize| !usage.is_any(usage.scene.object_of[piece], &["seating", "rug"]);
    let rays = origins.map(|origin| {
        (origin, usage.scene.pieces.cast(origin, way, reach, is_fixed).map_or(reach, |(_, distance)| distance))
    });
    rays.reduce(|best, ray| if ray.1 < best.1 - 1e-4 { ray } else { best })
        .map(|(origin, distance)| [origin + way * distance, origin])
}

fn recess(usage: &Usage, object: usize) -> Option<[Vec3; 2]> {
    let subject = usage.whole(object);
    let (frame, middle) = (usage.wall_frame(&subject)?, subject.bounds.center());
    let (inward, front) = (raised(-frame.forward, 0.0), subject.plan.width / 2.0);
    let is_tall = subject.bounds.extents().y > subject.plan.length;
    // Past the holes for the pins, and along all the gangs of a multiple socket.
    let steps = (subject.plan.length.max(subject.bounds.extents().y) / 0.02) as i32;
    let places = (-steps..=steps)
        .map(|step| if is_tall { (0.003, f64::from(step) * 0.01) } else { (f64::from(step) * 0.01, 0.012) });
    let depth = |(x, y): (f64, f64)| {
        let origin = raised(frame.world(Vec2::new(x, front + 0.001)), middle.y + y);
        let (_, distance) = usage.scene.pieces.cast(origin, inward, 0.1, |piece| subject.pieces.contains(&piece))?;
        Some([origin + inward * distance, origin + inward * 0.001])
    };
    places.filter_map(depth).max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))
}

/// The measures that need a front.
fn at_front(usage: &Usage, object: usize, kind: Kind, scope: &Scope, rule: &SizeRule) -> Option<Fault> {
    let (stance, name) = (usage.stance(object), &usage.scene.objects[object].name);
    let (floor, face) = (usage.scene.floor_under(usage.scene.objects[object].bounds.center())?, stance.face?);
    let across = || [0.0, -0.5, 0.5, -1.0, 1.0].map(|share| share * (stance.half.x - 0.05).min(0.3));
    let (points, fact): (_, &dyn Fn(String) -> String) = match rule.measure {
        Measure::RimHeight => (rim(usage, object, &stance).map(|rim| [rim, rim.with_y(floor)])?, &|height| {
            format!("the front edge of {name} is {height} high")
        }),
        Measure::KneeHeight => {
            let places = across()
                .into_iter()
                .flat_map(|x| [0.01, KNEES_DEEP / 2.0, KNEES_DEEP].map(|back| Vec2::new(x, face - back)));
            let [under, from] =
                nearest(usage, places.map(|at| raised(stance.frame.world(at), floor + 0.003)), Vec3::Y, 2.0)?;
            ([under, from.with_y(floor)], &|height| format!("the knee room under {name} is {height} high"))
        }
        Measure::KneeDepth => {
            let origins =
                across().into_iter().map(|x| raised(stance.frame.world(Vec2::new(x, face + 0.001)), floor + 0.3));
            (nearest(usage, origins, raised(-stance.frame.forward, 0.0), 2.0)?, &|depth| {
                format!("the knee room under {name} is {depth} deep")
            })
        }
        _ => (recess(usage, object)?, &|depth| format!("the recess of {name} is {depth} deep")),
    };
    let guess = stance.front_guess.filter(|_| matches!(rule.measure, Measure::KneeHeight | Measure::KneeDepth));
    Some(
        size::out_of_range(kind, object, (scope, rule), points, |_| fact(span(points[0].distance(points[1]))))?
            .guessing(guess),
    )
}

/// Also the `sizes` that can be measured only when rooms and fronts are known.
pub fn check(usage: &Usage) -> Vec<Fault> {
    let scene = usage.scene;
    let of_rule = |(scope, rule): (Scope, &SizeRule)| {
        let is_here = |&index: &usize| {
            let object = &scene.objects[index];
            object.shell.is_none() && !usage.set_aside[index] && usage.applies_in(&scope, object.room.as_deref())
        };
        let measured = (0..scene.objects.len()).filter(is_here).filter_map(|index| match rule.measure {
            Measure::MountHeight => mount_height::measure(scene, index, (&scope, rule)),
            _ if !size::applies(scene, &scene.objects[index], &scope) => None,
            Measure::Height | Measure::Width | Measure::Depth | Measure::SurfaceHeight => {
                size::measure(scene, index, (&scope, rule))
            }
            _ => at_front(usage, index, Kind::Size, &scope, rule),
        });
        let advised = |fault: Fault| {
            if scope.section == "comfort" { Fault { kind: Kind::Comfort, ..fault.like("") } } else { fault }
        };
        measured.map(advised).collect::<Vec<_>>()
    };
    usage.rules.sizes().filter(|(_, rule)| rule.needs_layout()).chain(usage.rules.comfort()).flat_map(of_rule).collect()
}
