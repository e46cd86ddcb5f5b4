//! Frees furniture that an exporter has welded to the room, where it shared a corner with a wall or the floor.

use std::collections::BTreeMap;

use crate::geometry::{Aabb, Body, BoundingVolume, Vec3};
use crate::sets::Sets;

use super::shell::HEADROOM;

/// A room's own surface needs few triangles, so a shell with fewer than this has nothing welded to it.
const BARE: usize = 200;

/// Which triangles lie in the planes of the floor, the ceiling and the walls.
fn structure(body: &Body) -> Vec<bool> {
    let plane = |(normal, corner): (Vec3, Vec3)| {
        let facing = normal.normalize_or_zero();
        let facing = facing * facing.dot(Vec3::new(0.83, 0.47, 0.29)).signum();
        let key = (facing * 50.0).extend(facing.dot(corner - body.bounds.mins) * 100.0).round();
        key.to_array().map(|value| value as i32)
    };
    let mut planes: BTreeMap<[i32; 4], (f64, Aabb)> = BTreeMap::new();
    let keys: Vec<[i32; 4]> = (body.triangles())
        .map(|triangle| {
            let (normal, bounds) = (triangle.scaled_normal(), triangle.bounds());
            let key = plane((normal, triangle.0[0]));
            let (area, all) = planes.entry(key).or_insert((0.0, bounds));
            *area += normal.length() / 2.0;
            all.merge(&bounds);
            key
        })
        .collect();
    let is_wide_level = |key: &[i32; 4], area: f64| key[1].abs() == 50 && area >= 2.5;
    let levels = planes.iter().filter(|(key, (area, _))| is_wide_level(key, *area));
    let floor = levels.map(|(_, (_, bounds))| bounds.mins.y).fold(f64::INFINITY, f64::min);
    let is_structure = |key: &[i32; 4]| {
        let (area, bounds) = planes[key];
        let is_slab = is_wide_level(key, area) && (area >= 6.0 || !(0.15..HEADROOM).contains(&(bounds.mins.y - floor)));
        is_slab || key[1].abs() < 45 && area >= 1.0 && bounds.extents().y >= HEADROOM
    };
    keys.iter().map(is_structure).collect()
}

/// For each triangle of a shell, 0 if it stays shell, else the number of the furnishing it belongs to.
pub fn furnishings(body: &Body) -> Option<Vec<u32>> {
    let corners = body.corners();
    if corners.len() < BARE {
        return None;
    }
    let is_structure = structure(body);
    let rest = || {
        body.triangles()
            .zip(corners)
            .zip(&is_structure)
            .filter(|(_, is_structure)| !**is_structure)
            .map(|(pair, _)| pair)
    };
    let mut sets = Sets::new(body.vertices().len());
    rest().for_each(|(_, &[a, b, c])| sets.join_three(a as usize, b as usize, c as usize));
    let mut things: BTreeMap<usize, (usize, Aabb)> = BTreeMap::new();
    for (triangle, corners) in rest() {
        let (count, bounds) = things.entry(sets.root(corners[0] as usize)).or_insert((0, triangle.bounds()));
        *count += 1;
        bounds.merge(&triangle.bounds());
    }
    // Reveals, ledges and mouldings are thin, simple, or as long or high as the room, and stay with it.
    things.retain(|_, (count, bounds)| {
        *count >= 24
            && bounds.extents().min_element() >= 0.25
            && bounds.extents().max_element() <= 4.5
            && bounds.extents().y < HEADROOM
    });
    let roots: Vec<usize> = things.into_keys().collect();
    let number = |(corners, is_structure): (&[u32; 3], &bool)| {
        let thing = roots.binary_search(&sets.root(corners[0] as usize)).ok().filter(|_| !is_structure);
        thing.map_or(0, |index| index as u32 + 1)
    };
    (!roots.is_empty() && is_structure.contains(&true)).then(|| corners.iter().zip(&is_structure).map(number).collect())
}
