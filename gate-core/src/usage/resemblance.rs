//! Common furniture and fittings, known by their shape where that is safe. What rests on this only warns.

use crate::geometry::Vec3;
use crate::parallel;
use crate::scene::{ClassId, Object, Scene, Shell};

const GRID: usize = 7;

/// An object's heights over its own base, as rain would meet it.
struct Relief {
    /// Along its longer side first. Zero where nothing is.
    heights: Vec<f64>,
}

impl Relief {
    fn of(scene: &Scene, object: &Object) -> Self {
        let height = |origin: Vec3| {
            let hits =
                object.pieces.iter().filter_map(|&piece| scene.pieces[piece].cast(origin, Vec3::NEG_Y, f64::MAX));
            hits.map(|hit| origin.y - hit.distance - object.bounds.mins.y).fold(0.0, f64::max)
        };
        Self { heights: object.plan.grid(GRID, 0.9, object.bounds.maxs.y + 0.01).map(height).collect() }
    }

    fn share_between(&self, low: f64, high: f64) -> f64 {
        self.heights.iter().filter(|height| (low..=high).contains(height)).count() as f64 / self.heights.len() as f64
    }

    fn middle(&self) -> f64 {
        self.heights[GRID * GRID / 2]
    }
}

/// Whether its top third lies along one side only, as a backrest does.
fn has_back(scene: &Scene, object: &Object) -> bool {
    let (plan, top) = (&object.plan, crate::layout::fronts::offsets(scene, object)[1]);
    top.dot(plan.across()).abs() > 0.15 * plan.width || top.dot(plan.along()).abs() > 0.15 * plan.length
}

/// The share of level rays, at a share of its height, that meet it.
fn solidity(scene: &Scene, object: &Object, height: f64) -> f64 {
    let (plan, y) = (&object.plan, object.bounds.mins.y + height * object.height());
    let meets = |step: &i32| {
        let origin =
            plan.middle_at(y) + plan.along() * plan.length * 0.117 * f64::from(*step) - plan.across() * plan.width;
        object.pieces.iter().any(|&piece| scene.pieces[piece].cast(origin, plan.across(), 2.0 * plan.width).is_some())
    };
    (-3..=3).filter(meets).count() as f64 / 7.0
}

fn resemblance(scene: &Scene, object: &Object) -> Option<&'static str> {
    let (length, width, height) = (object.plan.length, object.plan.width, object.height());
    let is_on_wall = scene
        .touching(object)
        .any(|(_, other)| matches!(scene.pieces[other].shell, Some(Shell::Wall | Shell::Enclosure)));
    if length < 0.25 || height < 0.25 {
        return None;
    }
    let lift = object.bounds.mins.y - scene.floor_under(object.bounds.center())?;
    if is_on_wall && lift > 0.5 && width < 0.06 && length < 2.0 && height < 1.6 && solidity(scene, object, 0.5) == 1.0 {
        return Some("picture");
    }
    let is = |[least, most]: [f64; 2], value: f64| (least..=most).contains(&value);
    let sized = |lengths, widths, heights| is(lengths, length) && is(widths, width) && is(heights, height);
    if lift > 0.15 || !sized([0.35, 4.0], [0.3, 2.2], [0.28, 2.6]) {
        return None;
    }
    let relief = Relief::of(scene, object);
    let (stands, flat_top) = (lift < 0.05, relief.share_between(height - 0.03, height));
    let has_seat = || is([0.33, 0.58], relief.middle()) && height - relief.middle() > 0.2 && has_back(scene, object);
    let is_hollow = |by: f64| relief.middle() > 0.0 && relief.share_between(relief.middle() + by, height) > 0.25;
    let is_on_legs = || solidity(scene, object, 0.55) < 0.5;
    Some(match () {
        () if stands && sized([0.6, 3.2], [0.55, 1.4], [0.68, 0.8]) && flat_top > 0.7 && is_on_legs() => "table",
        () if stands
            && sized([0.7, 1.6], [0.4, 1.1], [0.28, 0.52])
            && flat_top > 0.7
            && is_on_legs()
            && width > 0.45 =>
        {
            "coffee_table"
        }
        () if stands
            && sized([0.38, 0.65], [0.35, 0.62], [0.7, 1.15])
            && has_seat()
            && solidity(scene, object, 0.25) < 0.6 =>
        {
            "chair"
        }
        () if stands
            && sized([1.85, 2.35], [0.85, 2.1], [0.35, 1.4])
            && relief.share_between(0.3, 0.72) > 0.8
            && !is_hollow(0.25)
            && !is_on_legs() | (height > 0.75) =>
        {
            "bed"
        }
        () if stands && sized([1.3, 3.2], [0.7, 1.15], [0.6, 1.1]) && has_seat() => "sofa",
        () if stands
            && sized([0.7, 1.15], [0.66, 1.1], [0.6, 1.15])
            && has_seat()
            && solidity(scene, object, 0.35) == 1.0 =>
        {
            "armchair"
        }
        () if stands
            && sized([1.4, 1.95], [0.65, 0.95], [0.42, 0.68])
            && is_hollow(0.28)
            && !has_back(scene, object) =>
        {
            "bathtub"
        }
        () if stands
            && sized([0.85, 4.0], [0.5, 0.72], [1.75, 2.6])
            && flat_top > 0.8
            && solidity(scene, object, 0.5) == 1.0 =>
        {
            "wardrobe"
        }
        () if is_on_wall
            && sized([0.48, 0.75], [0.33, 0.45], [0.28, 0.85])
            && relief.middle() + lift < 0.33
            && is_hollow(0.1)
            && relief.share_between(0.37 - lift, 0.5 - lift) > 0.2 =>
        {
            "toilet"
        }
        () => return None,
    })
}

pub fn of_all(scene: &Scene) -> Vec<Option<ClassId>> {
    let of_one = |object: &Object| {
        // A name that is merely unknown, such as `altar`, says that it is none of these.
        let is_nameless =
            object.pieces.iter().all(|&piece| scene.label(piece).is_some_and(|label| label.stem.is_empty()));
        let is_open = scene.has_shell && object.class.is_none() && object.guess.is_none() && is_nameless;
        scene.classes.find(is_open.then(|| resemblance(scene, object))??)
    };
    parallel::map(&scene.objects, of_one)
}
