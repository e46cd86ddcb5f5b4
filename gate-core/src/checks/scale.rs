use super::fault::length;
use super::{Fault, Gate};
use crate::geometry::Vec3;
use crate::report::Kind;
use crate::scene::{Scene, UNITS};

pub const EXPLANATION: &str = "\
The scene, or one asset in it, is in the wrong unit; glTF is in metres. A scene's unit is judged by the height of its \
rooms and the sizes of the things that have names. It gets one finding that names the likely factor, and every other \
check runs at that factor. Where no usual unit fits, the room is taken to be 2.6 m high and faults of size only \
warn. `--scale` sets the factor yourself; it is at fault only if no room could be that size.

An asset is at fault when its longest side is far outside the `longest_side_mm` of its class, and ten, a hundred or a \
thousand times more or less, or inches, would bring it inside. It then gets no findings about its own construction.

To mend it, scale the scene or the asset by the factor, and apply the scale.";

pub fn of_scene(scene: &Scene) -> Option<Fault> {
    let unit = scene.wrong_unit.as_ref()?;
    let factor = unit.metres_per_unit;
    let (subject, size) = unit.room_height.map_or(("scene", scene.file_bounds.extents().y), |height| ("room", height));
    let (likely, rounded) = match unit.name {
        Some(name) => (format!("so it is probably in {name}"), factor.to_string()),
        None => ("which fits no usual unit".into(), format!("{factor:.2e}").parse().unwrap_or(factor).to_string()),
    };
    let message = if unit.is_given {
        format!("at the given scale of {factor} metres per unit, the {subject} is {} high", length(size * factor))
    } else {
        format!("the {subject} is {} high, {likely}; it was checked at {rounded} times its size", length(size))
    };
    let foot = scene.file_bounds.mins * factor;
    Some(Fault {
        measured: size,
        ..Fault::of_scene(Kind::Scale, [foot + Vec3::Y * size * factor, foot], size * factor, message)
    })
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let scene = gate.scene;
    gate.each(|index, object| {
        let class = object.class.filter(|_| object.is_class_certain)?;
        let (size, [least, most]) = (object.longest_side(), scene.classes.longest_side(class)?);
        if scene.classes.fits(class, size, 2.5) {
            return None;
        }
        let misfit = |factor: &f64| {
            let ratio = size * factor / (least * most).sqrt();
            ratio.max(1.0 / ratio)
        };
        let factors = UNITS
            .iter()
            .map(|unit| unit.0)
            .chain([1.0 / 0.0254])
            .filter(|factor| scene.classes.fits(class, size * factor, 1.1));
        // Powers of ten are the usual slip, so inches have to fit much better.
        let doubt = |factor: &f64| {
            misfit(factor) * if UNITS.iter().any(|unit| unit.0 == *factor && unit.0 != 0.0254) { 1.0 } else { 2.0 }
        };
        let advice = match factors.min_by(|a, b| doubt(a).total_cmp(&doubt(b))) {
            Some(factor) if factor > 1.0 => {
                format!("it is probably {} times too small", (factor * 10.0).round() / 10.0)
            }
            Some(factor) => format!("it is probably {} times too large", (10.0 / factor).round() / 10.0),
            None => "it fits no usual unit".into(),
        };
        let kind = scene.classes.name(class).replace('_', " ");
        let message = format!(
            "{} measures {}, where any {kind} is {} to {}: {advice}",
            object.name,
            length(size),
            length(least),
            length(most)
        );
        let (middle, half) = if object.height() >= object.plan.length {
            (object.bounds.center().y, Vec3::Y)
        } else {
            (object.bounds.maxs.y, object.plan.along())
        };
        let points = [0.5, -0.5].map(|side| object.plan.middle_at(middle) + half * size * side);
        Some(Fault::new(Kind::Scale, index, points, size.max(least).min(most), message))
    })
}
