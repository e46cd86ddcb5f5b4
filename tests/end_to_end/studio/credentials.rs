//! Links, sessions and tokens, and the guards around them.

use anyhow::Result;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{PASSWORD, Studio, free_port, succeeds, text};

fn claim(name: &str, password: &str) -> Value {
    json!({"email": format!(" {name}@Example.com"), "password": password})
}

#[tokio::test]
async fn the_owners_link_works_once_and_no_secret_is_stored_or_logged() -> Result<()> {
    let (mut studio, owner) = Studio::open(&[]).await?;
    let first_link = studio.link.clone();
    assert!(studio.nobody().join(&first_link, "Second").await.is_err());
    studio.start("serve")?;
    assert!(!studio.link.contains('#'), "a studio with an owner prints no secret");
    assert_eq!(owner.get("/me").await?["access"]["studio"], "owner", "a session outlasts a restart");
    let refusal = studio.command("demo").args(["--listen", "127.0.0.1:0"]).output()?;
    assert!(String::from_utf8(refusal.stderr)?.contains("a studio lives in this data folder"));

    let project = owner.add_project("Flat").await?;
    let revision = owner.get(&owner.add_room(&project, "Hall", 0.0).await?).await?;
    let share = owner
        .post(&format!("{project}/shares"), json!({"title": "Flat", "rooms": [{"revision": revision["id"]}]}))
        .await?;
    let invitation = owner.post("/invitations", json!({"label": "New", "access": {"studio": "expert"}})).await?;
    let shown = [
        first_link,
        text(&share["url"]),
        text(&invitation["url"]),
        owner.token().await?,
        owner.proof.clone().unwrap_or_default().1,
    ];
    let secrets: Vec<&str> = shown.iter().map(|shown| &shown[shown.len() - 48..]).chain([PASSWORD]).collect();
    studio.kill();
    for file in WalkDir::new(studio.folder.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let content = String::from_utf8_lossy(&std::fs::read(file.path())?).into_owned();
        assert!(secrets.iter().all(|secret| !content.contains(secret)), "{} holds a secret", file.path().display());
    }
    Ok(())
}

#[tokio::test]
async fn a_session_lasts_while_it_is_used_and_the_shell_recovers_a_lost_password() -> Result<()> {
    let (studio, owner) = Studio::open(&[]).await?;
    let a_month_ago = "UPDATE secrets SET used_at = strftime('%FT%T', 'now', '-40 days'),
        expires_at = strftime('%FT%T', expires_at, '-40 days')";
    for _ in 0..3 {
        studio.edit_database(a_month_ago).await?;
        owner.get("/me").await?;
    }
    studio.edit_database("UPDATE secrets SET expires_at = strftime('%FT%T', expires_at, '-91 days')").await?;
    owner.refused(401, "GET", "/me", Value::Null).await?;

    let again = studio.nobody().enter("/session", claim("owner", PASSWORD)).await?;
    let link = succeeds(&mut studio.command("recover"))?;
    let secret = link.trim().split('#').nth(1);
    assert!(
        studio
            .nobody()
            .refused(422, "POST", "/links/redeem", json!({"secret": secret, "password": "short"}))
            .await?
            .contains("10 characters")
    );
    studio
        .nobody()
        .enter("/links/redeem", json!({"secret": secret, "password": "another long one"}))
        .await?
        .get("/people")
        .await?;
    again.refused(401, "GET", "/me", Value::Null).await?;
    studio.nobody().refused(401, "POST", "/session", claim("owner", PASSWORD)).await?;
    studio.nobody().enter("/session", claim("owner", "another long one")).await.map(drop)
}

#[tokio::test]
async fn removing_a_person_ends_all_that_they_hold() -> Result<()> {
    let (studio, owner) = Studio::open(&[]).await?;
    let me = format!("/people/{}", text(&owner.get("/me").await?["id"]));
    assert!(owner.refused(409, "DELETE", &me, Value::Null).await?.contains("needs an owner"));
    owner.refused(409, "PUT", &format!("{me}/access"), json!({"studio": "expert"})).await?;

    let (project, leaver) =
        (owner.add_project("Flat").await?, owner.invite("Leaver", json!({"studio": "owner"})).await?);
    let revision = leaver.add_room(&project, "Hall", 0.0).await?;
    leaver.post(&format!("{revision}/verdicts"), json!({"outcome": "approved"})).await?;
    let rooms = json!([{"revision": owner.get(&revision).await?["id"]}]);
    let share = leaver.post(&format!("{project}/shares"), json!({"title": "Flat", "rooms": rooms})).await?;
    let invitation = leaver.post("/invitations", json!({"label": "A way back", "access": {"studio": "owner"}})).await?;
    let token = leaver.with_token(&leaver.token().await?);
    let mut events = token.request("GET", &format!("{project}/events")).send().await?;
    owner.post(&format!("{revision}/comments"), json!({"text": "before"})).await?;
    while !String::from_utf8_lossy(&events.chunk().await?.expect("the stream is open")).contains("before") {}

    owner.send("DELETE", &format!("/people/{}", text(&leaver.get("/me").await?["id"])), Value::Null).await?;
    owner.post(&format!("{revision}/comments"), json!({"text": "after"})).await?;
    assert!(!events.text().await?.contains("after"), "the stream ends before it tells more");
    for caller in [&leaver, &token] {
        caller.refused(401, "GET", "/me", Value::Null).await?;
    }
    assert!(studio.nobody().join(&text(&invitation["url"]), "Back").await.is_err());
    let guest = studio.nobody().with_token(text(&share["url"]).split('#').nth(1).unwrap_or_default());
    guest.refused(410, "GET", &format!("/shares/{}", text(&share["id"])), Value::Null).await?;
    assert_eq!(owner.get(&format!("{revision}/review")).await?["verdicts"][0]["author"], "Leaver");
    Ok(())
}

