//! Checks on materials, colours and UVs.

use std::collections::{BTreeMap, BTreeSet};

use super::amounts::Wanted;
use super::evidence::{Evidence, Outcome};
use super::noun::Selector;
use super::selection::Found;
use crate::geometry::{Vec2, sides};
use crate::load::Material;
use crate::scene::{Layer, Scene};
use crate::usage::Usage;

/// Each family of materials: the words for all of it, then those for its kinds.
const SUBSTANCES: [[&str; 2]; 9] = [
    [
        "wood wooden timber holz",
        "oak walnut pine beech ash birch teak maple mahogany cherry plywood bamboo eiche buche",
    ],
    ["metal metall", "steel brass chrome aluminium aluminum iron copper bronze stahl messing"],
    ["glass glas", ""],
    ["fabric textile cloth stoff upholstery", "linen velvet cotton wool boucle felt"],
    ["leather leder", ""],
    ["stone stein", "marble granite concrete terrazzo slate travertine"],
    ["ceramic keramik", "porcelain"],
    ["plastic kunststoff", "nylon acrylic"],
    ["rubber gummi", ""],
];
/// Hues in degrees. They overlap, as people's words do.
const HUES: [(&str, [f64; 2]); 11] = [
    ("red", [340.0, 378.0]),
    ("orange", [14.0, 45.0]),
    ("yellow", [42.0, 70.0]),
    ("green", [68.0, 172.0]),
    ("teal", [160.0, 200.0]),
    ("blue", [185.0, 255.0]),
    ("navy", [205.0, 250.0]),
    ("purple", [255.0, 320.0]),
    ("pink", [300.0, 372.0]),
    ("brown", [5.0, 48.0]),
    ("beige", [20.0, 60.0]),
];
const PLAIN_COLOURS: [&str; 6] = ["black", "white", "grey", "gray", "dark", "light"];
/// Of 255, in any channel.
const SAME_COLOUR: u8 = 12;

pub enum Finish {
    Looks(Vec<Look>),
    /// Roughness if true, else metalness.
    Factor(bool, Wanted),
    /// The greatest percentage.
    UvOverlap(f64),
}

#[derive(Clone)]
pub enum Look {
    /// Its family, and its word.
    Substance(usize, String),
    Colour(String),
    Exactly([u8; 3]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    Unknown,
    Yes,
}

fn srgb(material: &Material) -> [u8; 3] {
    let encode =
        |linear: f64| if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 };
    [0, 1, 2].map(|channel| (encode(material.base_colour[channel].into()) * 255.0).round() as u8)
}

fn is_called(colour: [u8; 3], word: &str) -> bool {
    let [red, green, blue] = colour.map(|channel| f64::from(channel) / 255.0);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let (chroma, lightness) = (most - least, most.midpoint(least));
    let sextant = if most == red {
        (green - blue) / chroma
    } else if most == green {
        2.0 + (blue - red) / chroma
    } else {
        4.0 + (red - green) / chroma
    };
    let hue = (60.0 * sextant).rem_euclid(360.0);
    let has_hue = HUES
        .iter()
        .any(|(name, [from, to])| *name == word && [hue, hue + 360.0].iter().any(|hue| (from..=to).contains(&hue)))
        && chroma >= 0.06;
    match word {
        "black" => most <= 0.27 && chroma < 0.08,
        "white" => least >= 0.8 && chroma < 0.12,
        "grey" | "gray" => chroma < 0.1 && (0.2..0.87).contains(&lightness),
        "dark" => lightness <= 0.42,
        "light" => lightness >= 0.58,
        "brown" => has_hue && most <= 0.78,
        "beige" => has_hue && lightness >= 0.6 && chroma <= 0.35,
        "navy" => has_hue && lightness <= 0.4,
        "pink" => has_hue && lightness >= 0.55,
        "red" => has_hue && chroma >= 0.25 && lightness < 0.7,
        "orange" | "yellow" => has_hue && chroma >= 0.3 && most >= 0.7,
        _ => has_hue,
    }
}

impl Look {
    pub fn named(word: &str) -> Option<Self> {
        let family = SUBSTANCES
            .iter()
            .position(|lists| lists.iter().flat_map(|list| list.split(' ')).any(|known| known == word));
        let is_colour = PLAIN_COLOURS.contains(&word) || HUES.iter().any(|(name, _)| *name == word);
        family
            .filter(|_| !word.is_empty())
            .map(|family| Self::Substance(family, word.into()))
            .or_else(|| is_colour.then(|| Self::Colour(word.into())))
    }

