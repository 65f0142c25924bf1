//! The user's files: reading them with errors that name the place, writing them atomically, and
//! the folders where codebrief keeps its own.

pub mod table;

mod boundary;
mod cache;
mod error;
mod output_folder;
mod read;
mod user_folders;
mod write;

pub use boundary::{Boundary, resolved};
pub use cache::FileCache;
pub use error::FileError;
pub use output_folder::{OUTPUT_MARKER, OutputFolder, Ownership};
pub use read::{parse_json, parse_toml, read_json, read_marked_text, read_text, read_toml};
pub use user_folders::UserFolder;
pub use write::{FileNames, pretty_json, write_atomic};
