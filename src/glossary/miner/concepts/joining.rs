//! Which spellings name one concept.
//!
//! Spellings with the same words form a group. A group may then join one better group: the one that
//! it exchanges values with, or whose name ends as its own does. Since each joins at most one, a
//! scratch field that serves many concepts cannot chain them together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::Spelling;
use super::standing::Standing;
use crate::base::text::words::is_record_word;
use crate::facts::ClueKind;
use crate::glossary::entry::Category;
use crate::glossary::miner::names::is_copy;
use crate::glossary::miner::reader::{Reader, sentence};
use crate::glossary::miner::word::{Word, is_telling};
use crate::glossary::miner::word_roles::is_generic;

/// A word in front of this many entities' names marks a view of them, as in `ReadableProduct`.
const LEAST_VIEWS: usize = 5;
/// Values reach a screen through at most this many copies.
const ROUNDS: usize = 3;

/// The positions of each concept's spellings, the main one first.
pub fn join(reader: Reader, spellings: &mut [Spelling]) -> Vec<Vec<usize>> {
    take_view_words(spellings);
    let mut groups = Groups::by_words(spellings);
    let flows = flows(reader, spellings);
    groups.join_references();
    for _ in 0..ROUNDS {
        groups.join_by_flow(&flows);
    }
    groups.join_namesakes();
    groups.join_by_ending();
    groups.join_by_flow(&flows);
    groups.into_lists()
}

/// Turns a word that stands in front of many entities' names, and names nothing itself, into a qualifier.
fn take_view_words(spellings: &mut [Spelling]) {
    let is_class = |spelling: &Spelling| spelling.category == Category::Entity && !spelling.is_mainframe;
    let entities: FxHashSet<&[Word]> =
        spellings.iter().filter(|it| is_class(it)).map(|it| &it.words[..]).collect();
    let mut counts = FxHashMap::<Word, usize>::default();
    for words in entities.iter().filter(|words| words.len() > 1 && entities.contains(&words[1..])) {
        *counts.entry(words[0].clone()).or_default() += 1;
    }
    let is_stored = |it: &&Spelling| it.standing == Standing::Stored && it.category == Category::Entity;
    let stored: FxHashSet<Word> =
        spellings.iter().filter(is_stored).flat_map(|it| it.words.clone()).collect();
    let is_view_word = |word: &Word| !stored.contains(word) && !is_record_word(word);
    counts.retain(|word, count| *count >= LEAST_VIEWS && is_view_word(word));
    for spelling in spellings.iter_mut().filter(|it| !it.is_mainframe && it.standing != Standing::Stored) {
        let is_view = spelling.category != Category::Operation
            && spelling.words.len() > 1
            && counts.contains_key(&spelling.words[0]);
        if let Some((_, rest)) = spelling.core.split_once(' ').filter(|_| is_view) {
            spelling.core = sentence([rest].into_iter());
            (spelling.qualifier, spelling.is_view) = (spelling.words.remove(0).into(), true);
        }
    }
}

