//! Every route, as each role.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Api, PASSWORD, Studio, text};

/// A letter for each caller that a route lets in.
const CALLERS: [(char, &str); 8] = [
    ('n', "nobody"),
    ('x', "another project's expert"),
    ('l', "someone with the client's link"),
    ('c', "the project's client"),
    ('t', "the owner's token for this project"),
    ('e', "the project's expert"),
    ('s', "an expert of the studio"),
    ('o', "the owner"),
];
const ANYONE: &str = "nxlcteso";
const KNOWN: &str = "xcteso";
const SIGNED_IN: &str = "xceso";
const ANY_EXPERT: &str = "xteso";
const EXPERTS: &str = "teso";

/// `P` stands for the project's path, and `R` for the revision's.
const ROUTES: [(&str, &str); 70] = [
    ("post /session", ANYONE),
    ("post /links/inspect", ANYONE),
    ("post /links/redeem", ANYONE),
    ("get /me", KNOWN),
    ("get /me/waiting", KNOWN),
    ("get /me/shares", KNOWN),
    ("put /me/password", SIGNED_IN),
    ("get /me/tokens", SIGNED_IN),
    ("post /me/tokens", SIGNED_IN),
    ("delete /me/tokens/{token}", "o"),
    ("get /people", "o"),
    ("put /people/{person}/access", "o"),
    ("post /people/{person}/recovery", "o"),
    ("delete /people/{person}", "o"),
    ("get /invitations", "o"),
    ("post /invitations", "o"),
    ("delete /invitations/{invitation}", "o"),
    ("get /audit", "o"),
    ("get /schedule", ANY_EXPERT),
    ("get /nights", ANY_EXPERT),
    ("get /nights/{night}", ANY_EXPERT),
    ("post /nights", "so"),
    ("get /projects", KNOWN),
    ("post /projects", "so"),
    ("get P", EXPERTS),
    ("patch P", EXPERTS),
    ("get P/rules", EXPERTS),
    ("put P/rules", EXPERTS),
    ("get P/audit", EXPERTS),
    ("get P/events", EXPERTS),
    ("post P/files", EXPERTS),
    ("get P/files/{hash}/{name}", EXPERTS),
    ("get P/rooms", EXPERTS),
    ("get P/rooms/{room}", EXPERTS),
    ("patch P/rooms/{room}", EXPERTS),
    ("get P/rooms/{room}/revisions", EXPERTS),
    ("post P/revisions", EXPERTS),
    ("get P/runs/{run}", EXPERTS),
    ("get R", EXPERTS),
    ("get R/runs", EXPERTS),
    ("post R/runs", EXPERTS),
    ("get R/findings", EXPERTS),
    ("get R/pictures", EXPERTS),
    ("get R/report.json", EXPERTS),
    ("get R/report.html", EXPERTS),
    ("get R/report.bcf", EXPERTS),
    ("get R/roomgate.toml", EXPERTS),
    ("get R/source", EXPERTS),
    ("get R/decisions", EXPERTS),
    ("post R/decisions", EXPERTS),
    ("get R/corrections", EXPERTS),
    ("post R/corrections", EXPERTS),
    ("delete R/corrections/{correction}", EXPERTS),
    ("get R/comments", EXPERTS),
    ("post R/comments", EXPERTS),
    ("patch R/comments/{comment}", EXPERTS),
    ("get R/review", EXPERTS),
    ("put R/assessment", EXPERTS),
    ("post R/verdicts", EXPERTS),
    ("get P/shares", EXPERTS),
    ("post P/shares", EXPERTS),
    ("post /shares/{share}/open", ANYONE),
    ("get /shares/{share}", "lcteso"),
    ("get /shares/{share}/rooms/{revision}/files/{hash}/{name}", "lcteso"),
    ("post /shares/{share}/remarks", "lc"),
    ("post /shares/{share}/sign-offs", "lc"),
    ("delete P/shares/{share}", EXPERTS),
    ("delete P/rooms/{room}", "o"),
    ("delete P", "o"),
    ("delete /session", SIGNED_IN),
];

