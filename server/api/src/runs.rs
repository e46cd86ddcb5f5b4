//! Jobs on a revision, and what they make.

use gate_core::report::Finding;
use gate_core::views::Camera;

use crate::Gate;

wire! {
    #[derive(Copy, Eq)]
    pub enum RunKind {
        Check,
        /// Makes glTF of the `.blend`.
        Export,
        /// Of the findings and the rooms.
        Pictures,
        /// A close-up of every object.
        Gallery,
        /// Against another revision.
        Compare,
        /// Pictures of the findings and the rooms, by Cycles.
        Render,
    }

    #[derive(Copy, Eq)]
    pub enum RunState {
        Queued,
        Running,
        Done,
        Failed,
    }

    pub struct NewRun {
        pub kind: RunKind,
        /// For a comparison: the earlier revision.
        pub against: Option<String>,
    }

    pub struct Run {
        pub id: String,
        pub revision: String,
        pub kind: RunKind,
        pub against: Option<String>,
        pub night: Option<String>,
        pub state: RunState,
        /// From 0 to 100.
        pub progress: u64,
        /// How many times a worker has begun it.
        pub attempts: u64,
        pub error: Option<String>,
        /// For a check that is done.
        pub gate: Option<Gate>,
        /// The hash of a check's report, or of a comparison.
        pub output: Option<String>,
        /// The hash of the `roomgate.toml` that a check ran under.
        pub rules: Option<String>,
        /// A fingerprint of those rules without their waivers. While it stays, so do the objects and measurements.
        pub basis: Option<String>,
        pub queued_at: String,
        pub finished_at: Option<String>,
    }

    #[derive(Copy, Eq)]
    pub enum Subject {
        Finding,
        Room,
        Object,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Renderer {
        Uploaded,
        Cycles,
        Builtin,
    }

    pub struct Picture {
        pub subject: Subject,
        /// A finding's id, an object's key, or a view's name.
        pub key: String,
        pub title: String,
        pub renderer: Renderer,
        /// `HASH/NAME` under the project's `files`. None for an object that can be seen from nowhere.
        pub file: Option<String>,
        /// The same with the finding drawn in.
        pub marked: Option<String>,
        /// Whether it shows its subject, and is neither black nor covered.
        pub is_clear: bool,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
        pub camera: Option<Camera>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Change {
        New,
        Worse,
        Fixed,
        /// The finding went with its object.
        ObjectRemoved,
        Unchanged,
        NotChecked,
        Moved,
        /// Its box has another size.
        Reshaped,
        Added,
        Removed,
    }

    /// A finding or an object, in both revisions.
    pub struct Difference {
        pub change: Change,
        pub text: String,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
        pub finding: Option<Finding>,
        /// Pictures from one camera, as in `Picture::file`.
        pub before: Option<String>,
        pub after: Option<String>,
    }
}

impl RunState {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Done | Self::Failed)
    }
}
