//! Random ids, and the sessions, tokens and links of which only a hash is kept.

use api::{Access, Credential, NewToken, Page, Paging, Purpose, Token, Topic};
use sqlx::AnyConnection;

use crate::error::require;
use crate::sql::json;
use crate::time::{self, DAY};
use crate::{Caller, Result, Store, hash, text};

/// Since it was last used.
pub const SESSION_DAYS: i64 = 90;
const COLUMNS: &str = "id, label, project, created_at, expires_at, used_at";

fn random<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

pub fn new_id() -> String {
    random::<8>()
}

/// Too long to guess, so a fast hash protects it. Its prefix lets scanners find one that has leaked.
pub(crate) fn new_secret() -> String {
    format!("rg_{}", random::<24>())
}

pub struct Minted {
    pub id: String,
    pub secret: String,
    pub expires_at: Option<String>,
}

#[derive(Default)]
pub(crate) struct Grant<'a> {
    pub person: Option<&'a str>,
    pub project: Option<&'a str>,
    pub label: &'a str,
    pub access: Option<&'a Access>,
    pub days: Option<i64>,
}

pub(crate) async fn mint(db: &mut AnyConnection, purpose: Purpose, grant: Grant<'_>) -> Result<Minted> {
    let (id, secret, expires_at) = (new_id(), new_secret(), grant.days.map(|days| time::from_now(days * DAY)));
    let Grant { person, project, label, access, .. } = grant;
    let insert = "INSERT INTO secrets VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, NULL)";
    sql!(insert, id, hash(&secret), purpose, person, project, label, access.map(json), time::now(), expires_at)
        .run(db)
        .await?;
    Ok(Minted { id, secret, expires_at })
}

pub(crate) async fn begin_session(db: &mut AnyConnection, person: &str) -> Result<String> {
    let grant = Grant { person: Some(person), days: Some(SESSION_DAYS), ..Grant::default() };
    Ok(mint(db, Purpose::Session, grant).await?.secret)
}

impl Store {
    pub async fn sign_out(&self, caller: &Caller) -> Result<()> {
        sql!("DELETE FROM secrets WHERE id = $1", caller.credential).run(&mut *self.writer().await?).await.map(drop)
    }

    pub async fn make_token(&self, caller: &Caller, new: &NewToken) -> Result<Token> {
        let label = text::name(&new.label, "the token's name")?;
        require(new.days.is_none_or(|days| (1..=3650).contains(&days)), "a token lasts from 1 to 3650 days")?;
        if let Some(project) = &new.project {
            self.role_in(caller, project).await?;
        }
        let (person, project, days) = (Some(&*caller.person), new.project.as_deref(), new.days.map(i64::from));
        let mut tx = self.write("").await?;
        let Minted { id, secret, .. } =
            mint(&mut tx, Purpose::Token, Grant { person, project, label, access: None, days }).await?;
        tx.record(Some(&caller.actor()), Topic::Access, None, format!("made the API token “{label}”")).await?;
        tx.commit().await?;
        Ok(Token { id, secret })
    }

    pub async fn tokens(&self, caller: &Caller, paging: Paging) -> Result<Page<Credential>> {
        let from = sql!("secrets WHERE purpose = 'token' AND person = $1", caller.person);
        from.page(&mut *self.read().await?, [COLUMNS, "created_at DESC"], paging).await
    }

    pub async fn invitations(&self, paging: Paging) -> Result<Page<Credential>> {
        let from = sql!("secrets WHERE purpose = 'invitation' AND expires_at > $1", time::now());
        from.page(&mut *self.read().await?, [COLUMNS, "created_at DESC"], paging).await
    }

    /// One of the caller's own tokens, or anyone's invitation.
    pub async fn revoke(&self, caller: &Caller, purpose: Purpose, id: &str) -> Result<()> {
        let what = if purpose == Purpose::Token { "API token" } else { "invitation" };
        let delete = "DELETE FROM secrets WHERE id = $1 AND purpose = $2 AND (person = $3 OR purpose = 'invitation')
            RETURNING label";
        let mut tx = self.write("").await?;
        let label: String = sql!(delete, id, purpose, caller.person).one(&mut tx, what).await?;
        tx.record(Some(&caller.actor()), Topic::Access, None, format!("revoked the {what} “{label}”")).await?;
        tx.commit().await
    }
}