fn spelled_out(route: &str) -> String {
    route.replace('R', "P/revisions/{revision}").replace('P', "/projects/{project}")
}

struct World {
    /// In the order of [`CALLERS`].
    callers: Vec<Api>,
    /// For the names in the routes' paths.
    values: Vec<(&'static str, String)>,
    share_secret: String,
    other_project: String,
}

impl World {
    async fn new(studio: &Studio, owner: Api) -> Result<Self> {
        let (project, other) = (owner.add_project("Ours").await?, owner.add_project("Theirs").await?);
        let [id, other_id] = [&project, &other].map(|path| path.trim_start_matches("/projects/").to_owned());
        let files: [(_, _, &[u8]); 2] =
            [("model", "room.glb", &crate::support::room_file("crate", 9.0)), ("source", "room.blend", b"BLENDER")];
        let path = owner.upload(&project, "Hall", &files).await?;
        let (run, revision) = (owner.finished(&path, "pictures").await?, owner.get(&path).await?);
        let share = owner
            .post(&format!("{project}/shares"), json!({"title": "Ours", "rooms": [{"revision": revision["id"]}]}))
            .await?;
        let share_secret = text(&share["url"]).split('#').nth(1).unwrap_or_default().to_owned();
        let member = |project: &str, role: &str| json!({"projects": [{"project": project, "role": role}]});
        let token = owner.post("/me/tokens", json!({"label": "CI", "project": id})).await?;
        let callers = vec![
            studio.nobody(),
            owner.invite("Stranger", member(&other_id, "expert")).await?,
            studio
                .nobody()
                .enter(&format!("/shares/{}/open", text(&share["id"])), json!({"secret": share_secret}))
                .await?,
            owner.invite("Client", member(&id, "client")).await?,
            owner.with_token(&text(&token["secret"])),
            owner.invite("Expert", member(&id, "expert")).await?,
            owner.invite("Senior", json!({"studio": "expert"})).await?,
            owner.clone(),
        ];
        let thumbnail = text(&revision["thumbnail"]);
        let values = vec![
            ("project", id),
            ("revision", text(&revision["id"])),
            ("room", text(&revision["room"])),
            ("run", text(&run["id"])),
            ("share", text(&share["id"])),
            ("hash", thumbnail[..64].into()),
            ("name", thumbnail[65..].into()),
            ("night", text(&owner.night().await?["night"]["id"])),
            ("comment", text(&owner.post(&format!("{path}/comments"), json!({"text": "Ours"})).await?["id"])),
            ("token", text(&owner.post("/me/tokens", json!({"label": "Spare"})).await?["id"])),
            (
                "invitation",
                text(
                    &owner.post("/invitations", json!({"label": "Spare", "access": {"studio": "expert"}})).await?["id"],
                ),
            ),
            ("person", text(&owner.invite("Leaver", json!({"studio": "expert"})).await?.get("/me").await?["id"])),
        ];
        Ok(Self { callers, values, share_secret, other_project: other_id })
    }

    async fn path(&self, template: &str) -> Result<String> {
        let fill = |template: &str| {
            self.values
                .iter()
                .fold(template.to_owned(), |path, (name, value)| path.replace(&format!("{{{name}}}"), value))
        };
        if !template.contains("{correction}") {
            return Ok(fill(template));
        }
        // Each caller who may take one back needs one.
        let made = self.callers[7].post(&fill(&spelled_out("R/corrections")), json!({"nodes": ["crate"]})).await?;
        Ok(fill(template).replace("{correction}", &text(&made["id"])))
    }

