//! What happened to the code since the save: components that came, went or moved, and reviewed
//! terms whose declaration changed.

mod baseline;
mod declared;
mod fingerprints;
mod moves;
mod recognition;
mod sketch;

pub use baseline::{Baseline, Drift, Move};
pub use fingerprints::Fingerprints;
