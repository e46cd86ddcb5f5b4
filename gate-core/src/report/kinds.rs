//! The kinds of finding, by name.

use super::Kind;

impl Kind {
    pub const ALL: [Self; 22] = [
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
        Self::Shell,
        Self::OutsideRoom,
        Self::Walkway,
        Self::Clearance,
        Self::Swing,
        Self::Relation,
        Self::Missing,
        Self::Comfort,
        Self::FlatStandin,
        Self::MeshFault,
        Self::Spec,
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
            Self::Shell => "Walls and ceiling",
            Self::OutsideRoom => "Outside the room",
            Self::Walkway => "Walkway",
            Self::Clearance => "Clearance",
            Self::Swing => "Cannot open",
            Self::Relation => "Wrongly placed",
            Self::Missing => "Missing",
            Self::Comfort => "Comfort",
            Self::FlatStandin => "Flat stand-in",
            Self::MeshFault => "Surface fault",
            Self::Spec => "Not as briefed",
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
            Self::Shell => "shell",
            Self::OutsideRoom => "outside_room",
            Self::Walkway => "walkway",
            Self::Clearance => "clearance",
            Self::Swing => "swing",
            Self::Relation => "relation",
            Self::Missing => "missing",
            Self::Comfort => "comfort",
            Self::FlatStandin => "flat_standin",
            Self::MeshFault => "mesh_fault",
            Self::Spec => "spec",
        }
    }

    /// Whether it is about the room in use or its brief, and not one of the gate's own checks.
    pub fn is_about_use(self) -> bool {
        self > Self::Alignment
    }

    /// Whether the fault belongs to both objects alike.
    pub(crate) fn is_overlap(self) -> bool {
        self.family() == Self::Intersection.family()
    }
}
