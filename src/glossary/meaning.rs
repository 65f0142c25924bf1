//! What a name means in one record, for the data dictionary and for the wording of rules and changes.

use super::{Band, Entry, Glossary};
use crate::facts::dictionary::Meaning;

impl Glossary {
    /// The sense that `name` has in `record`, or else its plain entry.
    pub fn meaning(&self, name: &str, record: &str) -> Option<Meaning> {
        let entry = self.sense_in(name, record)?;
        Some(Meaning { business_name: entry.business_name.clone(), definition: entry.definition.clone() })
    }

    /// Its business name there, unless that is only a poor guess.
    pub fn trusted_name(&self, name: &str, record: &str) -> Option<String> {
        let entry = self.sense_in(name, record)?;
        (entry.confidence.band() != Band::Red).then(|| entry.business_name.clone())
    }

    fn sense_in(&self, name: &str, record: &str) -> Option<&Entry> {
        let spellings = [format!("{name} OF {record}"), format!("{record}.{name}"), name.to_owned()];
        spellings.iter().find_map(|identifier| self.get(identifier)).map(|entry| &**entry)
    }
}
