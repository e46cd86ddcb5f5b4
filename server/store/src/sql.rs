//! Queries with bound values, whose rows are read into the API's own types.
//!
//! A column that ends in `_json` is parsed and loses that ending, and one that begins with `is_` is a boolean.

use std::borrow::Cow;

use api::{Page, Paging};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sqlx::any::{AnyArguments, AnyRow, AnyTypeInfoKind};
use sqlx::{Any, AnyConnection, AssertSqlSafe, Column, Row, ValueRef};

use crate::{Error, Result};

/// The text is the program's own; whatever comes from outside is one of the values.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::sql::Sql::new($text, vec![$($crate::sql::Bind::bound(&$value)),*])
    };
}

#[derive(Clone)]
pub enum Bound {
    Text(Option<String>),
    Number(i64),
}

pub trait Bind {
    fn bound(&self) -> Bound;
}

impl Bind for str {
    fn bound(&self) -> Bound {
        // PostgreSQL refuses text with a NUL in it.
        Bound::Text(Some(self.replace('\0', "\u{fffd}")))
    }
}

impl Bind for String {
    fn bound(&self) -> Bound {
        self.as_str().bound()
    }
}

impl Bind for u64 {
    fn bound(&self) -> Bound {
        Bound::Number(i64::try_from(*self).unwrap_or(i64::MAX))
    }
}

impl Bind for bool {
    fn bound(&self) -> Bound {
        Bound::Number((*self).into())
    }
}

impl<T: Bind + ?Sized> Bind for &T {
    fn bound(&self) -> Bound {
        (**self).bound()
    }
}

/// Only text columns may be null.
impl<T: Bind> Bind for Option<T> {
    fn bound(&self) -> Bound {
        self.as_ref().map_or(Bound::Text(None), Bind::bound)
    }
}

macro_rules! bind_by_name {
    ($($kind:ty),*) => {$(
        impl Bind for $kind {
            fn bound(&self) -> Bound {
                json(self).trim_matches('"').bound()
            }
        }
    )*};
}
bind_by_name!(api::Gate, api::Outcome, api::Purpose, api::Role, api::Ruling, api::RunKind, api::RunState, api::Topic);

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the API's types have only string keys")
}

#[derive(Clone)]
pub struct Sql {
    text: Cow<'static, str>,
    values: Vec<Bound>,
}

impl Sql {
    pub fn new(text: impl Into<Cow<'static, str>>, values: Vec<Bound>) -> Self {
        Self { text: text.into(), values }
    }

    pub fn query(self) -> sqlx::query::Query<'static, Any, AnyArguments> {
        let query = sqlx::query(AssertSqlSafe(self.text.into_owned()));
        self.values.into_iter().fold(query, |query, value| match value {
            Bound::Text(text) => query.bind(text),
            Bound::Number(number) => query.bind(number),
        })
    }

    /// Returns how many rows it changed.
    pub async fn run(self, db: &mut AnyConnection) -> Result<u64> {
        Ok(self.query().execute(db).await?.rows_affected())
    }

    /// A row of one column is read as that column's value.
    pub async fn all<T: DeserializeOwned>(self, db: &mut AnyConnection) -> Result<Vec<T>> {
        self.query().fetch_all(db).await?.iter().map(read).collect()
    }

    pub async fn maybe<T: DeserializeOwned>(self, db: &mut AnyConnection) -> Result<Option<T>> {
        Ok(self.all(db).await?.into_iter().next())
    }

    pub async fn one<T: DeserializeOwned>(self, db: &mut AnyConnection, what: &'static str) -> Result<T> {
        self.maybe(db).await?.ok_or(Error::Missing(what))
    }

    /// This query's text is what follows `FROM`, and so serves for the items and for their total.
    pub async fn page<T: DeserializeOwned>(
        self,
        db: &mut AnyConnection,
        [columns, order]: [&str; 2],
        paging: Paging,
    ) -> Result<Page<T>> {
        let ([offset, limit], count) = (paging.bounds(), self.values.len());
        let text =
            format!("SELECT {columns} FROM {} ORDER BY {order} LIMIT ${} OFFSET ${}", self.text, count + 1, count + 2);
        let items = Self::new(text, [&self.values[..], &[limit.bound(), offset.bound()]].concat()).all(db).await?;
        let length = items.len() as u64;
        let total = if length < limit && (length > 0 || offset == 0) {
            offset + length
        } else {
            Self::new(format!("SELECT COUNT(*) FROM {}", self.text), self.values).one(db, "list").await?
        };
        Ok(Page { items, total, offset })
    }
}

/// A column as it is stored.
pub fn stored(row: &AnyRow, index: usize) -> Result<Value> {
    let value = row.try_get_raw(index)?;
    Ok(match value.type_info().kind() {
        _ if value.is_null() => Value::Null,
        AnyTypeInfoKind::Text => row.try_get::<String, _>(index)?.into(),
        _ => row.try_get::<i64, _>(index)?.into(),
    })
}

fn read<T: DeserializeOwned>(row: &AnyRow) -> Result<T> {
    let mut fields = Map::new();
    for (index, column) in row.columns().iter().enumerate() {
        let name = column.name();
        let value = match stored(row, index)? {
            Value::String(text) if name.ends_with("_json") => serde_json::from_str(&text)?,
            Value::Number(number) if name.starts_with("is_") => (number.as_i64() != Some(0)).into(),
            value => value,
        };
        if row.len() == 1 {
            return Ok(serde_json::from_value(value)?);
        }
        fields.insert(name.trim_end_matches("_json").into(), value);
    }
    Ok(serde_json::from_value(fields.into())?)
}
