//! Coming in: by a session, a password or a link.

use api::{LinkInfo, Person, Purpose, Redemption, Secret, SignIn};

use crate::components::forms::{field, form};
use crate::components::frame::lobby;
use crate::components::prelude::*;

/// Stands in for any page until it is known who is there.
pub fn by_session(me: StoredValue<Option<Person>>) -> AnyView {
    let asked = Remote::new(move || async move {
        match http::get::<Person>("/me").await {
            Ok(person) => me.set_value(Some(person)),
            Err(failure) if failure.status == 401 => return Ok(true),
            Err(failure) => return Err(failure),
        }
        address::reload();
        Ok(false)
    });
    asked.show(|is_unknown| if *is_unknown { sign_in() } else { waiting("Loading…") })
}

fn sign_in() -> AnyView {
    address::set_title("Sign in");
    let fields = view! {
        {field("E-mail address", "email", "email", "")}
        {field("Password", "password", "current-password", "")}
    };
    let form = form(fields.into_any(), "Sign in", async |fields| {
        http::send("POST", "/session", &SignIn { email: fields.text("email"), password: fields.text("password") })
            .await
            .map(|()| address::reload())
    });
    let content = view! {
        <h1>"Sign in"</h1>
        {form}
        <p class="hint">
            "Forgotten your password? An owner can make you a link, and so can " <code>"roomgate recover"</code>
            " on the server. New here? Open the link that you were sent, or that the server printed."
        </p>
        <p class="hint">
            <a href="/check">"Check a file without an account"</a>
            " · "
            <a href="/check?sample">"See a sample flat"</a>
        </p>
    };
    lobby(content.into_any())
}

pub fn by_link() -> AnyView {
    address::set_title("Welcome");
    let secret = StoredValue::new(address::secret());
    let is_a_page = |next: &String| {
        next.starts_with("/p/") && next.bytes().all(|byte| byte == b'/' || byte.is_ascii_alphanumeric())
    };
    let next = StoredValue::new(address::value_in(&address::query(), "next").filter(is_a_page).unwrap_or("/".into()));
    // The portal is loaded afresh, since someone else may have been signed in.
    let redeem = move |form: Redemption| async move {
        http::send("POST", "/links/redeem", &Redemption { secret: secret.get_value(), ..form }).await?;
        _ = location().replace(&next.get_value());
        http::Answer::Ok(())
    };
    let info = Remote::new(move || async move {
        let info: LinkInfo = http::ask("POST", "/links/inspect", &Secret { secret: secret.get_value() }).await?;
        if info.purpose == Purpose::Demo {
            redeem(Redemption::default()).await?;
        }
        Ok(info)
    });
    let content = info.show(move |info| {
        let (title, words, action) = match (info.purpose, &info.email) {
            (Purpose::Demo, _) => return waiting("Opening the demo…"),
            (Purpose::FirstOwner, _) => {
                ("Set up your studio", "You will be its owner, and can invite the others.".into(), "Create the account")
            }
            (_, Some(email)) => ("Set a new password", format!("For {email}."), "Save and sign in"),
            (_, None) => ("You are invited", "Choose how you will sign in.".into(), "Join"),
        };
        let fields = view! {
            {info
                .email
                .is_none()
                .then(|| {
                    view! {
                        {field("Your name", "name", "name", "")}
                        {field("E-mail address", "email", "email", "")}
                    }
                })}
            {field(
                &format!("Password, of {} characters or more", api::SHORTEST_PASSWORD),
                "password",
                "new-password",
                "",
            )}
        };
        let form = form(fields.into_any(), action, move |fields| {
            redeem(Redemption {
                name: fields.text("name"),
                email: fields.text("email"),
                password: fields.text("password"),
                secret: String::new(),
            })
        });
        view! {
            <h1>{title}</h1>
            <p>{words}</p>
            {form}
        }
        .into_any()
    });
    lobby(
        view! {
            {content}
            <p class="hint">
                <a href="/">"Sign in with a password"</a>
            </p>
        }
        .into_any(),
    )
}
