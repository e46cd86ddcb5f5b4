//! People, and how they prove who they are.

pub const SHORTEST_PASSWORD: usize = 10;

wire! {
    #[derive(Copy, Eq)]
    pub enum Role {
        /// An expert who also manages people and may delete projects.
        Owner,
        Expert,
        /// Sees what is shared with the client, and nothing else.
        Client,
    }

    pub struct Membership {
        pub project: String,
        /// `expert` or `client`.
        pub role: Role,
    }

    pub struct Access {
        /// `owner` or `expert`, in every project.
        pub studio: Option<Role>,
        #[serde(default)]
        pub projects: Vec<Membership>,
    }

    pub struct Person {
        pub id: String,
        pub name: String,
        pub email: String,
        pub access: Access,
    }

    pub struct SignIn {
        pub email: String,
        pub password: String,
    }

    pub struct NewPassword {
        pub current: String,
        pub password: String,
    }

    /// What follows `#` in a link.
    pub struct Secret {
        pub secret: String,
    }

    #[derive(Copy, Eq)]
    pub enum Purpose {
        Session,
        Token,
        /// The first owner's invitation.
        FirstOwner,
        Invitation,
        /// Sets a new password.
        Recovery,
        /// Signs in to the demo.
        Demo,
    }

    pub struct LinkInfo {
        pub purpose: Purpose,
        /// Whose password a recovery link sets.
        pub email: Option<String>,
    }

    /// A recovery link needs only the password, and the demo's link nothing.
    #[derive(Default)]
    #[serde(default)]
    pub struct Redemption {
        pub secret: String,
        pub name: String,
        pub email: String,
        pub password: String,
    }

    pub struct NewInvitation {
        /// Whom it is for.
        pub label: String,
        pub access: Access,
    }

    /// It is shown once; the server keeps only its hash.
    pub struct Link {
        pub id: String,
        pub url: String,
        pub expires_at: String,
        /// Why others may be unable to open it.
        pub warning: Option<String>,
    }

    pub struct NewToken {
        pub label: String,
        /// Without it, the token reaches all projects that its owner does.
        pub project: Option<String>,
        /// Without it, the token lasts until it is revoked.
        pub days: Option<u32>,
    }

    /// An API token or an open invitation.
    pub struct Credential {
        pub id: String,
        pub label: String,
        pub project: Option<String>,
        pub created_at: String,
        pub expires_at: Option<String>,
        pub used_at: Option<String>,
    }

    /// It is shown once; the server keeps only its hash.
    pub struct Token {
        pub id: String,
        pub secret: String,
    }
}
