//! What differs between two scenes, with pictures of both from one camera.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use api::{Change, Difference};
use blender::Materials;
use gate_core::report::{Comparison, Finding, Severity, counterparts};
use gate_core::{Inspection, Thing, length};
use rayon::prelude::*;

use crate::Opener;
use crate::check::jpeg;
use crate::closeups::Progress;

const MOST_PICTURED: usize = 60;
const PICTURE_SIZE: u32 = 560;
/// In metres. Less is the rounding of an export.
const LEAST_MOVE: f64 = 0.0005;

/// What a difference is about, before and after.
struct Sides<'a> {
    findings: [Option<&'a Finding>; 2],
    /// Its key, and whether that is in the later scene.
    object: Option<(String, bool)>,
}

fn of_findings<'a>([earlier, now]: [&'a Inspection; 2], comparison: &'a Comparison) -> Vec<(Difference, Sides<'a>)> {
    let described = |change, finding: &Finding, text: String, findings| {
        let difference = Difference { change, text, finding: Some(finding.clone()), before: None, after: None };
        (difference, Sides { findings, object: None })
    };
    let earlier: BTreeMap<&str, &Finding> =
        earlier.report.findings.iter().map(|finding| (&*finding.id, finding)).collect();
    let present = now.report.findings.iter().filter(|finding| finding.severity != Severity::Info).map(|finding| {
        let (before, message) = (earlier.get(&*finding.id).copied(), finding.message.clone());
        match comparison.unchanged(finding) {
            None => described(Change::New, finding, message, [None, Some(finding)]),
            Some(then) if then.worse => {
                let text = format!("{message} (it was {})", length(then.earlier_mm / 1000.0));
                described(Change::Worse, finding, text, [before, Some(finding)])
            }
            Some(_) => described(Change::Unchanged, finding, message, [before, Some(finding)]),
        }
    });
    let gone = [
        (Change::Fixed, &comparison.fixed),
        (Change::ObjectRemoved, &comparison.object_removed),
        (Change::NotChecked, &comparison.not_checked),
    ];
    let gone = gone.into_iter().flat_map(|(change, all)| all.iter().map(move |finding| (change, finding)));
    present
        .chain(gone.map(|(change, finding)| described(change, finding, finding.message.clone(), [Some(finding), None])))
        .collect()
}

fn movement(before: &Thing, after: &Thing) -> Option<(Change, String)> {
    let [low, high] = [0, 1].map(|side| [0, 1, 2].map(|axis| after.bounds[side][axis] - before.bounds[side][axis]));
    let [x, y, z] = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
    let (name, sideways) = (&after.name, x.hypot(z));
    if (0..3).any(|axis| (high[axis] - low[axis]).abs() > 2.0 * LEAST_MOVE) {
        return Some((Change::Reshaped, format!("{name} has been turned or reshaped")));
    }
    let rise = format!("{} {}", length(y.abs()), if y > 0.0 { "up" } else { "down" });
    let text = match (sideways > LEAST_MOVE, y.abs() > LEAST_MOVE) {
        (true, true) => format!("{name} has moved {} sideways and {rise}", length(sideways)),
        (true, false) => format!("{name} has moved {} sideways", length(sideways)),
        (false, true) => format!("{name} has moved {rise}"),
        (false, false) => return None,
    };
    Some((Change::Moved, text))
}

fn of_objects<'a>(scenes: [&Inspection; 2]) -> Vec<(Difference, Sides<'a>)> {
    let by_key = |scene: &Inspection| scene.things().into_iter().map(|thing| (thing.key.clone(), thing)).collect();
    let [before, after]: [BTreeMap<String, Thing>; 2] = scenes.map(by_key);
    let pairs = counterparts(&scenes[0].report, &scenes[1].report);
    let kept: BTreeSet<&str> = pairs.values().flatten().map(|object| &*object.key).collect();
    let earlier = pairs.iter().filter_map(|(key, now)| match now {
        Some(now) => Some((movement(&before[*key], &after[&now.key])?, now.key.clone(), true)),
        None => Some(((Change::Removed, format!("{} is gone", before[*key].name)), (*key).into(), false)),
    });
    let added = scenes[1].report.objects.iter().filter(|object| !kept.contains(&*object.key));
    let added = added.map(|object| ((Change::Added, format!("{} is new", object.name)), object.key.clone(), true));
    let described = |((change, text), key, is_later)| {
        let difference = Difference { change, text, finding: None, before: None, after: None };
        (difference, Sides { findings: [None; 2], object: Some((key, is_later)) })
    };
    earlier.chain(added).map(described).collect()
}

/// Both scenes are measured under the opener's rules. The pictures are written `into` a folder.
pub fn compare(
    opener: &Opener,
    [earlier, later]: [&Path; 2],
    into: &Path,
    progress: &dyn Progress,
) -> Result<Vec<Difference>> {
    let stage = |path| opener.stage(&opener.open(path, Materials::Approximate)?);
    let staged = [stage(earlier)?, stage(later)?];
    let scenes = [&staged[0].0, &staged[1].0];
    let comparison = Comparison::new(&scenes[0].report, &scenes[1].report, opener.rules);
    let mut all = of_findings(scenes, &comparison);
    all.extend(of_objects(scenes));
    all.sort_by_key(|(difference, _)| (difference.change == Change::Unchanged, difference.change));

    let pictured = all.len().min(MOST_PICTURED);
    let views = [0, 1].map(|side| scenes[side].views(&staged[side].1.glass()));
    progress.begin(pictured);
    all[..pictured].par_iter_mut().enumerate().try_for_each(|(number, (difference, sides))| {
        let camera = match (sides.findings, &sides.object) {
            ([_, Some(finding)], _) => Some(views[1].finding(finding).camera),
            ([Some(finding), None], _) => Some(views[0].finding(finding).camera),
            (_, object) => object
                .as_ref()
                .and_then(|(key, is_later)| views[usize::from(*is_later)].object(key))
                .map(|view| view.camera),
        };
        for (side, name) in [&mut difference.before, &mut difference.after].into_iter().enumerate() {
            let Some(frame) = camera.map(|camera| staged[side].1.frame(&camera, PICTURE_SIZE)) else { continue };
            let picture = frame.picture();
            let marked = sides.findings[side].map(|finding| frame.annotate(&picture, &finding.into()));
            std::fs::write(into.join(name.insert(format!("{number}-{side}.jpg"))), jpeg(&marked.unwrap_or(picture))?)?;
        }
        progress.advance();
        anyhow::Ok(())
    })?;
    Ok(all.into_iter().map(|(difference, _)| difference).collect())
}
