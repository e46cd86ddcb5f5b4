//! What reaches a client through the API.

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Studio, room_file, text};

#[tokio::test]
async fn a_link_shows_its_pinned_revision_and_nothing_internal() -> Result<()> {
    let (studio, owner) = Studio::open(&[("ROOMGATE_QUEUES", "gate,pictures")]).await?;
    let project = owner.add_project("INTERNAL project").await?;
    let kitchen = owner
        .upload(
            &project,
            "Kitchen",
            &[("model", "room.glb", &room_file("kettle_2", 6.2)), ("brief", "brief.md", b"INTERNAL costs")],
        )
        .await?;
    let hall = owner.add_room(&project, "Hall", 9.0).await?;
    let (mut ids, mut findings) = (Vec::new(), Vec::new());
    for revision in [&kitchen, &hall] {
        owner.finished(revision, "pictures").await?;
        ids.push(text(&owner.get(revision).await?["id"]));
        findings.push(owner.first_finding(revision).await?["finding"]["id"].clone());
    }
    owner
        .post(
            &format!("{kitchen}/decisions"),
            json!([{"finding": findings[0], "ruling": "waived", "reason": "INTERNAL reason"}]),
        )
        .await?;
    owner.post(&format!("{kitchen}/comments"), json!({"text": "INTERNAL comment"})).await?;
    owner.post(&format!("{kitchen}/comments"), json!({"text": "Do you like the oak?", "is_for_client": true})).await?;
    owner.post(&format!("{kitchen}/verdicts"), json!({"outcome": "approved", "note": "INTERNAL note"})).await?;
    let rooms = json!([{"revision": ids[0], "findings": [findings[0]]}, {"revision": ids[1]}]);
    let mut guests = Vec::new();
    for title in ["For one", "For another"] {
        let link = owner.post(&format!("{project}/shares"), json!({"title": title, "rooms": rooms})).await?;
        assert!(text(&link["warning"]).contains("No phone can open it"));
        guests.push((
            format!("/shares/{}", text(&link["id"])),
            studio.nobody().with_token(text(&link["url"]).split('#').nth(1).unwrap_or_default()),
        ));
    }
    let [(share, guest), (other_share, other_guest)] = &guests[..] else { unreachable!() };
    let later = owner.add_room(&project, "Kitchen", 40.0).await?;

    let shown = guest.get(share).await?;
    let all = shown.to_string();
    assert!(all.contains("The kettle hovers 6 mm above the floor.") && all.contains("Do you like the oak?"), "{all}");
    assert!(!all.contains("INTERNAL") && !all.contains("crate") && !all.contains("kettle_2"), "{all}");
    assert_eq!(owner.get(share).await?["rooms"], shown["rooms"], "the preview is what the client sees");
    guest.refused(404, "GET", other_share, Value::Null).await?;
    let file = |room: usize, name: &str| format!("{share}/rooms/{}/files/{name}", ids[room]);
    assert!(guest.bytes(&file(0, &text(&shown["rooms"][0]["tour"][0]["picture"]))).await?.starts_with(b"\xff\xd8"));
    let hidden = owner
        .items(&format!("{hall}/pictures"))
        .await?
        .into_iter()
        .find(|picture| picture["subject"] == "finding")
        .unwrap_or_default();
    let model = format!("{}/room.glb", text(&owner.get(&hall).await?["files"][0]["hash"]));
    for name in [text(&hidden["marked"]), model] {
        guest.refused(404, "GET", &file(1, &name), Value::Null).await?;
    }

    guest
        .post(&format!("{share}/remarks"), json!({"name": "Owner", "revision": ids[0], "text": "Only for my designer"}))
        .await?;
    assert!(!other_guest.get(other_share).await?.to_string().contains("Only for my designer"));
    assert_eq!(
        owner.items(&format!("{kitchen}/comments")).await?[2]["author"],
        "Owner (client)",
        "a typed name is marked as such"
    );
    let answer = |outcome: &str, rooms: &[String]| json!({"name": "Client", "outcome": outcome, "note": "A note", "rooms": rooms.iter().map(|id| json!({"revision": id})).collect::<Vec<_>>()});
    guest.post(&format!("{share}/sign-offs"), answer("changes_requested", &ids[1..])).await?;
    assert_eq!(owner.items("/me/waiting").await?[0]["wait"], "client_request");
    assert!(
        guest
            .refused(409, "POST", &format!("{share}/sign-offs"), answer("approved", &ids))
            .await?
            .contains("meanwhile")
    );
    assert!(owner.get(&kitchen).await?["client_outcome"].is_null(), "nothing of a refused sign-off is saved");
    guest.post(&format!("{share}/sign-offs"), answer("approved", &ids[..1])).await?;
    assert_eq!(
        [&owner.get(&kitchen).await?["client_outcome"], &owner.get(&later).await?["client_outcome"]],
        [&json!("approved"), &Value::Null]
    );

    owner.send("DELETE", &format!("{project}{share}"), Value::Null).await?;
    guest.refused(410, "GET", share, Value::Null).await?;
    studio.edit_database("UPDATE shares SET expires_at = strftime('%FT%T', expires_at, '-31 days')").await?;
    other_guest.refused(410, "GET", other_share, Value::Null).await.map(drop)
}
