//! The brief's floor plan, laid over the plan view.

use api::{FileRole, PlanFit, RoomChange};

use super::prelude::*;
use super::tools::slider;
use crate::models::{Desk, Mode};

const COVERING: PlanFit = PlanFit { scale: 1.0, shift: [0.0; 2], degrees: 0.0 };

#[derive(Clone, Copy)]
pub struct Plan {
    desk: Desk,
    /// While it is being moved. Otherwise the room's own applies.
    fit: RwSignal<Option<PlanFit>>,
    opacity: RwSignal<f64>,
}

impl Plan {
    pub fn new(desk: Desk) -> Self {
        Self { desk, fit: RwSignal::new(None), opacity: RwSignal::new(0.6) }
    }

    fn url(self) -> Option<String> {
        let revision = self.desk.revision.get()?;
        revision
            .file(FileRole::Plan)
            .map(|file| self.desk.file_url(&format!("{}/plan.{}", file.hash, api::ending(&file.path))))
    }

    fn fit(self) -> PlanFit {
        self.fit.get().or_else(|| self.desk.revision.get()?.plan_fit).unwrap_or(COVERING)
    }

    pub fn drawing(self) -> AnyView {
        let review = self.desk.review;
        let drawn = move || {
            let (url, lens) = (self.url().filter(|_| review.mode.get() == Mode::Plan)?, review.lens.get()?);
            let (overview, PlanFit { scale, shift, degrees }) = (review.overview.get()?, self.fit());
            let ([low, high], floor) = (overview.bounds, *overview.floors.get(review.look.read().storey)?);
            let place = |[x, z]: [f32; 2]| lens.place([x + shift[0], floor, z + shift[1]]);
            let ([left, top], [right, bottom]) = (place([low[0], low[2]])?, place([high[0], high[2]])?);
            let [width, height] = [right - left, bottom - top].map(|side| side.abs() * scale);
            let middle = format!("translate({} {}) rotate({degrees})", left.midpoint(right), top.midpoint(bottom));
            Some(view! {
                <image
                    class="plan"
                    href=url
                    transform=middle
                    x=-width / 2.0
                    y=-height / 2.0
                    width=width
                    height=height
                    opacity=self.opacity
                />
            })
        };
        drawn.into_any()
    }

    pub fn controls(self) -> Option<AnyView> {
        untrack(|| self.url())?;
        let fitting = move |label, range, part: fn(&mut PlanFit) -> &mut f32| {
            let set = move |value: f64, is_let_go| {
                let mut fit = untrack(|| self.fit());
                *part(&mut fit) = value as f32;
                self.fit.set(Some(fit));
                if let Some(revision) = self.desk.revision.now().filter(|_| is_let_go) {
                    let path = format!("/projects/{}/rooms/{}", self.desk.project(), revision.room);
                    notices::attempt(async move {
                        http::send("PATCH", &path, &RoomChange { name: None, plan_fit: Some(fit) }).await
                    });
                }
            };
            slider(label, range, move || (*part(&mut self.fit())).into(), set)
        };
        let is_fitting = RwSignal::new(false);
        let controls = view! {
            {slider(
                "Floor plan",
                [0.0, 1.0, 0.05],
                move || self.opacity.get(),
                move |opacity, _| self.opacity.set(opacity),
            )}
            <button
                aria-pressed=move || pressed(is_fitting.get())
                on:click=move |_| is_fitting.update(|is_so| *is_so = !*is_so)
            >
                "Align"
            </button>
            <div class="fitting" hidden=move || !is_fitting.get()>
                {fitting("Size", [0.3, 5.0, 0.002], |fit| &mut fit.scale)}
                {fitting("Turn", [-180.0, 180.0, 0.5], |fit| &mut fit.degrees)}
                {fitting("Right", [-12.0, 12.0, 0.01], |fit| &mut fit.shift[0])}
                {fitting("Down", [-12.0, 12.0, 0.01], |fit| &mut fit.shift[1])}
            </div>
        };
        Some(controls.into_any())
    }
}
