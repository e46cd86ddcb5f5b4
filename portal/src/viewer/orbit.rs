//! The camera: where it is, how it moves, and what it makes of a point.

use std::f32::consts::{PI, TAU};

use gate_core::views::USUAL_DEGREES;
use gate_view::Viewpoint;
use three_d::{InnerSpace, Mat4, Point3, SquareMatrix, Vec3, VectorSpace, Zero, perspective, radians, vec3};

const STEEPEST: f32 = 1.55;
/// In metres.
const CLOSEST: f32 = 0.03;

#[derive(Clone, Copy, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    bearing: f32,
    elevation: f32,
    pub distance: f32,
    /// From the target to the focus.
    lead: Vec3,
    /// Across the shorter side of the picture.
    degrees: f32,
    /// Turning is then looking around, and zooming is walking.
    is_standing: bool,
}

/// So long a lens is as good as none: walls show no sides.
const PLAN_DEGREES: f32 = 1.5;

fn half_height(degrees: f32) -> f32 {
    (degrees / 2.0).to_radians().tan()
}

impl Orbit {
    /// From above a corner, as close as shows the whole box in a picture of this `size`.
    pub fn around(bounds: [[f32; 3]; 2], bearing: f32, size: [f32; 2]) -> Self {
        Self::fitted(bounds, [bearing, 0.72, USUAL_DEGREES as f32], size)
    }

    /// From straight above, with the model's back at the top.
    pub fn plan(bounds: [[f32; 3]; 2], size: [f32; 2]) -> Self {
        let fitted = Self::fitted(bounds, [0.0, PI / 2.0, PLAN_DEGREES], size);
        Self { distance: 1.2 * fitted.distance, ..fitted }
    }

    pub fn is_plan(&self) -> bool {
        self.degrees <= PLAN_DEGREES
    }

