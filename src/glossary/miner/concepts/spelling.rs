//! One declared name, read as a spelling of some concept.

use rustc_hash::FxHashSet;

use super::standing::{Features, Standing, VARYING_PART, is_noise, is_plumbing, level_of, record_to_judge};
use crate::facts::{Analysis, ComponentKind, Member, MemberKind};
use crate::glossary::declarations::Site;
use crate::glossary::entry::{Category, Confidence};
use crate::glossary::miner::hints::Hint;
use crate::glossary::miner::kinds;
use crate::glossary::miner::meaning::Part;
use crate::glossary::miner::reader::{Reader, sentence};
use crate::glossary::miner::weights::chance;
use crate::glossary::miner::word::{Word, is_telling, lower, lower_pieces, plain_words};
use crate::glossary::miner::word_roles::{is_container, is_generic, qualifier};

pub struct Spelling {
    /// Its position among the declared names.
    pub declared: usize,
    pub site: Site,
    /// Entity, field or operation. A constant counts as a field.
    pub category: Category,
    pub standing: Standing,
    /// The business name as it was read.
    pub name: String,
    /// The name without its qualifier, and the plain words of that.
    pub core: String,
    pub words: Vec<Word>,
    pub qualifier: String,
    /// Whether the qualifier marks a view of a class, as in `ReadableProduct`.
    pub is_view: bool,
    /// The letters of the record's prefix, if the name was read without it.
    pub dropped_prefix: Word,
    /// The plain words after the record's prefix, if the name was read with it.
    pub words_after_prefix: Vec<Word>,
    pub confidence: Confidence,
    /// Whether its own letters say little, so that it is known by a label or by nothing.
    pub is_cryptic: bool,
    /// The words of its name that are not in doubt and say whose value it is.
    pub clear_words: Vec<Word>,
    /// How many characters it holds, if it is plain text or digits.
    pub width: Option<u64>,
    /// Whether it holds one value. A move between groups says nothing of what either means.
    pub is_elementary: bool,
    pub is_mainframe: bool,
    /// Whether the whole identifier went into the name.
    pub is_unprefixed: bool,
    pub is_declared_once: bool,
    /// Whether it is a program's own status with conditions of its own. Its words then do not make
    /// it the stored status: `WS-ACCOUNT-STATUS` may tell how reading the account went.
    pub is_switch: bool,
    /// How many components mention it.
    pub users: usize,
    pub definition: Option<Hint>,
}