    pub fn text(&self) -> String {
        match self {
            Self::Substance(_, word) | Self::Colour(word) => word.clone(),
            Self::Exactly([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
        }
    }

    /// A substance is known by the material's name, or else by the node's.
    pub fn matches(&self, scene: &Scene, piece: usize, material: Option<usize>) -> Match {
        let material = material.map(|index| &scene.finishes.materials[index]);
        let verdict = |holds: bool| if holds { Match::Yes } else { Match::No };
        let colour = material
            .filter(|material| {
                material.base_colour_texture.is_none() && !scene.layers_of(piece).any(|(layer, _)| layer.has_colours)
            })
            .map(srgb);
        let (family, word) = match self {
            Self::Colour(word) => return colour.map_or(Match::Unknown, |colour| verdict(is_called(colour, word))),
            Self::Exactly(wanted) => {
                return colour.map_or(Match::Unknown, |colour| {
                    verdict((0..3).all(|channel| colour[channel].abs_diff(wanted[channel]) <= SAME_COLOUR))
                });
            }
            Self::Substance(family, word) => (*family, word),
        };
        let said = |name: Option<&str>| {
            let terms = scene.lexicon.terms(name?);
            let named = terms.iter().filter_map(|term| {
                if let Self::Substance(family, word) = Self::named(&term.text)? { Some((family, word)) } else { None }
            });
            Some(named.collect::<Vec<_>>()).filter(|named| !named.is_empty())
        };
        let is_glass = material.is_some_and(|material| material.transmission > 0.5).then(|| vec![(2, "glass".into())]);
        let Some(said) = said(material.and_then(|material| material.name.as_deref()))
            .or(is_glass)
            .or_else(|| said(scene.node_name(piece)))
        else {
            return Match::Unknown;
        };
        let is_general = |word: &str| SUBSTANCES[family][0].split(' ').any(|known| known == word);
        let kin: Vec<&String> = said.iter().filter(|(own, _)| *own == family).map(|(_, own)| own).collect();
        match kin.is_empty() {
            false if is_general(word) || kin.contains(&word) => Match::Yes,
            false if kin.iter().all(|own| is_general(own)) => Match::Unknown,
            _ => Match::No,
        }
    }

    /// Whether it is true of at least half of the pieces' surface, and the share that it is true of.
    pub fn covers(&self, scene: &Scene, pieces: &[usize]) -> (Match, f64) {
        let mut shares = [0.0; 3];
        let areas = areas(scene, pieces);
        let total: f64 = areas.values().sum();
        areas.into_iter().for_each(|((piece, material), area)| {
            shares[self.matches(scene, piece, material) as usize] += area / total
        });
        let [_, unknown, yes] = shares;
        (
            if yes >= 0.5 {
                Match::Yes
            } else if yes + unknown >= 0.5 {
                Match::Unknown
            } else {
                Match::No
            },
            yes,
        )
    }
}

/// By piece and material.
fn areas(scene: &Scene, pieces: &[usize]) -> BTreeMap<(usize, Option<usize>), f64> {
    let mut areas = BTreeMap::new();
    for &piece in pieces {
        if scene.layers_of(piece).nth(1).is_none() {
            areas.insert(
                (piece, scene.layers_of(piece).next().and_then(|(layer, _)| layer.material)),
                scene.pieces[piece].area,
            );
        } else {
            scene.coated_triangles(piece).for_each(|(triangle, material)| {
                *areas.entry((piece, material)).or_default() += triangle.scaled_normal().length() / 2.0
            });
        }
    }
    areas
}

fn main_material<'a>(scene: &'a Scene, pieces: &[usize]) -> Option<&'a Material> {
    let mut totals: BTreeMap<Option<usize>, f64> = BTreeMap::new();
    areas(scene, pieces).into_iter().for_each(|((_, material), area)| *totals.entry(material).or_default() += area);
    Some(&scene.finishes.materials[totals.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0?])
}

fn looks(scene: &Scene, Found { subject, .. }: &Found, looks: &[Look]) -> (Evidence, f64) {
    let judged = looks.iter().map(|look| (look.covers(scene, &subject.pieces), look));
    let ((verdict, share), look) = judged.min_by_key(|((verdict, _), _)| *verdict).expect("a look is named");
    let main = main_material(scene, &subject.pieces);
    let material = main.map_or("it has no material".into(), |material| {
        let colour = if material.base_colour_texture.is_some() {
            "with a texture".into()
        } else {
            Look::Exactly(srgb(material)).text()
        };
        format!(
            "its main material is {}, {colour}",
            material.name.as_ref().map_or("nameless".into(), |name| format!("“{name}”"))
        )
    });
    let (name, look) = (&subject.name, look.text());
    let evidence = match verdict {
        Match::Unknown if main.is_some() => {
            Evidence::new(Outcome::IsNoCheck, format!("nothing measurable says whether {name} is {look}: {material}"))
        }
        _ => Evidence::judged(verdict == Match::Yes, format!("{:.0}% of {name} is {look}: {material}", 100.0 * share))
            .measuring(100.0 * share, "percent"),
    };
    (evidence, 1.0 - share)
}

