//! The rules in force for a revision: the project's, under the revision's own file, under what experts have decided.

use std::collections::BTreeMap;

use api::{Decision, File, RulesText, Ruling, Topic};
use gate_core::rules::{Group, Layers, RulesFile, Waiver};
use serde::Deserialize;
use sqlx::AnyConnection;

use crate::error::require;
use crate::{Actor, Error, Found, Result, Store, decisions, hash, runs};

const LONGEST_FILE: u64 = 512 * 1024;
const HEADING: &str =
    "# This room's rules, from the roomgate portal. Keep this line, so that a push knows the project's part.\n";

/// Both are whole `roomgate.toml` files.
pub struct RoomRules {
    pub text: String,
    /// Under these, every fault shows.
    pub without_waivers: String,
}

impl RoomRules {
    /// For someone to keep, and to push again.
    pub fn to_file(&self) -> String {
        format!("{HEADING}\n{}", self.text)
    }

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
        RulesFile::parse(&self.text, None).map(drop).map_err(mistake)
    }
}

fn waiver(decision: &Decision) -> Waiver {
    let reason = match decision.ruling {
        Ruling::NotAFault => crate::text::with_note("Not a fault".into(), &decision.reason),
        _ => decision.reason.clone(),
    };
    Waiver { id: Some(decision.finding.clone()), object: None, kind: None, measured_mm: decision.measured_mm, reason }
}

fn layered(files: &[&str]) -> Result<Layers> {
    let mut layers = Layers::default();
    for text in files {
        layers.add(text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().unwrap_or_default().start).filter(|&byte| byte == b'\n').count();
            Error::Invalid(format!("roomgate.toml: line {line}: {}", error.message()))
        })?;
    }
    Ok(layers)
}

/// What a pushed file says for its room. One that was pulled holds the project's rules too,
/// which must stay the project's.
pub(crate) async fn own_part(db: &mut AnyConnection, project: &str, file: String) -> Result<String> {
    let Some(pulled) = file.strip_prefix(HEADING) else { return layered(&[&file]).map(|_| file) };
    let shared: String = sql!("SELECT rules FROM projects WHERE id = $1", project).one(db, "project").await?;
    layered(&[&file])?;
    let mut own = layered(&[pulled])?;
    own.subtract(&layered(&[&shared])?);
    Ok(own.text())
}

pub(crate) async fn of_revision(db: &mut AnyConnection, revision: &str) -> Result<RoomRules> {
    #[derive(Deserialize)]
    struct Files {
        room: String,
        project: String,
        own: String,
    }
    let files = "SELECT v.room, p.rules AS project, v.rules AS own
        FROM revisions v JOIN projects p ON p.id = v.project WHERE v.id = $1";
    let files: Files = sql!(files, revision).one(db, "revision").await?;
    let decisions = decisions::of_room(db, &files.room).await?;
    let corrections = |is_undone: bool| {
        sql!("SELECT group_json FROM corrections WHERE room = $1 AND is_undone = $2 ORDER BY at", files.room, is_undone)
    };
    let (groups, undone): (Vec<Group>, Vec<Group>) =
        (corrections(false).all(db).await?, corrections(true).all(db).await?);

    // A file that was pulled may be older than the experts' last word.
    // Reopening spares a waiver that was written by hand.
    let mut layers = layered(&[&files.project, &files.own])?;
    let rulings: BTreeMap<&str, Ruling> =
        decisions.iter().map(|decision| (&*decision.finding, decision.ruling)).collect();
    layers.remove_waivers(|finding, was_pulled| {
        finding.and_then(|id| rulings.get(id)).is_some_and(|ruling| was_pulled || *ruling != Ruling::Open)
    });
    layers.remove_groups(&undone);
    let waivers: Vec<Waiver> = decisions.iter().filter(|decision| decision.ruling.excuses()).map(waiver).collect();
    layers.add_entries(&groups, &waivers);
    let text = layers.text();
    layers.remove_waivers(|_, _| true);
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
        RulesFile::parse(&rules.text, None).map_err(|error| Error::Invalid(error.to_string()))?;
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
