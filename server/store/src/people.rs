//! The people of the studio, their passwords and their roles.

use api::{Access, Membership, NewPassword, Page, Paging, Person, Role, SHORTEST_PASSWORD, SignIn, Topic};
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use serde::Deserialize;
use sqlx::AnyConnection;
use tokio::sync::Semaphore;

use crate::error::require;
use crate::secrets::begin_session;
use crate::{Actor, Caller, Error, Result, Store, text};

#[derive(Deserialize)]
struct Row {
    id: String,
    name: String,
    email: String,
    studio: Option<Role>,
    password_hash: Option<String>,
}

async fn with_memberships(db: &mut AnyConnection, Row { id, name, email, studio, .. }: Row) -> Result<Person> {
    let projects = sql!("SELECT project, role FROM memberships WHERE person = $1 ORDER BY project", id).all(db).await?;
    Ok(Person { id, name, email, access: Access { studio, projects } })
}

/// Few at a time, since each takes 19 MB and a core.
async fn slowly<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static TURNS: Semaphore = Semaphore::const_new(2);
    let _turn = TURNS.acquire().await;
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::Internal(error.into()))
}

pub(crate) async fn hash_password(password: &str) -> Result<String> {
    require(
        password.chars().count() >= SHORTEST_PASSWORD,
        format!("a password needs {SHORTEST_PASSWORD} characters or more"),
    )?;
    let password = password.to_owned();
    let hashed =
        slowly(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string())).await?;
    hashed.map_err(|error| Error::Internal(anyhow::anyhow!("{error}")))
}

/// It takes as long without a hash, so that the time does not tell who has an account.
async fn is_right(password: &str, hash: Option<String>) -> Result<bool> {
    let password = password.as_bytes().to_vec();
    slowly(move || match hash {
        Some(hash) => Argon2::default().verify_password(&password, hash.as_str()).is_ok(),
        None => std::hint::black_box(Argon2::default().hash_password(&password)).is_ok_and(|_| false),
    })
    .await
}

pub(crate) fn sound_access(access: &Access) -> Result<()> {
    require(access.studio != Some(Role::Client), "a client belongs to a project, not to the whole studio")?;
    require(access.projects.iter().all(|each| each.role != Role::Owner), "an owner belongs to the whole studio")
}

/// Leaves out projects that have been deleted.
pub(crate) async fn grant(db: &mut AnyConnection, person: &str, access: &Access) -> Result<()> {
    sql!("UPDATE people SET studio = $2 WHERE id = $1", person, access.studio).run(db).await?;
    sql!("DELETE FROM memberships WHERE person = $1", person).run(db).await?;
    for Membership { project, role } in &access.projects {
        let insert = "INSERT INTO memberships SELECT $1, id, $3 FROM projects WHERE id = $2 ON CONFLICT DO NOTHING";
        sql!(insert, person, project, role).run(db).await?;
    }
    Ok(())
}

/// Ends what someone has handed out on the strength of a role that they no longer have.
async fn withdraw_their_links(db: &mut AnyConnection, person: &str) -> Result<()> {
    let owners: u64 = sql!("SELECT COUNT(*) FROM people WHERE studio = 'owner'").one(db, "owner").await?;
    if owners == 0 {
        return Err(Error::Conflict("the studio needs an owner; make someone else one first".into()));
    }
    let invitations = "DELETE FROM secrets WHERE person = $1 AND purpose = 'invitation'
        AND NOT EXISTS (SELECT 1 FROM people WHERE id = $1 AND studio = 'owner')";
    let shares = "UPDATE shares SET is_revoked = 1 WHERE person = $1
        AND NOT EXISTS (SELECT 1 FROM people WHERE id = $1 AND studio IS NOT NULL)
        AND project NOT IN (SELECT project FROM memberships WHERE person = $1 AND role = 'expert')";
    sql!(invitations, person).run(db).await?;
    // They may have made one for someone else's account, and kept it.
    sql!("DELETE FROM secrets WHERE purpose = 'recovery'").run(db).await?;
    sql!(shares, person).run(db).await.map(drop)
}

impl Store {
    pub async fn person(&self, id: &str) -> Result<Person> {
        let db = &mut *self.read().await?;
        let row = sql!("SELECT * FROM people WHERE id = $1", id).one(db, "person").await?;
        with_memberships(db, row).await
    }

    pub async fn people(&self, paging: Paging) -> Result<Page<Person>> {
        let db = &mut *self.read().await?;
        let Page { items: rows, total, offset } = sql!("people").page(db, ["*", "LOWER(name), id"], paging).await?;
        let mut items = Vec::new();
        for row in rows {
            items.push(with_memberships(db, row).await?);
        }
        Ok(Page { items, total, offset })
    }

    /// Returns the secret of a new session.
    pub async fn sign_in(&self, claim: &SignIn) -> Result<String> {
        let find = sql!("SELECT * FROM people WHERE email = $1", text::key(&claim.email));
        let found: Option<Row> = find.maybe(&mut *self.read().await?).await?;
        let is_right = is_right(&claim.password, found.as_ref().and_then(|row| row.password_hash.clone())).await?;
        let person =
            found.filter(|_| is_right).ok_or(Error::Unproven("the e-mail address or the password is wrong"))?;
        begin_session(&mut *self.writer().await?, &person.id).await
    }

    /// Ends the caller's other sessions.
    pub async fn change_password(&self, caller: &Caller, change: &NewPassword) -> Result<()> {
        let find = sql!("SELECT password_hash FROM people WHERE id = $1", caller.person);
        let hash = find.one(&mut *self.read().await?, "person").await?;
        require(is_right(&change.current, hash).await?, "the current password is wrong")?;
        let hash = hash_password(&change.password).await?;
        let mut tx = self.write("").await?;
        sql!("UPDATE people SET password_hash = $2 WHERE id = $1", caller.person, hash).run(&mut tx).await?;
        let others = "DELETE FROM secrets WHERE person = $1 AND purpose IN ('session', 'recovery') AND id <> $2";
        sql!(others, caller.person, caller.credential).run(&mut tx).await?;
        tx.record(Some(&caller.actor()), Topic::Access, None, "changed their password".into()).await?;
        tx.commit().await
    }

    pub async fn set_access(&self, by: &Actor, person: &str, access: &Access) -> Result<()> {
        sound_access(access)?;
        let mut tx = self.write("").await?;
        let name: String = sql!("SELECT name FROM people WHERE id = $1", person).one(&mut tx, "person").await?;
        grant(&mut tx, person, access).await?;
        withdraw_their_links(&mut tx, person).await?;
        let role = match access.studio {
            Some(Role::Owner) => "an owner".into(),
            Some(_) => "an expert in all projects".into(),
            None => format!("a member of {}", gate_core::report::counted(access.projects.len() as u64, "project")),
        };
        tx.record(Some(by), Topic::Access, None, format!("made {name} {role}")).await?;
        tx.commit().await
    }

    /// With their sessions, tokens, invitations and share links. What they have decided and said stays.
    pub async fn remove_person(&self, by: &Actor, person: &str) -> Result<()> {
        let mut tx = self.write("").await?;
        let name: String =
            sql!("DELETE FROM people WHERE id = $1 RETURNING name", person).one(&mut tx, "person").await?;
        withdraw_their_links(&mut tx, person).await?;
        tx.record(Some(by), Topic::Access, None, format!("removed {name}")).await?;
        tx.commit().await
    }
}
