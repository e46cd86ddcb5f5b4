//! Several `roomgate.toml` files as one, with their comments.

use std::collections::BTreeSet;

use serde::Serialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike, TomlError};

use super::file::EXTENDED;
use super::{Group, Waiver};

const ENTRIES: [&str; 2] = ["groups", "waivers"];
/// Above each entry that was not written by hand, so that it is known when the file comes back.
const ADDED: &str = "# Decided in the portal";

#[derive(Clone, Default)]
pub struct Layers(DocumentMut);

impl Layers {
    /// Lays a file over those before it, in the way that one file meets the built-in rules.
    pub fn add(&mut self, text: &str) -> Result<(), TomlError> {
        let mut top: DocumentMut = text.strip_prefix('\u{feff}').unwrap_or(text).parse()?;
        for key in ENTRIES {
            if let Some(inline) = top.get(key).filter(|item| item.is_array()) {
                top[key] = inline.clone().into_array_of_tables().unwrap_or_default().into();
            }
        }
        if self.0.is_empty() {
            self.0 = top;
        } else {
            forget_positions(top.as_item_mut());
            lay(self.0.as_table_mut(), top.as_table(), false);
        }
        Ok(())
    }

    pub fn add_entries(&mut self, groups: &[Group], waivers: &[Waiver]) {
        #[derive(Serialize)]
        struct Entries<'a> {
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            groups: &'a [Group],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            waivers: &'a [Waiver],
        }
        let text = toml::to_string(&Entries { groups, waivers }).expect("they hold only strings and numbers");
        let mut added: DocumentMut = text.parse().expect("what toml writes can be read");
        for entry in
            added.iter_mut().filter_map(|(_, list)| list.as_array_of_tables_mut()).flat_map(ArrayOfTables::iter_mut)
        {
            entry.decor_mut().set_prefix(format!("\n{ADDED}\n"));
        }
        self.add(&added.to_string()).expect("what toml writes can be read");
    }

    pub fn remove_groups(&mut self, unwanted: &[Group]) {
        if let Some(groups) = self.0.get_mut("groups").and_then(Item::as_array_of_tables_mut) {
            groups.retain(|group| !toml::from_str(&group.to_string()).is_ok_and(|group| unwanted.contains(&group)));
        }
    }

    /// Leaves only what the other file does not say in just the same way.
    pub fn subtract(&mut self, other: &Self) {
        subtract(self.0.as_table_mut(), other.0.as_table());
    }

    /// `is_unwanted` is given each waiver's finding id, if it has one, and whether it came from [`Self::add_entries`].
    pub fn remove_waivers(&mut self, is_unwanted: impl Fn(Option<&str>, bool) -> bool) {
        if let Some(waivers) = self.0.get_mut("waivers").and_then(Item::as_array_of_tables_mut) {
            waivers.retain(|waiver| {
                let was_added =
                    waiver.decor().prefix().and_then(|above| above.as_str()).is_some_and(|above| above.contains(ADDED));
                !is_unwanted(waiver.get("id").and_then(Item::as_str), was_added)
            });
        }
    }

    pub fn text(&self) -> String {
        let text = self.0.to_string();
        if text.trim().is_empty() { String::new() } else { text.trim().to_owned() + "\n" }
    }
}

/// Tables are written in the order of their positions, which mean nothing in another file.
fn forget_positions(item: &mut Item) {
    let tables: Vec<_> = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    };
    for table in tables {
        table.set_position(None);
        table.iter_mut().for_each(|(_, inner)| forget_positions(inner));
    }
}

fn lay(base: &mut dyn TableLike, top: &dyn TableLike, extend_all: bool) {
    for (key, above) in top.iter() {
        let extend = extend_all || EXTENDED.contains(&key);
        let Some(below) = base.get_mut(key) else {
            base.insert(key, above.clone());
            continue;
        };
        if let (Some(below), Some(above)) = (below.as_array_of_tables_mut(), above.as_array_of_tables()) {
            join(below, above);
        } else if let (Some(below), Some(above), true) = (below.as_array_mut(), above.as_array(), extend) {
            let known: BTreeSet<String> = below.iter().filter_map(|word| word.as_str().map(Into::into)).collect();
            below.extend(above.iter().filter_map(|word| word.as_str()).filter(|word| !known.contains(*word)));
        } else if let (Some(below), Some(above)) = (below.as_table_like_mut(), above.as_table_like()) {
            // A room is a box or a polygon, so a later one of its name replaces it whole.
            if key == "rooms" {
                above.iter().for_each(|(room, _)| _ = below.remove(room));
            }
            lay(below, above, extend);
        } else {
            base.insert(key, above.clone());
        }
    }
}

/// An entry that both have takes its later place, since later groups win.
fn join(below: &mut ArrayOfTables, above: &ArrayOfTables) {
    let repeated: BTreeSet<String> = above.iter().map(meaning).collect();
    below.retain(|entry| !repeated.contains(&meaning(entry)));
    below.extend(above.iter().cloned());
}

fn meaning(entry: &toml_edit::Table) -> String {
    entry.to_string().parse::<toml::Table>().unwrap_or_default().to_string()
}

fn subtract(table: &mut dyn TableLike, other: &dyn TableLike) {
    let plain = |item: &Item| item.as_value().map(|value| value.clone().decorated("", "").to_string());
    for (key, theirs) in other.iter() {
        let Some(own) = table.get_mut(key) else { continue };
        let is_spent = if let (Some(own), Some(theirs)) = (own.as_array_of_tables_mut(), theirs.as_array_of_tables()) {
            let repeated: BTreeSet<String> = theirs.iter().map(meaning).collect();
            own.retain(|entry| !repeated.contains(&meaning(entry)));
            own.is_empty()
        } else if let (Some(own), Some(theirs)) = (own.as_table_like_mut(), theirs.as_table_like()) {
            subtract(own, theirs);
            own.is_empty()
        } else {
            plain(own).is_some() && plain(own) == plain(theirs)
        };
        if is_spent {
            table.remove(key);
        }
    }
}