    /// One body for all routes, each of which reads its own fields.
    fn body(&self, route: &str) -> Value {
        let revision = &self.values[1].1;
        match route {
            "post R/decisions" => json!([]),
            "post R/corrections" => json!({"nodes": ["crate"]}),
            _ => json!({
                "name": "Name", "label": "Label", "title": "Title", "text": "# text", "version": 0, "room": "Hall", "files": [],
                "email": "owner@example.com", "password": PASSWORD, "current": "wrong", "secret": self.share_secret,
                "access": {"studio": "expert"}, "kind": "check", "outcome": "approved", "is_resolved": true,
                "revision": revision, "rooms": [{"revision": revision}],
            }),
        }
    }
}

#[tokio::test]
async fn every_route_lets_in_exactly_whom_it_should() -> Result<()> {
    let (studio, owner) = Studio::open(&[("ROOMGATE_QUEUES", "gate,pictures")]).await?;
    let document = studio.nobody().get("/openapi.json").await?;
    let paths = document["paths"].as_object().into_iter().flatten();
    let documented = paths.flat_map(|(path, item)| {
        item.as_object().into_iter().flatten().map(move |(method, _)| format!("{method} {}", &path[7..]))
    });
    assert_eq!(
        documented.collect::<BTreeSet<_>>(),
        ROUTES.iter().map(|(route, _)| spelled_out(route)).collect(),
        "a route is not in the table"
    );

    let (world, mut wrong) = (World::new(&studio, owner).await?, Vec::new());
    for (route, admitted) in ROUTES {
        let spelled = spelled_out(route);
        let (method, template) = spelled.split_once(' ').unwrap_or_default();
        let ask = async |caller: &Api, path: String| {
            let request = caller.request(method, &path);
            anyhow::Ok(
                if method == "get" { request } else { request.json(&world.body(route)) }
                    .send()
                    .await?
                    .status()
                    .as_u16(),
            )
        };
        // The stranger may not reach our things through their own project either.
        if template.starts_with("/projects/{project}/") && template.matches('{').count() > 1 {
            let path = world.path(&template.replace("{project}", &world.other_project)).await?;
            let status = ask(&world.callers[1], path).await?;
            wrong.extend((status != 404).then(|| format!("{route} through another project: {status}")));
        }
        // Those who are kept out go first, since the others may delete what is asked for.
        let mut callers: Vec<_> = CALLERS.iter().zip(&world.callers).collect();
        callers.sort_by_key(|((letter, _), _)| admitted.contains(*letter));
        for ((letter, who), caller) in callers {
            let status = ask(caller, world.path(template).await?).await?;
            let is_right = match admitted.contains(*letter) {
                // A refusal of the body shows that the caller has got past the door.
                true => status < 300 || method != "get" && matches!(status, 409 | 410 | 422),
                false => matches!(status, 401 | 403 | 404),
            };
            wrong.extend((!is_right).then(|| format!("{route} as {who}: {status}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

#[tokio::test]
async fn lists_that_span_projects_hold_only_the_callers_own() -> Result<()> {
    let (_studio, owner) = Studio::open(&[]).await?;
    let (ours, theirs) = (owner.add_project("Ours").await?, owner.add_project("Theirs").await?);
    for project in [&ours, &theirs] {
        owner.add_room(project, "Hall", 0.0).await?;
        owner.add_room(project, "Hall", 9.0).await?;
    }
    let night = format!("/nights/{}", text(&owner.night().await?["night"]["id"]));
    let id = ours.trim_start_matches("/projects/");
    let expert = owner.invite("Expert", json!({"projects": [{"project": id, "role": "expert"}]})).await?;
    let token =
        owner.with_token(&text(&owner.post("/me/tokens", json!({"label": "CI", "project": id})).await?["secret"]));
    let client = owner.invite("Client", json!({"projects": [{"project": id, "role": "client"}]})).await?;
    for path in ["/projects", "/me/waiting", &night] {
        assert!(owner.get(path).await?.to_string().contains("Theirs"), "{path}");
        for caller in [&expert, &token] {
            let seen = caller.get(path).await?.to_string();
            assert!(seen.contains("Ours") && !seen.contains("Theirs"), "{path}: {seen}");
        }
        assert!(!client.call("GET", path, Value::Null).await?.1.to_string().contains("Ours"), "{path}");
    }
    Ok(())
}