impl Spelling {
    /// `None` for a name that can spell no concept. A value is not a spelling either.
    pub fn of(reader: Reader, position: usize, passing_records: &FxHashSet<Site>) -> Option<Self> {
        let (analysis, names) = (reader.analysis, reader.survey.names());
        let declared = &names.all[position];
        let (site, member) = (declared.sites[0], declared.sites[0].member(analysis));
        let is_value = member.is_some_and(|member| member.kind == MemberKind::Value);
        if is_value || is_noise(analysis, names, declared) || is_plumbing(analysis, site) {
            return None;
        }
        let read = reader.read(&declared.name);
        let (is_mainframe, declared_as) =
            (analysis.is_mainframe(site.component), kinds::category(analysis, site));
        let is_column = analysis[site.component].declared.kind == ComponentKind::Table && member.is_some();
        let of_table = is_column.then(|| named_for_table(reader, site, &read.parts)).flatten();
        let mut shown: Vec<&str> = of_table.as_ref().unwrap_or(&read.business_name).split(' ').collect();
        let may_be_container =
            declared_as == Category::Entity || is_mainframe && declared_as == Category::Field && !is_column;
        let is_container = may_be_container && drop_container_words(&mut shown);
        let category = match declared_as {
            Category::Operation => Category::Operation,
            _ if is_container || declared_as == Category::Entity => Category::Entity,
            _ => Category::Field,
        };
        drop_format(&mut shown, member);
        let name = shown.join(" ");
        let qualifier = match category {
            Category::Operation => String::new(),
            _ => {
                let role = take_records_role(&mut shown, site.owners(analysis).filter(|_| is_mainframe));
                format!("{} {}", role.unwrap_or_default(), take_qualifier(&mut shown)).trim().to_owned()
            }
        };
        let words = words_to_compare(&shown);
        let is_in_table =
            declared.sites.iter().any(|&site| analysis[site.component].declared.kind == ComponentKind::Table);
        let is_on_screen =
            !is_in_table && declared.sites.iter().any(|&site| kinds::is_on_screen(analysis, site));
        let features = Features {
            site,
            category,
            words: &words,
            is_container,
            is_in_passing_record: !is_in_table && passing_records.contains(&record_to_judge(analysis, site)),
            is_on_screen,
            is_defined: read.definition.is_some(),
            is_readable: read.confidence.value() as f32 >= chance::READABLE,
        };
        let clear =
            read.parts.iter().filter(|part| part.chance >= chance::SETTLED && read.named_by.is_none());
        let mut clear_words: Vec<Word> = clear.flat_map(|part| plain_words(&part.text)).collect();
        clear_words
            .retain(|word| words.contains(word) && is_telling(word) && !is_generic(word) && !is_on_screen);
        let prefixes = &reader.survey.prefixes;
        let unprefixed = prefixes.without_storage(&declared.name);
        let dropped = unprefixed.strip_suffix(read.stem).unwrap_or_default();
        let kept_prefix = prefixes.of_record(read.stem).filter(|_| is_mainframe && words.len() > 2);
        let after_prefix = kept_prefix.map(|(_, rest)| reader.read(rest).business_name).unwrap_or_default();
        let standing = features.standing(analysis);
        let is_status = words.last().is_some_and(|word| ["flag", "status"].contains(&word.as_str()));
        Some(Self {
            declared: position,
            site,
            category,
            standing,
            is_switch: is_mainframe && standing == Standing::Copy && is_status && has_values(analysis, site),
            name,
            core: sentence(shown.iter().copied()),
            words,
            qualifier,
            is_view: false,
            dropped_prefix: lower(dropped).chars().filter(|c| c.is_alphabetic()).collect(),
            words_after_prefix: plain_words(&after_prefix),
            confidence: read.confidence,
            is_cryptic: read.named_by.is_some() || (read.confidence.value() as f32) < chance::READABLE,
            clear_words,
            width: member.and_then(width),
            is_elementary: member.is_some_and(|member| member.kind != MemberKind::Type)
                && category == Category::Field,
            is_mainframe,
            is_unprefixed: read.stem.len() == declared.name.len(),
            is_declared_once: declared.sites.len() == 1,
            users: analysis.names.find(&declared.name).map_or(0, |name| analysis.names.users(name).len()),
            definition: read.definition,
        })
    }

    /// Whether it is too small for the other's value. A year is not a date, nor a code of four
    /// letters an ID of sixteen. Long texts are often cut to fit a screen.
    pub fn is_narrower_than(&self, other: &Self) -> bool {
        const SHORTEST_TEXT: u64 = 10;
        self.width.zip(other.width).is_some_and(|(own, other)| own < SHORTEST_TEXT && own * 2 < other)
    }

    /// Whether its words could be those of many different things: "date", "total amount".
    pub fn is_generic(&self) -> bool {
        !self.words.iter().any(|word| is_telling(word) && !is_generic(word))
    }
}

/// Two letters from a table's first word stand for the whole table: `VE_NAME` in `VESSEL_CLASS` is
/// the name of a class, and not of a vessel.
fn named_for_table(reader: Reader, column: Site, parts: &[Part]) -> Option<String> {
    let [prefix, rest] = parts else { return None };
    if prefix.short.len() != 2 || !is_generic(&plain(&rest.text)) {
        return None;
    }
    let table = reader.clear_owner(kinds::record_or_table(reader.analysis, column))?;
    (table[0].text == prefix.text)
        .then(|| sentence(table.iter().chain([rest]).map(|part| part.text.as_ref())))
}

fn plain(word: &str) -> Word {
    plain_words(word).join(" ").into()
}

fn has_values(analysis: &Analysis, site: Site) -> bool {
    let next = site.member.and_then(|at| analysis[site.component].declared.members.get(at as usize + 1));
    next.is_some_and(|next| next.kind == MemberKind::Value && next.parent == site.member)
}

