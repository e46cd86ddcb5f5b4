//! Who is asking, and what they may reach.

use api::{Purpose, Role};
use serde::Deserialize;

use crate::secrets::SESSION_DAYS;
use crate::sql::{Bind, Bound, Sql};
use crate::time::{self, DAY, HOUR};
use crate::{Error, Result, Store, hash};

/// To whom a deed is put down. A client with a link is no person of the studio.
#[derive(Clone, Debug)]
pub struct Actor {
    pub name: String,
    pub person: Option<String>,
}

/// Someone who has shown a session or an API token.
#[derive(Clone, Debug, Deserialize)]
pub struct Caller {
    pub person: String,
    pub name: String,
    studio: Option<Role>,
    /// The id of what they have shown.
    pub credential: String,
    pub purpose: Purpose,
    /// The one project that a token is confined to.
    only_project: Option<String>,
    used_at: Option<String>,
}

impl Caller {
    pub fn actor(&self) -> Actor {
        Actor { name: self.name.clone(), person: Some(self.person.clone()) }
    }

    /// Their role in the studio as a whole. A confined token has none.
    pub fn studio(&self) -> Option<Role> {
        self.studio.filter(|_| self.only_project.is_none())
    }

    /// A query in which `{theirs}` stands for the ids of the projects where they have this role,
    /// and `$4` onwards for `more`.
    pub(crate) fn query(&self, role: Role, text: &str, more: Vec<Bound>) -> Sql {
        let theirs = "(SELECT id FROM projects WHERE ($1 = '' OR id = $1)
            AND ($2 = 1 OR id IN (SELECT project FROM memberships WHERE person = $3 AND role = '{role}')))";
        let theirs = theirs.replace("{role}", if role == Role::Client { "client" } else { "expert" });
        let everywhere = self.studio.is_some() && role != Role::Client;
        let values =
            vec![self.only_project.as_deref().unwrap_or_default().bound(), everywhere.bound(), self.person.bound()];
        Sql::new(text.replace("{theirs}", &theirs), [values, more].concat())
    }
}

impl Store {
    pub async fn caller(&self, purpose: Purpose, secret: &str) -> Result<Option<Caller>> {
        let text = "SELECT p.id AS person, p.name, p.studio, s.id AS credential, s.purpose, s.project AS only_project,
            s.used_at
            FROM secrets s JOIN people p ON p.id = s.person
            WHERE s.hash = $1 AND s.purpose = $2 AND (s.expires_at IS NULL OR s.expires_at > $3)";
        let caller: Option<Caller> =
            sql!(text, hash(secret), purpose, time::now()).maybe(&mut *self.read().await?).await?;
        let stale = Some(time::from_now(-HOUR));
        if let Some(caller) = caller.as_ref().filter(|caller| caller.used_at < stale) {
            // A session lasts for as long as it is used.
            let text =
                "UPDATE secrets SET used_at = $2, expires_at = CASE purpose WHEN 'session' THEN $3 ELSE expires_at END
                WHERE id = $1";
            let touch = sql!(text, caller.credential, time::now(), time::from_now(SESSION_DAYS * DAY));
            touch.run(&mut *self.writer().await?).await?;
        }
        Ok(caller)
    }

    /// To an outsider, a project does not exist.
    pub async fn role_in(&self, caller: &Caller, project: &str) -> Result<Role> {
        let text = "SELECT m.role FROM projects p LEFT JOIN memberships m ON m.project = p.id AND m.person = $2
            WHERE p.id = $1";
        let member: Option<Role> = sql!(text, project, caller.person).one(&mut *self.read().await?, "project").await?;
        let role = match &caller.only_project {
            None => caller.studio.or(member),
            Some(only) => caller.studio.map(|_| Role::Expert).or(member).filter(|_| only == project),
        };
        role.ok_or(Error::Missing("project"))
    }
}
