//! Surfaces as lists of triangles. Metres, Y up; each stands on the origin.

use std::f64::consts::TAU;

pub use parry3d::glamx::{DAffine3 as Affine, DVec3 as Vec3};

pub type Triangles = Vec<[Vec3; 3]>;

pub fn at(x: f64, y: f64, z: f64) -> Affine {
    Affine::from_translation(Vec3::new(x, y, z))
}

pub fn moved(triangles: Triangles, by: Affine) -> Triangles {
    triangles.into_iter().map(|triangle| triangle.map(|corner| by.transform_point3(corner))).collect()
}

pub fn quad([a, b, c, d]: [Vec3; 4]) -> Triangles {
    vec![[a, b, c], [a, c, d]]
}

/// A level rectangle without thickness.
pub fn sheet(width: f64, depth: f64) -> Triangles {
    quad([(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)].map(|(x, z)| Vec3::new(x * width, 0.0, z * depth)))
}

/// Its first two triangles are its underside.
pub fn block(width: f64, height: f64, depth: f64) -> Triangles {
    let corner = |bits: u8| {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(bits >> axis & 1));
        Vec3::new((x - 0.5) * width, y * height, (z - 0.5) * depth)
    };
    let faces = [[0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// An outline of `(radius, height)`, from the bottom outwards and up, turned about the vertical.
pub fn turned(outline: &[(f64, f64)], sides: usize) -> Triangles {
    let point = |(radius, height): (f64, f64), side: usize| {
        let (sin, cos) = (TAU * (side % sides) as f64 / sides as f64).sin_cos();
        Vec3::new(radius * cos, height, radius * sin)
    };
    let band = |pair: &[(f64, f64)], side| {
        quad([point(pair[0], side), point(pair[1], side), point(pair[1], side + 1), point(pair[0], side + 1)])
    };
    let all = outline.windows(2).flat_map(|pair| (0..sides).flat_map(move |side| band(pair, side)));
    all.filter(|[a, b, c]| a != b && b != c && c != a).collect()
}

pub fn cylinder(radius: f64, height: f64) -> Triangles {
    turned(&[(0.0, 0.0), (radius, 0.0), (radius, height), (0.0, height)], 16)
}

/// Hollow, with a side and a base 8 mm thick.
pub fn beaker(radius: f64, height: f64) -> Triangles {
    let inner = radius - 0.008;
    turned(&[(0.0, 0.0), (radius, 0.0), (radius, height), (inner, height), (inner, 0.008), (0.0, 0.008)], 16)
}

/// The same surface in four times as many triangles.
pub fn subdivided(triangles: Triangles) -> Triangles {
    let quarter = |[a, b, c]: [Vec3; 3]| {
        let [ab, bc, ca] = [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0];
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    triangles.into_iter().flat_map(quarter).collect()
}
