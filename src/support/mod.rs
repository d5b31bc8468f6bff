//! Plumbing that knows nothing of Nim.

pub mod checksums;
pub mod files;
#[cfg(feature = "cli")]
pub mod progress;
pub mod seal;
pub mod template;
#[cfg(test)]
pub mod testing;
