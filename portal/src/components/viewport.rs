//! The canvas, and the input that steers its camera.

use three_d::{Vec2, vec2};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, HtmlCanvasElement, KeyboardEvent, MouseEvent, PointerEvent, ResizeObserver, WheelEvent};

use super::overlay::{caption, overlay};
use super::prelude::*;
use crate::models::{Review, Scenery, Tool};
use crate::viewer::{Gestures, Move, Viewer};

/// `drawing` goes into the overlay, and `controls` on top of it.
pub fn viewport(review: Review, drawing: AnyView, controls: AnyView) -> AnyView {
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    canvas.on_load(move |canvas| start(review, canvas));

    let gestures = StoredValue::new(Gestures::default());
    let steer = move |step: &Move| {
        let steered = review.with_viewer(|viewer| {
            viewer.steer(step);
            viewer.orbit()
        });
        review.steered.set(steered.flatten());
    };
    let press = move |event: PointerEvent| {
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        gestures.write_value().press(event.pointer_id(), place(&event), event.button() != 0 || event.shift_key());
    };
    let drag = move |event: PointerEvent| {
        gestures.write_value().drag(event.pointer_id(), place(&event)).iter().for_each(steer)
    };
    let release = move |event: PointerEvent| {
        if gestures.write_value().release(event.pointer_id()) && event.type_() == "pointerup" {
            review.click(place(&event).into());
        }
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        let pixels = event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        // A pinch on a touchpad arrives as a slow wheel with Ctrl held.
        let speed = if event.ctrl_key() { 0.01 } else { 0.0015 };
        steer(&Move::Zoom { factor: (pixels * speed).clamp(-0.5, 0.5).exp() as f32, about: place(&event) });
    };
    // Only for a canvas that was reached by Tab; after a click, the arrows go on stepping through the findings.
    let is_tabbed_to = StoredValue::new(false);
    let key = move |event: KeyboardEvent| {
        let Some(lens) = review.lens.get_untracked().filter(|_| is_tabbed_to.get_value()) else { return };
        let about = Vec2::from(lens.size) / 2.0;
        let shift = |x, y| if event.shift_key() { Move::Pan(vec2(x, y)) } else { Move::Turn(vec2(x, y)) };
        match &*event.key() {
            "ArrowLeft" => steer(&shift(30.0, 0.0)),
            "ArrowRight" => steer(&shift(-30.0, 0.0)),
            "ArrowUp" => steer(&shift(0.0, 30.0)),
            "ArrowDown" => steer(&shift(0.0, -30.0)),
            "+" | "=" => steer(&Move::Zoom { factor: 0.8, about }),
            "-" => steer(&Move::Zoom { factor: 1.25, about }),
            "Enter" => review.click(about.into()),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };

    let is_shown = Memo::new(move |_| review.scenery.get() == Scenery::Shown && review.lens.with(Option::is_some));
    view! {
        <section
            class="viewport"
            class:shown=is_shown
            class:aiming=move || review.tool.get() != Tool::Select
            aria-label="3D view"
        >
            <canvas
                node_ref=canvas
                tabindex="0"
                role="application"
                aria-label="The room. Arrows turn it, with Shift they move it, plus and minus zoom, and Enter picks what is in the middle."
                on:focus=move |event| {
                    is_tabbed_to.set_value(event_target::<Element>(&event).matches(":focus-visible").unwrap_or(false))
                }
                on:keydown=key
                on:pointerdown=press
                on:pointermove=drag
                on:pointerup=release
                on:pointercancel=release
                on:wheel=wheel
                on:contextmenu=|event| event.prevent_default()
            ></canvas>
            <div class="over" hidden=move || !is_shown.get()>
                {overlay(review, drawing)}
                {controls}
            </div>
            {move || progress(review)}
            {caption(review)}
        </section>
    }
    .into_any()
}

fn place(event: &MouseEvent) -> Vec2 {
    vec2(event.offset_x() as f32, event.offset_y() as f32)
}

/// The canvas lives as long as the page, and so do its listeners.
fn start(review: Review, canvas: HtmlCanvasElement) {
    review.viewer.set_value(Viewer::new(canvas.clone(), move |lens| _ = review.lens.try_set(Some(lens))));
    let resized = Closure::<dyn Fn()>::new(move || _ = review.with_viewer(Viewer::redraw)).into_js_value();
    if let Ok(observer) = ResizeObserver::new(resized.unchecked_ref()) {
        observer.observe(&canvas);
    }
    let lost = Closure::<dyn Fn(Event)>::new(move |_| {
        let why = "the graphics card gave up, probably for lack of memory; reload the page to try again";
        review.viewer.try_set_value(Err(why.into()));
        review.scenery.try_set(Scenery::Unavailable(why.into()));
    });
    _ = canvas.add_event_listener_with_callback("webglcontextlost", lost.into_js_value().unchecked_ref());
}

fn progress(review: Review) -> AnyView {
    match review.scenery.get() {
        Scenery::Unavailable(why) => view! {
            <div class="notice unavailable" role="status">
                <h2>"No 3D view"</h2>
                <p>{words::sentence(&why)} ". The findings and their measurements are complete."</p>
            </div>
        }
        .into_any(),
        Scenery::Loading { percent } => view! {
            <div class="notice">
                <progress aria-label="Preparing the view" max="100" value=percent></progress>
                <p>"Preparing the view…"</p>
            </div>
        }
        .into_any(),
        Scenery::Shown => ().into_any(),
    }
}
