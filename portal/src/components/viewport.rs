//! The canvas, the input that steers its camera, and its controls.

use leptos::prelude::*;
use three_d::{Vec2, vec2};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, HtmlCanvasElement, MouseEvent, PointerEvent, ResizeObserver, WheelEvent};

use super::icon::{self, icon};
use super::overlay::{Caption, Detail, Overlay};
use crate::models::{Review, Scenery, words};
use crate::viewer::{Gestures, Look, Move, Viewer};

#[component]
pub fn Viewport(review: Review) -> impl IntoView {
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    canvas.on_load(move |canvas| start(review, canvas));
    Effect::new(move || {
        let look = Look { selected: review.selected.get(), storey: review.storey.get(), cutaway: review.cutaway.get() };
        canvas.track();
        review.with_viewer(|viewer| viewer.set_look(look));
    });

    let gestures = StoredValue::new(Gestures::default());
    let steer = move |step: &Move| _ = review.with_viewer(|viewer| viewer.steer(step));
    let press = move |event: PointerEvent| {
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        gestures.write_value().press(event.pointer_id(), place(&event), event.button() != 0 || event.shift_key());
    };
    let drag = move |event: PointerEvent| {
        gestures.write_value().drag(event.pointer_id(), place(&event)).iter().for_each(steer)
    };
    let release = move |event: PointerEvent| {
        if gestures.write_value().release(event.pointer_id()) && event.type_() == "pointerup" {
            review.pick(place(&event).into());
        }
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        let pixels = event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        // A pinch on a touchpad arrives as a slow wheel with Ctrl held.
        let speed = if event.ctrl_key() { 0.01 } else { 0.0015 };
        steer(&Move::Zoom { factor: (pixels * speed).clamp(-0.5, 0.5).exp() as f32, about: place(&event) });
    };

    let shown = Memo::new(move |_| review.scenery.get() == Scenery::Shown && review.lens.with(Option::is_some));
    view! {
        <section class="viewport" class:shown=shown aria-label="3D view">
            <canvas
                node_ref=canvas
                on:pointerdown=press
                on:pointermove=drag
                on:pointerup=release
                on:pointercancel=release
                on:wheel=wheel
                on:contextmenu=|event| event.prevent_default()
            ></canvas>
            <Show when=move || shown.get() fallback=move || view! { <Progress review /> }>
                <Overlay review />
                <Tools review />
            </Show>
            <Caption review />
            <Detail review />
        </section>
    }
}

fn place(event: &MouseEvent) -> Vec2 {
    vec2(event.offset_x() as f32, event.offset_y() as f32)
}

/// The canvas lives as long as the page, and so do its listeners.
fn start(review: Review, canvas: HtmlCanvasElement) {
    review.viewer.set_value(Viewer::new(canvas.clone(), move |lens| review.lens.set(Some(lens))));
    let resized = Closure::<dyn Fn()>::new(move || _ = review.with_viewer(Viewer::redraw)).into_js_value();
    if let Ok(observer) = ResizeObserver::new(resized.unchecked_ref()) {
        observer.observe(&canvas);
    }
    let lost = Closure::<dyn Fn(Event)>::new(move |_| {
        let why = "the graphics card gave up, probably for lack of memory; reload the page to try again";
        review.viewer.set_value(Err(why.into()));
        review.scenery.set(Scenery::Unavailable(why.into()));
    });
    _ = canvas.add_event_listener_with_callback("webglcontextlost", lost.into_js_value().unchecked_ref());
}

#[component]
fn Progress(review: Review) -> impl IntoView {
    move || {
        match review.scenery.get() {
        Scenery::Unavailable(why) => view! {
            <div class="notice unavailable" role="status">
                <h2>"No 3D view"</h2>
                <p>{words::sentence(&why)} ". The findings and their measurements are complete."</p>
            </div>
        }
        .into_any(),
        Scenery::Loading { percent } => {
            view! { <div class="notice"><progress max="100" value=percent></progress><p>"Preparing the view…"</p></div> }.into_any()
        }
        Scenery::Shown => ().into_any(),
    }
    }
}

#[component]
fn Tools(review: Review) -> impl IntoView {
    let overview = review.overview.get_untracked();
    let (storeys, abridged) = overview.map_or((1, false), |overview| (overview.floors.len(), overview.abridged));
    let storey = move |index: usize| {
        let choose = move |_| {
            review.storey.set(index);
            review.select(None);
        };
        let pressed = move || (review.storey.get() == index).to_string();
        view! { <button aria-pressed=pressed on:click=choose><span class="word">"Level "</span>{index + 1}</button> }
    };
    view! {
        <div class="tools">
            <button title="Show the whole room" on:click=move |_| review.select(None)>
                {icon(icon::FRAME)} <span class="word">"Whole room"</span>
            </button>
            <button
                title="Cut away the near walls and the ceiling"
                aria-pressed=move || review.cutaway.get().to_string()
                on:click=move |_| review.cutaway.update(|cutaway| *cutaway = !*cutaway)
            >
                {icon(icon::WALLS)} <span class="word">"Cutaway"</span>
            </button>
            {(storeys > 1).then(|| (0..storeys).map(storey).collect_view())}
            {abridged.then(|| view! { <span>"Too large to draw whole: only objects with findings are shown"</span> })}
        </div>
    }
}
