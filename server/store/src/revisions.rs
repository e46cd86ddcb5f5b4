//! Revisions, whose files never change.

use std::collections::BTreeSet;
use std::ops::Deref;

use api::{File, FileRole, NewRevision, Page, Paging, Revision, Room, Topic, picture_type};
use serde::Deserialize;

use crate::error::require;
use crate::sql::json;
use crate::{Actor, Error, Result, Store, new_id, rooms, rules, runs, text, time};

const COLUMNS: &str = "v.id, v.room, r.name AS room_name, v.number, r.number AS latest, v.note, v.author, v.created_at,
    v.files_json, v.exported, v.export_notes_json, v.check_run, v.gate, v.errors, v.warnings, v.outcome,
    v.client_outcome,
    v.thumbnail, r.plan_fit_json";
const JOINED: &str = "revisions v JOIN rooms r ON r.id = v.room";
const MOST_FILES: usize = 5000;

/// A revision that has been found in a project.
#[derive(Clone)]
pub struct Found {
    pub project: String,
    pub revision: Revision,
}

impl Deref for Found {
    type Target = Revision;

    fn deref(&self) -> &Revision {
        &self.revision
    }
}

impl Found {
    /// As in "Kitchen, revision 3".
    pub fn title(&self) -> String {
        format!("{}, revision {}", self.room_name, self.number)
    }
}

#[derive(Default, Deserialize)]
struct Previous {
    id: String,
    number: u64,
    files: Vec<File>,
    rules: String,
}

fn is_scene(role: FileRole) -> bool {
    matches!(role, FileRole::Model | FileRole::Source | FileRole::Side)
}

/// What is given, and of the last revision's files those that nothing replaces. Renders go with their scene.
fn with_inherited(given: &[File], earlier: &[File]) -> Vec<File> {
    let has_scene = given.iter().any(|file| matches!(file.role, FileRole::Model | FileRole::Source));
    let is_restyled = given.iter().any(|file| is_scene(file.role) && !earlier.contains(file)) && has_scene;
    let is_kept = |file: &&File| match file.role {
        _ if given.iter().any(|new| new.role == file.role && new.path == file.path) => false,
        FileRole::Model | FileRole::Source | FileRole::Side => !has_scene,
        FileRole::Render => !is_restyled,
        role => given.iter().all(|new| new.role != role),
    };
    let mut files: Vec<File> = given.iter().chain(earlier.iter().filter(is_kept)).cloned().collect();
    files.sort();
    files.dedup();
    files
}

fn sound_files(files: &[File]) -> Result<()> {
    let count = |role| files.iter().filter(|file| file.role == role).count();
    require(count(FileRole::Model) + count(FileRole::Source) > 0, "a room needs a .glb, .gltf or .blend file")?;
    for role in [FileRole::Model, FileRole::Source, FileRole::Rules, FileRole::Plan] {
        require(count(role) <= 1, format!("a revision has only one {}", role.label()))?;
    }
    let mut paths = BTreeSet::new();
    for File { role, path, .. } in files {
        text::relative_path(path)?;
        let (fits, wanted) = match role {
            FileRole::Model => (FileRole::of(path) == Some(*role), ".glb or .gltf"),
            FileRole::Source => (FileRole::of(path) == Some(*role), ".blend"),
            FileRole::Render | FileRole::Plan | FileRole::Reference => {
                (picture_type(path).is_some(), "JPEG, PNG or WebP")
            }
            FileRole::Side | FileRole::Rules | FileRole::Brief => (true, ""),
        };
        require(fits, format!("{path}: a {} is a {wanted} file", role.label()))?;
        require(!is_scene(*role) || paths.insert(path), format!("two files are called {path}"))?;
    }
    Ok(())
}

impl Store {
    pub async fn revision(&self, project: &str, id: &str) -> Result<Found> {
        let find = sql!(format!("SELECT {COLUMNS} FROM {JOINED} WHERE v.project = $1 AND v.id = $2"), project, id);
        Ok(Found { project: project.into(), revision: find.one(&mut *self.read().await?, "revision").await? })
    }

    /// The latest first.
    pub async fn revisions(&self, room: &Room, paging: Paging) -> Result<Page<Revision>> {
        let from = sql!(format!("{JOINED} WHERE v.room = $1"), room.id);
        from.page(&mut *self.read().await?, [COLUMNS, "v.number DESC"], paging).await
    }

    /// Whether the last revision that this author added to the room has all of these files.
    pub async fn has_taken_in(&self, by: &Actor, project: &str, new: &NewRevision) -> Result<bool> {
        let last = format!(
            "SELECT v.files_json FROM {JOINED}
            WHERE r.project = $1 AND r.name_key = $2 AND v.author = $3 ORDER BY v.number DESC LIMIT 1"
        );
        let last: Vec<File> = sql!(last, project, text::key(&new.room), by.name)
            .maybe(&mut *self.read().await?)
            .await?
            .unwrap_or_default();
        Ok(new.files.iter().all(|file| last.iter().any(|known| known.path == file.path && known.hash == file.hash)))
    }

    /// Queues its check. If the room's latest revision has the same files, that is returned with `false`.
    pub async fn add_revision(&self, by: &Actor, project: &str, new: &NewRevision) -> Result<(Found, bool)> {
        let (name, note) = (text::name(&new.room, "the room's name")?, text::prose(&new.note, "the note")?);
        require(new.files.len() <= MOST_FILES, format!("a revision has {MOST_FILES} files at most"))?;
        let (mut given, mut given_rules) = (new.files.clone(), None);
        for file in &mut given {
            let size = self.blobs.size(project, &file.hash).await?;
            file.size = size.ok_or_else(|| Error::Invalid(format!("{} has not been uploaded", file.path)))?;
            if file.role == FileRole::Rules {
                given_rules = Some(self.rules_file(project, file).await?);
            }
        }

        let (mut tx, now) = (self.write(project).await?, time::now());
        let room = "INSERT INTO rooms (id, project, name, name_key, updated_at) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (project, name_key) DO UPDATE SET updated_at = $5 RETURNING id";
        let room: String = sql!(room, new_id(), project, name, text::key(name), now).one(&mut tx, "room").await?;
        let last = "SELECT id, number, files_json, rules FROM revisions WHERE room = $1 ORDER BY number DESC LIMIT 1";
        let last: Previous = sql!(last, room).maybe(&mut tx).await?.unwrap_or_default();
        let files = with_inherited(&given, &last.files);
        sound_files(&files)?;
        if files == last.files {
            drop(tx);
            return Ok((self.revision(project, &last.id).await?, false));
        }

        let (id, number) = (new_id(), last.number + 1);
        let rules = match given_rules
            .filter(|_| given.iter().any(|file| file.role == FileRole::Rules && !last.files.contains(file)))
        {
            Some(file) => rules::own_part(&mut tx, project, file).await?,
            None => last.rules,
        };
        let insert = "INSERT INTO revisions (id, project, room, number, note, author, created_at, files_json, rules)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
        sql!(insert, id, project, room, number, note, by.name, now, json(&files), rules).run(&mut tx).await?;
        rules::of_revision(&mut tx, &id).await?.validate()?;
        rooms::refresh(&mut tx, &room).await?;
        runs::queue_check(&mut tx, &id, None).await?;
        let deed = text::with_note(format!("uploaded {name}, revision {number}"), note);
        tx.record(Some(by), Topic::Revision, Some(&id), deed).await?;
        tx.commit().await?;
        Ok((self.revision(project, &id).await?, true))
    }
}
