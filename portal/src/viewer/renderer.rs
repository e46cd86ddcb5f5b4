//! Draws one frame: sunlight with shadows, ambient occlusion, cut-away walls, and highlights that show through.

use std::convert::Infallible;

use gate_view::Layer;
use three_d::{Blend, BlendEquationType, BlendMultiplierType, ClearState, Context, CoreError, DepthTest};
use three_d::{DepthTexture2D, InnerSpace, Interpolation, Mat4, Point3, Program, RenderStates, RenderTarget};
use three_d::{SquareMatrix, Texture2D, Vec3, Vec4, Viewport, Wrapping, WriteMask, ortho, vec2, vec3};

use super::orbit::{Lens, Orbit};
use super::scene::{Mesh, Scene};
use super::{Look, Veil};

const SHADOW_MAP_SIDE: u32 = 2048;
const CLAMP: Wrapping = Wrapping::ClampToEdge;
/// Leaves premultiplied colour, which is what the browser lays over the page.
const OVER: Blend = Blend::Enabled {
    source_rgb_multiplier: BlendMultiplierType::SrcAlpha,
    source_alpha_multiplier: BlendMultiplierType::One,
    destination_rgb_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
    destination_alpha_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
    rgb_equation: BlendEquationType::Add,
    alpha_equation: BlendEquationType::Add,
};

/// The numbers are those of `surface.vert`.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Plain = 0,
    /// Highlights where something else is in front.
    Hidden = 1,
    Highlighted = 2,
    /// A trace of the walls that are cut away, so that what hangs on them does not seem to float.
    Ghost = 3,
    /// What is not marked, in the x-ray view.
    Veiled = 4,
}

pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub marks: &'a Texture2D,
    pub orbit: &'a Orbit,
    pub lens: &'a Lens,
    pub pixels: [u32; 2],
    pub look: Look,
}

impl Frame<'_> {
    /// The height above which nothing is drawn: just under the next storey's floor.
    pub fn top(scene: &Scene, storey: usize) -> f32 {
        scene.overview.floors.get(storey + 1).map_or(1e9, |floor| floor - 0.35)
    }

    pub fn floor(scene: &Scene, storey: usize) -> f32 {
        scene.overview.floors[storey.min(scene.overview.floors.len() - 1)]
    }

    /// The plane beyond which nothing is drawn. An upright one takes away the side that the eye is on.
    pub fn section(scene: &Scene, orbit: &Orbit, look: Look) -> Vec4 {
        let Some((axis, share)) = look.section else { return Vec4::unit_w() };
        let [low, high] = scene.overview.furnished.map(|corner| corner[axis]);
        let (mut plane, side) = (Vec4::unit_w() * (low + (high - low) * share), orbit.axes()[2][axis]);
        plane[axis] = 1.0;
        if axis != 1 && side < 0.0 { -plane } else { plane }
    }

    fn set_camera(&self, program: &Program, view_projection: Mat4) {
        let Self { scene, orbit, look, .. } = *self;
        program.use_uniform("viewProjection", view_projection);
        program.use_uniform("eye", orbit.eye());
        program.use_uniform("focus", orbit.focus());
        program.use_uniform("storey", vec2(Self::floor(scene, look.storey), Self::top(scene, look.storey)));
        program.use_uniform("section", Self::section(scene, orbit, look));
        program.use_uniform("cutaway", f32::from(look.cutaway));
        program.use_uniform("veil", look.veil as i32);
        program.use_texture("marks", self.marks);
    }
}

pub struct Renderer {
    pub context: Context,
    surface: Program,
    depth: Program,
    occlusion: Program,
    white: Texture2D,
    shadow_map: DepthTexture2D,
    /// Whether the shadow map is up to date.
    pub is_shadowed: bool,
    /// Depth and ambient occlusion, at one pixel for each CSS pixel or less.
    buffers: Option<(DepthTexture2D, Texture2D)>,
}

impl Renderer {
    pub fn new(context: Context) -> Result<Self, CoreError> {
        let cutting = |vertex: &str| [include_str!("shaders/cutaway.glsl"), vertex].concat();
        let program = |vertex: &str, fragment| Program::from_source(&context, vertex, fragment);
        let white = three_d::CpuTexture { data: three_d::TextureData::RgbaU8(vec![[255; 4]]), ..Default::default() };
        Ok(Self {
            surface: program(&cutting(include_str!("shaders/surface.vert")), include_str!("shaders/surface.frag"))?,
            depth: program(&cutting(include_str!("shaders/depth.vert")), include_str!("shaders/depth.frag"))?,
            occlusion: program(include_str!("shaders/screen.vert"), include_str!("shaders/occlusion.frag"))?,
            white: Texture2D::new(&context, &white),
            shadow_map: DepthTexture2D::new::<f32>(&context, SHADOW_MAP_SIDE, SHADOW_MAP_SIDE, CLAMP, CLAMP),
            is_shadowed: false,
            buffers: None,
            context,
        })
    }

