//! The session folder: its files, and how they are read and replaced as one.

mod encoding;
mod links;
mod revision;
mod settings_file;
mod transaction;

pub use encoding::{
    Stored, Texts, Update, digest, fingerprints_of, is_session_folder, read, refuse_overwrite, settings_of,
    source_of,
};
pub use encoding::{completed, name_and_source, read_unchecked};
pub use links::session_boundary;
pub use revision::read_revision;
pub use transaction::{Changes, Writer, exists};

pub const SETTINGS: &str = "session.toml";
pub const TREE: &str = "module_tree.json";
pub const GLOSSARY: &str = "glossary.json";
pub const PROJECTION: &str = "projection.json";
const FINGERPRINTS: &str = "fingerprints.json";
const THREADS: &str = "threads.json";
const CLASHES: &str = "clashes.json";
const TEMPLATES: &str = "templates/";

/// The files that git's merge driver can merge one at a time.
pub const MERGED_BY_FIELD: [&str; 6] = [SETTINGS, TREE, GLOSSARY, FINGERPRINTS, THREADS, CLASHES];

/// Any other file in the folder is the user's, and is neither read nor touched.
fn is_session_file(name: &str) -> bool {
    let is_template = name.starts_with(TEMPLATES) && !name.contains("/.") && !name.ends_with('~');
    is_template || [SETTINGS, TREE, GLOSSARY, PROJECTION, FINGERPRINTS, THREADS, CLASHES].contains(&name)
}
