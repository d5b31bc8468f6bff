//! Plumbing that knows nothing of Nim.

pub mod files;
pub mod seal;
pub mod template;
#[cfg(test)]
pub mod testing;
