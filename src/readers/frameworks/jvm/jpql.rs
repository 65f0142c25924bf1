//! JPQL and HQL, which name entities and fields where SQL names tables and columns.

use rustc_hash::FxHashMap;

use super::jpa::Mappings;
use crate::facts::{Access, ColumnUse, Mode, Place, StoreKind, UseRole};
use crate::readers::frameworks::data::Use;
use crate::readers::frameworks::system::{ClassId, ClassRef};

/// A dotted word, or one other character.
#[derive(Clone, Copy)]
struct Token<'t> {
    text: &'t str,
    line: u32,
}

impl Token<'_> {
    fn is(self, words: &str) -> bool {
        words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

/// Leaves out string literals and the names of parameters.
fn tokens(text: &str, mut line: u32) -> Vec<Token<'_>> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.#{}$".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let length = first.len_utf8()
            + match first {
                '\'' => after.find('\'').map_or(0, |at| at + 1),
                _ if is_in_word(first) || first == ':' => {
                    after.find(|c| !is_in_word(c)).unwrap_or(after.len())
                }
                _ => 0,
            };
        if !first.is_whitespace() && !matches!(first, '\'' | ':') {
            tokens.push(Token { text: &rest[..length], line });
        }
        line += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
    }
    tokens
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Select,
    From,
    Set,
    Condition,
}

struct Reader<'r, 's, 'a, 't> {
    mappings: &'r Mappings<'s, 'a>,
    aliases: FxHashMap<&'t str, ClassRef<'a>>,
    /// The entity that the statement names first.
    root: Option<ClassRef<'a>>,
    uses: Vec<Use>,
    positions: FxHashMap<ClassId, usize>,
}

/// What the query in `text` reads and writes, or `None` if it names no entity. `own` is the entity
/// of the repository that holds it.
pub fn read<'a>(
    mappings: &Mappings<'_, 'a>,
    unit: usize,
    own: Option<ClassRef<'a>>,
    text: &str,
    line: u32,
) -> Option<Vec<Use>> {
    let tokens = tokens(text, line);
    let clauses = clauses(&tokens);
    let mut reader = Reader {
        mappings,
        aliases: FxHashMap::default(),
        root: None,
        uses: Vec::new(),
        positions: FxHashMap::default(),
    };
    let is_change = tokens.first()?.is("update delete insert");
    for at in 1..tokens.len() {
        let (before, token) = (tokens[at - 1], tokens[at]);
        let opens = before.is("from update join fetch into") || before.is("delete ,") && !token.is("from");
        if clauses[at - 1] != Clause::From || !opens || token.is("fetch") {
            continue;
        }
        let (head, path) = token.text.split_once('.').unwrap_or((token.text, ""));
        let entity = match reader.aliases.get(head) {
            Some(&owner) if !path.is_empty() => reader.follow(owner, path, None, token.line),
            _ if token.text == "#{#entityName}" => own,
            _ => mappings.entities.named(unit, token.text.rsplit('.').next().unwrap_or_default()),
        };
        let Some(entity) = entity else { continue };
        let mode = if is_change && reader.root.is_none() { Mode::WRITE } else { Mode::READ };
        reader.touch(entity, mode, token.line);
        reader.root.get_or_insert(entity);
        let alias = tokens[at + 1..].iter().zip(&clauses[at + 1..]).find(|(it, _)| !it.is("as"));
        if let Some((alias, Clause::From)) = alias
            && !alias.is("join left right inner outer cross , ) (")
        {
            reader.aliases.insert(alias.text, entity);
        }
    }
    let root = reader.root?;
    for (at, (&token, &clause)) in tokens.iter().zip(&clauses).enumerate().skip(1) {
        let role = match clause {
            Clause::From => continue,
            Clause::Set if tokens[at - 1].is("set ,") && tokens.get(at + 1).is_some_and(|it| it.is("=")) => {
                UseRole::Set
            }
            Clause::Select | Clause::Set => UseRole::Read,
            Clause::Condition => UseRole::Test,
        };
        let (head, path) = token.text.split_once('.').unwrap_or((token.text, ""));
        match reader.aliases.get(head).copied() {
            Some(entity) if !path.is_empty() => _ = reader.follow(entity, path, Some(role), token.line),
            Some(entity) if role == UseRole::Read && !tokens[at - 1].is("(") => {
                reader.column(entity, "*", role, token.line)
            }
            Some(_) => {}
            None if tokens.get(at + 1).is_some_and(|it| it.is("( by")) => {}
            None => _ = reader.follow(root, token.text, Some(role), token.line),
        }
    }
    Some(reader.uses)
}

/// The clause that each token is in. After a subquery, the outer clause goes on.
fn clauses(tokens: &[Token<'_>]) -> Vec<Clause> {
    let (mut clause, mut outer) = (Clause::Select, Vec::new());
    let of = |(at, token): (usize, &Token<'_>)| {
        match token.text.to_ascii_lowercase().as_str() {
            "(" => outer.push(clause),
            ")" => clause = outer.pop().unwrap_or(clause),
            "from" | "join" | "into" => clause = Clause::From,
            "update" | "delete" if at == 0 => clause = Clause::From,
            "select" => clause = Clause::Select,
            "order" | "group" if tokens.get(at + 1).is_some_and(|it| it.is("by")) => clause = Clause::Select,
            "set" => clause = Clause::Set,
            "where" | "on" | "with" | "having" => clause = Clause::Condition,
            _ => {}
        }
        clause
    };
    tokens.iter().enumerate().map(of).collect()
}

impl<'a> Reader<'_, '_, 'a, '_> {
    fn touch(&mut self, entity: ClassRef<'a>, mode: Mode, line: u32) -> &mut Access {
        let position = *self.positions.entry(entity.id()).or_insert_with(|| {
            self.uses.push(self.mappings.entities.use_of(entity, mode, Place::at(line)));
            self.uses.len() - 1
        });
        &mut self.uses[position].access
    }

    fn column(&mut self, entity: ClassRef<'a>, name: &str, role: UseRole, line: u32) {
        let column = ColumnUse { name: name.into(), role, line, inferred: false };
        let columns = &mut self.touch(entity, Mode::READ, line).columns;
        if columns.last() != Some(&column) {
            columns.push(column);
        }
    }

    /// Follows the fields in `path`, and returns the entity at its end. With a role, the last
    /// field's column is used; without, the path is joined.
    fn follow(
        &mut self,
        mut entity: ClassRef<'a>,
        path: &str,
        role: Option<UseRole>,
        line: u32,
    ) -> Option<ClassRef<'a>> {
        let entities = &self.mappings.entities;
        let (mut class, mut fields) = (entity, path.split('.').peekable());
        while let Some(field) = fields.next() {
            let property =
                self.mappings.property(class, entities.table(entity).unwrap_or_default(), field)?;
            // `order.buyer.id` is the order's own column, and needs no join.
            let is_last = fields.peek().is_none_or(|next| *next == "id" && property.column.is_some());
            if let Some(role) = role.filter(|_| is_last) {
                self.column(entity, &property.column?, role, line);
                return None;
            }
            if let Some(table) = property.through {
                self.uses.push(
                    Access::new(&table.to_uppercase(), StoreKind::Table, Mode::READ, Place::at(line)).into(),
                );
            }
            class = property.target?;
            if entities.table(class).is_some() {
                entity = class;
                self.touch(entity, Mode::READ, line);
            }
        }
        (entity.id() == class.id()).then_some(entity)
    }
}
