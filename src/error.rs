//! The three ways in which a job can fail.

/// Why a job did not finish. Each message names the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter, file or folder cannot be used.
    #[error("{0}")]
    Input(String),
    /// A check, proof or timing failed, or the design does not fit.
    #[error("{0}")]
    Failed(String),
    /// A tool or device is missing or broke, or a time limit ran out.
    #[error("{0}")]
    Tool(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
