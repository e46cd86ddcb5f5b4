//! `roomgate.toml` on its way out of the portal and back in.

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Api, Studio, room_file, text};

async fn push(owner: &Api, project: &str, rules: &[u8]) -> Result<String> {
    let revision = owner
        .upload(project, "Hall", &[("model", "room.glb", &room_file("crate", 6.0)), ("rules", "roomgate.toml", rules)])
        .await?;
    owner.gate(&revision).await.map(|_| revision)
}

#[tokio::test]
async fn a_stale_pulled_file_overrules_neither_the_project_nor_the_experts() -> Result<()> {
    let (_studio, owner) = Studio::open(&[]).await?;
    let project = owner.add_project("Flat").await?;
    let set_tolerance = async |millimetres: u32, version: u32| {
        let rules = json!({"text": format!("[tolerances]\ncontact_mm = {millimetres}\n"), "version": version});
        owner.send("PUT", &format!("{project}/rules"), rules).await
    };
    set_tolerance(3, 0).await?;
    let first =
        push(&owner, &project, b"\xef\xbb\xbf# Ours\r\n[tolerances]\r\noverlap_mm = 4 # for the rug\r\n").await?;
    let finding = owner.first_finding(&first).await?["finding"]["id"].clone();
    let decide = async |ruling: &str, seen: u64| {
        owner
            .post(
                &format!("{first}/decisions"),
                json!([{"finding": finding, "ruling": ruling, "reason": "a\n[[b]]", "seen": seen}]),
            )
            .await
    };
    decide("waived", 0).await?;
    let correction = owner.post(&format!("{first}/corrections"), json!({"nodes": ["crate"], "ignore": true})).await?;
    let pulled = owner.bytes(&format!("{first}/roomgate.toml")).await?;
    assert!(
        ["contact_mm = 3", "overlap_mm = 4 # for the rug", "ignore = true"]
            .iter()
            .all(|line| String::from_utf8_lossy(&pulled).contains(line))
    );

    owner.gate(&first).await?;
    owner.send("DELETE", &format!("{first}/corrections/{}", text(&correction["id"])), Value::Null).await?;
    owner.gate(&first).await?;
    decide("open", 1).await?;
    let second = push(&owner, &project, &pulled).await?;
    assert_eq!(owner.gate(&second).await?, "fail");
    set_tolerance(9, 1).await?;
    assert_eq!(owner.gate(&second).await?, "pass");
    assert!(text(&owner.get(&format!("{second}/roomgate.toml")).await?).contains("overlap_mm = 4"));
    Ok(())
}

#[tokio::test]
async fn a_waiver_written_by_hand_yields_to_a_confirmation_and_returns_with_its_undoing() -> Result<()> {
    let (_studio, owner) = Studio::open(&[]).await?;
    let project = owner.add_project("Flat").await?;
    let finding = owner.first_finding(&push(&owner, &project, b"").await?).await?["finding"]["id"].clone();
    let revision = push(
        &owner,
        &project,
        format!("waivers = [{{ id = {finding}, measured_mm = 6, reason = 'Pads' }}]").as_bytes(),
    )
    .await?;
    assert_eq!(owner.gate(&revision).await?, "pass");
    for (seen, (ruling, gate)) in [("confirmed", "fail"), ("open", "pass")].into_iter().enumerate() {
        owner
            .post(&format!("{revision}/decisions"), json!([{"finding": finding, "ruling": ruling, "seen": seen}]))
            .await?;
        assert_eq!(owner.gate(&revision).await?, gate);
    }
    for (mistake, cause) in
        [(&b"\n[tolerances]\ncontact_mm = two"[..], "line 3"), (b"[tolerances]\ncontcat_mm = 1", "did you mean")]
    {
        assert!(
            push(&owner, &project, mistake).await.is_err_and(|refusal| refusal.to_string().contains(cause)),
            "{cause}"
        );
    }
    Ok(())
}
