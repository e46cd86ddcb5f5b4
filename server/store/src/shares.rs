//! Links for clients. Whatever a client gets is put together here, from a list of what may be shown.

use std::collections::BTreeSet;

use api::{NewComment, NewRemark, NewShare, NewSignOff, Outcome, Page, Paging, PresentedRoom, Remark, Renderer};
use api::{Role, Share, SignOff, Stop, Subject, Topic, Verdict};
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::secrets::new_secret;
use crate::sql::{Bind, json};
use crate::time::{self, DAY};
use crate::{Actor, Caller, Error, Found, Minted, Result, Store, comments, hash, new_id, text, verdicts};

const MOST_ROOMS: usize = 100;

/// A revision with the findings that are shown, in the words that they had when the link was made.
#[derive(Serialize, Deserialize)]
struct Pinned {
    revision: String,
    findings: Vec<[String; 2]>,
}

#[derive(Deserialize)]
pub struct OpenShare {
    pub id: String,
    pub project: String,
    pub title: String,
    pub message: String,
    pub author: String,
    pub expires_at: String,
    hash: String,
    rooms: Vec<Pinned>,
    is_revoked: bool,
}

/// Who has a share open.
pub enum Guest {
    WithLink,
    Client(Actor),
    /// Looking at it as the client would.
    Expert,
}

impl Guest {
    /// `name` is the one that they have typed.
    fn actor(&self, name: &str) -> Result<Actor> {
        match self {
            // Anyone can type any name, so the record says that it was typed.
            Self::WithLink => Ok(Actor { name: format!("{} (client)", text::name(name, "your name")?), person: None }),
            Self::Client(actor) => Ok(actor.clone()),
            Self::Expert => Err(Error::Forbidden("this is a preview; only the client can answer here")),
        }
    }
}

fn columns(now: &str) -> String {
    format!(
        "id, title, (SELECT name FROM projects
        WHERE id = project) AS project_name, author, created_at, expires_at, is_revoked,
        CASE WHEN is_revoked = 0 AND expires_at > {now} THEN 1 ELSE 0 END AS is_live"
    )
}

impl Store {
    pub async fn share(&self, by: &Actor, project: &str, new: &NewShare) -> Result<Minted> {
        let (title, message) = (text::name(&new.title, "the title")?, text::prose(&new.message, "the message")?);
        let days = new.days.unwrap_or(30);
        require((1..=365).contains(&days), "a link lasts from 1 to 365 days")?;
        require((1..=MOST_ROOMS).contains(&new.rooms.len()), format!("a link shows from 1 to {MOST_ROOMS} rooms"))?;
        let (mut pinned, mut rooms) = (Vec::new(), BTreeSet::new());
        for room in &new.rooms {
            let revision = self.revision(project, &room.revision).await?;
            require(rooms.insert(revision.room.clone()), format!("{} is there twice", revision.room_name))?;
            let (report, wanted) = (self.report(&revision).await?, room.findings.iter().collect::<BTreeSet<_>>());
            let shown = report.findings.iter().filter(|finding| wanted.contains(&finding.id));
            let findings: Vec<_> =
                shown.map(|finding| [finding.id.clone(), report.in_everyday_words(finding)]).collect();
            require(
                findings.len() == wanted.len(),
                format!("{} does not have one of those findings", revision.title()),
            )?;
            pinned.push(Pinned { revision: revision.id.clone(), findings });
        }
        let (id, secret, expires_at) = (new_id(), new_secret(), time::from_now(i64::from(days) * DAY));
        let mut tx = self.write(project).await?;
        let insert = "INSERT INTO shares VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0)";
        let insert = sql!(
            insert,
            id,
            project,
            hash(&secret),
            title,
            message,
            json(&pinned),
            by.name,
            by.person,
            time::now(),
            expires_at
        );
        insert.run(&mut tx).await?;
        tx.record(Some(by), Topic::Share, None, format!("made the client link “{title}”")).await?;
        tx.commit().await.map(|()| Minted { id, secret, expires_at: Some(expires_at) })
    }

    /// The live ones first.
    pub async fn shares(&self, project: &str, paging: Paging) -> Result<Page<Share>> {
        let from = sql!("shares WHERE project = $1 AND created_at <= $2", project, time::now());
        from.page(&mut *self.read().await?, [&columns("$2"), "is_live DESC, created_at DESC"], paging).await
    }

    /// The live links of the projects in which the caller is a client.
    pub async fn shared_with(&self, caller: &Caller, paging: Paging) -> Result<Page<Share>> {
        let from = "shares WHERE project IN {theirs} AND is_revoked = 0 AND expires_at > $4";
        let from = caller.query(Role::Client, from, vec![time::now().bound()]);
        from.page(&mut *self.read().await?, [&columns("$4"), "created_at DESC"], paging).await
    }

    pub async fn revoke_share(&self, by: &Actor, project: &str, id: &str) -> Result<()> {
        let mut tx = self.write(project).await?;
        let update =
            sql!("UPDATE shares SET is_revoked = 1 WHERE project = $1 AND id = $2 RETURNING title", project, id);
        let title: String = update.one(&mut tx, "link").await?;
        tx.record(Some(by), Topic::Share, None, format!("revoked the client link “{title}”")).await?;
        tx.commit().await
    }