/// The percentage of the area that a layer's UVs cover which they cover more than once.
fn overlap(layer: &Layer) -> f64 {
    const SIDE: usize = 512;
    const MOST_WORK: usize = 200 * SIDE * SIDE;
    let uvs = layer.swatches.iter().flat_map(|swatch| swatch.uvs).filter(|uv| uv.is_finite());
    let (low, high) = uvs.fold((Vec2::MAX, Vec2::MIN), |(low, high), uv| (low.min(uv), high.max(uv)));
    let (mut hits, mut work) = (vec![0u8; SIDE * SIDE], 0);
    // Samples lie off the round places where UVs do.
    let first_at = |from: f64| ((from - 0.4871).ceil().max(0.0) as usize).min(SIDE);
    for swatch in layer.swatches.iter().filter(|swatch| swatch.uvs.iter().all(|uv| uv.is_finite())) {
        let corners = swatch.uvs.map(|uv| (uv - low) / (high - low).max(Vec2::splat(1e-12)) * SIDE as f64);
        let (bottom, top) =
            (corners[0].y.min(corners[1].y).min(corners[2].y), corners[0].y.max(corners[1].y).max(corners[2].y));
        for row in (first_at(bottom)..first_at(top)).take_while(|_| work < MOST_WORK).collect::<Vec<_>>() {
            let y = row as f64 + 0.4871;
            // Each edge is followed upwards, so that two neighbours agree on it to the last bit.
            let upward = sides(&corners)
                .map(|(a, b)| if a.y < b.y { (a, b) } else { (b, a) })
                .filter(|(a, b)| a.y <= y && y < b.y);
            let (left, right) = upward
                .map(|(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
                .fold((f64::MAX, f64::MIN), |(left, right), x| (left.min(x), right.max(x)));
            let columns = first_at(left + 0.0137)..first_at(right + 0.0137).max(first_at(left + 0.0137));
            work += columns.len();
            hits[row * SIDE..][columns].iter_mut().for_each(|hit| *hit = hit.saturating_add(1));
        }
    }
    let count = |least: u8| hits.iter().filter(|&&hit| hit >= least).count() as f64;
    // UVs that are all in one place are all on top of each other.
    if count(1) == 0.0 { 100.0 } else { 100.0 * count(2) / count(1) }
}

fn uv_overlap(scene: &Scene, Found { subject, .. }: &Found, most: f64) -> (Evidence, f64) {
    let mut seen = BTreeSet::new();
    let layers: Vec<&Layer> = subject
        .pieces
        .iter()
        .flat_map(|&piece| scene.layers_of(piece))
        .map(|(layer, _)| layer)
        .filter(|&layer| seen.insert(std::ptr::from_ref(layer)))
        .collect();
    if layers.is_empty() || layers.iter().any(|layer| layer.swatches.is_empty()) {
        return (Evidence::judged(false, format!("{} has a surface without UVs", subject.name)), 100.0);
    }
    let worst = layers.into_iter().map(overlap).fold(0.0, f64::max);
    (
        Evidence::judged(worst <= most, format!("{worst:.1}% of the UVs of {} overlap", subject.name))
            .measuring(worst, "percent"),
        worst,
    )
}

pub fn measure(usage: &Usage, selector: Option<&Selector>, finish: &Finish) -> Evidence {
    let scene = usage.scene;
    Evidence::of_each(usage, selector, |found| match finish {
        Finish::Looks(wanted) => looks(scene, found, wanted),
        Finish::UvOverlap(most) => uv_overlap(scene, found, *most),
        Finish::Factor(is_roughness, wanted) => {
            let (name, word) = (&found.subject.name, if *is_roughness { "roughness" } else { "metalness" });
            match main_material(scene, &found.subject.pieces) {
                None => (Evidence::judged(false, format!("{name} has no material")), 1.0),
                Some(material) if material.has_metallic_roughness_texture => {
                    (Evidence::new(Outcome::IsNoCheck, format!("the {word} of {name} comes from a texture")), 0.0)
                }
                Some(material) => {
                    let value = f64::from(if *is_roughness { material.roughness } else { material.metallic });
                    (
                        Evidence::judged(wanted.miss(value) == 0.0, format!("the {word} of {name} is {value:.2}"))
                            .measuring(value, "factor"),
                        wanted.miss(value),
                    )
                }
            }
        }
    })
}