/// The pairs of single fields between which a value is moved, or of which one is the other's column.
fn flows(reader: Reader, spellings: &[Spelling]) -> Vec<(usize, usize)> {
    let names = reader.survey.names();
    // Many classes have an `id`, and the column of one says nothing of the others.
    let is_one_thing = |spelling: &Spelling| spelling.is_mainframe || spelling.is_declared_once;
    let fields = || {
        spellings.iter().enumerate().filter(|(_, spelling)| spelling.is_elementary && is_one_thing(spelling))
    };
    let by_declared: FxHashMap<usize, usize> =
        fields().map(|(at, spelling)| (spelling.declared, at)).collect();
    let find = |name: &str| by_declared.get(&names.position(name)?).copied();
    let analysis = reader.analysis;
    let clues = analysis.components.iter().flat_map(|component| &component.declared.clues);
    let columns =
        clues.filter(|clue| clue.kind == ClueKind::Column).map(|clue| (&*clue.identifier, &*clue.text));
    let copies = analysis.flows.iter().filter(|flow| is_copy(flow));
    let copies = copies.map(|flow| (analysis.names.text(flow.from), analysis.names.text(flow.to)));
    let pairs = columns.chain(copies).filter_map(|(one, other)| Some((find(one)?, find(other)?)));
    let mut pairs: Vec<_> = pairs.flat_map(|(one, other)| [(one, other), (other, one)]).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// A group is known by the position of its main spelling.
struct Groups<'a> {
    spellings: &'a [Spelling],
    /// For each spelling, one that is nearer the main spelling of its group; for the main one, itself.
    above: Vec<usize>,
    /// The groups of fields and of entities, by their words.
    by_words: FxHashMap<(Category, &'a [Word]), usize>,
    /// Cryptic spellings that have only a label in common with another, and that other. Two screens
    /// may give one label to a date and to its year, so their values decide first.
    namesakes: Vec<(usize, usize)>,
}

impl<'a> Groups<'a> {
    fn by_words(spellings: &'a [Spelling]) -> Self {
        let mut order: Vec<usize> = (0..spellings.len()).collect();
        order.sort_by_cached_key(|&at| std::cmp::Reverse(merit(&spellings[at])));
        let mut groups = Self {
            spellings,
            above: (0..spellings.len()).collect(),
            by_words: FxHashMap::default(),
            namesakes: Vec::new(),
        };
        let mut generic = FxHashMap::<(Category, &[Word], &str), usize>::default();
        let mut narrow = FxHashMap::<(&[Word], Option<u64>), usize>::default();
        for at in order {
            let spelling = &spellings[at];
            let key = (spelling.category, &spelling.words[..]);
            groups.above[at] = match (spelling.is_mainframe, spelling.category) {
                // Two programs with one description are still two programs.
                (true, Category::Operation) => at,
                _ if spelling.words.is_empty() || spelling.is_switch => at,
                // Not every record's date is the same date, and a program's own may be any.
                (true, _) if spelling.is_generic() && spelling.standing != Standing::Stored => at,
                (true, _) if spelling.is_generic() && !spelling.dropped_prefix.is_empty() => {
                    *generic.entry((key.0, key.1, &spelling.dropped_prefix)).or_insert(at)
                }
                _ => match *groups.by_words.entry(key).or_insert(at) {
                    // Numbered pieces, as of a phone number, stay with the whole.
                    main if spelling.is_narrower_than(&spellings[main])
                        && !spelling.qualifier.ends_with(char::is_numeric) =>
                    {
                        *narrow.entry((key.1, spelling.width)).or_insert(at)
                    }
                    main if main != at
                        && spelling.is_cryptic
                        && spellings[main].is_cryptic
                        && spelling.standing != Standing::Stored =>
                    {
                        groups.namesakes.push((at, main));
                        at
                    }
                    main => main,
                },
            };
        }
        groups
    }

    fn main(&self, mut at: usize) -> usize {
        while self.above[at] != at {
            at = self.above[at];
        }
        at
    }

    fn mains(&self) -> Vec<usize> {
        (0..self.above.len()).filter(|&at| self.above[at] == at).collect()
    }

    fn attach(&mut self, group: usize, to: usize) {
        let (group, to) = (self.main(group), self.main(to));
        self.above[group] = to;
    }

    fn named(&self, category: Category, words: &[Word]) -> Option<usize> {
        let by_words: &FxHashMap<(Category, &[Word]), usize> = &self.by_words;
        by_words.get(&(category, words)).copied().filter(|&at| self.spellings[at].standing > Standing::Copy)
    }

    /// A field named for an entity spells it: `customer` in a class. A record's field that is named for
    /// another entity's field is a reference to that: `CARD-ACCT-ID` is an account's ID.
    fn join_references(&mut self) {
        for at in self.mains() {
            let spelling = &self.spellings[at];
            let rest = &spelling.words_after_prefix[..];
            let target = match spelling.category {
                Category::Field
                    if !spelling.is_mainframe && spelling.words.iter().all(|word| is_generic(word)) =>
                {
                    None
                }
                Category::Field if !spelling.is_mainframe => self.named(Category::Entity, &spelling.words),
                Category::Field
                    if (1..rest.len()).any(|end| self.named(Category::Entity, &rest[..end]).is_some()) =>
                {
                    self.named(Category::Field, rest)
                }
                _ => None,
            };
            let is_as_strong = |&target: &usize| {
                !spelling.is_mainframe || self.spellings[target].standing >= spelling.standing
            };
            if let Some(target) = target.filter(is_as_strong) {
                self.attach(at, target);
            }
        }
    }

    fn join_by_flow(&mut self, flows: &[(usize, usize)]) {
        let mut pairs: Vec<_> =
            flows.iter().map(|&(one, other)| (self.main(one), self.main(other))).collect();
        pairs.retain(|&(one, other)| one != other && self.spellings[other].standing > Standing::Copy);
        pairs.sort_unstable();
        pairs.dedup();
        for partners in pairs.chunk_by(|a, b| a.0 == b.0) {
            let group = partners[0].0;
            let spelling = &self.spellings[group];
            let partners = partners.iter().map(|&(_, other)| other);
            // Its partners count by the best of them, so that a copy on the way does not hide the source.
            let best = partners.clone().map(|other| self.spellings[other].standing).max();
            let strongest: Vec<usize> =
                partners.clone().filter(|&other| Some(self.spellings[other].standing) == best).collect();
            let is_open = spelling.is_cryptic || spelling.is_generic();
            let fits = |&other: &usize| fits(spelling, &self.spellings[other], is_open);
            let mut fitting = strongest.iter().copied().filter(fits);
            if let (Some(target), None) = (fitting.next(), fitting.next())
                && (!is_open
                    || strongest.len() == 1
                    || !spelling.is_generic() && shares_words(spelling, &self.spellings[target]))
            {
                self.attach(group, target);
            }
        }
    }

    fn join_namesakes(&mut self) {
        for (at, other) in std::mem::take(&mut self.namesakes) {
            if self.above[at] == at {
                self.attach(at, other);
            }
        }
    }

    /// `WS-CURR-BAL` is the account's current balance, if nothing else that is stored ends so.
    fn join_by_ending(&mut self) {
        let spellings = self.spellings;
        let (stored, others): (Vec<usize>, Vec<usize>) = self
            .mains()
            .into_iter()
            .filter(|&at| spellings[at].category == Category::Field && spellings[at].is_mainframe)
            .partition(|&at| spellings[at].standing == Standing::Stored);
        let mut endings = FxHashMap::<&[Word], Option<usize>>::default();
        for at in stored {
            let words = &spellings[at].words;
            for start in 1..words.len().saturating_sub(1) {
                endings.entry(&words[start..]).and_modify(|only| *only = None).or_insert(Some(at));
            }
        }
        for at in others.into_iter().filter(|&at| !spellings[at].is_generic() && !spellings[at].is_switch) {
            if let Some(&Some(target)) = endings.get(&spellings[at].words[..])
                && !spellings[at].is_narrower_than(&spellings[target])
            {
                self.attach(at, target);
            }
        }
    }

    fn into_lists(self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.above.len()];
        (0..self.above.len()).for_each(|at| lists[self.main(at)].push(at));
        for (main, list) in lists.iter_mut().enumerate() {
            list.sort_by_key(|&at| (at != main, std::cmp::Reverse(self.spellings[at].standing)));
        }
        lists.retain(|list| !list.is_empty());
        lists
    }
}

