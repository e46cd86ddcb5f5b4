//! Times as they are stored: RFC 3339 in UTC, of a fixed width, so that they sort as text.

use jiff::{SignedDuration, Timestamp};

pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;

pub fn stamp(time: Timestamp) -> String {
    format!("{time:.6}")
}

pub fn now() -> String {
    from_now(0)
}

pub fn from_now(seconds: i64) -> String {
    stamp(Timestamp::now() + SignedDuration::from_secs(seconds))
}