fn width(member: &Member) -> Option<u64> {
    let data =
        member.data.as_ref().filter(|data| data.usage.is_empty() && member.kind == MemberKind::Field)?;
    let picture = member.type_name.strip_prefix("PIC ")?;
    let is_plain = picture.chars().all(|c| c.is_ascii_digit() || "Xx()".contains(c));
    data.length.filter(|&length| is_plain && length < 1 << 32)
}

/// Takes off closing words that only say how the value is written.
fn drop_format(shown: &mut Vec<&str>, member: Option<&Member>) {
    let dropped = match shown[..] {
        [_, _, .., "year", "month", "day"] => 3,
        [_, _, .., "YYYYMMDD" | "CCYYMMDD" | "YYMMDD"] => 1,
        [_, .., "text"] if member.is_some_and(|member| level_of(member) == VARYING_PART) => 1,
        [_, .., "S", "integer"] if member.is_some_and(is_binary_copy) => 2,
        [_, .., "integer" | "binary"] if member.is_some_and(is_binary_copy) => 1,
        _ => 0,
    };
    shown.truncate(shown.len() - dropped);
}

/// A whole number in binary, as a program keeps one to pass to a database.
fn is_binary_copy(member: &Member) -> bool {
    let usage = member.data.as_ref().filter(|data| data.level > 0).map_or("", |data| &data.usage);
    let is_binary =
        usage.starts_with("BINARY") || usage.starts_with("COMP") && !usage.ends_with(['1', '2', '3']);
    is_binary && !member.type_name.contains(['V', 'v'])
}

/// "Account record 2" is an account. Says whether there were such words.
fn drop_container_words(shown: &mut Vec<&str>) -> bool {
    let is_idle = |word: &&&str| is_container(&plain(word)) || word.starts_with(char::is_numeric);
    let idle = shown.iter().rev().take_while(is_idle).count();
    let has_container = shown[shown.len() - idle..].iter().any(|word| is_container(&plain(word)));
    if has_container {
        shown.truncate((shown.len() - idle).max(1));
    }
    has_container
}

fn names_something(words: &[&str]) -> bool {
    words.iter().map(|word| plain(word)).any(|word| is_telling(&word) && !is_generic(&word))
}

/// Takes out a second word that says what a copy of a record is for: `CARD-UPDATE-EXPIRY-DATE` in
/// `CARD-UPDATE-RECORD` is the card's expiry date.
fn take_records_role<'a>(shown: &mut Vec<&str>, mut owners: impl Iterator<Item = &'a str>) -> Option<String> {
    let [_, role @ ("update" | "input" | "output"), rest @ ..] = &shown[..] else { return None };
    let is_of_record = (rest.len() > 1 || names_something(rest))
        && owners.any(|owner| lower_pieces(owner).any(|word| word == *role));
    is_of_record.then(|| shown.remove(1).to_owned())
}

/// Takes off the words at either end that only say which copy this is, and a closing number.
fn take_qualifier(shown: &mut Vec<&str>) -> String {
    let mut taken: Vec<&str> = Vec::new();
    let number = shown
        .last()
        .copied()
        .filter(|last| shown.len() > 1 && last.bytes().all(|byte| byte.is_ascii_digit()));
    shown.truncate(shown.len() - usize::from(number.is_some()));
    while let [first, rest @ ..] = shown.as_slice()
        && let Some(word) = qualifier(&lower(first)).filter(|_| names_something(rest) && rest[0] != "in")
    {
        taken.push(word);
        shown.remove(0);
    }
    while let [rest @ .., last] = shown.as_slice()
        && let Some(word) = qualifier(&lower(last)).filter(|_| rest.len() > 1 && names_something(rest))
    {
        taken.push(word);
        shown.pop();
    }
    taken.extend(number);
    taken.retain(|word| !word.is_empty());
    taken.join(" ")
}

/// "Date of birth" compares as "birth date".
fn words_to_compare(shown: &[&str]) -> Vec<Word> {
    let mut words = plain_words(&shown.join(" "));
    if let Some(at) = words.iter().position(|word| word == "of").filter(|&at| at > 0) {
        words.remove(at);
        words[at - 1..].rotate_left(1);
    }
    words
}
