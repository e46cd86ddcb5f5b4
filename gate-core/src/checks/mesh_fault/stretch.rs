//! Textures that are drawn out one way.

use std::collections::BTreeSet;

use parry3d::glamx::DMat2;

use crate::checks::{Fault, part_name};
use crate::geometry::{Affine, Triangle, Vec2};
use crate::report::{Kind, Unit};
use crate::scene::{Layer, Object, Scene};

const MOST_STRETCH: f64 = 6.0;
const SMALLEST_AREA: f64 = 0.05;
/// UVs that take in less of the image than this pick a colour from a palette, and show no pattern to stretch.
const SMALLEST_SPAN: f64 = 0.25;

/// The stretch that half of a layer's area reaches, and that area.
fn stretch(scene: &Scene, layer: &Layer, pose: &Affine) -> Option<(f64, f64)> {
    let texture = scene.material(layer)?.base_colour_texture.as_ref()?;
    let (sin, cos) = libm::sincos(-f64::from(texture.rotation));
    let placed = DMat2::from_cols(Vec2::new(cos, sin), Vec2::new(-sin, cos))
        * DMat2::from_diagonal(texture.scale.map(f64::from).into());
    let in_pixels = DMat2::from_diagonal(Vec2::new(scene.finishes.image_shapes[texture.image]?, 1.0)) * placed;
    let uvs = layer.swatches.iter().flat_map(|swatch| swatch.uvs).map(|uv| placed * uv);
    let (low, high) = uvs.fold((Vec2::MAX, Vec2::MIN), |(low, high), uv| (low.min(uv), high.max(uv)));
    let mut stretches: Vec<(f64, f64)> = Vec::new();
    for swatch in layer.swatches.iter().filter(|_| (high - low).min_element() >= SMALLEST_SPAN) {
        let triangle = Triangle(swatch.corners.map(|corner| pose.transform_point3(corner)));
        let ([a, b, c], [u, v, w], area) = (triangle.0, swatch.uvs, triangle.scaled_normal().length() / 2.0);
        let (along, base) = (b - a).normalize_and_length();
        let on_surface = DMat2::from_cols(Vec2::X * base, Vec2::new((c - a).dot(along), 2.0 * area / base));
        let map = in_pixels * DMat2::from_cols(v - u, w - u) * on_surface.inverse();
        // The ratio of the map's two singular values.
        let spread = (map.x_axis.length_squared() + map.y_axis.length_squared()) / (2.0 * map.determinant().abs());
        if area > 0.0 && spread.is_finite() && spread < 1e3 {
            stretches.push((spread + (spread * spread - 1.0).max(0.0).sqrt(), area * swatch.weight));
        }
    }
    stretches.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (half, mut covered) = (stretches.iter().map(|each| each.1).sum::<f64>() / 2.0, 0.0);
    let (median, _) = stretches.into_iter().find(|(_, area)| {
        covered += area;
        covered > half
    })?;
    Some((median, half))
}

pub fn check(scene: &Scene, index: usize, object: &Object) -> Option<Fault> {
    let mut seen = BTreeSet::new();
    let layers = object.pieces.iter().flat_map(|&piece| scene.layers_of(piece).map(move |(layer, _)| (piece, layer)));
    let textured = layers.filter(|(piece, layer)| {
        !layer.swatches.is_empty()
            && seen.insert((scene.pieces[*piece].source.map(|source| source.instance), layer.material))
    });
    let stretched =
        textured.filter_map(|(piece, layer)| Some((piece, stretch(scene, layer, &scene.pieces[piece].pose)?)));
    let (piece, (ratio, _)) = stretched
        .filter(|&(piece, (ratio, area))| ratio >= MOST_STRETCH && area.min(scene.pieces[piece].area) >= SMALLEST_AREA)
        .max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    let name = if object.pieces.len() == 1 { object.name.clone() } else { part_name(scene, &[piece], "a part") };
    let (middle, message) =
        (scene.pieces[piece].bounds.center(), format!("the texture of {name} is stretched {ratio:.0} to 1"));
    let fault = Fault { parts: vec![piece], ..Fault::new(Kind::MeshFault, index, [middle; 2], 0.0, message) };
    Some(fault.counted_in(Unit::Ratio, ratio, MOST_STRETCH))
}
