//! Names that hold secrets, such as `db.password` and `WS-API-KEY`, and the values that are none.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Match, Regex};

use super::{Syntax, is_placeholder, pattern};

/// What every such name holds. All source text is searched for these, and only a match is looked at.
static STEM: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i-u)pass|pwd|pswd|_pw|-pw|secret|token|key|credential"));
static STATEMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)^(?:select|insert|update|delete|merge|alter|create|call|exec|from) "));
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)^[\w.$>:-]+\((?u:.*)\);?$"));

const SECRETS: &str =
    "password passwort passwrd passwd pswd pwd passphrase passcode secret credential credentials";
/// What makes a key or a token a secret one.
const QUALIFIERS: &str =
    "api access secret private auth encryption signing bearer refresh licence license aes master";
/// Words that may follow a secret's name and leave it one: `DB_PASSWORD_PROD`.
const VARIANTS: &str = "prod production prd live dev development test qa uat stage staging local remote \
    admin root db default old new current primary secondary backup base value val plain clear enc hash";
/// A name that ends in one of these says something about a secret, and holds none.
const ATTRIBUTES: &str = "param parameter field prop property attr attribute header column col label msg \
    message error err name id key url uri path file sql query regex pattern format chars type algorithm \
    algo encoder encoding class policy length len min max title hint prompt text flag status";
/// In code, a name that has one of these before it holds a secret's name or a message.
const ROLES: &str =
    "param parameter field prop property attr attribute header column label labels msg error errors";
/// In code, a name with one of these just before it is about an action or its outcome.
const ACTIONS: &str = "reset change forgot update invalid wrong enter";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Secret,
    /// A bare `token` may be a parser's.
    Token,
    /// A secret's name, and then words that we do not know: `password.billing`.
    Extended,
}

pub struct SecretName {
    pub range: Range<usize>,
    /// In lower case, up to the word that makes it a secret's.
    pub words: Vec<String>,
    kind: Kind,
}

impl SecretName {
    /// A dot may end a name (`pwd.equals`) or go on with it (`db.password.prod`), so both are given.
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        // Nearly every `key` is a map's, and this tells so before the name is taken apart.
        let may_be_secret = move |stem: &Match<'_>| {
            !stem.as_str().eq_ignore_ascii_case("key")
                || ends_with_one(text[..stem.start()].trim_end_matches(['_', '-', '.']), QUALIFIERS)
        };
        STEM.find_iter(text).filter(may_be_secret).flat_map(move |stem| {
            let (before, after) = (&text.as_bytes()[..stem.start()], &text.as_bytes()[stem.end()..]);
            let start = stem.start() - before.iter().rev().take(80).take_while(is_inside).count();
            let rest = &text[stem.end()..][..after.iter().take(40).take_while(is_inside).count()];
            let end = |rest: &str| stem.end() + rest.trim_end_matches(['.', '-']).len();
            let (short, long) = (end(rest.split('.').next().unwrap_or_default()), end(rest));
            let ends = [Some(short), (long > short).then_some(long)];
            ends.into_iter().flatten().filter_map(move |end| Self::new(text, start..end))
        })
    }

    fn new(text: &str, range: Range<usize>) -> Option<Self> {
        let mut words = words(&text[range.clone()]);
        let (length, kind) = (1..=words.len()).rev().find_map(|end| Some((end, kind_of(&words[..end])?)))?;
        let rest = words.split_off(length);
        if rest.iter().all(|word| is_in(VARIANTS, word)) {
            return Some(Self { range, words, kind });
        }
        let may_hold_one = kind == Kind::Secret && !rest.iter().any(|word| is_in(ATTRIBUTES, word));
        may_hold_one.then_some(Self { range, words, kind: Kind::Extended })
    }

    /// Whether `value`, given to this name, is a secret and not a flag, a placeholder, a message or logic.
    pub fn hides(&self, value: &str, syntax: Syntax) -> bool {
        let value = value.trim();
        let is_flag = is_in("true false null none yes no", &value.to_ascii_lowercase());
        if value.len() < 2 || is_flag || is_placeholder(value) || STATEMENT.is_match(value) {
            return false;
        }
        match syntax {
            Syntax::Program => self.hides_literal(value),
            Syntax::Data => self.hides_setting(value),
        }
    }

    fn hides_literal(&self, value: &str) -> bool {
        let is_message =
            value.contains(' ') && (value.ends_with(['.', ':', '?']) || Self::all_in(value).next().is_some());
        let is_address = value.starts_with("http") && value.contains("://")
            || value.starts_with('/') && !value.contains(char::is_uppercase);
        if is_message || is_address {
            return false;
        }
        let looks_random =
            value.len() >= 8 && !value.contains(' ') && value.contains(|c: char| c.is_ascii_digit());
        let spelled: String = value.chars().filter(char::is_ascii_alphabetic).collect();
        let repeats_the_name = value.contains(['.', '_', '-'])
            && spelled.len() > 5
            && self.words.concat().ends_with(&spelled.to_ascii_lowercase());
        let has_role = self.words.iter().any(|word| is_in(ROLES, word))
            || self.words.iter().rev().nth(1).is_some_and(|word| is_in(ACTIONS, word));
        looks_random || (self.kind == Kind::Secret && !repeats_the_name && !has_role)
    }

    fn hides_setting(&self, value: &str) -> bool {
        let is_sentence = value.split(' ').count() > 2 && value.ends_with(['.', ':', '?']);
        let uncommented = value.split(" #").next().unwrap_or_default().trim_end();
        let is_one_word = !uncommented.contains(' ') && uncommented.contains(char::is_alphabetic);
        !is_sentence
            && !CALL.is_match(value)
            && (self.kind == Kind::Secret || is_one_word && uncommented.len() >= 6)
    }
}

/// What a name is, if it ends with these words.
fn kind_of(words: &[String]) -> Option<Kind> {
    let letters = words.concat();
    let is_qualified = |noun| letters.strip_suffix(noun).is_some_and(|rest| ends_with_one(rest, QUALIFIERS));
    let is_secret = ends_with_one(&letters, SECRETS)
        || is_qualified("key")
        || is_qualified("token")
        || matches!(words, [_, .., last] if last == "pw")
        || letters.ends_with("pass") && !ends_with_one(&letters, "bypass compass surpass");
    if is_secret { Some(Kind::Secret) } else { letters.ends_with("token").then_some(Kind::Token) }
}

/// The runs of letters in an ASCII name, also cut where a capital follows a small letter, in lower case.
fn words(name: &str) -> Vec<String> {
    let belongs = |a: &u8, b: &u8| {
        a.is_ascii_uppercase() && b.is_ascii_uppercase() || a.is_ascii_alphabetic() && b.is_ascii_lowercase()
    };
    let runs = name.as_bytes().chunk_by(belongs).filter(|run| run[0].is_ascii_alphabetic());
    runs.map(|run| String::from_utf8_lossy(run).to_ascii_lowercase()).collect()
}

fn ends_with_one(text: &str, list: &str) -> bool {
    let ends_with = |end: &str| {
        text.as_bytes()[text.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
    };
    list.split_ascii_whitespace().any(ends_with)
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
