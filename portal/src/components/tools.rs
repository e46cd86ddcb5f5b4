//! The ways of looking at a room, as buttons and as keys.

use std::sync::Arc;

use super::overlay::distances;
use super::prelude::*;
use crate::models::{Mode, Review, Tool};
use crate::viewer::Veil;

/// Each with its key, its icon and its name.
const TOOLS: [(&str, &str, &str); 9] = [
    ("Escape", icon::FRAME, "Whole room"),
    ("p", icon::PLAN, "Plan"),
    ("e", icon::EYE, "Eye level"),
    ("o", icon::WALLS, "Cutaway"),
    ("r", icon::XRAY, "X-ray"),
    ("i", icon::ISOLATE, "Isolate"),
    ("s", icon::SECTION, "Section"),
    ("m", icon::RULER, "Measure"),
    ("t", icon::SLIDERS, "What if"),
];

pub fn keys() -> impl Iterator<Item = (&'static str, &'static str)> {
    TOOLS.into_iter().map(|(key, _, name)| (key, name))
}

/// None for what is no switch.
fn is_on(review: Review, key: &str) -> Option<bool> {
    Some(match key {
        "p" => review.mode.get() == Mode::Plan,
        "e" => matches!(review.mode.get(), Mode::EyeLevel(_)),
        "o" => review.look.read().cutaway,
        "r" => review.look.read().veil == Veil::XRay,
        "i" => review.look.read().veil == Veil::Isolate,
        "s" => review.look.read().section.is_some(),
        "m" => review.tool.get() == Tool::Measure,
        "t" => review.what_if.read().tolerance_mm.is_some(),
        _ => return None,
    })
}

/// Returns whether the key means anything.
pub fn press(review: Review, key: &str) -> bool {
    let is_wanted = untrack(|| is_on(review, key)) == Some(false);
    let veil = |veil| review.look.update(|look| look.veil = if is_wanted { veil } else { Veil::None });
    match key {
        "ArrowDown" | "j" => review.step(1),
        "ArrowUp" | "k" => review.step(-1),
        "Escape" if review.tool.get_untracked() != Tool::Select => review.tool.set(Tool::Select),
        "Escape" => review.select(None),
        "p" => review.enter(if is_wanted { Mode::Plan } else { Mode::Orbit }),
        "e" => review.enter(if is_wanted { Mode::EyeLevel(0) } else { Mode::Orbit }),
        "o" => review.look.update(|look| look.cutaway = is_wanted),
        "r" => veil(Veil::XRay),
        "i" => veil(Veil::Isolate),
        "s" => review.look.update(|look| look.section = is_wanted.then_some((1, 0.45))),
        "m" => {
            review.tool.set(if is_wanted { Tool::Measure } else { Tool::Select });
            review.measured.set(Vec::new());
        }
        "t" => review.what_if.update(|tried| tried.tolerance_mm = is_wanted.then(|| review.rules.read_untracked().1)),
        _ => return false,
    }
    true
}

/// `set` is also told whether the thumb has been let go.
pub fn slider(
    label: &'static str,
    [least, most, step]: [f64; 3],
    value: impl Fn() -> f64 + Send + 'static,
    set: impl Fn(f64, bool) + Copy + 'static,
) -> AnyView {
    let moved = move |event: web_sys::Event| {
        _ = event_target_value(&event).parse().map(|value| set(value, event.type_() == "change"))
    };
    view! {
        <label>
            {label}<input type="range" min=least max=most step=step prop:value=value on:input=moved on:change=moved />
        </label>
    }
    .into_any()
}

