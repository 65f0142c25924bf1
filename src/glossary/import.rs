//! Taking the decisions in another glossary, such as a returned sheet, into this one.

use super::{Category, Confidence, Entry, Glossary, Status};
use crate::base::sign_off::SignOff;

impl Glossary {
    /// Takes the terms that a person edited, accepted, rejected or wrote in `other`, unless this
    /// glossary has a later review. `sign_off` stands for a decision that has none.
    pub fn take_decisions(&mut self, other: &Self, sign_off: &SignOff) {
        for (theirs, is_rejected) in other.with_rejected() {
            let ours = self.get(&theirs.identifier).or_else(|| self.get_rejected(&theirs.identifier));
            let is_decided = is_rejected || theirs.is_reviewed() || is_hand_written(theirs);
            let times = theirs.reviewed.as_ref().zip(ours.and_then(|ours| ours.reviewed.as_ref()));
            if !is_decided || times.is_some_and(|(theirs, ours)| theirs.at < ours.at) {
                continue;
            }
            let mut entry = ours.map_or_else(|| Entry::clone(theirs), |ours| completed(theirs, ours));
            let is_settled = ours.is_some_and(|ours| {
                ours.wording() == entry.wording()
                    && ours.extra == entry.extra
                    && is_rejected == self.is_rejected(&ours.identifier)
                    && (is_rejected || ours.is_reviewed())
            });
            if is_settled {
                continue;
            }
            entry.reviewed.get_or_insert_with(|| sign_off.clone());
            if is_rejected {
                self.put_rejected(entry);
            } else {
                let status = if entry.is_reviewed() { entry.status } else { Status::Edited };
                self.put(Entry { status, confidence: Confidence::CERTAIN, ..entry });
            }
        }
    }

    /// The reviews here that would be gone if `other` took this glossary's place.
    pub fn reviews_lost_to(&self, other: &Self) -> Vec<&str> {
        let is_lost = |entry: &Entry, is_rejected: bool| {
            (is_rejected || entry.is_reviewed())
                && !other.is_rejected(&entry.identifier)
                && !other.get(&entry.identifier).is_some_and(|theirs| theirs.is_reviewed())
        };
        let lost = self.with_rejected().filter(|(entry, is_rejected)| is_lost(entry, *is_rejected));
        lost.map(|(entry, _)| entry.identifier.as_str()).collect()
    }
}

/// A row of someone's own sheet, which has none of the columns that a guess fills.
fn is_hand_written(entry: &Entry) -> bool {
    entry.confidence == Confidence::UNSTATED
        && entry.component_ids.is_empty()
        && entry.source_files.is_empty()
}

/// `theirs` where the code has it today. A sheet with few columns does not blank the others.
fn completed(theirs: &Entry, ours: &Entry) -> Entry {
    let mut entry = Entry {
        source_files: ours.source_files.clone(),
        component_ids: ours.component_ids.clone(),
        link: ours.link.clone(),
        extra: ours.extra.clone().into_iter().chain(theirs.extra.clone()).collect(),
        ..theirs.clone()
    };
    if theirs.component_ids.is_empty() {
        for (text, known) in [
            (&mut entry.business_name, &ours.business_name),
            (&mut entry.definition, &ours.definition),
            (&mut entry.semantic_category, &ours.semantic_category),
        ] {
            if text.is_empty() {
                text.clone_from(known);
            }
        }
        if entry.synonyms.is_empty() {
            entry.synonyms.clone_from(&ours.synonyms);
        }
        if entry.category == Category::Field {
            entry.category = ours.category;
        }
    }
    entry
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::glossary::Format;

    fn on(day: u8) -> SignOff {
        SignOff { by: "tester".into(), at: format!("2026-01-{day:02}T00:00:00Z") }
    }

    fn guessed() -> Glossary {
        let entry = |identifier: &str| Entry {
            definition: "From a comment".into(),
            category: Category::Entity,
            component_ids: vec!["a.cbl::A".into()],
            ..Entry::new(identifier, format!("Guess {identifier}"))
        };
        ["DOB", "ZIP", "TMP", "BAL"].map(entry).into_iter().collect()
    }

    fn rename(glossary: &mut Glossary, identifier: &str, name: &str, day: u8) {
        let mut wording = glossary.get(identifier).unwrap().wording();
        wording.business_name = name.into();
        glossary.reword(identifier, wording, &on(day));
    }

    fn names(glossary: &Glossary) -> Vec<&str> {
        glossary.entries().map(|entry| entry.business_name.as_str()).collect()
    }

    fn sheet(text: &str) -> Glossary {
        Glossary::parse(Path::new("terms.csv"), text).unwrap()
    }

    #[test]
    fn a_returned_sheet_brings_its_edits_and_leaves_later_reviews() {
        let mut glossary = guessed();
        rename(&mut glossary, "BAL", "Balance", 1);
        let returned = sheet(&glossary.write(Format::Csv).replace("Guess ZIP", "Postcode"));
        rename(&mut glossary, "DOB", "Birthday", 2);
        rename(&mut glossary, "BAL", "Amount owed", 2);
        glossary.reject("TMP", &on(2));
        assert_eq!(glossary.reviews_lost_to(&returned), ["DOB", "TMP"]);

        glossary.take_decisions(&returned, &on(3));
        assert_eq!(names(&glossary), ["Birthday", "Postcode", "Amount owed"]);
        assert_eq!(glossary.get("ZIP").unwrap().reviewed, Some(on(3)));
        let once = glossary.clone();
        glossary.take_decisions(&returned, &on(4));
        assert_eq!(glossary, once);
    }

    #[test]
    fn a_sheet_of_ones_own_edits_and_adds_and_blanks_nothing() {
        let mut glossary = guessed();
        glossary.take_decisions(&sheet("term,name\nDOB,Birthday\nNEW,Newcomer\n"), &on(1));
        assert_eq!(names(&glossary), ["Birthday", "Guess ZIP", "Guess TMP", "Guess BAL", "Newcomer"]);
        let dob = glossary.get("DOB").unwrap();
        assert_eq!(
            (&*dob.definition, dob.category, dob.status),
            ("From a comment", Category::Entity, Status::Edited)
        );
    }
}
