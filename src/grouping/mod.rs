//! The module tree: its file, its edits, where it puts the analysed code, the first guess, and advice.
//!
//! A [`ModuleTree`] holds ids and knows nothing of the code, so it survives changes to it. A
//! [`Placement`] lays it over one analysis.

mod advice;
mod edit;
mod file;
mod guess;
mod id;
mod outline;
mod path;
mod placement;
mod tree;

pub use advice::{Advice, Fit, advise, best_fits};
pub use edit::{Occurrence, TreeEdit};
pub use guess::{GuessOptions, first_guess, split};
pub use id::ModuleId;
pub use outline::{mermaid, outline};
pub use path::ModulePath;
pub use placement::{PlacedModule, Placement};
pub use tree::{Module, ModuleTree};
