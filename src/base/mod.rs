//! What every other folder builds on: text, files, git, progress and sign-offs.

pub mod files;
pub mod git;
pub mod progress;
pub mod revision;
pub mod sign_off;
pub mod text;
