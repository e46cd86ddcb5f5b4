//! The rules in force for a revision: the project's, under the revision's own file, under what experts have decided.

use std::collections::BTreeSet;

use api::{Decision, File, RulesText, Ruling, Topic};
use gate_core::rules::{Group, Layers, RulesFile, Waiver};
use serde::Deserialize;
use sqlx::AnyConnection;

use crate::error::require;
use crate::{Actor, Error, Found, Result, Store, decisions, hash, runs};

const LONGEST_FILE: u64 = 512 * 1024;

/// Both are whole `roomgate.toml` files.
pub struct RoomRules {
    pub text: String,
    /// Under these, every fault shows.
    pub without_waivers: String,
}

impl RoomRules {
    /// See [`api::Run::basis`].
    pub fn basis(&self) -> String {
        hash(self.without_waivers.trim())[..16].into()
    }

    /// A file may use a class that the project's rules define, so only the whole can be judged.
    pub(crate) fn validate(&self) -> Result<()> {
        let mistake = |error: gate_core::rules::RulesError| {
            let line = self.text.lines().nth(error.line - 1).unwrap_or_default().trim();
            Error::Invalid(format!("the rules have a mistake at `{line}`: {}", error.message))
        };
        RulesFile::parse(&self.text).map(drop).map_err(mistake)
    }
}

fn waiver(decision: &Decision) -> Waiver {
    let reason = match decision.ruling {
        Ruling::NotAFault => crate::text::with_note("Not a fault".into(), &decision.reason),
        _ => decision.reason.clone(),
    };
    Waiver { id: Some(decision.finding.clone()), object: None, kind: None, measured_mm: decision.measured_mm, reason }
}

pub(crate) async fn of_revision(db: &mut AnyConnection, revision: &str) -> Result<RoomRules> {
    #[derive(Deserialize)]
    struct Files {
        room: String,
        project: String,
        own: String,
        own_at: String,
    }
    let files = "SELECT v.room, p.rules AS project, v.rules AS own, v.rules_at AS own_at
        FROM revisions v JOIN projects p ON p.id = v.project WHERE v.id = $1";
    let files: Files = sql!(files, revision).one(db, "revision").await?;
    let decisions = decisions::of_room(db, &files.room).await?;
    let groups: Vec<Group> =
        sql!("SELECT group_json FROM corrections WHERE room = $1 ORDER BY at", files.room).all(db).await?;

    let mut layers = Layers::default();
    for text in [&files.project, &files.own] {
        layers.add(text).map_err(|error| Error::Invalid(format!("roomgate.toml: {}", error.message())))?;
    }
    // Of a decision and a waiver in the file, the later one holds.
    let later = decisions.iter().filter(|decision| decision.at > files.own_at);
    let overruled: BTreeSet<&str> = later.map(|decision| &*decision.finding).collect();
    layers.remove_waivers(|finding| finding.is_some_and(|finding| overruled.contains(finding)));
    let waivers: Vec<Waiver> = decisions.iter().filter(|decision| decision.ruling.excuses()).map(waiver).collect();
    layers.add_entries(&groups, &waivers);
    let text = layers.text();
    layers.remove_waivers(|_| true);
    Ok(RoomRules { text, without_waivers: layers.text() })
}

impl Store {
    pub async fn rules_of(&self, revision: &Found) -> Result<RoomRules> {
        of_revision(&mut *self.read().await?, &revision.id).await
    }

    pub(crate) async fn rules_file(&self, project: &str, file: &File) -> Result<String> {
        require(file.size <= LONGEST_FILE, format!("{} is larger than {} KB", file.path, LONGEST_FILE / 1024))?;
        let bytes = self.blobs.bytes(project, &file.hash).await?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        require(!is_damaged, format!("{} is not UTF-8; save the file as UTF-8", file.path))?;
        Ok(text.replace("\r\n", "\n"))
    }

    pub async fn project_rules(&self, project: &str) -> Result<RulesText> {
        let find = sql!("SELECT rules AS text, rules_version AS version FROM projects WHERE id = $1", project);
        find.one(&mut *self.read().await?, "project").await
    }

    /// Queues a check of every room.
    pub async fn set_project_rules(&self, by: &Actor, project: &str, rules: &RulesText) -> Result<RulesText> {
        RulesFile::parse(&rules.text).map_err(|error| Error::Invalid(error.to_string()))?;
        let mut tx = self.write(project).await?;
        let update =
            "UPDATE projects SET rules = $2, rules_version = rules_version + 1 WHERE id = $1 AND rules_version = $3";
        if sql!(update, project, rules.text, rules.version).run(&mut tx).await? == 0 {
            return Err(Error::Conflict("someone else has changed the rules meanwhile; yours were not saved".into()));
        }
        for revision in sql!("SELECT revision FROM rooms WHERE project = $1", project).all::<String>(&mut tx).await? {
            runs::queue_check(&mut tx, &revision, None).await?;
        }
        tx.record(Some(by), Topic::Rules, None, "changed the project's rules".into()).await?;
        tx.commit().await?;
        Ok(RulesText { text: rules.text.clone(), version: rules.version + 1 })
    }
}