fn settings(review: Review, key: &str) -> AnyView {
    match key {
        "e" => {
            let next = move |_| {
                review.enter(Mode::EyeLevel(if let Mode::EyeLevel(number) = review.mode.get() {
                    number.wrapping_add(1)
                } else {
                    0
                }))
            };
            view! {
                <span>"Drag to look around, scroll to walk"</span>
                <button on:click=next>"Next spot"{icon(icon::ONWARD)}</button>
            }
            .into_any()
        }
        "s" => {
            let cut = move || review.look.read().section.unwrap_or_default();
            let axis = move |(axis, name): (usize, &'static str)| {
                let choose = move |_| review.look.update(|look| look.section = Some((axis, 0.5)));
                view! {
                    <button aria-pressed=move || pressed(cut().0 == axis) on:click=choose>
                        {name}
                    </button>
                }
            };
            let slide = move |share: f64, _| {
                review.look.update(|look| look.section = look.section.map(|(axis, _)| (axis, share as f32)))
            };
            view! {
                {[(1, "Level"), (0, "Across"), (2, "Along")].map(axis)}
                {slider("Cut", [0.0, 1.0, 0.002], move || cut().1.into(), slide)}
            }
            .into_any()
        }
        "m" => {
            let said = move || match distances(&review.measured.read()) {
                Some([whole, level, height]) => format!("{whole} · {level} level · {height} in height"),
                None => "Click two points. They snap to corners.".into(),
            };
            view! {
                <span class="reading" role="status">
                    {said}
                </span>
            }
            .into_any()
        }
        "t" => {
            let shown = RwSignal::new(review.what_if.get_untracked().tolerance_mm.unwrap_or_default());
            let slide = move |tolerance, is_let_go| {
                shown.set(tolerance);
                if is_let_go {
                    review.what_if.update(|tried| tried.tolerance_mm = Some(tolerance));
                }
            };
            view! {
                {slider("Tolerance", [0.5, 30.0, 0.5], move || shown.get(), slide)}
                <b>{move || format!("{} mm", shown.get())}</b>
            }
            .into_any()
        }
        _ => ().into_any(),
    }
}

/// `without` are the keys of tools that make no sense on this page, and `of_plan` is what the plan view offers.
pub fn bar(
    review: Review,
    without: &'static [&str],
    of_plan: Arc<dyn Fn() -> Option<AnyView> + Send + Sync>,
) -> AnyView {
    let button = move |(key, emblem, name): (&'static str, &'static str, &'static str)| {
        view! {
            <button
                title=format!("{name} ({})", words::sentence(key))
                aria-pressed=move || is_on(review, key).map(pressed)
                on:click=move |_| _ = press(review, key)
            >
                {icon(emblem)}
                <span class="name">{name}</span>
            </button>
        }
    };
    let tray = move |key: &'static str| {
        let of_plan = of_plan.clone();
        let content = move |is_on_now: bool| {
            let content = if key == "p" {
                (super::figures::switches(review), of_plan()).into_any()
            } else {
                settings(review, key)
            };
            is_on_now.then(|| view! { <div class="tools tray">{content}</div> }).into_any()
        };
        keyed(move || is_on(review, key) == Some(true), content)
    };
    let storey = move |index: usize| {
        let choose = move |_| {
            review.look.update(|look| look.storey = index);
            review.selected.set(None);
            review.enter(review.mode.get());
        };
        view! {
            <button aria-pressed=move || pressed(review.look.read().storey == index) on:click=choose>
                {format!("Level {}", index + 1)}
            </button>
        }
    };
    let extras = move || {
        let overview = review.overview.get()?;
        Some(view! {
            {(overview.floors.len() > 1).then(|| (0..overview.floors.len()).map(storey).collect_view())}
            {overview
                .abridged
                .then(|| view! { <span>"Too large to draw whole: only objects with findings are shown"</span> })}
        })
    };
    view! {
        <div class="dock">
            {["p", "e", "s", "m", "t"].map(tray)} <div class="tools" role="group" aria-label="Ways to look">
                {TOOLS.into_iter().filter(|(key, ..)| !without.contains(key)).map(button).collect_view()}
                {extras}
            </div>
        </div>
    }
    .into_any()
}
