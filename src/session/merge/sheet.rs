//! Merges a returned sheet: works out each row's base, and hands it to the merge of terms.
//!
//! A row's fingerprint says whether a value is the one that was exported. For a row with none, the
//! first guess stands in for the export.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::referee::Referee;
use super::terms::{Base, Review, Term, merge_term};
use crate::base::sign_off::SignOff;
use crate::glossary::{Confidence, Content, Entry, Fingerprint, Glossary, Returned, Status};
use crate::session::Session;
use crate::session::term_state::TermState;

/// Stands for an exported value that neither side has any longer.
const LOST_VALUE: &str = "\0";

/// `sign_off` stands for a decision that the sheet does not sign.
pub fn merge_sheet(
    ours: &Session,
    rows: &[Returned],
    guess: &Glossary,
    sign_off: &SignOff,
    from: &str,
) -> Result<Session> {
    let mut referee = Referee::new(from);
    let mut merged = ours.clone();
    for returned in rows {
        let identifier = ours.glossary.spelling_of(&returned.entry.identifier);
        let row =
            Row { returned, guess: guess.get(identifier).map(|entry| entry.content()).unwrap_or_default() };
        let term = match Term::of(&TermState::of(&merged.glossary, identifier)) {
            Some(held) => row.merged_into(&held, sign_off, &mut referee),
            None => row.as_new_term(sign_off),
        };
        if let Some(term) = term {
            let state = term.into_state().with_context(|| format!("{from}, the row of {identifier}"))?;
            state.put_in(&mut merged.glossary, identifier);
        }
    }
    merged.add_clashes(referee.clashes);
    Ok(merged)
}

struct Row<'a> {
    returned: &'a Returned,
    guess: Content,
}

/// A row's cells as two of the merge's three versions.
struct Cells {
    base: Content,
    theirs: Content,
    is_reworded: bool,
}