    /// For a member of its project, or for whoever has its secret.
    pub async fn open_share(
        &self,
        id: &str,
        caller: Option<&Caller>,
        secret: Option<&str>,
    ) -> Result<(OpenShare, Guest)> {
        let share: OpenShare =
            sql!("SELECT * FROM shares WHERE id = $1", id).one(&mut *self.read().await?, "link").await?;
        let member = match caller {
            Some(caller) => match self.role_in(caller, &share.project).await {
                Ok(Role::Client) => Some(Guest::Client(caller.actor())),
                Ok(_) => Some(Guest::Expert),
                Err(Error::Missing(_)) => None,
                Err(error) => return Err(error),
            },
            None => None,
        };
        let with_link = secret.filter(|secret| hash(secret) == share.hash).map(|_| Guest::WithLink);
        let guest = member.or(with_link).ok_or(Error::Missing("link"))?;
        if share.is_revoked || share.expires_at < time::now() {
            return Err(Error::Expired(
                "this link has expired or was withdrawn; please ask your designer for a new one",
            ));
        }
        Ok((share, guest))
    }

    async fn pinned<'a>(&self, share: &'a OpenShare, revision: &str) -> Result<(&'a Pinned, Found)> {
        let pinned = share.rooms.iter().find(|room| room.revision == revision).ok_or(Error::Missing("room"))?;
        Ok((pinned, self.revision(&share.project, revision).await?))
    }

    /// Its pictures are the only files that a client can get.
    pub async fn tour(&self, share: &OpenShare, revision: &str) -> Result<Vec<Stop>> {
        let (pinned, revision) = self.pinned(share, revision).await?;
        let pictures = self.pictures(&revision).await?;
        let views = || pictures.iter().filter(|picture| picture.subject == Subject::Room && picture.is_clear);
        let best = views().map(|picture| picture.renderer).min();
        let highlights = views()
            .filter(|picture| Some(picture.renderer) == best || picture.renderer == Renderer::Cycles)
            .map(|picture| {
                let is_close = picture.renderer != Renderer::Uploaded && picture.key.contains(", detail ");
                let caption = if is_close { "A closer look".into() } else { revision.room_name.clone() };
                Stop { picture: picture.file.clone(), caption, is_finding: false }
            });
        let findings = pinned.findings.iter().map(|[id, words]| {
            let picture = pictures.iter().find(|picture| picture.subject == Subject::Finding && picture.key == *id);
            Stop {
                picture: picture.and_then(|picture| picture.marked.clone()),
                caption: words.clone(),
                is_finding: true,
            }
        });
        Ok(highlights.chain(findings).collect())
    }

    pub async fn presented_rooms(&self, share: &OpenShare) -> Result<Vec<PresentedRoom>> {
        let mut rooms = Vec::new();
        for Pinned { revision, .. } in &share.rooms {
            let name = match self.revision(&share.project, revision).await {
                Err(Error::Missing(_)) => continue,
                found => found?.revision.room_name,
            };
            let tour = self.tour(share, revision).await?;
            let db = &mut *self.read().await?;
            let remarks = format!(
                "SELECT {} FROM comments WHERE revision = $1 AND (share = $2 OR is_for_client = 1) ORDER BY at",
                comments::COLUMNS
            );
            let remarks: Vec<Remark> = sql!(remarks, revision, share.id).all(db).await?;
            let sign_off = verdicts::latest(db, revision, Some(&share.id)).await?;
            let sign_off =
                sign_off.map(|Verdict { outcome, note, author, at, .. }| SignOff { outcome, note, author, at });
            rooms.push(PresentedRoom { revision: revision.clone(), name, tour, remarks, sign_off });
        }
        Ok(rooms)
    }

    pub async fn remark(&self, share: &OpenShare, guest: &Guest, new: &NewRemark) -> Result<()> {
        let (by, (_, revision)) = (guest.actor(&new.name)?, self.pinned(share, &new.revision).await?);
        let is_shown = self.tour(share, &revision.id).await?.iter().any(|stop| stop.picture == new.picture);
        let comment = NewComment { text: new.text.clone(), pin: None, is_for_client: false };
        self.add_comment(&by, &revision, &comment, Some((&share.id, new.picture.as_deref().filter(|_| is_shown))))
            .await
            .map(drop)
    }

    /// All of the rooms, or none if someone else has answered for one meanwhile.
    pub async fn sign_off(&self, share: &OpenShare, guest: &Guest, new: &NewSignOff) -> Result<()> {
        let by = guest.actor(&new.name)?;
        require((1..=MOST_ROOMS).contains(&new.rooms.len()), "choose a room")?;
        require(new.outcome == Outcome::Approved || !new.note.trim().is_empty(), "please say what should change")?;
        let mut revisions = Vec::new();
        for room in &new.rooms {
            revisions.push(self.pinned(share, &room.revision).await?.1);
        }
        let mut tx = self.write(&share.project).await?;
        for (room, revision) in new.rooms.iter().zip(&revisions) {
            let last = verdicts::latest(&mut tx, &revision.id, Some(&share.id)).await?;
            if let Some(other) = last.filter(|last| room.seen.as_ref() != Some(&last.at)) {
                return Err(verdicts::overtaken(revision, &other));
            }
            verdicts::add(&mut tx, &by, revision, Some(&share.id), new.outcome, &new.note).await?;
        }
        tx.commit().await
    }
}
