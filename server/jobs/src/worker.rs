//! The loops that keep runs moving. Any number of processes may run them on one database.

use std::time::Duration;

use anyhow::Result;

use store::Store;

use crate::queue::Queue;
use crate::{Children, Lane};

pub struct Worker {
    pub lanes: Vec<Lane>,
    pub children: Children,
}

/// Repeats a step for as long as the process lives. An error is logged when it first comes.
pub(crate) fn keep_doing<F: Future<Output = Result<()>> + Send>(
    what: &'static str,
    pause: Duration,
    step: impl Fn() -> F + Send + 'static,
) {
    tokio::spawn(async move {
        let mut last_error = None;
        loop {
            let error = step().await.err().map(|error| format!("{error:#}"));
            if let Some(error) = error.as_ref().filter(|_| error != last_error) {
                tracing::warn!("cannot {what}: {error}");
            }
            tokio::time::sleep(if error.is_some() { pause.max(Duration::from_secs(1)) } else { pause }).await;
            last_error = error;
        }
    });
}

/// Giving a run to the queue twice does no harm, so the queue comes first and the note of it second.
async fn feed(store: Store, queue: Queue) -> Result<()> {
    let waiting = store.outbox().await?;
    if waiting.is_empty() {
        _ = tokio::time::timeout(Duration::from_secs(1), store.committed.notified()).await;
        return Ok(());
    }
    queue.push(&waiting).await?;
    Ok(store.handed_over(&waiting).await?)
}

pub async fn start(store: &Store, Worker { lanes, children }: Worker) -> Result<()> {
    let both = (store.clone(), Queue::open(&store.location).await?);
    let shared = both.clone();
    keep_doing("queue runs", Duration::from_millis(10), move || feed(shared.0.clone(), shared.1.clone()));
    let shared = both.clone();
    keep_doing("look for lost runs", Duration::from_secs(2), move || {
        let store = shared.0.clone();
        async move { Ok(store.release_lost_runs().await?) }
    });
    let shared = both.clone();
    keep_doing("tidy up", Duration::from_secs(600), move || {
        let (store, queue) = shared.clone();
        async move { queue.forget_finished().await.and(Ok(store.tidy().await?)) }
    });
    for lane in Lane::ALL.into_iter().filter(|lane| lanes.contains(lane)) {
        let ((store, queue), children) = (both.clone(), children.clone());
        keep_doing("take runs", Duration::ZERO, move || {
            let (queue, store, children) = (queue.clone(), store.clone(), children.clone());
            async move { queue.work(lane, store, children).await }
        });
    }
    Ok(())
}
