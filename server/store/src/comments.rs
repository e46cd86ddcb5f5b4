//! Comments on a revision.

use api::{Comment, NewComment, Page, Paging, Topic};

use crate::error::require;
use crate::sql::json;
use crate::{Actor, Found, Result, Store, new_id, text, time};

pub(crate) const COLUMNS: &str = "id, author, at, text, pin_json, picture, is_for_client, is_resolved,
    CASE WHEN share IS NULL THEN 0 ELSE 1 END AS is_from_client";
const MOST_COMMENTS: u64 = 2000;

/// The link and the picture, if a client speaks.
pub(crate) type FromClient<'a> = Option<(&'a str, Option<&'a str>)>;

impl Store {
    pub async fn comments(&self, revision: &Found, paging: Paging) -> Result<Page<Comment>> {
        sql!("comments WHERE revision = $1", revision.id).page(&mut *self.read().await?, [COLUMNS, "at"], paging).await
    }

    pub async fn comment(&self, by: &Actor, revision: &Found, new: &NewComment) -> Result<Comment> {
        self.add_comment(by, revision, new, None).await
    }

    pub(crate) async fn add_comment(
        &self,
        by: &Actor,
        revision: &Found,
        new: &NewComment,
        client: FromClient<'_>,
    ) -> Result<Comment> {
        let words = text::prose(&new.text, "the comment")?;
        require(!words.is_empty(), "the comment is empty")?;
        new.pin.as_ref().map(|pin| text::prose(&pin.view, "the view")).transpose()?;
        let mut tx = self.write(&revision.project).await?;
        let count: u64 =
            sql!("SELECT COUNT(*) FROM comments WHERE revision = $1", revision.id).one(&mut tx, "list").await?;
        require(count < MOST_COMMENTS, format!("a revision has {MOST_COMMENTS} comments at most"))?;
        let insert = format!("INSERT INTO comments VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0) RETURNING {COLUMNS}");
        let ((share, picture), pin) = (client.unzip(), new.pin.as_ref().map(json));
        let insert = sql!(
            insert,
            new_id(),
            revision.id,
            share,
            by.name,
            time::now(),
            words,
            pin,
            picture.flatten(),
            new.is_for_client
        );
        let comment = insert.one(&mut tx, "comment").await?;
        tx.record(Some(by), Topic::Comment, Some(&revision.id), format!("commented on {}: {words}", revision.title()))
            .await?;
        tx.commit().await.map(|()| comment)
    }

    pub async fn resolve_comment(&self, by: &Actor, revision: &Found, id: &str, is_resolved: bool) -> Result<()> {
        let mut tx = self.write(&revision.project).await?;
        let update = "UPDATE comments SET is_resolved = $3 WHERE revision = $1 AND id = $2 RETURNING author";
        let author: String = sql!(update, revision.id, id, is_resolved).one(&mut tx, "comment").await?;
        let deed = format!(
            "{} a comment by {author} on {}",
            if is_resolved { "resolved" } else { "reopened" },
            revision.title()
        );
        tx.record(Some(by), Topic::Comment, Some(&revision.id), deed).await?;
        tx.commit().await
    }
}
