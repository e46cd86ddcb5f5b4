//! The kinds of finding, by name.

use super::Kind;

impl Kind {
    pub const ALL: [Self; 11] = [
        Self::Floating,
        Self::DetachedPart,
        Self::NotGrounded,
        Self::Intersection,
        Self::TextileClash,
        Self::Duplicate,
        Self::Unstable,
        Self::Size,
        Self::MountHeight,
        Self::Scale,
        Self::Alignment,
    ];

    /// As in the JSON report.
    pub fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
    }

    /// As a decorator would say it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Floating => "Floating",
            Self::DetachedPart => "Loose part",
            Self::NotGrounded => "Off the ground",
            Self::Intersection => "Overlap",
            Self::TextileClash => "Textile clash",
            Self::Duplicate => "Duplicate",
            Self::Unstable => "Would tip over",
            Self::Size => "Wrong size",
            Self::MountHeight => "Mounting height",
            Self::Scale => "Wrong unit",
            Self::Alignment => "Out of line",
        }
    }

    /// Shared by kinds that a small change turns into each other. Ids are made from it.
    pub(crate) fn family(self) -> &'static str {
        match self {
            Self::Floating | Self::DetachedPart | Self::NotGrounded => "contact",
            Self::Intersection | Self::TextileClash | Self::Duplicate => "overlap",
            Self::Size | Self::MountHeight | Self::Scale => "size",
            Self::Unstable => "unstable",
            Self::Alignment => "alignment",
        }
    }

    /// Whether the fault belongs to both objects alike.
    pub(crate) fn is_overlap(self) -> bool {
        self.family() == Self::Intersection.family()
    }
}
