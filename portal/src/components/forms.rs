//! Forms, their fields, and dialogs.

use std::pin::Pin;

use wasm_bindgen::JsCast;
use web_sys::{FormData, HtmlFormElement};

use super::prelude::*;

/// What a form was sent with.
pub struct Fields(FormData);

impl Fields {
    pub fn text(&self, name: &str) -> String {
        self.0.get(name).as_string().unwrap_or_default()
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        self.0.get_all(name).iter().filter_map(|value| value.as_string()).collect()
    }
}

/// Shows why sending failed, and keeps what was typed. After success its fields are as they were at first.
pub fn form<F: Future<Output = http::Answer<()>> + 'static>(
    fields: AnyView,
    action: &str,
    send: impl Fn(Fields) -> F + 'static,
) -> AnyView {
    type Sending = Pin<Box<dyn Future<Output = http::Answer<()>>>>;
    fn erased(fields: AnyView, action: String, send: Box<dyn Fn(Fields) -> Sending>) -> AnyView {
        let (is_busy, failure) = (RwSignal::new(false), RwSignal::new(None::<String>));
        let submit = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            let form: HtmlFormElement = event_target(&event);
            let Some(data) = FormData::new_with_form(&form).ok().filter(|_| !is_busy.get_untracked()) else { return };
            let sending = send(Fields(data));
            is_busy.set(true);
            address::spawn(async move {
                failure.set(
                    sending.await.map(|()| form.reset()).err().map(|failure| words::sentence(&failure.message) + "."),
                );
                is_busy.set(false);
            });
        };
        view! {
            <form class="form" on:submit=submit>
                {fields}
                <p class="complaint" role="alert">
                    {failure}
                </p>
                <button class="button primary" type="submit" aria-busy=move || pressed(is_busy.get())>
                    {action}
                </button>
            </form>
        }
        .into_any()
    }
    erased(fields, action.into(), Box::new(move |fields| Box::pin(send(fields))))
}

pub fn labelled(label: &str, control: AnyView) -> AnyView {
    view! {
        <label class="field">
            <span>{label.to_owned()}</span>
            {control}
        </label>
    }
    .into_any()
}

/// `purpose` is what the browser may fill in, such as `email` or `new-password`.
pub fn field(label: &str, name: &'static str, purpose: &'static str, value: &str) -> AnyView {
    let kind = if purpose.ends_with("password") {
        "password"
    } else if purpose == "email" {
        "email"
    } else {
        "text"
    };
    let least = (purpose == "new-password").then_some(api::SHORTEST_PASSWORD);
    labelled(
        label,
        view! { <input type=kind name=name autocomplete=purpose minlength=least value=value.to_owned() required /> }
            .into_any(),
    )
}

/// It may be left empty.
pub fn area(label: &str, name: &'static str, hint: &'static str) -> AnyView {
    labelled(label, view! { <textarea name=name rows="3" maxlength="5000" placeholder=hint></textarea> }.into_any())
}

/// Each is a value and its words.
pub fn options(all: Vec<(String, String)>, chosen: &str) -> AnyView {
    all.into_iter()
        .map(|(value, words)| {
            view! {
                <option selected=value == chosen value=value>
                    {words}
                </option>
            }
        })
        .collect_view()
        .into_any()
}

pub fn choice(label: &str, name: &'static str, all: Vec<(String, String)>, chosen: &str) -> AnyView {
    labelled(label, view! { <select name=name>{options(all, chosen)}</select> }.into_any())
}

pub fn pairs(all: &[(&str, &str)]) -> Vec<(String, String)> {
    all.iter().map(|&(value, words)| (value.into(), words.into())).collect()
}

type Content = Box<dyn FnOnce() -> AnyView>;

/// The dialog of a page, of which there is one at a time.
#[derive(Clone, Copy)]
pub struct Dialog {
    content: StoredValue<Option<(String, Content)>, LocalStorage>,
    openings: RwSignal<u32>,
}

impl Dialog {
    pub fn new() -> Self {
        Self { content: StoredValue::new_local(None), openings: RwSignal::new(0) }
    }

    pub fn open(self, title: &str, content: impl FnOnce() -> AnyView + 'static) {
        self.content.set_value(Some((title.into(), Box::new(content))));
        self.openings.update(|count| *count += 1);
    }

    /// Through the browser, which then gives the focus back.
    pub fn close(self) {
        if let Ok(Some(dialog)) = document().query_selector("dialog[open]") {
            dialog.unchecked_into::<web_sys::HtmlDialogElement>().close();
        }
    }

    /// Asks before something that cannot be undone.
    pub fn confirm<F: Future<Output = http::Answer<()>> + 'static>(
        self,
        title: &str,
        consequence: String,
        action: &'static str,
        deed: impl Fn() -> F + 'static,
    ) {
        self.open(title, move || {
            let send = move |_| {
                let doing = deed();
                async move { doing.await.map(|()| self.close()) }
            };
            view! { <div class="dangerous">{form(view! { <p>{consequence}</p> }.into_any(), action, send)}</div> }
                .into_any()
        });
    }

    pub fn view(self) -> AnyView {
        keyed(
            move || self.openings.get(),
            move |_| {
                let Some((title, content)) = self.content.write_value().take() else { return ().into_any() };
                let element = NodeRef::<leptos::html::Dialog>::new();
                element.on_load(|dialog| _ = dialog.show_modal());
                view! {
                    <dialog node_ref=element aria-labelledby="dialog-title">
                        <h2 id="dialog-title">{title}</h2>
                        {content()}
                        <button class="plain close" aria-label="Close" on:click=move |_| self.close()>
                            {icon(icon::CROSS)}
                        </button>
                    </dialog>
                }
                .into_any()
            },
        )
    }
}

/// A link or token that the server will never show again.
pub fn secret(value: String, remark: &str, warning: Option<String>) -> AnyView {
    let (is_copied, text, input) = (RwSignal::new(false), value.clone(), NodeRef::<leptos::html::Input>::new());
    let copy = move |_| {
        input.get().inspect(|input| input.select());
        // Only an encrypted or local page has a clipboard. Elsewhere the text is left selected.
        if window().is_secure_context() {
            _ = window().navigator().clipboard().write_text(&text);
            is_copied.set(true);
        }
    };
    view! {
        <div class="form">
            <div class="secret">
                <input readonly aria-label="To copy" value=value node_ref=input />
                <button class="button primary" on:click=copy>
                    {move || if is_copied.get() { "Copied" } else { "Copy" }}
                </button>
            </div>
            <p class="muted">{remark.to_owned()} " It is shown only this once."</p>
            {warning
                .map(|warning| {
                    view! {
                        <p class="banner warning" role="alert">
                            {icon(icon::ALERT)}
                            {warning}
                        </p>
                    }
                })}
        </div>
    }
    .into_any()
}
