//! The sign-off sheet: one row for each module, which its owners may change and send back.

mod read;
mod write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::files::table::Column;
use crate::facts::{Analysis, ComponentId, ComponentIndex};
pub use read::read_sheet;
pub use write::sheet;

const COLUMNS: [Column; 11] = [
    Column::new("module", 30).required(),
    Column::new("purpose", 50).also_headed(&["note", "description"]),
    Column::new("entry_points", 36),
    Column::new("data", 36),
    Column::new("size", 8).numeric(),
    Column::new("lines", 9).numeric(),
    Column::new("unconfirmed", 13).numeric(),
    Column::new("accepted_by", 18),
    Column::new("accepted_at", 22),
    Column::new("components", 50).also_headed(&["members", "code"]),
    Column::new("exported", 10).hidden(),
];

/// What a row said when it was written, so that only what the owners changed comes back.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Exported {
    id: String,
    module: String,
    purpose: String,
    /// Whether `purpose` was a person's note, and not drawn from the code.
    is_note: bool,
    accepted_by: String,
    /// The [`digest`] of each of its own components, with spaces between them.
    components: String,
}

/// Short enough for thousands to fit a cell.
fn digest(id: &ComponentId) -> String {
    blake3::hash(id.as_str().as_bytes()).to_hex()[..10].to_owned()
}

/// The components by their names, in lower case.
fn namesakes(analysis: &Analysis) -> FxHashMap<String, Vec<ComponentIndex>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for component in analysis.indices() {
        found.entry(analysis[component].declared.name.to_lowercase().into()).or_default().push(component);
    }
    found
}
