use super::{Fault, length};
use crate::geometry::{Vec3, flat};
use crate::report::Kind;
use crate::scene::{Shell, Space};
use crate::usage::Usage;

pub const EXPLANATION: &str = "\
An object is outside every room that has walls: beyond a wall, over the ceiling or under the floor. Plants, backdrops, \
and whatever is in a room that is called a balcony, terrace or garden do not count.

To mend it, move the object in or delete it. If it belongs outdoors, declare a room there and call it so.";

pub fn check(usage: &Usage) -> Vec<Fault> {
    let (scene, Some(scope)) = (usage.scene, usage.fault_rule("outside_room")) else { return Vec::new() };
    let walled: Vec<(&str, &Space)> =
        scene.rooms.spaces().filter(|(_, space)| space.walled_sides(scene) >= 2).collect();
    let largest = walled.iter().map(|(_, space)| space.outline.length).fold(0.0, f64::max);
    let of_object = |index: usize| {
        let (object, middle) = (&scene.objects[index], scene.objects[index].bounds.center());
        let is_declared = object.room.as_ref().is_some_and(|room| scene.rooms.declared.contains(room))
            && scene.rooms.name_at(middle).is_some();
        let is_exempt = object.shell.is_some()
            || usage.set_aside[index]
            || usage.aperture_of[index].is_some()
            || usage.is_any(index, scope.except);
        if is_exempt
            || is_declared
            || object.longest_side() > 0.8 * largest
            || !usage.applies_in(&scope, object.room.as_deref())
        {
            return None;
        }
        let storey = usage.storey_at(middle);
        let is_in_plan = object
            .plan
            .grid(3, 1.0, middle.y)
            .any(|at| scene.rooms.name_at(at).is_some_and(|room| walled.iter().any(|(name, _)| *name == room)));
        let nearest = || {
            let edges = walled.iter().map(|(room, space)| (*room, space.outline.nearest_to(flat(middle), middle.y)));
            edges.min_by(|a, b| a.1.distance(middle).total_cmp(&b.1.distance(middle)))
        };
        let is_over_ceiling = || {
            let (_, distance) = scene.pieces.cast_at_shell(
                middle.with_y(storey.floor + 1.0),
                Vec3::Y,
                object.bounds.mins.y - storey.floor - 1.0,
            )?;
            let is_under_roof = scene.pieces.cast_at_shell(middle, Vec3::Y, 20.0).is_some();
            (distance > 0.8 && !is_under_roof).then_some(storey.floor + 1.0 + distance)
        };
        let (points, words) = if !is_in_plan {
            let (room, edge) = nearest()?;
            let own = object.plan.nearest_to(flat(edge), middle.y);
            // What is sunk in a wall is that wall's overlap, and a sheet outside a window is its view.
            let is_in_wall = own.distance(edge) < 0.02
                || own.distance(edge) < 0.25
                    && scene
                        .touching(object)
                        .any(|(_, other)| scene.pieces[other].shell.is_some_and(|role| role != Shell::Floor));
            let is_view = object.thickness() < 0.005 && object.area > 0.5;
            (!is_in_wall && !is_view).then(|| ([own, edge], format!("outside {room}")))?
        } else if object.bounds.maxs.y < storey.floor - 0.3 && scene.floor_under(middle).is_none() {
            ([middle.with_y(object.bounds.maxs.y), middle.with_y(storey.floor)], "under the floor".into())
        } else {
            ([middle.with_y(object.bounds.mins.y), middle.with_y(is_over_ceiling()?)], "over the ceiling".into())
        };
        let message = format!("{} is {} {words}", object.name, length(points[0].distance(points[1])));
        Some(Fault::new(Kind::OutsideRoom, index, points, 0.0, message).under(&scope).like(""))
    };
    (0..scene.objects.len()).filter_map(of_object).collect()
}
