//! What every other folder builds on: text, files, progress and sign-offs.

pub mod files;
pub mod progress;
pub mod sign_off;
pub mod text;
