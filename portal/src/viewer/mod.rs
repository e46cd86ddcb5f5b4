//! The 3D view. It draws only when something has changed.

mod gestures;
mod images;
mod orbit;
mod renderer;
mod scene;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use gate_view::{Overview, Sight};
pub use gestures::{Gestures, Move};
pub use images::decode_image;
use leptos::prelude::{request_animation_frame, window};
pub use orbit::{Lens, Orbit};
use renderer::{Frame, Renderer};
pub use scene::{Mark, Scene};
use three_d::{Context, InnerSpace, Texture2D, Vec2, Vec3, VectorSpace};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext, WebglLoseContext};

use crate::models::Outcome;

const FLIGHT_MILLISECONDS: f64 = 700.0;
/// Denser screens cost much and show little more.
const MOST_PIXEL_RATIO: f64 = 2.0;

/// What the user has chosen to see.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub storey: usize,
    pub cutaway: bool,
    pub veil: Veil,
    /// An axis, and how far along it the room is cut, from 0 to 1.
    pub section: Option<(usize, f32)>,
}

/// What becomes of all that is not marked. The numbers are those of the shaders.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Veil {
    #[default]
    None = 0,
    XRay = 1,
    Isolate = 2,
}

#[derive(Clone)]
pub struct Viewer(Rc<RefCell<State>>);

struct State {
    canvas: HtmlCanvasElement,
    renderer: Renderer,
    look: Look,
    marks: Vec<Mark>,
    shown: Option<Shown>,
    frame_requested: bool,
    on_frame: Rc<dyn Fn(Lens)>,
}

struct Shown {
    scene: Scene,
    marks: Texture2D,
    orbit: Orbit,
    flight: Option<Flight>,
}

struct Flight {
    from: Orbit,
    to: Orbit,
    began: f64,
}

impl Viewer {
    pub fn new(canvas: HtmlCanvasElement, on_frame: impl Fn(Lens) + 'static) -> Outcome<Self> {
        let webgl = canvas.get_context("webgl2").ok().flatten().ok_or("this browser has WebGL 2 switched off")?;
        let webgl = three_d::context::Context::from_webgl2_context(webgl.unchecked_into());
        #[expect(clippy::arc_with_non_send_sync, reason = "three-d asks for an Arc")]
        let renderer = Context::from_gl_context(Arc::new(webgl)).and_then(Renderer::new).map_err(|e| e.to_string())?;
        let (look, on_frame) = (Look::default(), Rc::new(on_frame));
        Ok(Self(Rc::new(RefCell::new(State {
            canvas,
            renderer,
            look,
            marks: Vec::new(),
            shown: None,
            frame_requested: false,
            on_frame,
        }))))
    }

    pub fn new_scene(&self, overview: Arc<Overview>) -> Scene {
        Scene::new(&self.0.borrow().renderer.context, overview)
    }

    /// The camera stays where it is, if there was a scene before.
    pub fn show(&self, scene: Scene) {
        self.change(|state| {
            let earlier = state.shown.take().map(|shown| shown.orbit);
            let orbit = earlier.unwrap_or_else(|| home(&scene, state.look.storey, state.size(), false));
            state.renderer.is_shadowed = false;
            state.shown = Some(Shown { marks: scene.marks(&state.marks), scene, orbit, flight: None });
        });
    }

    pub fn clear(&self) {
        self.change(|state| state.shown = None);
    }

    /// Browsers allow few contexts, and collect them late.
    pub fn end(&self) {
        self.clear();
        let context = self.0.borrow().canvas.get_context("webgl2").ok().flatten();
        let extension = context.and_then(|context| {
            context.unchecked_into::<WebGl2RenderingContext>().get_extension("WEBGL_lose_context").ok()?
        });
        extension.inspect(|extension| extension.unchecked_ref::<WebglLoseContext>().lose_context());
    }

    pub fn set_look(&self, look: Look) {
        self.change(|state| (state.look, state.renderer.is_shadowed) = (look, false));
    }

    /// One for each piece.
    pub fn set_marks(&self, marks: Vec<Mark>) {
        self.change(|state| {
            state.renderer.is_shadowed &= state.look.veil == Veil::None;
            if let Some(shown) = &mut state.shown {
                shown.marks = shown.scene.marks(&marks);
            }
            state.marks = marks;
        });
    }

    pub fn redraw(&self) {
        self.change(|_| ());
    }

    pub fn orbit(&self) -> Option<Orbit> {
        self.0.borrow().shown.as_ref().map(|shown| shown.flight.as_ref().map_or(shown.orbit, |flight| flight.to))
    }

    pub fn fly_to(&self, orbit: Orbit) {
        self.fly(|_| orbit);
    }

    /// To where all of a storey is seen, from a corner or as a plan.
    pub fn fly_home(&self, storey: usize, as_plan: bool) {
        let size = self.0.borrow().size();
        self.fly(|scene| home(scene, storey, size, as_plan));
    }

    pub fn steer(&self, step: &Move) {
        self.change(|state| {
            let size = Vec2::from(state.size());
            let Some(Shown { scene, orbit, flight, .. }) = &mut state.shown else { return };
            let share = |pixels: Vec2| (pixels / size.x.min(size.y)).into();
            *flight = None;
            match *step {
                Move::Turn(by) => orbit.turn(share(by)),
                Move::Pan(by) => orbit.pan(share(by)),
                Move::Zoom { factor, about } => orbit.zoom(factor, share(about - size / 2.0), 6.0 * span(scene)),
            }
        });
    }

