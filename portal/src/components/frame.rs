//! What surrounds a page: the bar at its top, and the notice at its foot.

use api::{Person, Role};

use super::prelude::*;

pub fn brand() -> AnyView {
    view! {
        <a class="brand" href="/">
            <span class="logo">{icon(icon::LOGO)}</span>
            <span class="word">"roomgate"</span>
        </a>
    }
    .into_any()
}

pub fn is_expert(me: &Person) -> bool {
    me.access.studio.is_some() || me.access.projects.iter().any(|each| each.role == Role::Expert)
}

pub fn is_owner(me: &Person) -> bool {
    me.access.studio == Some(Role::Owner)
}

pub fn avatar(name: &str) -> AnyView {
    let initials: String = name
        .split_whitespace()
        .filter_map(|word| word.chars().next().filter(|first| first.is_alphanumeric()))
        .take(2)
        .collect();
    view! {
        <span class="avatar" aria-hidden="true">
            {initials.to_uppercase()}
        </span>
    }
    .into_any()
}

/// Links, each with whether it is the page that is open.
pub fn tabs(label: &'static str, links: Vec<(String, &'static str, bool)>) -> AnyView {
    let link = |(href, words, is_open): (String, &'static str, bool)| {
        view! {
            <a href=href aria-current=is_open.then_some("page")>
                {words}
            </a>
        }
    };
    view! {
        <nav class="tabs" aria-label=label>
            {links.into_iter().map(link).collect_view()}
        </nav>
    }
    .into_any()
}

/// A button that unfolds a list of links and buttons.
pub fn menu(label: AnyView, class: &'static str, items: AnyView) -> AnyView {
    let details = NodeRef::<leptos::html::Details>::new();
    let fold = move || _ = details.get_untracked().inspect(|details| details.set_open(false));
    let left = move |event: web_sys::FocusEvent| {
        let to = event.related_target().map(wasm_bindgen::JsCast::unchecked_into::<web_sys::Node>);
        if to.is_some() && details.get_untracked().is_some_and(|details| !details.contains(to.as_ref())) {
            fold();
        }
    };
    view! {
        <details
            class="menu"
            node_ref=details
            on:focusout=left
            on:keydown=move |event| {
                if event.key() == "Escape" {
                    fold()
                }
            }
        >
            <summary class=class>{label}</summary>
            <div on:click=move |_| fold()>{items}</div>
        </details>
    }
    .into_any()
}

pub fn account_menu(me: &Person) -> AnyView {
    let sign_out =
        |_| notices::attempt(async { http::delete("/session").await.map(|()| _ = location().set_href("/")) });
    let items = view! {
        <p>
            <b>{me.name.clone()}</b>
            {me.email.contains('@').then(|| me.email.clone())}
        </p>
        <a href="/settings">"Settings"</a>
        <a href="/check">"Check a file without uploading it"</a>
        <button on:click=sign_out>"Sign out"</button>
    };
    menu(
        view! {
            {avatar(&me.name)}
            <span class="unseen">"Your account"</span>
        }
        .into_any(),
        "plain",
        items.into_any(),
    )
}

/// A page that scrolls, under the studio's navigation.
pub fn studio(me: &Person, content: AnyView) -> AnyView {
    let path = address::path();
    let places =
        [("/", "Projects", is_expert(me)), ("/nights", "Nightly", is_expert(me)), ("/people", "People", is_owner(me))];
    let is_open =
        |href: &str| if href == "/" { path == "/" || path.starts_with("/p/") } else { path.starts_with(href) };
    let links: Vec<_> =
        places.iter().filter(|place| place.2).map(|&(href, words, _)| (href.into(), words, is_open(href))).collect();
    view! {
        <div class="app scrolling">
            <header class="bar">
                {brand()}{(!links.is_empty()).then(|| tabs("Studio", links))}<span class="spacer"></span>
                {account_menu(me)}
            </header>
            <main class="page">{content}</main>
        </div>
    }
    .into_any()
}

/// A page with one card in its middle, for someone who is not signed in.
pub fn lobby(content: AnyView) -> AnyView {
    view! {
        <div class="app lobby">
            <main>
                <div class="card">{brand()}{content}</div>
            </main>
        </div>
    }
    .into_any()
}

pub fn heading(title: &str, remark: String, actions: AnyView) -> AnyView {
    address::set_title(title);
    view! {
        <div class="heading">
            <div>
                <h1>{title.to_owned()}</h1>
                <p class="muted">{remark}</p>
            </div>
            {actions}
        </div>
    }
    .into_any()
}

pub fn notice() -> AnyView {
    let shown = || {
        notices::shown().get().map(|notice| {
            view! {
                <div class="toast" class:failure=notice.is_failure>
                    <p>{plain(&notice.text).into_owned()}</p>
                    {notice
                        .undo
                        .map(|undo| {
                            view! { <button on:click=move |_| _ = undo.try_run(())>"Undo" <kbd>"U"</kbd></button> }
                        })}
                    <button aria-label="Dismiss" on:click=|_| notices::shown().set(None)>
                        {icon(icon::CROSS)}
                    </button>
                </div>
            }
        })
    };
    view! { <div role="status">{shown}</div> }.into_any()
}

/// Keys that are pressed outside fields and dialogs. `act` returns whether it has used one.
pub fn shortcuts(act: impl Fn(&str) -> bool + 'static) {
    let listening = window_event_listener(leptos::ev::keydown, move |event| {
        // A slider needs only the arrows.
        let typing = match event.key().starts_with("Arrow") {
            true => "input:not([type=checkbox]), textarea, select, dialog, details[open].menu",
            false => "input:not([type=checkbox], [type=range]), textarea, select, dialog, details[open].menu",
        };
        let is_typing =
            wasm_bindgen::JsCast::dyn_into::<web_sys::Element>(event_target::<web_sys::EventTarget>(&event))
                .is_ok_and(|target| target.closest(typing).is_ok_and(|found| found.is_some()));
        let (key, is_command) = (event.key(), event.ctrl_key() || event.meta_key());
        let key = match (is_command || event.alt_key(), key.chars().count()) {
            (true, _) if is_command && key == "z" => "u".into(),
            (true, _) => return,
            (false, 1) => key.to_lowercase(),
            (false, _) => key,
        };
        if !is_typing && act(&key) {
            event.prevent_default();
        }
    });
    on_cleanup(move || listening.remove());
}
