//! Links that let someone in: the first owner's, invitations, recovery, and the demo's.

use api::{Access, LinkInfo, NewInvitation, Purpose, Redemption, Role, Topic};
use serde::Deserialize;
use sqlx::AnyConnection;

use crate::error::require;
use crate::people::{grant, hash_password, sound_access};
use crate::secrets::{Grant, begin_session, mint};
use crate::{Actor, Error, Minted, Result, Store, hash, new_id, text, time};

const INVITATION_DAYS: i64 = 14;
const OWNER: Access = Access { studio: Some(Role::Owner), projects: Vec::new() };

#[derive(Deserialize)]
struct Link {
    id: String,
    purpose: Purpose,
    person: Option<String>,
    name: Option<String>,
    email: Option<String>,
    access: Option<Access>,
}

async fn find(db: &mut AnyConnection, secret: &str) -> Result<Link> {
    let text = "SELECT s.id, s.purpose, s.person, p.name, p.email, s.access_json
        FROM secrets s LEFT JOIN people p ON p.id = s.person
        WHERE s.hash = $1 AND s.purpose NOT IN ('session', 'token') AND s.expires_at > $2";
    let link = sql!(text, hash(secret), time::now()).maybe(db).await?;
    link.ok_or(Error::Expired("this link has been used or has expired; ask for a new one"))
}

/// The demo's owner has no password, and does not count.
async fn is_claimed(db: &mut AnyConnection) -> Result<bool> {
    Ok(sql!("SELECT id FROM people WHERE studio = 'owner' AND password_hash IS NOT NULL LIMIT 1")
        .maybe::<String>(db)
        .await?
        .is_some())
}

impl Store {
    /// None once there is an owner. A new link ends the one before.
    pub async fn first_owner_link(&self) -> Result<Option<Minted>> {
        let mut tx = self.write("").await?;
        if is_claimed(&mut tx).await? {
            return Ok(None);
        }
        sql!("DELETE FROM secrets WHERE purpose IN ('first_owner', 'demo')").run(&mut tx).await?;
        let grant = Grant { access: Some(&OWNER), days: Some(INVITATION_DAYS), ..Grant::default() };
        let link = mint(&mut tx, Purpose::FirstOwner, grant).await?;
        tx.commit().await.map(|()| Some(link))
    }

    /// The link may be used again and again, until the next one is made.
    pub async fn demo_link(&self) -> Result<(Actor, Minted)> {
        const NAME: &str = "Demo";
        let mut tx = self.write("").await?;
        require(!is_claimed(&mut tx).await?, "a studio lives in this data folder; give the demo another with --data")?;
        sql!("INSERT INTO people VALUES ('demo', $1, 'demo', NULL, 'owner') ON CONFLICT DO NOTHING", NAME)
            .run(&mut tx)
            .await?;
        sql!("DELETE FROM secrets WHERE purpose IN ('first_owner', 'demo')").run(&mut tx).await?;
        let grant = Grant { person: Some("demo"), days: Some(INVITATION_DAYS), ..Grant::default() };
        let link = mint(&mut tx, Purpose::Demo, grant).await?;
        tx.commit().await.map(|()| (Actor { name: NAME.into(), person: Some("demo".into()) }, link))
    }

    pub async fn invite(&self, by: &Actor, new: &NewInvitation) -> Result<Minted> {
        sound_access(&new.access)?;
        require(
            new.access.studio.is_some() || !new.access.projects.is_empty(),
            "the invitation gives access to nothing",
        )?;
        let (label, person) = (text::name(&new.label, "whom it is for")?, by.person.as_deref());
        let grant = Grant { person, label, access: Some(&new.access), days: Some(INVITATION_DAYS), project: None };
        let mut tx = self.write("").await?;
        let link = mint(&mut tx, Purpose::Invitation, grant).await?;
        tx.record(Some(by), Topic::Access, None, format!("invited {label}")).await?;
        tx.commit().await.map(|()| link)
    }

    /// Those who have a password.
    pub async fn owners(&self) -> Result<Vec<api::Person>> {
        let find = sql!("SELECT id FROM people WHERE studio = 'owner' AND password_hash IS NOT NULL ORDER BY email");
        let ids: Vec<String> = find.all(&mut *self.read().await?).await?;
        futures_util::future::try_join_all(ids.iter().map(|id| self.person(id))).await
    }

    pub async fn recovery_link(&self, by: &Actor, person: &str) -> Result<Minted> {
        let mut tx = self.write("").await?;
        let name: String = sql!("SELECT name FROM people WHERE id = $1", person).one(&mut tx, "person").await?;
        sql!("DELETE FROM secrets WHERE person = $1 AND purpose = 'recovery'", person).run(&mut tx).await?;
        let link =
            mint(&mut tx, Purpose::Recovery, Grant { person: Some(person), days: Some(1), ..Grant::default() }).await?;
        tx.record(Some(by), Topic::Access, None, format!("made a link that sets the password of {name}")).await?;
        tx.commit().await.map(|()| link)
    }

    pub async fn link_info(&self, secret: &str) -> Result<LinkInfo> {
        let Link { purpose, email, .. } = find(&mut *self.read().await?, secret).await?;
        Ok(LinkInfo { purpose, email: email.filter(|_| purpose == Purpose::Recovery) })
    }

    /// Returns the secret of a new session.
    pub async fn redeem(&self, form: &Redemption) -> Result<String> {
        let is_demo = self.link_info(&form.secret).await?.purpose == Purpose::Demo;
        let password_hash = if is_demo { None } else { Some(hash_password(&form.password).await?) };
        let mut tx = self.write("").await?;
        let link = find(&mut tx, &form.secret).await?;
        let (person, name, deed) = match &link.access {
            Some(access) => {
                let (id, name, email) = (new_id(), text::name(&form.name, "your name")?, text::email(&form.email)?);
                let insert = "INSERT INTO people VALUES ($1, $2, $3, $4, NULL) ON CONFLICT DO NOTHING";
                if sql!(insert, id, name, email, password_hash).run(&mut tx).await? == 0 {
                    return Err(Error::Conflict(
                        "that address has an account; sign in, and ask an owner for the access".into(),
                    ));
                }
                grant(&mut tx, &id, access).await?;
                if link.purpose == Purpose::FirstOwner {
                    sql!("DELETE FROM people WHERE password_hash IS NULL").run(&mut tx).await?;
                }
                (id, name.into(), "joined")
            }
            None if is_demo => (link.person.unwrap_or_default(), link.name.unwrap_or_default(), "opened the demo"),
            None => {
                sql!("UPDATE people SET password_hash = $2 WHERE id = $1", link.person, password_hash)
                    .run(&mut tx)
                    .await?;
                sql!("DELETE FROM secrets WHERE person = $1 AND purpose = 'session'", link.person).run(&mut tx).await?;
                (link.person.unwrap_or_default(), link.name.unwrap_or_default(), "set a new password")
            }
        };
        sql!("DELETE FROM secrets WHERE id = $1 AND purpose <> 'demo'", link.id).run(&mut tx).await?;
        let session = begin_session(&mut tx, &person).await?;
        tx.record(Some(&Actor { name, person: Some(person) }), Topic::Access, None, deed.into()).await?;
        tx.commit().await.map(|()| session)
    }
}
