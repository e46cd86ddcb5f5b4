//! What has changed in a room since the last night, and whether the scene or the rules did it.

use api::{Gate, News};
use gate_core::report::{Comparison, Group, Report};
use gate_core::rules::RulesFile;
use store::Found;

use crate::child::Failure;
use crate::runner::Runner;

/// For each room in a digest. The room's page has them all.
const MOST_LINES: usize = 8;

/// A line for each cause of what is new or has grown, and how many faults are gone.
fn changes(earlier: &[u8], now: &[u8], rules: &str) -> Result<(Vec<String>, u64), Failure> {
    if earlier == now {
        return Ok((Vec::new(), 0));
    }
    let [earlier, now]: [Report; 2] = [serde_json::from_slice(earlier)?, serde_json::from_slice(now)?];
    let comparison = Comparison::new(&earlier, &now, &RulesFile::parse(rules, None)?.settled().0);
    let groups = Group::all(comparison.worsened(&earlier, &now));
    let mut lines: Vec<String> = groups.iter().take(MOST_LINES).map(|group| group.lead.message.clone()).collect();
    lines.extend((groups.len() > MOST_LINES).then(|| format!("and {} more", groups.len() - MOST_LINES)));
    Ok((lines, (comparison.fixed.len() + comparison.object_removed.len()) as u64))
}

impl Runner<'_> {
    /// If the model has changed, last night's is checked under tonight's rules, which tells the two causes apart.
    pub async fn news(&self, revision: &Found, rules: &str, gate: Gate, report: &[u8]) -> Result<News, Failure> {
        let (store, project) = (self.store, &self.lease.project);
        let approval = if gate == Gate::Fail { store.approved_at(&revision.id).await? } else { None };
        let mut news = News { is_approval_broken: approval == Some(Gate::Pass), ..News::default() };
        let last = store.last_night(self.lease).await?;
        let Some(last) = last.filter(|last| last.output != store::hash(report)) else { return Ok(news) };

        let then = store.blobs.bytes(project, &last.output).await?;
        let earlier = store.revision(project, &last.revision).await?;
        let between = if earlier.model_files() == revision.model_files() {
            report.to_vec()
        } else {
            match self.check(&self.fetch_model(&earlier).await?, rules).await {
                Ok((_, between)) => between,
                Err(Failure::Scene(_)) => then.to_vec(),
                Err(error) => return Err(error),
            }
        };
        tokio::task::block_in_place(|| {
            (news.from_scene, news.fixed) = changes(&between, report, rules)?;
            news.from_rules = changes(&then, &between, rules)?.0;
            Ok::<_, Failure>(())
        })?;
        // A fault of last night's model that tonight's does not have is no news.
        let now: Report = serde_json::from_slice(report)?;
        if now.groups().is_empty() {
            news.from_rules.clear();
        }

        // An approval that was given to this very revision has seen what its scene brought.
        let was_approved =
            gate == Gate::Fail && earlier.id != revision.id && store.approved_at(&earlier.id).await?.is_some();
        let has_worsened = !news.from_scene.is_empty() || !news.from_rules.is_empty();
        news.is_approval_broken |= approval.map_or(was_approved && has_worsened, |_| !news.from_rules.is_empty());
        Ok(news)
    }
}
