//! Joining concepts, and taking a spelling or a sense out of one.

use anyhow::{Result, ensure};

use super::editor;
use crate::base::text::counted;
use crate::engine::{Order, Scope, Target, Term, TermCommand, query};
use crate::tui::dialogs::{Choice, Picker};
use crate::tui::effect::Effect;
use crate::tui::shared::Shared;

pub fn join(shared: &Shared, target: Target) -> Result<Effect> {
    let term = shared.chosen_term()?;
    let (title, joining) = match &target {
        Target::Spelling(identifier) => (identifier.clone(), std::slice::from_ref(identifier)),
        Target::Concepts(all) if all.len() == 1 && all[0] == term.identifier => {
            (term.concept_name().to_owned(), &all[..])
        }
        Target::Concepts(all) => (counted(all.len(), "concept"), &all[..]),
    };
    // Several marked concepts may be joined into one of themselves.
    let is_offered = |other: &Term| {
        joining.len() > 1 || other.concept.entries().all(|entry| !joining.contains(&entry.identifier))
    };
    let mut others = shared.query(query::Terms(&Scope::all(), Order::Impact));
    others.retain(is_offered);
    let words: Vec<String> = term.concept_name().split(' ').map(str::to_lowercase).collect();
    others.sort_by_cached_key(|other| {
        let name = other.concept.name().to_lowercase();
        let is_marked = joining.contains(&other.concept.main().identifier);
        std::cmp::Reverse((
            is_marked,
            name.split(' ').filter(|word| words.iter().any(|own| own == word)).count(),
        ))
    });
    let choices = others.iter().map(|Term { concept, .. }| {
        let spellings: Vec<&str> =
            concept.spellings.iter().take(3).map(|entry| entry.identifier.as_str()).collect();
        let command = TermCommand::Join { target: target.clone(), into: concept.main().identifier.clone() };
        Choice::new(concept.name(), spellings.join(", "), Effect::apply(command))
    });
    Ok(Effect::open(Picker::new(format!("Join {title} with"), choices).searching_details()))
}

/// On a spelling's row that spelling is offered first, and on a concept's row the senses are.
pub fn split(shared: &Shared, is_on_spelling: bool) -> Result<Effect> {
    let identifier = &shared.chosen_term()?.identifier;
    let senses = shared.query(query::Senses(identifier)).into_iter().map(|entry| {
        let (sense, name) = (entry.identifier.clone(), entry.business_name.clone());
        Choice::new(sense, name, Effect::later(|shared| Ok(editor::open(shared, entry, Vec::new()))))
    });
    let mut spellings = shared.query(query::SpellingsApart(identifier));
    spellings.retain(|entry| !is_on_spelling || entry.identifier == *identifier);
    let spellings = spellings.into_iter().map(|entry| {
        let (spelling, name) = (entry.identifier.clone(), entry.business_name.clone());
        Choice::new(spelling, name, Effect::later(|shared| Ok(editor::split_off(shared, entry))))
    });
    let choices: Vec<Choice> =
        if is_on_spelling { spellings.chain(senses).collect() } else { senses.chain(spellings).collect() };
    ensure!(
        !choices.is_empty(),
        "{identifier} has one spelling and one declaration, so there is nothing to split."
    );
    Ok(Effect::open(Picker::new("Which one has a meaning of its own?", choices)))
}
