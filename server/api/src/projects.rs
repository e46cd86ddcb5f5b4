//! Projects, their rooms, and the rooms' revisions.

use crate::{File, FileRole, Outcome};

wire! {
    pub struct Project {
        pub id: String,
        pub name: String,
        pub rooms: u64,
        /// Rooms that fail the gate or could not be checked.
        pub failing: u64,
        pub approved: u64,
        /// Rooms that wait for an expert.
        pub waiting: u64,
        pub thumbnail: Option<String>,
    }

    /// What the gate last said.
    #[derive(Copy, Eq)]
    pub enum Gate {
        Pending,
        Pass,
        Fail,
        CouldNotRun,
    }

    /// Why a room needs an expert.
    #[derive(Copy, Eq)]
    pub enum Wait {
        /// It passed when it was approved, and does so no longer.
        Regressed,
        ClientRequest,
        CouldNotRun,
        Review,
    }

    /// How far a revision has got.
    pub struct Standing {
        pub gate: Gate,
        /// Findings with one cause count once.
        pub errors: u64,
        pub warnings: u64,
        /// The experts' last verdict.
        pub outcome: Option<Outcome>,
        pub client_outcome: Option<Outcome>,
        pub thumbnail: Option<String>,
    }

    pub struct Room {
        pub id: String,
        pub project: String,
        pub project_name: String,
        pub name: String,
        /// The latest one, of which the fields below speak.
        pub revision: String,
        pub number: u64,
        #[serde(flatten)]
        pub standing: Standing,
        pub wait: Option<Wait>,
        /// The errors of the last revisions, the oldest first.
        pub trend: Vec<u64>,
        pub updated_at: String,
    }

    /// How the floor plan's picture lies on the model, relative to just covering it.
    #[derive(Copy)]
    pub struct PlanFit {
        pub scale: f32,
        /// In metres, to the right and down.
        pub shift: [f32; 2],
        pub degrees: f32,
    }

    /// What is left out stays as it is.
    pub struct RoomChange {
        pub name: Option<String>,
        pub plan_fit: Option<PlanFit>,
    }

    pub struct Revision {
        pub id: String,
        pub room: String,
        pub room_name: String,
        pub number: u64,
        /// The number of the room's latest revision.
        pub latest: u64,
        pub note: String,
        pub author: String,
        pub created_at: String,
        pub files: Vec<File>,
        /// The hash of the `.glb` that the server made from the source.
        pub exported: Option<String>,
        /// What may make that export differ from the artist's render.
        pub export_notes: Vec<String>,
        /// The run of which `gate` speaks.
        pub check_run: Option<String>,
        #[serde(flatten)]
        pub standing: Standing,
        pub plan_fit: Option<PlanFit>,
    }

    /// The model, rules, brief, plan and references are each kept from the last revision if none is given.
    pub struct NewRevision {
        /// Its name, in any case. A room that does not exist is made.
        pub room: String,
        #[serde(default)]
        pub note: String,
        pub files: Vec<File>,
    }

    pub struct RulesText {
        /// A `roomgate.toml`.
        pub text: String,
        /// When saving: the version that was edited.
        pub version: u64,
    }

    /// A line of the audit trail.
    pub struct Event {
        /// Rises within a project.
        pub number: u64,
        pub at: String,
        /// None for the server itself.
        pub author: Option<String>,
        pub topic: Topic,
        pub revision: Option<String>,
        pub text: String,
    }

    #[derive(Copy, Eq)]
    pub enum Topic {
        Access,
        Project,
        Revision,
        Rules,
        Run,
        Decision,
        Comment,
        Review,
        Share,
    }
}

impl Revision {
    pub fn file(&self, role: FileRole) -> Option<&File> {
        self.files.iter().find(|file| file.role == role)
    }

    /// The glTF file that is checked. None until the source has been exported.
    pub fn model(&self) -> Option<File> {
        let exported = |hash| File { role: FileRole::Model, path: "export.glb".into(), hash, size: 0 };
        self.file(FileRole::Model).cloned().or_else(|| self.exported.clone().map(exported))
    }

    /// The one of its brief's files that binds: the first in Markdown.
    pub fn brief(&self) -> Option<&File> {
        self.files
            .iter()
            .find(|file| file.role == FileRole::Brief && matches!(&*crate::ending(&file.path), "md" | "markdown"))
    }

    /// The model with all that it may refer to.
    pub fn model_files(&self) -> Option<Vec<File>> {
        let sides = self.files.iter().filter(|file| file.role == FileRole::Side && self.exported.is_none());
        Some([self.model()?].into_iter().chain(sides.cloned()).collect())
    }

    /// The source with all that it may refer to.
    pub fn source_files(&self) -> Option<Vec<File>> {
        let sides = self.files.iter().filter(|file| file.role == FileRole::Side);
        Some([self.file(FileRole::Source)?].into_iter().chain(sides).cloned().collect())
    }
}
