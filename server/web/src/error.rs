//! Refusals as responses. What went wrong inside is logged, and not shown.

use api::Problem;
use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use store::Error;

pub type Answer<T> = Result<T, Refusal>;

pub struct Refusal(pub StatusCode, pub String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Unproven(_) => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::Missing(_) => StatusCode::NOT_FOUND,
            Error::Conflict(_) => StatusCode::CONFLICT,
            Error::Expired(_) => StatusCode::GONE,
            Error::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Error::Full => StatusCode::INSUFFICIENT_STORAGE,
            Error::Internal(cause) => return cause.into(),
        };
        Self(status, error.to_string())
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(cause: anyhow::Error) -> Self {
        tracing::error!("{}", gate_core::report::plain(&format!("{cause:#}")));
        Self(StatusCode::INTERNAL_SERVER_ERROR, "the server has failed; its log says why".into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let hint = match self.0 {
            StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "10")]),
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            _ => None,
        };
        (self.0, hint, Json(Problem { error: self.1 })).into_response()
    }
}