    pub fn draw(&mut self, frame: &Frame) {
        let (sun, sunlight) = sun(frame.scene);
        if !std::mem::replace(&mut self.is_shadowed, frame.look.section.is_none()) {
            // Walls cast none, or the rooms would be dark.
            self.draw_depth(frame, &self.shadow_map, sunlight, |mesh| mesh.layer != Layer::Shell);
        }
        let view_projection = frame.lens.projection * frame.lens.view;
        let (depth, occlusion) = self.take_buffers(frame.lens.size.map(|side| (0.6 * side).ceil() as u32));
        self.draw_depth(frame, &depth, view_projection, |_| true);
        self.draw_occlusion(frame, &depth, &occlusion);

        let [width, height] = frame.pixels;
        let (screen, program) = (RenderTarget::screen(&self.context, width, height), &self.surface);
        let Ok(_) = screen.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 0.0, 1.0)).write(|| {
            frame.set_camera(program, view_projection);
            program.use_uniform("sun", sun);
            program.use_uniform("sunlight", sunlight);
            program.use_uniform("screen", vec2(width as f32, height as f32));

            program.use_texture("occlusion", &occlusion);
            program.use_depth_texture("shadowMap", &self.shadow_map);
            self.draw_surfaces(frame, screen.viewport());
            Ok::<_, Infallible>(())
        });
        self.buffers = Some((depth, occlusion));
    }

    fn take_buffers(&mut self, [width, height]: [u32; 2]) -> (DepthTexture2D, Texture2D) {
        let (context, linear) = (&self.context, Interpolation::Linear);
        self.buffers.take().filter(|(depth, _)| [depth.width(), depth.height()] == [width, height]).unwrap_or_else(
            || {
                let occlusion = Texture2D::new_empty::<u8>(context, width, height, linear, linear, None, CLAMP, CLAMP);
                (DepthTexture2D::new::<f32>(context, width, height, CLAMP, CLAMP), occlusion)
            },
        )
    }

    fn draw_depth(&self, frame: &Frame, into: &DepthTexture2D, view_projection: Mat4, wanted: fn(&Mesh) -> bool) {
        let viewport = Viewport::new_at_origo(into.width(), into.height());
        let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        let target = into.as_depth_target();
        let Ok(_) = target.clear(ClearState::depth(1.0)).write(|| {
            frame.set_camera(&self.depth, view_projection);
            for mesh in frame.scene.meshes.iter().filter(|mesh| wanted(mesh)) {
                let paint = &frame.scene.overview.paints[mesh.paint];
                if !paint.translucent && paint.cutoff == 0.0 {
                    mesh.bind(&self.depth);
                    self.depth.draw_elements(states, viewport, &mesh.triangles);
                }
            }
            Ok::<_, Infallible>(())
        });
    }

    fn draw_occlusion(&self, frame: &Frame, depth: &DepthTexture2D, into: &Texture2D) {
        let states = RenderStates { write_mask: WriteMask::COLOR, depth_test: DepthTest::Always, ..Default::default() };
        let (program, projection, target) = (&self.occlusion, frame.lens.projection, into.as_color_target(None));
        let Ok(_) = target.write(|| {
            program.use_depth_texture("depth", depth);
            program.use_uniform("unprojection", projection.invert().unwrap_or(Mat4::identity()));
            program.use_uniform("focal", vec2(projection.x.x, projection.y.y));
            program.use_uniform("radius", (0.06 * frame.orbit.distance).min(0.55));
            program.draw_arrays(states, Viewport::new_at_origo(into.width(), into.height()), 3);
            Ok::<_, Infallible>(())
        });
    }

    fn draw_surfaces(&self, frame: &Frame, viewport: Viewport) {
        let solid = RenderStates { depth_test: DepthTest::LessOrEqual, ..RenderStates::default() };
        let sheer = RenderStates { write_mask: WriteMask::COLOR, blend: OVER, ..solid };
        let behind = RenderStates { depth_test: DepthTest::Greater, ..sheer };
        let translucent = |mesh: &Mesh| frame.scene.overview.paints[mesh.paint].translucent;
        let draw = |pass: Pass, states, wanted: &dyn Fn(&Mesh) -> bool| {
            self.surface.use_uniform("pass", pass as i32);
            for mesh in frame.scene.meshes.iter().filter(|mesh| wanted(mesh)) {
                self.set_paint(frame.scene, mesh);
                mesh.bind(&self.surface);
                self.surface.draw_elements(states, viewport, &mesh.triangles);
            }
        };
        draw(Pass::Plain, solid, &|mesh| !translucent(mesh));
        draw(Pass::Hidden, behind, &|mesh| mesh.layer == Layer::Mentioned);
        draw(Pass::Highlighted, solid, &|mesh| mesh.layer == Layer::Mentioned);
        draw(Pass::Plain, sheer, &translucent);
        match frame.look.veil {
            Veil::None => draw(Pass::Ghost, sheer, &|mesh| mesh.layer == Layer::Shell),
            Veil::XRay => draw(Pass::Veiled, sheer, &|_| true),
            Veil::Isolate => {}
        }
    }

    fn set_paint(&self, scene: &Scene, mesh: &Mesh) {
        let (program, paint) = (&self.surface, &scene.overview.paints[mesh.paint]);
        let picture = paint.picture.and_then(|picture| scene.pictures.get(&picture));
        program.use_texture("picture", picture.unwrap_or(&self.white));
        program.use_uniform("baseColour", Vec4::from(paint.colour));
        program.use_uniform("emissive", Vec3::from(paint.emissive));
        program.use_uniform("finish", vec3(paint.metallic, paint.roughness, f32::from(paint.unlit)));
        program.use_uniform("opacity", vec2(paint.cutoff, f32::from(paint.translucent)));
    }
}

/// The direction to the sun, and the transform into its shadow map.
fn sun(scene: &Scene) -> (Vec3, Mat4) {
    let [low, high] = scene.overview.furnished.map(Vec3::from);
    let (middle, reach) = ((low + high) / 2.0, ((high - low).magnitude() / 2.0).max(0.01));
    let sun = vec3(-0.22, 1.0, 0.36).normalize();
    let view = Mat4::look_to_rh(Point3::new(middle.x, middle.y, middle.z), -sun, Vec3::unit_x());
    (sun, ortho(-reach, reach, -reach, reach, -reach, reach) * view)
}
