//! Projects.

use api::{Page, Paging, Project, Role, Topic};

use crate::sql::Bind;
use crate::time::{self, DAY};
use crate::{Actor, Caller, Error, Result, Store, new_id, text};

const COLUMNS: &str = "id, name,
    (SELECT COUNT(*) FROM rooms WHERE project = p.id) AS rooms,
    (SELECT COUNT(*) FROM rooms WHERE project = p.id AND gate IN ('fail', 'could_not_run')) AS failing,
    (SELECT COUNT(*) FROM rooms WHERE project = p.id AND outcome = 'approved') AS approved,
    (SELECT COUNT(*) FROM rooms WHERE project = p.id AND wait IS NOT NULL) AS waiting,
    (SELECT thumbnail FROM rooms
    WHERE project = p.id AND thumbnail IS NOT NULL ORDER BY name_key LIMIT 1) AS thumbnail";

fn taken(name: &str) -> Error {
    Error::Conflict(format!("there is a project called “{name}” already"))
}

impl Store {
    /// Those in which the caller is an expert. `named` is an id, or a name in any case.
    pub async fn projects(&self, caller: &Caller, named: Option<&str>, paging: Paging) -> Result<Page<Project>> {
        let from = "projects p WHERE id IN {theirs} AND ($4 = '' OR $4 IN (id, name_key))";
        let from = caller.query(Role::Expert, from, vec![text::key(named.unwrap_or_default()).bound()]);
        from.page(&mut *self.read().await?, [COLUMNS, "name_key"], paging).await
    }

    pub async fn project(&self, id: &str) -> Result<Project> {
        sql!(format!("SELECT {COLUMNS} FROM projects p WHERE id = $1"), id)
            .one(&mut *self.read().await?, "project")
            .await
    }

    /// Its id.
    pub async fn project_named(&self, name: &str) -> Result<Option<String>> {
        sql!("SELECT id FROM projects WHERE name_key = $1", text::key(name)).maybe(&mut *self.read().await?).await
    }

    pub async fn add_project(&self, by: &Actor, name: &str) -> Result<Project> {
        let (id, name) = (new_id(), text::name(name, "the project's name")?);
        let mut tx = self.write(&id).await?;
        let insert = "INSERT INTO projects (id, name, name_key) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        if sql!(insert, id, name, text::key(name)).run(&mut tx).await? == 0 {
            return Err(taken(name));
        }
        tx.record(Some(by), Topic::Project, None, "created the project".into()).await?;
        tx.commit().await?;
        self.project(&id).await
    }

    pub async fn rename_project(&self, by: &Actor, id: &str, name: &str) -> Result<()> {
        let name = text::name(name, "the project's name")?;
        let mut tx = self.write(id).await?;
        let update = "UPDATE projects SET name = $2, name_key = $3
            WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM projects WHERE name_key = $3 AND id <> $1)";
        if sql!(update, id, name, text::key(name)).run(&mut tx).await? == 0 {
            return Err(taken(name));
        }
        tx.record(Some(by), Topic::Project, None, format!("renamed the project to “{name}”")).await?;
        tx.commit().await
    }

    pub async fn delete_project(&self, by: &Actor, id: &str) -> Result<()> {
        let mut tx = self.write(id).await?;
        let name: String =
            sql!("DELETE FROM projects WHERE id = $1 RETURNING name", id).one(&mut tx, "project").await?;
        sql!("DELETE FROM events WHERE scope = $1", id).run(&mut tx).await?;
        sql!("INSERT INTO deleted_projects VALUES ($1, $2)", id, time::now()).run(&mut tx).await?;
        tx.scope.clear();
        tx.record(Some(by), Topic::Project, None, format!("deleted the project “{name}”")).await?;
        tx.commit().await?;
        self.blobs.delete_project(id).await
    }

    /// Clears up after deletions and crashes. A job or an upload may still write for a project that has just gone.
    pub async fn tidy(&self) -> Result<()> {
        let deleted: Vec<String> = sql!("SELECT id FROM deleted_projects").all(&mut *self.read().await?).await?;
        for project in deleted {
            self.blobs.delete_project(&project).await?;
            let forget = sql!("DELETE FROM deleted_projects WHERE id = $1 AND at < $2", project, time::from_now(-DAY));
            forget.run(&mut *self.writer().await?).await?;
        }
        let expired = sql!("DELETE FROM secrets WHERE purpose <> 'token' AND expires_at < $1", time::now());
        expired.run(&mut *self.writer().await?).await?;
        self.blobs.clear_old_scratch()
    }
}
