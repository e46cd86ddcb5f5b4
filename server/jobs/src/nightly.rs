//! When the nightly run begins, and what is done before and after it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use api::{Night, Schedule};
use croner::Cron;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use store::Store;
use store::time::stamp;

use crate::worker::keep_doing;
use crate::{Announcer, Children, watched};

pub struct Timetable {
    /// As it was written, and parsed. None if the nightly run is off.
    cron: Option<(String, Cron)>,
    zone: TimeZone,
}

impl Timetable {
    /// `cron` may be `off`. Without a `zone`, the machine's is used.
    pub fn new(cron: &str, zone: Option<&str>) -> Result<Self> {
        let zone = match zone {
            Some(name) => TimeZone::get(name)
                .map_err(|_| anyhow!("no time zone is called {name:?}; an example is Europe/Berlin"))?,
            None => TimeZone::try_system().unwrap_or(TimeZone::UTC),
        };
        let unreadable = || format!("{cron:?} is not a cron schedule, such as \"0 2 * * *\"");
        let parsed = (!cron.eq_ignore_ascii_case("off")).then(|| cron.parse().with_context(unreadable)).transpose()?;
        let timetable = Self { cron: parsed.map(|parsed| (cron.into(), parsed)), zone };
        anyhow::ensure!(
            timetable.cron.is_none() || timetable.next(Timestamp::now()).is_some(),
            "{cron:?} names no day that will come"
        );
        Ok(timetable)
    }

    fn next(&self, after: Timestamp) -> Option<Timestamp> {
        let after = Timestamp::from_second(after.as_second()).ok()?.to_zoned_datetime(self.zone.clone());
        Some(self.cron.as_ref()?.1.find_next_occurrence(&after, false).ok()?.timestamp())
    }

    /// Of the times that have come since `since`, only the last, however many were missed.
    pub fn due(&self, since: Timestamp, now: Timestamp) -> Option<Timestamp> {
        let has_come = |time: &Timestamp| *time <= now;
        std::iter::successors(self.next(since).filter(has_come), |&time| self.next(time).filter(has_come)).last()
    }

    pub fn schedule(&self) -> Schedule {
        Schedule {
            cron: self.cron.as_ref().map(|(text, _)| text.clone()),
            time_zone: self.zone.iana_name().unwrap_or("UTC").into(),
            next_at: self.next(Timestamp::now()).map(stamp),
        }
    }
}

pub struct Nightly {
    pub store: Store,
    pub timetable: Timetable,
    /// Holds `PROJECT/ROOM.blend` and the like.
    pub watched: Option<PathBuf>,
    pub children: Children,
    pub announcer: Announcer,
}

impl Nightly {
    pub async fn start(self) -> Result<Arc<Self>> {
        self.store.scheduled_until().await?;
        let nightly = Arc::new(self);
        let shared = nightly.clone();
        keep_doing("begin the nightly run", Duration::from_secs(1), move || shared.clone().begin_if_due());
        let shared = nightly.clone();
        keep_doing("send the digest", Duration::from_millis(500), move || shared.clone().announce_if_due());
        Ok(nightly)
    }

    /// Without `due_at`, someone has asked for it.
    pub async fn begin(&self, due_at: Option<&str>) -> store::Result<Night> {
        let problems = match &self.watched {
            Some(folder) => watched::take_in(&self.store, &self.children, folder).await,
            None => Vec::new(),
        };
        self.store.begin_night(due_at, &problems, &self.announcer.channels()).await
    }

    async fn begin_if_due(self: Arc<Self>) -> Result<()> {
        if let Some(due) = self.timetable.due(self.store.scheduled_until().await?.parse()?, Timestamp::now()) {
            self.begin(Some(&stamp(due))).await?;
        }
        Ok(())
    }

    async fn announce_if_due(self: Arc<Self>) -> Result<()> {
        let Some(delivery) = self.store.next_delivery().await? else { return Ok(()) };
        let (digest, mut failures) = (self.store.digest(&delivery.id, None).await?, Vec::new());
        for &channel in &delivery.undelivered {
            if let Err(error) = self.announcer.send(channel, &digest).await {
                tracing::warn!("{error:#}");
                failures.push((channel, format!("{error:#}")));
            }
        }
        Ok(self.store.delivered(&delivery, &failures).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(cron: &str, since: &str, now: &str) -> Option<String> {
        let timetable = Timetable::new(cron, Some("Europe/Berlin")).unwrap();
        timetable.due(since.parse().unwrap(), now.parse().unwrap()).map(|time| time.to_string())
    }

    #[test]
    fn a_week_of_missed_nights_is_made_up_once() {
        let made_up = due("0 2 * * *", "2027-01-01T12:00:00Z", "2027-01-08T09:00:00Z").unwrap();
        assert_eq!(made_up, "2027-01-08T01:00:00Z");
        assert_eq!(due("0 2 * * *", &made_up, "2027-01-08T09:00:01Z"), None);
        assert_eq!(due("off", "2027-01-01T12:00:00Z", "2027-01-08T09:00:00Z"), None);
    }

    #[test]
    fn the_nights_on_which_the_clocks_change_run_once_each() {
        for (evening, morning) in
            [("2027-03-27T20:00:00Z", "2027-03-28T09:00:00Z"), ("2027-10-30T20:00:00Z", "2027-10-31T09:00:00Z")]
        {
            let timetable = Timetable::new("30 2 * * *", Some("Europe/Berlin")).unwrap();
            let first = timetable.next(evening.parse().unwrap()).unwrap();
            assert_eq!(due("30 2 * * *", evening, morning), Some(first.to_string()));
        }
    }
}