/// Of spellings with the same words, the one with the most merit is the main one.
fn merit(spelling: &Spelling) -> impl Ord + use<> {
    let sureness = (spelling.confidence.value() * 10.0) as u8;
    (
        spelling.standing,
        spelling.qualifier.is_empty(),
        !spelling.is_cryptic,
        spelling.is_unprefixed,
        sureness,
        spelling.users,
    )
}

/// Whether `spelling`, which exchanges values with `other`, may take its meaning.
fn fits(spelling: &Spelling, other: &Spelling, is_open: bool) -> bool {
    let is_within = |inner: &Spelling, outer: &Spelling| {
        inner.words.iter().all(|word| word.len() == 1 || outer.words.contains(word))
    };
    let extends = spelling.words.len() > other.words.len()
        && other.words.len() > 1
        && !other.is_generic()
        && spelling.words.last() == other.words.last()
        && is_within(other, spelling);
    if other.is_cryptic || spelling.is_narrower_than(other) {
        false
    } else if spelling.is_cryptic {
        // The clearer of the two gives the name, even where the cryptic one is the stored one.
        (other.standing >= spelling.standing || !other.is_generic())
            && spelling.clear_words.iter().all(|word| other.words.contains(word))
            && !other.is_narrower_than(spelling)
    } else if other.standing > spelling.standing {
        is_within(spelling, other) || extends
    } else {
        let is_its_noun = matches!(&spelling.words[..], [only] if other.words.len() > 1 && other.words.last() == Some(only));
        other.standing == spelling.standing
            && (extends
                || is_its_noun && spelling.is_declared_once && !spelling.is_generic()
                || is_open && !other.is_generic() && is_within(spelling, other))
    }
}

fn shares_words(one: &Spelling, other: &Spelling) -> bool {
    one.words.iter().any(|word| is_telling(word) && !is_generic(word) && other.words.contains(word))
}
