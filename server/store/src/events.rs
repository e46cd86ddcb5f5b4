//! The audit trail, which is also what pages listen to.

use api::{Event, Page, Paging, Topic};

use crate::database::Tx;
use crate::{Actor, Result, Store, time};

const COLUMNS: &str = "number, at, author, topic, revision, text";

impl Tx {
    /// Without an actor, it was the server's own doing. `text` goes on from the actor's name.
    pub async fn record(
        &mut self,
        by: Option<&Actor>,
        topic: Topic,
        revision: Option<&str>,
        text: String,
    ) -> Result<()> {
        let number = self.next_number().await?;
        let (author, person) = (by.map(|by| &by.name), by.and_then(|by| by.person.as_ref()));
        let insert = "INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
        sql!(insert, self.scope, number, time::now(), author, person, topic, revision, text).run(self).await.map(drop)
    }
}

impl Store {
    /// What people have done, the latest first. An empty `scope` is the studio.
    pub async fn audit_trail(&self, scope: &str, paging: Paging) -> Result<Page<Event>> {
        let from = sql!("events WHERE scope = $1 AND author IS NOT NULL", scope);
        from.page(&mut *self.read().await?, [COLUMNS, "number DESC"], paging).await
    }

    pub async fn last_event(&self, project: &str) -> Result<u64> {
        let last = sql!("SELECT value FROM counters WHERE scope = $1", project);
        Ok(last.maybe(&mut *self.read().await?).await?.unwrap_or(0))
    }

    pub async fn events_after(&self, project: &str, number: u64) -> Result<Vec<Event>> {
        let text = format!("SELECT {COLUMNS} FROM events WHERE scope = $1 AND number > $2 ORDER BY number LIMIT 500");
        sql!(text, project, number).all(&mut *self.read().await?).await
    }
}
