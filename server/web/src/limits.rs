//! How often anyone may ask.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use axum::http::StatusCode;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::error::{Answer, Refusal};

pub struct Limit {
    /// By a hash of the key, whose length is the sender's choice.
    buckets: DefaultKeyedRateLimiter<u64>,
    takes: AtomicU32,
}

pub struct Limits {
    /// For each session or token, and otherwise for each address.
    pub requests: Limit,
    /// Tries of a password for one account from one address.
    pub guesses: Limit,
    /// Tries of a password for one account from anywhere, and tries of any password or link from one address.
    pub attempts: Limit,
    /// What is written through one share link.
    pub answers: Limit,
}

impl Limit {
    fn new(in_a_minute: u32, at_once: u32) -> Self {
        let [rate, burst] = [in_a_minute, at_once].map(|count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN));
        Self { buckets: RateLimiter::keyed(Quota::per_minute(rate).allow_burst(burst)), takes: AtomicU32::new(0) }
    }

    pub fn take(&self, key: &str) -> Answer<()> {
        if self.takes.fetch_add(1, Ordering::Relaxed).is_multiple_of(4096) {
            self.buckets.retain_recent();
        }
        let refusal = |_| Refusal(StatusCode::TOO_MANY_REQUESTS, "too many tries; wait a minute".into());
        self.buckets.check_key(&xxhash_rust::xxh3::xxh3_64(key.as_bytes())).map_err(refusal)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            requests: Limit::new(30_000, 3000),
            guesses: Limit::new(3, 10),
            attempts: Limit::new(30, 60),
            answers: Limit::new(20, 40),
        }
    }
}