    fn fitted([low, high]: [[f32; 3]; 2], [bearing, elevation, degrees]: [f32; 3], size: [f32; 2]) -> Self {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let mut target = (low + high) / 2.0;
        target.y -= 0.16 * (high.y - low.y);
        let mut orbit =
            Self { target, bearing, elevation, distance: CLOSEST, lead: Vec3::zero(), degrees, is_standing: false };
        let [right, up, back] = orbit.axes();
        let [wide, tall] = size.map(|side| 0.96 * half_height(degrees) * side / size[0].min(size[1]));
        for corner in 0..8 {
            let side = |axis: usize| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] };
            let offset = vec3(side(0), side(1), side(2)) - target;
            let needed = (offset.dot(right).abs() / wide).max(offset.dot(up).abs() / tall) + offset.dot(back);
            orbit.distance = orbit.distance.max(needed);
        }
        orbit
    }

    pub fn at(Viewpoint { eye, target, focus, degrees }: Viewpoint) -> Self {
        let offset = Vec3::from(eye) - Vec3::from(target);
        let distance = offset.magnitude().max(CLOSEST);
        let (bearing, elevation) = (offset.x.atan2(offset.z), (offset.y / distance).asin().clamp(-STEEPEST, STEEPEST));
        Self {
            target: target.into(),
            bearing,
            elevation,
            distance,
            lead: Vec3::from(focus) - Vec3::from(target),
            degrees,
            is_standing: false,
        }
    }

    pub fn standing(viewpoint: Viewpoint) -> Self {
        let mut orbit = Self { is_standing: true, distance: 1.5, ..Self::at(viewpoint) };
        orbit.target += Vec3::from(viewpoint.eye) - orbit.eye();
        orbit
    }

    /// For a URL.
    pub fn to_numbers(self) -> [f32; 11] {
        let Self { target, bearing, elevation, distance, lead, degrees, is_standing } = self;
        [
            target.x,
            target.y,
            target.z,
            bearing,
            elevation,
            distance,
            lead.x,
            lead.y,
            lead.z,
            degrees,
            is_standing.into(),
        ]
    }

    pub fn from_numbers([x, y, z, bearing, elevation, distance, a, b, c, degrees, standing]: [f32; 11]) -> Self {
        let (distance, degrees) = (distance.max(CLOSEST), degrees.clamp(PLAN_DEGREES, 150.0));
        Self {
            target: vec3(x, y, z),
            bearing,
            elevation,
            distance,
            lead: vec3(a, b, c),
            degrees,
            is_standing: standing > 0.0,
        }
    }

    /// Right, up and back.
    pub fn axes(&self) -> [Vec3; 3] {
        let ((sin, cos), (rise, run)) = (self.bearing.sin_cos(), self.elevation.sin_cos());
        let (right, back) = (vec3(cos, 0.0, -sin), vec3(sin * run, rise, cos * run));
        [right, back.cross(right), back]
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.axes()[2] * self.distance
    }

    /// Walls between the eye and this point are cut away.
    pub fn focus(&self) -> Vec3 {
        if self.is_standing { self.eye() - self.axes()[2] * 0.01 } else { self.target + self.lead }
    }

    /// Like the other moves, it takes shares of the picture's shorter side.
    pub fn turn(&mut self, [right, down]: [f32; 2]) {
        if self.is_plan() {
            return self.pan([right, down]);
        }
        let (eye, pace) = (self.eye(), if self.is_standing { -self.degrees.to_radians() } else { PI });
        self.bearing -= right * pace;
        self.elevation = (self.elevation + down * pace).clamp(-STEEPEST, STEEPEST);
        if self.is_standing {
            self.target += eye - self.eye();
        }
    }

    pub fn pan(&mut self, [x, y]: [f32; 2]) {
        let [right, up, _] = self.axes();
        self.target += (up * y - right * x) * 2.0 * half_height(self.degrees) * self.distance;
    }

    /// Keeps what is at `about`, measured from the picture's middle, in its place.
    pub fn zoom(&mut self, factor: f32, about: [f32; 2], farthest: f32) {
        if self.is_standing {
            self.target += vec3(self.bearing.sin(), 0.0, self.bearing.cos()) * 2.0 * factor.ln();
            return;
        }
        let distance = (self.distance * factor).min(farthest * 0.4 / half_height(self.degrees)).max(CLOSEST);
        self.pan(about.map(|share| share * (distance / self.distance - 1.0)));
        self.distance = distance;
    }

    /// Part of the way to another place, drawing back in the middle of a long trip so that the viewer keeps their bearings.
    pub fn towards(&self, end: &Self, share: f32) -> Self {
        let turn = (end.bearing - self.bearing + PI).rem_euclid(TAU) - PI;
        let trip = ((end.target - self.target).magnitude() - self.distance.max(end.distance)).max(0.0);
        let arc = (share * PI).sin() * trip;
        let elevation = self.elevation + (end.elevation - self.elevation) * share;
        Self {
            target: self.target.lerp(end.target, share),
            bearing: self.bearing + turn * share,
            elevation: (elevation + (0.15 * arc).min(0.5)).min(STEEPEST),
            distance: self.distance + (end.distance - self.distance) * share + 0.8 * arc,
            lead: self.lead.lerp(end.lead, share),
            degrees: self.degrees + (end.degrees - self.degrees) * share,
            is_standing: false,
        }
    }

    /// `depth` is how far behind the target there may be something to draw.
    pub fn lens(&self, size: [f32; 2], depth: f32) -> Lens {
        let aspect = size[0] / size[1];
        let height = 2.0 * (half_height(self.degrees) / aspect.min(1.0)).atan();
        let point = |vector: Vec3| Point3::new(vector.x, vector.y, vector.z);
        let view = Mat4::look_at_rh(point(self.eye()), point(self.target), self.axes()[1]);
        let near = (0.04 * self.distance).max(self.distance - depth);
        let projection = perspective(radians(height), aspect, near, self.distance + depth);
        Lens { view, projection, size }
    }
}

/// Turns points of the stage into CSS pixels of the view, and back.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub view: Mat4,
    pub projection: Mat4,
    pub size: [f32; 2],
}

impl Lens {
    /// `None` behind the camera.
    pub fn place(&self, point: [f32; 3]) -> Option<[f32; 2]> {
        let clip = self.projection * self.view * Vec3::from(point).extend(1.0);
        let [width, height] = self.size;
        (clip.w > 0.0).then(|| [(1.0 + clip.x / clip.w) * width / 2.0, (1.0 - clip.y / clip.w) * height / 2.0])
    }

    /// The nearest and the farthest point that are drawn at a place.
    pub fn ray(&self, [x, y]: [f32; 2]) -> Option<[Vec3; 2]> {
        let inverse = (self.projection * self.view).invert()?;
        let (x, y) = (2.0 * x / self.size[0] - 1.0, 1.0 - 2.0 * y / self.size[1]);
        Some([-1.0, 1.0].map(|z| inverse * vec3(x, y, z).extend(1.0)).map(|point| point.truncate() / point.w))
    }
}