    /// Through a place in CSS pixels, without the parts in hidden storeys and beyond the section.
    pub fn sight(&self, at: [f32; 2]) -> Option<Sight> {
        let state = self.0.borrow();
        let (Shown { scene, orbit, .. }, look) = (state.shown.as_ref()?, state.look);
        let mut ends = state.shown.as_ref()?.lens(state.size()).ray(at)?;
        for plane in [Vec3::unit_y().extend(Frame::top(scene, look.storey)), Frame::section(scene, orbit, look)] {
            let [near, far] = ends.map(|end| end.dot(plane.truncate()) - plane.w);
            let crossing = ends[0].lerp(ends[1], (near / (near - far)).clamp(0.0, 1.0));
            ends = [if near > 0.0 { crossing } else { ends[0] }, if far > 0.0 { crossing } else { ends[1] }];
        }
        let kept = (0..).zip(&state.marks).filter(|(_, mark)| mark.is_kept()).map(|(piece, _)| piece);
        Some(Sight {
            ray: ends.map(Into::into),
            cutaway: look.cutaway.then(|| (orbit.eye().into(), orbit.focus().into(), Frame::floor(scene, look.storey))),
            only: (look.veil == Veil::Isolate).then(|| kept.collect()),
        })
    }

    fn fly(&self, destination: impl FnOnce(&Scene) -> Orbit) {
        let calm = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten().is_some_and(|q| q.matches());
        self.change(|state| {
            let Some(shown) = &mut state.shown else { return };
            let (from, to) = (shown.orbit, destination(&shown.scene));
            // There is no way between a plan and a perspective that reads as a flight.
            let at_once = calm || from.is_plan() != to.is_plan();
            shown.flight = (from != to).then(|| Flight { from, to, began: if at_once { f64::MIN } else { now() } });
        });
    }

    fn change(&self, edit: impl FnOnce(&mut State)) {
        let mut state = self.0.borrow_mut();
        edit(&mut state);
        if !std::mem::replace(&mut state.frame_requested, true) {
            let viewer = self.clone();
            request_animation_frame(move || viewer.frame());
        }
    }

    fn frame(&self) {
        let mut state = self.0.borrow_mut();
        state.frame_requested = false;
        let Some(lens) = state.draw() else { return };
        let (on_frame, flying) = (state.on_frame.clone(), state.shown.as_ref().is_some_and(|s| s.flight.is_some()));
        drop(state);
        on_frame(lens);
        if flying {
            self.redraw();
        }
    }
}

impl State {
    /// In CSS pixels.
    fn size(&self) -> [f32; 2] {
        [self.canvas.client_width(), self.canvas.client_height()].map(|side| side.max(1) as f32)
    }

    fn draw(&mut self) -> Option<Lens> {
        let (size, ratio) = (self.size(), window().device_pixel_ratio().min(MOST_PIXEL_RATIO));
        let shown = self.shown.as_mut()?;
        let pixels = size.map(|side| (f64::from(side) * ratio).ceil() as u32);
        if pixels != [self.canvas.width(), self.canvas.height()] {
            self.canvas.set_width(pixels[0]);
            self.canvas.set_height(pixels[1]);
        }
        shown.advance();
        let (lens, look) = (shown.lens(size), self.look);
        let Shown { scene, marks, orbit, .. } = shown;
        self.renderer.draw(&Frame { scene, marks, orbit, lens: &lens, pixels, look });
        Some(lens)
    }
}

impl Shown {
    fn advance(&mut self) {
        let Some(Flight { from, to, began }) = self.flight else { return };
        let time = ((now() - began) / FLIGHT_MILLISECONDS) as f32;
        if time < 1.0 {
            self.orbit = from.towards(&to, time * time * (3.0 - 2.0 * time));
        } else {
            (self.orbit, self.flight) = (to, None);
        }
    }

    fn lens(&self, size: [f32; 2]) -> Lens {
        self.orbit.lens(size, self.orbit.target.magnitude() + span(&self.scene))
    }
}

fn home(scene: &Scene, storey: usize, size: [f32; 2], as_plan: bool) -> Orbit {
    let [mut low, mut high] = scene.overview.furnished;
    // A room that is cut from a flat has the whole flat's floor.
    let [least, most] = scene.overview.contents();
    for axis in [0, 2] {
        (low[axis], high[axis]) = (low[axis].max(least[axis] - 1.0), high[axis].min(most[axis] + 1.0));
    }
    high[1] = high[1].min(Frame::top(scene, storey));
    if storey > 0 {
        low[1] = scene.overview.floors.get(storey).map_or(low[1], |floor| floor.min(high[1]));
    }
    if as_plan { Orbit::plan([low, high], size) } else { Orbit::around([low, high], scene.overview.bearing, size) }
}

fn span(scene: &Scene) -> f32 {
    let [low, high] = scene.overview.bounds.map(Vec3::from);
    (high - low).magnitude().max(0.1)
}

fn now() -> f64 {
    window().performance().map_or(f64::MAX, |clock| clock.now())
}