impl Row<'_> {
    /// `None` if it changes nothing.
    fn merged_into(&self, ours: &Term, sign_off: &SignOff, referee: &mut Referee) -> Option<Term> {
        let cells = self.cells(&ours.content);
        let exported = self.exported_review(ours, cells.is_reworded);
        let review = self.review(cells.is_reworded, &ours.review, sign_off);
        let review = review.or_else(|| exported.clone()).unwrap_or_else(|| ours.review.clone());
        // A review that came from another session never was ours to take back.
        let is_foreign = self.was_decided() && !ours.review.is_decided();
        let base = (!is_foreign).then_some(Base { content: cells.base, review: exported });
        let theirs = Term { entry: ours.entry.clone(), content: cells.theirs, review };
        let merged = merge_term(base, ours, &theirs, referee);
        let verdict = |term: &Term| (term.review.is_decided(), term.review.is_rejected);
        (merged.content != ours.content || verdict(&merged) != verdict(ours)).then_some(merged)
    }

    /// `None` for a guess that nobody touched, whose code may be gone.
    fn as_new_term(&self, sign_off: &SignOff) -> Option<Term> {
        let (entry, content) = (&self.returned.entry, self.returned.entry.content());
        let is_reworded = self.returned.exported.is_some() && self.cells(&content).is_reworded;
        let review = self.review(is_reworded, &Review::NONE, sign_off).filter(Review::is_decided)?;
        let is_named = review.is_rejected || !entry.business_name.is_empty();
        is_named.then(|| Term { entry: Arc::new(entry.clone()), content, review })
    }

    fn was_exported(&self, key: &str, value: &Value) -> bool {
        let as_guessed =
            || Fingerprint::words(value) == Fingerprint::words(self.guess.get(key).unwrap_or_default());
        self.returned.had(key, value).unwrap_or_else(as_guessed)
    }

    fn cells(&self, ours: &Content) -> Cells {
        let typed = self.returned.entry.content();
        let mut cells = Cells { base: ours.clone(), theirs: ours.clone(), is_reworded: false };
        for key in typed.keys().chain(ours.keys().filter(|key| !typed.contains_key(*key))) {
            let [mine, cell] = [ours, &typed].map(|content| content.get(key).unwrap_or_default());
            let is_wording = Entry::WORDING.contains(&key.as_str());
            let is_covered = self.returned.had(key, cell).is_some();
            // With no fingerprint, a blank says nothing, and nor does what only the miner fills in.
            let is_typed = !Fingerprint::words(cell).is_empty()
                && (is_wording || self.returned.entry.extra.contains_key(key));
            if !self.returned.states(key) || !is_covered && !is_typed {
                continue;
            }
            let is_same = Fingerprint::words(mine) == Fingerprint::words(cell);
            let is_changed = !self.was_exported(key, cell);
            cells.is_reworded |= is_wording && is_changed && (is_covered || !is_same);
            if is_same {
                continue;
            }
            let base = match (is_changed, self.was_exported(key, mine)) {
                (false, _) => cell.clone(),
                (true, true) => mine.clone(),
                (true, false) => LOST_VALUE.into(),
            };
            for (content, value) in [(&mut cells.base, base), (&mut cells.theirs, cell.clone())] {
                match value {
                    Value::Null => content.shift_remove(key),
                    value => content.insert(key.clone(), value),
                };
            }
        }
        cells
    }

    /// The review that the row's cells show.
    fn shown_review(&self) -> Review {
        let Returned { entry, is_rejected, .. } = self.returned;
        Review { status: entry.status, is_rejected: *is_rejected, sign_off: entry.reviewed.clone() }
    }

    /// Whether the status cell is as it was exported, if that is known.
    fn has_exported_status(&self) -> Option<bool> {
        let [(key, status), ..] = Returned::review_cells(&self.returned.entry, self.returned.is_rejected);
        if self.returned.states(key) { self.returned.had(key, &status) } else { Some(true) }
    }

    /// Whether the term was reviewed before the export. In a sheet that does not record it, only
    /// such a row has both a sign-off and a confidence of 1.
    fn was_decided(&self) -> bool {
        let entry = &self.returned.entry;
        let was_proposed = self.returned.had("status", &Status::Proposed.as_str().into());
        was_proposed.map_or(entry.reviewed.is_some() && entry.confidence == Confidence::CERTAIN, |was| !was)
    }

    fn exported_review(&self, ours: &Term, is_reworded: bool) -> Option<Review> {
        let cells = Returned::review_cells(&ours.entry, ours.review.is_rejected);
        let matches: Option<Vec<bool>> =
            cells.iter().map(|(key, value)| self.returned.had(key, value)).collect();
        let shown = self.shown_review();
        let is_still_ours = match &matches {
            Some(matches) => matches.iter().all(|matches| *matches),
            None => shown.sign_off.is_some() && shown.sign_off == ours.review.sign_off,
        };
        if is_still_ours || !ours.review.is_decided() {
            Some(ours.review.clone())
        } else if !self.was_decided() {
            matches.map(|_| Review::NONE)
        } else {
            let is_old_row = self.returned.exported.is_some() && !is_reworded;
            (is_old_row && self.has_exported_status().unwrap_or(!shown.is_rejected)).then_some(shown)
        }
    }

    /// `None` if the row says nothing of a review.
    fn review(&self, is_reworded: bool, ours: &Review, sign_off: &SignOff) -> Option<Review> {
        let shown = self.shown_review();
        let is_named = self.returned.states("business_name");
        let is_restated = self.has_exported_status() == Some(false);
        let status = if shown.is_rejected {
            ours.status
        } else if is_reworded {
            Status::Edited
        } else if !is_named {
            return None;
        } else if shown.is_decided() {
            shown.status
        } else if self.returned.is_hand_written() {
            Status::Edited
        } else {
            return is_restated.then_some(Review::NONE);
        };
        let is_turned = shown.sign_off == ours.sign_off && shown.is_rejected != ours.is_rejected;
        let is_untouched = self.returned.exported.is_some() && !is_reworded && !is_restated && !is_turned;
        if is_untouched && self.was_decided() {
            return Some(shown);
        }
        // Whoever signed before the export has not seen what was changed since.
        let is_unsure = self.returned.exported.is_some() && (self.was_decided() || is_turned);
        let typed = |key, text: &String| {
            !text.is_empty() && !self.returned.had(key, &text.as_str().into()).unwrap_or(is_unsure)
        };
        let cells = shown.sign_off.as_ref();
        let by = cells.map(|cells| &cells.by).filter(|by| typed("reviewed_by", by));
        let at = cells.map(|cells| &cells.at).filter(|at| typed("reviewed_at", at));
        let signed =
            SignOff { by: by.unwrap_or(&sign_off.by).clone(), at: at.unwrap_or(&sign_off.at).clone() };
        Some(Review {
            status,
            is_rejected: shown.is_rejected,
            sign_off: Some(signed.unlike(ours.sign_off.as_ref())),
        })
    }
}
