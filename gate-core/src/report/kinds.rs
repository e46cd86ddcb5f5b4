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
