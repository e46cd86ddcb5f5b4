//! What the author says about a node in `extras.roomgate`.

use parry3d::glamx::{DAffine3, DVec3};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// Its descendants inherit it. Places and directions are in the world, in the file's units.
#[derive(Clone, Debug, Default)]
pub struct Tags {
    pub id: Option<String>,
    pub object: Option<String>,
    pub class: Option<String>,
    pub room: Option<String>,
    /// `floor`, `surface`, `wall` or `ceiling`.
    pub mount: Option<String>,
    /// The names of the Blender collections that it is in, outermost first.
    pub collections: Vec<String>,
    /// Makes the node a marker: everything within this is in its `room`.
    pub outline: Option<Box<crate::rules::Room>>,
    pub front: Option<DVec3>,
    pub hinge: Option<Box<Hinge>>,
    /// A sentence for each value that could not be understood.
    pub mistakes: Vec<String>,
}

/// How a door, window or cabinet front moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hinge {
    /// At an edge, as seen from the side that it opens to. `forward` is the node's own +Z.
    Edge {
        edge: Edge,
        forward: DVec3,
    },
    /// `turn` is positive if it opens anticlockwise about `axis`, and None if it may be either way.
    Axis {
        at: DVec3,
        axis: DVec3,
        turn: Option<f64>,
    },
    /// Pulled out like a drawer.
    Slide,
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

/// `"+z"` or `[0, 0, 1]`.
fn direction(json: &Value) -> Option<DVec3> {
    let Some(text) = json.as_str() else {
        return DVec3::from_array(Deserialize::deserialize(json).ok()?).try_normalize();
    };
    let text = text.trim().to_lowercase();
    let (sign, axis) = text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |axis| (-1.0, axis));
    Some(DVec3::AXES[["x", "y", "z"].iter().position(|name| *name == axis)?] * sign)
}

fn hinge(json: &Value, to_world: &DAffine3) -> Option<Hinge> {
    let is_mirrored = to_world.matrix3.determinant() < 0.0;
    let turned = |direction: DVec3| to_world.transform_vector3(direction).try_normalize();
    let about = |at: DVec3, axis: DVec3, turn: Option<f64>| {
        let turn = turn.map(|turn| if is_mirrored { -turn } else { turn });
        Some(Hinge::Axis { at: to_world.transform_point3(at), axis: turned(axis)?, turn })
    };
    if let Some(fields) =
        json.as_object().filter(|fields| fields.keys().all(|key| ["at", "axis", "degrees"].contains(&&**key)))
    {
        let at = fields.get("at").map_or(Some([0.0; 3]), |at| Deserialize::deserialize(at).ok())?;
        let turn = fields.get("degrees").map_or(Some(None), |degrees| degrees.as_f64().map(Some))?;
        return about(at.into(), fields.get("axis").map_or(Some(DVec3::Y), direction)?, turn);
    }
    let at_edge = |edge| Some(Hinge::Edge { edge, forward: turned(DVec3::Z)? });
    match json.as_str()?.trim().to_lowercase().as_str() {
        side @ ("left" | "right") => at_edge(if (side == "left") != is_mirrored { Edge::Left } else { Edge::Right }),
        "top" => at_edge(Edge::Top),
        "bottom" => at_edge(Edge::Bottom),
        "origin" => Some(Hinge::Axis { at: to_world.translation, axis: DVec3::Y, turn: None }),
        "slide" | "drawer" => Some(Hinge::Slide),
        "fixed" => Some(Hinge::Fixed),
        _ => None,
    }
}

/// Blender's panel for custom properties stores what is typed into it as a string.
fn untyped(json: &Value) -> Value {
    json.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| json.clone())
}

impl Tags {
    /// `extras` are a node's.
    pub fn read(extras: &RawValue, to_world: &DAffine3) -> Option<Self> {
        #[derive(Deserialize)]
        struct Extras {
            roomgate: Value,
        }

        let tags = match serde_json::from_str::<Extras>(extras.get()).ok()?.roomgate {
            text @ Value::String(_) => untyped(&text),
            tags => tags,
        };
        let tag = |key: &str| match tags.get(key)? {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        let front = direction(&untyped(&tags["front"])).and_then(|own| to_world.transform_vector3(own).try_normalize());
        let hinge = hinge(&untyped(&tags["hinge"]), to_world).map(Box::new);
        let forms = [
            ("front", front.is_some(), "an axis such as +z"),
            ("hinge", hinge.is_some(), "left, right, top, bottom, origin, slide, fixed, or `at`, `axis` and `degrees`"),
        ];
        let mistakes = forms.into_iter().filter(|(key, is_read, _)| !is_read && !tags[key].is_null());
        Some(Self {
            id: tag("id"),
            object: tag("object"),
            class: tag("class"),
            room: tag("room"),
            mount: tag("mount"),
            collections: Deserialize::deserialize(&tags["collections"]).unwrap_or_default(),
            outline: Deserialize::deserialize(&tags["outline"]).unwrap_or_default(),
            mistakes: mistakes
                .map(|(key, _, form)| format!("The {key} {} in the file's extras is not {form}.", tags[key]))
                .collect(),
            front,
            hinge,
        })
    }
}
