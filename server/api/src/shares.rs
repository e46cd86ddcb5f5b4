//! What is shown to a client. `Presentation` and its parts are all that ever reaches one.

use crate::Outcome;

wire! {
    pub struct SharedRoom {
        pub revision: String,
        /// The ids of the findings that the client sees.
        #[serde(default)]
        pub findings: Vec<String>,
    }

    pub struct NewShare {
        pub title: String,
        /// A greeting at the top of the page.
        #[serde(default)]
        pub message: String,
        pub rooms: Vec<SharedRoom>,
        /// Until it expires: 30 by default, and 365 at most.
        pub days: Option<u32>,
    }

    pub struct Share {
        pub id: String,
        pub title: String,
        pub project_name: String,
        pub author: String,
        pub created_at: String,
        pub expires_at: String,
        pub is_live: bool,
        pub is_revoked: bool,
    }

    pub struct Presentation {
        pub title: String,
        pub message: String,
        pub author: String,
        pub rooms: Vec<PresentedRoom>,
        /// The name of who is signed in, if anyone is.
        pub visitor: Option<String>,
        /// For an expert, who may look but not answer in the client's place.
        pub is_preview: bool,
    }

    pub struct PresentedRoom {
        pub revision: String,
        pub name: String,
        /// The best pictures first, then the findings.
        pub tour: Vec<Stop>,
        pub remarks: Vec<Remark>,
        pub sign_off: Option<SignOff>,
    }

    pub struct Stop {
        /// `HASH/NAME` under the room's `files`.
        pub picture: Option<String>,
        pub caption: String,
        pub is_finding: bool,
    }

    pub struct Remark {
        pub author: String,
        pub at: String,
        pub text: String,
        pub picture: Option<String>,
        pub is_from_client: bool,
    }

    pub struct SignOff {
        pub outcome: Outcome,
        pub note: String,
        pub author: String,
        pub at: String,
    }

    pub struct NewRemark {
        /// Who speaks, unless they are signed in.
        #[serde(default)]
        pub name: String,
        pub revision: String,
        pub text: String,
        pub picture: Option<String>,
    }

    pub struct NewSignOff {
        /// Who signs, unless they are signed in.
        #[serde(default)]
        pub name: String,
        pub rooms: Vec<SignedRoom>,
        pub outcome: Outcome,
        #[serde(default)]
        pub note: String,
    }

    pub struct SignedRoom {
        pub revision: String,
        /// The `at` of the sign-off that this replaces. If another has come since, nothing is saved.
        pub seen: Option<String>,
    }
}
