//! The module tree: its file, its edits, where it puts the analysed code, the first guess, placing
//! from examples, and the sign-off sheet.
//!
//! A [`ModuleTree`] holds ids and knows nothing of the code, so it survives changes to it. A
//! [`Placement`] lays it over one analysis. A [`Likeness`] says which code is alike, and both the
//! first guess and the [`Placer`] rest on it. Their numbers are in `weights.rs`.

mod advice;
mod edit;
mod file;
mod graph;
mod guess;
mod id;
mod likeness;
mod origin;
mod outline;
mod path;
mod pattern;
mod placement;
mod placing;
mod profile;
mod sheet;
mod tree;
mod wanted;
mod weights;
mod word_lists;

pub use advice::{Advice, advise};
pub use edit::{Occurrence, TreeEdit};
pub use guess::{GuessOptions, OtherMap, first_guess, guess_from, other_maps, split};
pub use id::ModuleId;
pub use likeness::Likeness;
pub use origin::{Chance, Origin, Origins};
pub use outline::{mermaid, outline};
pub use path::ModulePath;
pub use pattern::Pattern;
pub use placement::{PlacedModule, Placement};
pub use placing::{Catch, Fit, Placer, catch, matching};
pub use profile::Profile;
pub use sheet::{read_sheet, sheet};
pub use tree::{Module, ModuleTree};
pub use wanted::{Wanted, split_patterns, wanted};
