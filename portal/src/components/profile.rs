//! Trying a room against another profile, in this browser alone.

use gate_core::rules::Profile;

use super::forms::options;
use super::prelude::*;
use crate::models::Review;

pub fn picker(review: Review) -> AnyView {
    let tried = move || review.what_if.get().profile.map_or("", Profile::name);
    let own = [(String::new(), "The room's own rules".into())];
    let all =
        own.into_iter().chain(Profile::ALL.map(|profile| (profile.name().into(), profile.label().into()))).collect();
    let choose =
        move |event| review.what_if.update(|what_if| what_if.profile = event_target_value(&event).parse().ok());
    let in_force = move || Some(review.checked.get().filter(|_| tried().is_empty())?.report.profile.name());
    view! {
        <label class="profile" hidden=move || review.checked.read().is_none()>
            "Profile"
            <select name="profile" prop:value=tried on:change=choose>
                {options(all, untrack(tried))}
            </select>
            <span class="muted">{in_force}</span>
        </label>
    }
    .into_any()
}
