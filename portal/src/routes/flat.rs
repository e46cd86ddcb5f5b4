//! All the rooms of a project in one view.

use std::sync::Arc;

use api::{Gate, Person, Project, Revision, Room, Run};

use crate::components::prelude::*;
use crate::components::viewport::viewport;
use crate::components::{frame, standing, tools};
use crate::models::source::Source;
use crate::models::{Outcome, Review, Scenery};

/// More would not fit a browser's memory, and are no flat.
const MOST_ROOMS: usize = 40;
/// They need a room's own gate.
const TOOLS_LEFT_OUT: &[&str] = &["e", "m", "t"];

async fn source(room: Room) -> Outcome<Source> {
    let revision: Revision = http::get(&format!("/projects/{}/revisions/{}", room.project, room.revision)).await?;
    let run: Run =
        http::get(&format!("/projects/{}/runs/{}", room.project, revision.check_run.clone().unwrap_or_default()))
            .await?;
    Source::of_revision(&room.project, &revision, &run.rules.unwrap_or_default()).await
}

pub fn page(me: &Person, project: &str) -> AnyView {
    address::set_title("Whole flat");
    let (review, labels) = (Review::new(), RwSignal::new(Vec::<(Room, [[f32; 3]; 2])>::new()));
    let named = Remote::<Project>::at(format!("/projects/{project}"), Live::still());
    let rooms = Remote::<Vec<Room>>::list(format!("/projects/{project}/rooms"), Live::still());
    review.follow_address(String::new);
    frame::shortcuts(move |key| !TOOLS_LEFT_OUT.contains(&key) && tools::press(review, key));
    Effect::new(move |_| {
        let is_measured = |room: &&Room| matches!(room.standing.gate, Gate::Pass | Gate::Fail);
        let shown: Vec<Room> = rooms.get()?.iter().filter(is_measured).take(MOST_ROOMS).cloned().collect();
        address::spawn(async move {
            let boxes = review.load_flat(shown.iter().cloned().map(source).collect()).await;
            let placed = boxes.map(|boxes| labels.set(shown.into_iter().zip(boxes).collect()));
            review.scenery.set(placed.map_or_else(Scenery::Unavailable, |()| Scenery::Shown));
        });
        Some(())
    });
    let label = move |(room, [low, high]): (Room, [[f32; 3]; 2])| {
        let place =
            move || review.lens.get()?.place([low[0].midpoint(high[0]), low[1] + 1.2, low[2].midpoint(high[2])]);
        let along = move |axis: usize| move || format!("{}px", place().map_or(-999.0, |place| place[axis]));
        view! {
            <a class="label" tabindex="-1" href=standing::review_url(&room) style:left=along(0) style:top=along(1)>
                {room.name.clone()}
                {standing::gate(&room.standing)}
            </a>
        }
    };
    let controls = view! {
        {move || labels.get().into_iter().map(label).collect_view()}
        {tools::bar(review, TOOLS_LEFT_OUT, Arc::new(|| None))}
    };
    let list = rooms.show(|rooms| {
        if rooms.is_empty() {
            return empty(icon::WALLS, "No rooms yet", "Upload some, and they stand here together.");
        }
        let remark = (rooms.len() > MOST_ROOMS)
            .then(|| view! { <p class="sound">{format!("The view shows the first {MOST_ROOMS} rooms.")}</p> });
        let line = |room: &Room| standing::room_line(room, format!("Revision {}", room.number));
        view! {
            {remark}
            <ul>{paged(rooms.len(), move |index| line(&rooms[index]))}</ul>
        }
        .into_any()
    });
    view! {
        <div class="app">
            <header class="bar">
                {frame::brand()} <a class="crumb" href=format!("/p/{project}")>
                    {move || named.get().map_or("Project".into(), |project| project.name.clone())}
                </a> <h1>"Whole flat"</h1><span class="spacer"></span>{frame::account_menu(me)}
            </header>
            <main class="workspace">
                <div class="stage flat">{viewport(review, ().into_any(), controls.into_any())}</div>
                <div class="panel">
                    <div class="scroller">{list}</div>
                </div>
            </main>
        </div>
    }
    .into_any()
}
