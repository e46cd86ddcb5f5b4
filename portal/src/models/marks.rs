//! Which pieces are highlighted, and how.

use gate_core::report::Severity;
use gate_view::{Marker, Overview};
use leptos::prelude::*;

use super::Review;
use crate::viewer::Mark;

/// The markers of errors and warnings. The listed report decides, since a waiver may be newer than the stage.
pub fn faults(review: Review, overview: &Overview) -> Vec<(&Marker, Severity)> {
    let checked = review.checked.get();
    let severity = |marker: &Marker| match &checked {
        Some(checked) => checked.finding(&marker.id).map_or(Severity::Info, |finding| finding.severity),
        None => marker.severity,
    };
    overview
        .markers
        .iter()
        .map(|marker| (marker, severity(marker)))
        .filter(|(_, severity)| *severity != Severity::Info)
        .collect()
}

/// Every fault in its severity's colour; or what is chosen with its counterparts, and the faults faintly.
pub fn of(review: Review) -> Option<Vec<Mark>> {
    let (overview, marker, thing) = (review.overview.get()?, review.marker(), review.thing());
    let mut marks = Vec::new();
    let mut mark = |pieces: &[u32], mark| {
        for &piece in pieces {
            marks.resize(marks.len().max(piece as usize + 1), Mark::default());
            marks[piece as usize] = mark;
        }
    };
    // The gravest come first, and so are marked last.
    for (fault, severity) in faults(review, &overview).into_iter().rev() {
        mark(&fault.pieces, Mark::of(severity, marker.is_some() || thing.is_some()));
    }
    if let Some((_, marker)) = marker {
        mark(&marker.other_pieces, Mark::COUNTERPART);
        mark(&marker.pieces, Mark::of(review.finding().map_or(marker.severity, |finding| finding.severity), false));
    }
    if let Some((index, thing)) = thing {
        thing.rests_on.iter().for_each(|&below| mark(&overview.things[below].pieces, Mark::COUNTERPART));
        overview
            .things
            .iter()
            .filter(|above| above.rests_on.contains(&index))
            .for_each(|above| mark(&above.pieces, Mark::CARRIED));
        mark(&thing.pieces, Mark::CHOSEN);
    }
    Some(marks)
}
