//! A whole studio in one zip: `backup.json`, each table as JSON lines, and each file under its hash.
//! It is the same for every database and storage, so it also moves a studio between them.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sqlx::{Column, Row};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::database::MIGRATIONS;
use crate::sql::{Bind, Bound, Sql, stored};
use crate::{Location, Store};

const INDEX: &str = "backup.json";
/// Each after those that it refers to.
const TABLES: [&str; 18] = [
    "settings",
    "counters",
    "events",
    "people",
    "projects",
    "deleted_projects",
    "memberships",
    "secrets",
    "rooms",
    "revisions",
    "nights",
    "runs",
    "decisions",
    "corrections",
    "shares",
    "comments",
    "assessments",
    "verdicts",
];

#[derive(Serialize, Deserialize)]
pub struct Contents {
    /// The last migration of the database that it was made from.
    schema: i64,
    tables: Vec<String>,
    pub projects: usize,
    pub files: usize,
}

fn latest_schema() -> i64 {
    MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or(0)
}

impl Store {
    /// The server may run meanwhile: the records are those of one moment,
    /// and files are stored before they are recorded.
    pub async fn back_up(&self, to: &Path) -> Result<Contents> {
        ensure!(to.symlink_metadata().is_err(), "it exists already; choose another name");
        let part = tempfile::NamedTempFile::new_in(std::path::absolute(to)?.parent().context("it is not a file")?)?;
        let mut zip = ZipWriter::new(BufWriter::new(part.as_file()));
        let packed = SimpleFileOptions::default().large_file(true);
        let mut snapshot = self.database.snapshot().await?;
        for table in TABLES {
            zip.start_file(format!("tables/{table}.jsonl"), packed)?;
            // The mark of the storage is not for the next one.
            let rest = if table == "settings" { "WHERE key <> 'storage'" } else { "" };
            let mut rows = sql!(format!("SELECT * FROM {table} {rest}")).query().fetch(&mut *snapshot);
            while let Some(row) = rows.try_next().await? {
                let field = |index: usize| Ok((row.column(index).name().into(), stored(&row, index)?));
                let fields: Map<String, Value> = (0..row.len()).map(field).collect::<Result<_>>()?;
                zip.write_all(format!("{}\n", Value::from(fields)).as_bytes())?;
            }
        }
        let projects: Vec<String> = sql!("SELECT id FROM projects").all(&mut snapshot).await?;
        drop(snapshot);
        let mut files = 0;
        for project in &projects {
            for hash in self.blobs.hashes(project).await? {
                zip.start_file(
                    format!("files/{project}/{hash}"),
                    packed.compression_method(CompressionMethod::Stored),
                )?;
                let (_, mut chunks) = self.blobs.stream(project, &hash).await?;
                while let Some(chunk) = chunks.try_next().await? {
                    zip.write_all(&chunk)?;
                }
                files += 1;
            }
            self.project(project).await.context("a project was deleted during the backup; make it again")?;
        }
        let contents = Contents {
            schema: latest_schema(),
            tables: TABLES.map(Into::into).into(),
            projects: projects.len(),
            files,
        };
        zip.start_file(INDEX, packed)?;
        serde_json::to_writer_pretty(&mut zip, &contents)?;
        zip.finish()?.flush()?;
        part.as_file().sync_all()?;
        part.persist_noclobber(to)?;
        Ok(contents)
    }

    /// Only into a place without people or projects. If it fails, no record has been written.
    pub async fn restore(location: Location, from: &Path) -> Result<Contents> {
        const NO_BACKUP: &str = "it is not a whole roomgate backup";
        let mut zip = ZipArchive::new(BufReader::new(File::open(from)?)).context(NO_BACKUP)?;
        let contents: Contents = serde_json::from_reader(zip.by_name(INDEX).context(NO_BACKUP)?).context(NO_BACKUP)?;
        ensure!(contents.schema <= latest_schema(), "it was made by a newer roomgate");
        let store = Self::connect(location).await?;
        store.database.migrate(Some(contents.schema)).await?;
        let held = sql!("SELECT id FROM people UNION ALL SELECT id FROM projects LIMIT 1");
        let held: Option<String> = held.maybe(&mut *store.read().await?).await?;
        ensure!(held.is_none(), "a studio lives there already; restore into an empty data folder or database");

        let is_word =
            |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let scratch = store.blobs.scratch()?;
        let unpacked = scratch.path().join("file");
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let Some((project, hash)) = name.strip_prefix("files/").and_then(|rest| rest.split_once('/')) else {
                continue;
            };
            ensure!(is_word(project), NO_BACKUP);
            std::io::copy(&mut entry, &mut File::create(&unpacked)?).with_context(|| format!("{name} is damaged"))?;
            ensure!(store.blobs.put_file(project, &unpacked).await?.hash == hash, "{name} is damaged");
        }

        let mut tx = store.database.begin().await?;
        // What a server leaves that has started and never been used.
        for unused in ["settings WHERE key <> 'storage'", "counters", "events", "secrets", "nights"] {
            sql!(format!("DELETE FROM {unused}")).run(&mut tx).await?;
        }
        for table in &contents.tables {
            for line in BufReader::new(zip.by_name(&format!("tables/{table}.jsonl")).context(NO_BACKUP)?).lines() {
                let mut fields: Map<String, Value> = serde_json::from_str(&line?)?;
                fields.retain(|_, value| !value.is_null());
                ensure!(is_word(table) && fields.keys().all(|column| is_word(column)), NO_BACKUP);
                let bound = |value: &Value| value.as_i64().map_or_else(|| value.as_str().bound(), Bound::Number);
                let columns = fields.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
                let places = (1..=fields.len()).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ");
                let insert = format!("INSERT INTO {table} ({columns}) VALUES ({places})");
                Sql::new(insert, fields.values().map(bound).collect()).run(&mut tx).await?;
            }
        }
        sql!("UPDATE runs SET handed_at = '' WHERE state = 'queued'").run(&mut tx).await?;
        tx.commit().await?;
        store.database.migrate(None).await?;
        store.pair_with_storage().await?;
        Ok(contents)
    }
}