#[tokio::test]
async fn forged_oversized_and_repeated_requests_are_refused() -> Result<()> {
    let (studio, owner) = Studio::open(&[("ROOMGATE_MAX_UPLOAD", "1")]).await?;
    let project = owner.add_project("Flat").await?;
    let status = async |request: reqwest::RequestBuilder| anyhow::Ok(request.send().await?.status().as_u16());
    let rename = || owner.request("PATCH", &project).json(&json!({"name": "Renamed"}));
    assert_eq!(status(rename().header("origin", studio.url(""))).await?, 204);
    assert_eq!(status(rename().header("origin", "http://127.0.0.1:1")).await?, 403);
    let (client, form_post) = owner.request("POST", &format!("{project}/files")).body("a form's").build_split();
    let mut form_post = form_post?;
    form_post.headers_mut().remove("x-roomgate");
    assert_eq!(client.execute(form_post).await?.status(), 403);

    let upload = |bytes: usize| owner.request("POST", &format!("{project}/files")).body(vec![7; bytes]);
    assert_eq!(status(upload(1 << 20)).await?, 201);
    assert_eq!(status(upload((1 << 20) + 1)).await.unwrap_or(413), 413, "it may hang up before all is sent");
    assert_eq!(std::fs::read_dir(studio.data().join("files").join(&project[10..]))?.count(), 1);
    let page = owner
        .request("POST", &format!("{project}/files"))
        .body("<script>alert(1)</script>")
        .send()
        .await?
        .json::<Value>()
        .await?;
    let served = owner.request("GET", &format!("{project}/files/{}/page.html", text(&page["hash"]))).send().await?;
    assert_eq!(
        [&served.headers()["content-type"], &served.headers()["content-security-policy"]],
        ["application/octet-stream", "default-src 'none'; sandbox"]
    );
    let escaping = json!({"room": "Hall", "files": [{"role": "model", "path": "../room.glb", "hash": page["hash"]}]});
    assert!(
        owner.refused(422, "POST", &format!("{project}/revisions"), escaping).await?.contains("plain relative path")
    );
    assert!(owner.refused(422, "POST", "/projects", json!({"title": 1})).await?.contains("missing field `name`"));

    let mut statuses = Vec::new();
    for _ in 0..16 {
        statuses.push(studio.nobody().call("POST", "/session", claim("owner", "a wrong guess")).await?.0);
    }
    assert!(statuses[..10] == [401; 10] && statuses.contains(&429), "{statuses:?}");
    Ok(())
}

#[tokio::test]
async fn behind_https_cookies_are_secure_and_links_need_no_warning() -> Result<()> {
    for (url, warning) in
        [("https://rooms.example.com", None), ("http://192.168.1.20:7466", Some("inside your own network"))]
    {
        let mut studio = Studio::new(&[("ROOMGATE_PUBLIC_URL", url)])?;
        studio.address = format!("127.0.0.1:{}", free_port()?);
        let (studio, owner) = studio.claim().await?;
        let link = owner.post("/invitations", json!({"label": "New", "access": {"studio": "expert"}})).await?;
        assert!(text(&link["url"]).starts_with(url) && studio.link.starts_with(url));
        assert!(warning.map_or(link["warning"].is_null(), |words| text(&link["warning"]).contains(words)), "{link}");
        let signed_in = studio.nobody().request("POST", "/session").json(&claim("owner", PASSWORD)).send().await?;
        let cookie = signed_in.headers()["set-cookie"].to_str()?;
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
        assert_eq!(cookie.starts_with("__Host-") && cookie.contains("Secure"), warning.is_none(), "{cookie}");
    }
    Ok(())
}
