//! Checks on the camera, the render settings, and how editable the scene is.

use super::amounts::Wanted;
use super::evidence::{Evidence, Outcome};
use super::noun::Selector;
use super::selection::{Found, select};
use crate::geometry::Vec3;
use crate::load::{Blend, Camera};
use crate::report::counted;
use crate::scene::Scene;
use crate::usage::Usage;

/// The words for each, and Blender's.
pub const MODIFIERS: [(&str, &str); 8] = [
    ("bevel", "BEVEL"),
    ("subdivision surface|subdivision|subsurf", "SUBSURF"),
    ("mirror", "MIRROR"),
    ("array", "ARRAY"),
    ("solidify", "SOLIDIFY"),
    ("boolean", "BOOLEAN"),
    ("displace", "DISPLACE"),
    ("weighted normal", "WEIGHTED_NORMAL"),
];

pub enum Setup {
    Camera,
    /// In metres.
    Lens(Wanted),
    /// With 1 if the degrees are counted upwards, and -1 if downwards.
    Pitch(Wanted, f64),
    CameraHeight(Wanted),
    Engine(&'static str),
    Resolution([Wanted; 2]),
    Samples(Wanted),
    /// The system and the unit of length, as Blender calls them.
    Units(Option<&'static str>, Option<&'static str>),
    /// How many objects of its own it is made of; without that, it shares no object with anything else.
    Separate(Option<Wanted>),
    Modifier(Option<&'static str>),
    NodeMaterials,
}

fn of_camera(scene: &Scene, measure: impl Fn(&Camera) -> Evidence) -> Evidence {
    let cameras = &scene.setup.cameras;
    match (cameras.iter().find(|camera| camera.active), &cameras[..]) {
        (Some(camera), _) | (None, [camera]) => measure(camera),
        (None, []) => Evidence::judged(false, "the scene has no camera".into()),
        (None, _) => Evidence::new(
            Outcome::CannotBeMeasured,
            format!("the file does not say which of its {} cameras is the active one", cameras.len()),
        ),
    }
}

fn of_blend(scene: &Scene, measure: impl Fn(&Blend) -> Evidence) -> Evidence {
    let lacking =
        || Evidence::new(Outcome::CannotBeMeasured, "only a .blend, or roomgate's export of one, says this".into());
    scene.setup.blend.as_ref().map_or_else(lacking, measure)
}

fn separate(usage: &Usage, selector: Option<&Selector>, wanted: Option<&Wanted>) -> Evidence {
    let scene = usage.scene;
    let made_of = |name: &str, count: usize, wanted: &Wanted| {
        Evidence::of_count(&format!("{name} is made of"), count, "object", wanted)
    };
    let mut pieces_in_node = vec![0; scene.nodes.len()];
    scene.pieces.iter().filter_map(|piece| piece.node()).for_each(|node| pieces_in_node[node] += 1);
    if let (None, Some(wanted)) = (selector, wanted) {
        return made_of("the scene", pieces_in_node.iter().filter(|&&count| count > 0).count(), wanted).0;
    }
    // Four legs may be one object, as long as it is not also the seat's.
    let named: Vec<usize> = selector
        .iter()
        .flat_map(|selector| select(usage, selector).found)
        .filter(|found| !found.subject.is_whole)
        .flat_map(|found| found.subject.pieces)
        .collect();
    Evidence::of_each(usage, selector, |Found { subject, .. }| {
        let nodes = scene.nodes_of(subject.pieces.iter().copied());
        if let Some(wanted) = wanted {
            return made_of(&subject.name, nodes.len(), wanted);
        }
        let own = if subject.is_whole { &subject.pieces } else { &named };
        let shared = nodes.into_iter().find(|&node| {
            own.iter().filter(|&&piece| scene.pieces[piece].node() == Some(node)).count() < pieces_in_node[node]
        });
        let words = shared.map_or("separate".into(), |node| {
            format!("joined with other things in {}", scene.nodes[node].name.as_deref().unwrap_or("a nameless node"))
        });
        (Evidence::judged(shared.is_none(), format!("{} is {words}", subject.name)), 0.0)
    })
}

fn modifier(usage: &Usage, blend: &Blend, selector: Option<&Selector>, kind: Option<&str>) -> Evidence {
    let judge = |name: &str, mut kinds: Vec<&String>| {
        kinds.sort_unstable();
        kinds.dedup();
        let listed = kinds.iter().map(|kind| kind.to_lowercase()).collect::<Vec<_>>().join(", ");
        let words = if kinds.is_empty() {
            format!("{name} has no modifier")
        } else {
            format!("{name} has the modifiers {listed}")
        };
        Evidence::judged(kinds.iter().any(|own| kind.is_none_or(|kind| kind == *own)), words)
    };
    if selector.is_none() {
        return judge("the scene", blend.modifiers.values().flatten().collect());
    }
    Evidence::of_each(usage, selector, |Found { subject, .. }| {
        let names = subject.pieces.iter().filter_map(|&piece| usage.scene.node_name(piece));
        (judge(&subject.name, names.filter_map(|name| blend.modifiers.get(name)).flatten().collect()), 0.0)
    })
}

fn node_materials(usage: &Usage, blend: &Blend, selector: Option<&Selector>) -> Evidence {
    Evidence::of_each(usage, selector, |Found { subject, .. }| {
        let mut names = subject
            .pieces
            .iter()
            .flat_map(|&piece| usage.scene.layers_of(piece))
            .map(|(layer, _)| usage.scene.material(layer).and_then(|material| material.name.as_ref()));
        let words = match names.find(|name| name.is_none_or(|name| blend.materials_without_nodes.contains(name))) {
            None => return (Evidence::judged(true, format!("every material of {} uses nodes", subject.name)), 0.0),
            Some(None) => format!("{} has a surface without a material", subject.name),
            Some(Some(material)) => format!("the material “{material}” of {} has no nodes", subject.name),
        };
        (Evidence::judged(false, words), 0.0)
    })
}

pub fn measure(usage: &Usage, selector: Option<&Selector>, setup: &Setup) -> Evidence {
    let scene = usage.scene;
    let number = |wanted: &Wanted, value: f64, words: String| Evidence::judged(wanted.miss(value) == 0.0, words);
    match setup {
        Setup::Camera => Evidence::judged(
            !scene.setup.cameras.is_empty(),
            format!("the scene has {}", counted(scene.setup.cameras.len() as u64, "camera")),
        ),
        Setup::Lens(wanted) => of_camera(scene, |Camera { name, focal_length_mm, .. }| match focal_length_mm {
            Some(lens) => {
                number(wanted, lens / 1000.0, format!("{name} has a lens of {lens:.1} mm")).measuring(*lens, "mm")
            }
            None => Evidence::judged(false, format!("{name} has no lens: it has no perspective, or no aspect ratio")),
        }),
        Setup::Pitch(wanted, way) => of_camera(scene, |Camera { name, pitch_degrees: pitch, .. }| {
            let words = format!("{name} looks {:.1}° {}", pitch.abs(), if *pitch > 0.05 { "up" } else { "down" });
            number(wanted, pitch * way, words).measuring(*pitch, "degrees")
        }),
        Setup::CameraHeight(wanted) => of_camera(scene, |Camera { name, position, .. }| {
            let at = Vec3::from(*position) * scene.metres_per_unit;
            let height = at.y - scene.floor_under(at).unwrap_or(usage.storey_at(at).floor);
            number(wanted, height, format!("{name} is {:.0} mm above the floor", height * 1000.0))
                .measuring(height * 1000.0, "mm")
        }),
        Setup::Engine(wanted) => of_blend(scene, |blend| {
            Evidence::judged(
                blend.render.engine.contains(wanted),
                format!("the render engine is {}", blend.render.engine),
            )
        }),
        Setup::Resolution(wanted) => of_blend(scene, |Blend { render, .. }| {
            let [width, height] =
                render.resolution.map(|side| u64::from(side) * u64::from(render.resolution_percentage) / 100);
            let scaled = if render.resolution_percentage == 100 {
                String::new()
            } else {
                format!(", at its {}%", render.resolution_percentage)
            };
            Evidence::judged(
                wanted[0].miss(width as f64) + wanted[1].miss(height as f64) == 0.0,
                format!("it renders {width} × {height} pixels{scaled}"),
            )
        }),
        Setup::Samples(wanted) => of_blend(scene, |Blend { render, .. }| {
            number(wanted, render.samples.into(), format!("it renders {}", counted(render.samples.into(), "sample")))
                .measuring(render.samples.into(), "count")
        }),
        Setup::Units(system, length) => of_blend(scene, |Blend { units, .. }| {
            let holds = system.is_none_or(|system| units.system == system)
                && length.is_none_or(|length| units.length == length && units.system != "NONE");
            Evidence::judged(
                holds,
                format!(
                    "its units are {}, {}, with {} m to the unit",
                    units.system.to_lowercase(),
                    units.length.to_lowercase(),
                    units.metres_per_unit
                ),
            )
        }),
        Setup::Separate(wanted) => separate(usage, selector, wanted.as_ref()),
        Setup::Modifier(kind) => of_blend(scene, |blend| modifier(usage, blend, selector, *kind)),
        Setup::NodeMaterials => of_blend(scene, |blend| node_materials(usage, blend, selector)),
    }
}
