//! Gives each pixel its colour. A triangle is shaded once in a pixel, however many of its samples it covers.

use std::sync::LazyLock;

use glam::{Vec3A, Vec4};
use image::RgbImage;

use crate::occlusion::{Occlusion, overhang};
use crate::raster::{NOTHING, Sight, weights};
use crate::shadow::SPIRALS;
use crate::{Frame, SAMPLES};

const SKY: Vec3A = Vec3A::new(0.66, 0.72, 0.8);
const STEPS: usize = 4096;

/// From light, as a share of twice white, to a byte. Highlights roll off instead of clipping.
static TONES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let tone = |light: f32| if light < 0.6 { light } else { 0.6 + 0.4 * ((light - 0.6) / 0.4).tanh() };
    (0..STEPS).map(|step| (tone(2.0 * step as f32 / STEPS as f32).powf(1.0 / 2.2) * 255.0).round() as u8).collect()
});

/// The light that a sample sends to the eye, and how opaque it is.
fn shade(frame: &Frame, triangle: u32, x: usize, y: usize, occlusion: Option<&Occlusion>) -> Vec4 {
    let Frame { geometry, lens, shadow, .. } = frame;
    let face = geometry.face(triangle);
    let (paint, [a, b, c]) = (geometry.paint(&face), face.positions());
    let to_world = |x, y| lens.turn.transpose() * lens.ray(x, y);
    let (ray, from_eye) = (to_world(x, y), [a - lens.eye, b - lens.eye, c - lens.eye]);
    let exact = weights(&from_eye, ray);
    // A sliver's weights can be anything.
    let shares = Some(exact).filter(|shares| shares.min_element() > -0.5).unwrap_or(Vec3A::splat(1.0 / 3.0));
    let point = a + (b - a) * shares.y + (c - a) * shares.z;
    let mix = |at: &dyn Fn(usize) -> Vec3A| {
        at(face.corners[0]) * shares.x + at(face.corners[1]) * shares.y + at(face.corners[2]) * shares.z
    };
    let to_eye = -ray.normalize();
    let flat = (b - a).cross(c - a).normalize_or(to_eye);
    let flat = flat * flat.dot(to_eye).signum();
    let smooth = mix(&|corner| {
        let [x, y, z, _] = face.batch.normals[corner];
        Vec3A::new(x.into(), y.into(), z.into())
    });
    let normal = (smooth * smooth.dot(flat).signum()).normalize_or(flat);

    let tint = mix(&|corner| {
        let [red, green, blue, _] = face.batch.colours[corner];
        Vec3A::new(red.into(), green.into(), blue.into()) / 255.0
    });
    let mut colour = Vec4::from(paint.colour) * (tint * tint).extend(1.0);
    if paint.picture.is_some() {
        let uv = face.uv(shares);
        let moved = |ray: Vec3A| face.uv(weights(&from_eye, ray)).distance(uv);
        let (across, down) = (moved(to_world(x + SAMPLES, y)), moved(to_world(x, y + SAMPLES)));
        colour *= geometry.texel(paint, uv, (across * down).sqrt());
    }
    let albedo = Vec3A::from_vec4(colour);

    let to_lamp = (shadow.lens.eye - point).normalize_or(to_eye);
    let facing = normal.dot(to_lamp).max(0.0) * (8.0 * flat.dot(to_lamp)).clamp(0.0, 1.0);
    let spiral = &SPIRALS[y / SAMPLES % 4 * 4 + x / SAMPLES % 4];
    let lit = if facing > 0.0 { facing * shadow.light(point, flat, spiral) } else { 0.0 };
    let (in_view, its_normal) = (lens.to_view(point), lens.turn * flat);
    let open = occlusion.map_or(1.0, |occlusion| occlusion.at(x, y, in_view, its_normal));
    let uncovered = if open < 0.99 { 1.0 - overhang(frame, in_view, its_normal) } else { 1.0 };
    let (open, lit) = (open * uncovered, lit * (0.6 + 0.4 * open) * (0.25 + 0.75 * uncovered));
    if paint.unlit {
        return (albedo * (0.3 + 0.6 * open + 0.2 * lit)).extend(colour.w);
    }
    let square_on = normal.dot(to_eye).clamp(0.0, 1.0);
    let ambient = (0.25 + 0.07 * normal.y + 0.14 * square_on) * (0.12 + 0.88 * open);
    let diffuse = albedo.max(Vec3A::splat(0.012)) * (ambient + 0.56 * lit) * (1.0 - 0.6 * paint.metallic);

    // Schlick's stand-ins for the highlight's power and for Fresnel's term.
    let (smoothness, halfway) = (1.0 - paint.roughness, normal.dot((to_lamp + to_eye).normalize_or_zero()).max(0.0));
    let sharpness = 4.0 + 200.0 * smoothness * smoothness * smoothness;
    let highlight = halfway / (sharpness - sharpness * halfway + halfway);
    let grazing = (1.0 - square_on).powi(4) * smoothness;
    let mirror = Vec3A::splat(0.035 + 0.3 * grazing).lerp(albedo, paint.metallic);
    let upward = (2.0 * square_on * normal - to_eye).y;
    let surroundings = (0.42 + 0.3 * upward * smoothness) * open;
    let specular = mirror * (surroundings + highlight * highlight * lit * (0.4 + sharpness / 40.0));
    let glow = Vec3A::from(paint.emissive) * (0.05 + 0.25 * open * square_on);
    // Glass shows by its edges.
    (diffuse + specular + glow).extend(colour.w.max(0.12) + 0.5 * grazing * (1.0 - colour.w))
}

