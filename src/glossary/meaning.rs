//! Entries as the data dictionary shows them.

use super::Glossary;
use crate::facts::dictionary::Meaning;

impl Glossary {
    /// The sense that `name` has in `record`, or else its plain entry.
    pub fn meaning(&self, name: &str, record: &str) -> Option<Meaning> {
        let spellings = [format!("{name} OF {record}"), format!("{record}.{name}"), name.to_owned()];
        let entry = spellings.iter().find_map(|identifier| self.get(identifier))?;
        Some(Meaning { business_name: entry.business_name.clone(), definition: entry.definition.clone() })
    }
}