/// The mean of a pixel's samples, with the colour multiplied by the opacity.
fn pixel(frame: &Frame, sight: &Sight, x: usize, y: usize, shade: impl Fn(u32, usize, usize) -> Vec4) -> Vec4 {
    let place = |sample: usize| (x * SAMPLES + sample % SAMPLES, y * SAMPLES + sample / SAMPLES);
    let triangles: [u32; SAMPLES * SAMPLES] =
        std::array::from_fn(|sample| sight.triangle[place(sample).1 * frame.lens.size + place(sample).0]);
    let mut sum = Vec4::ZERO;
    for (sample, &triangle) in triangles.iter().enumerate() {
        if triangle != NOTHING && !triangles[..sample].contains(&triangle) {
            let count = triangles.iter().filter(|&&other| other == triangle).count();
            sum += shade(triangle, place(sample).0, place(sample).1) * count as f32;
        }
    }
    sum / triangles.len() as f32
}

pub fn picture(frame: &Frame) -> RgbImage {
    let (size, occlusion) = (frame.lens.size / SAMPLES, Occlusion::new(frame));
    let over = |front: Vec4, behind: Vec3A| Vec3A::from_vec4(front) + behind * (1.0 - front.w);
    let mut light = Vec::with_capacity(size * size);
    let (mut surfaces, mut covered) = (0.0, 0.0);
    for (x, y) in (0..size).flat_map(|y| (0..size).map(move |x| (x, y))) {
        let solid = pixel(frame, &frame.solid, x, y, |t, x, y| shade(frame, t, x, y, Some(&occlusion)).with_w(1.0));
        let see_through = |triangle, x, y| {
            let shaded = shade(frame, triangle, x, y, None);
            shaded.with_w(1.0) * shaded.w
        };
        let glass = frame.glass.as_ref().map_or(Vec4::ZERO, |glass| pixel(frame, glass, x, y, see_through));
        light.push(glass + solid * (1.0 - glass.w));
        (surfaces, covered) = (surfaces + Vec3A::from_vec4(solid).max_element().min(1.5), covered + solid.w);
    }
    // Dark things in a dark corner are exposed longer, and white on white shorter.
    let mean = (surfaces / covered.max(1.0)).max(1e-3);
    let gain = (mean.clamp(0.16, 0.6) / mean).min(5.0);
    let tones = &*TONES;
    let bytes = light.into_iter().flat_map(|light| {
        let exposed = over(light * Vec3A::splat(gain).extend(1.0), SKY) * (STEPS / 2) as f32;
        exposed.to_array().map(|step| tones[(step as usize).min(STEPS - 1)])
    });
    RgbImage::from_vec(size as u32, size as u32, bytes.collect()).expect("there are three bytes for each pixel")
}
