//! The value of a text, with the constants of other files and Spring's settings filled in.

use compact_str::format_compact;

use super::{InFile, System};
use crate::readers::linking::SymbolId;
use crate::readers::wiring::{Constant, Name, Piece, Text};

/// The constants that are read for one text. They may refer to one another in a circle.
const MAX_STEPS: usize = 100;

impl<'a> System<'a> {
    /// What cannot be worked out is left as `${code}`.
    pub fn text(&self, text: InFile<'_, Text>) -> String {
        let mut value = String::new();
        self.append(text, &mut value, &mut 0);
        match self.units[text.unit].language.family {
            "jvm" => self.with_settings(text.unit, &value),
            _ => value,
        }
    }

    fn append(&self, text: InFile<'_, Text>, value: &mut String, steps: &mut usize) {
        for piece in &text.it.0 {
            match piece {
                Piece::Literal(literal) => value.push_str(literal),
                Piece::Unknown(code) => value.extend(["${", code.as_str(), "}"]),
                Piece::Constant(name) => match self.constant(text.with(name), steps) {
                    Some(constant) => self.append(constant.with(&constant.it.value), value, steps),
                    None => value.extend(["${", name.dotted.as_str(), "}"]),
                },
            }
        }
    }

    fn constant(&self, name: InFile<'_, Name>, steps: &mut usize) -> Option<InFile<'a, Constant>> {
        *steps += 1;
        if *steps > MAX_STEPS {
            return None;
        }
        let Some((symbol, rest)) = self.symbol(name) else { return self.unimported(name) };
        self.declared(symbol, rest, name).or_else(|| {
            let path = name.it.dotted.strip_suffix(rest)?.strip_suffix('.')?;
            let holder = Name { scope: name.it.scope, dotted: path.into() };
            if let Some(class) = self.class(name.with(&holder)) {
                return self
                    .lineage(class)
                    .classes()
                    .find_map(|base| self.in_file(base.unit, name.it.last()));
            }
            // The holder may be another name for a class or an object.
            let alias = self.declared(symbol, "", name.with(&holder))?;
            let [Piece::Constant(target)] = &alias.it.value.0[..] else { return None };
            let member = Name { scope: target.scope, dotted: format_compact!("{}.{rest}", target.dotted) };
            self.constant(alias.with(&member), steps)
        })
    }

    fn declared(&self, symbol: SymbolId, rest: &str, name: InFile<'_, Name>) -> Option<InFile<'a, Constant>> {
        let is_it = |it: &InFile<'a, Constant>| self.symbol(it.with(&it.it.name)) == Some((symbol, rest));
        // An import may have renamed it.
        let last = if rest.is_empty() { self.resolver.name_of(symbol)? } else { name.it.last() };
        let declarers = self.resolver.declarers(symbol);
        self.nearest(
            name.unit,
            declarers.flat_map(|(unit, _)| self.ending_with(unit, last)).filter(is_it),
            |it| it.unit,
        )
    }

    /// A constant that a class inherits, or one of Django's settings.
    fn unimported(&self, name: InFile<'_, Name>) -> Option<InFile<'a, Constant>> {
        if let Some(setting) = name.it.dotted.strip_prefix("settings.") {
            let files = (0..self.units.len()).filter(|&unit| self.path(unit).contains("settings"));
            return self
                .nearest(name.unit, files.filter_map(|unit| self.in_file(unit, setting)), |it| it.unit);
        }
        let classes = self.units[name.unit].links.wiring.classes.iter();
        let mut bases = classes.flat_map(|class| self.lineage(name.with(class)).classes());
        bases.find_map(|base| self.in_file(base.unit, &name.it.dotted))
    }

    fn in_file(&self, unit: usize, name: &str) -> Option<InFile<'a, Constant>> {
        self.ending_with(unit, name).next()
    }

    fn ending_with(&self, unit: usize, last: &str) -> impl Iterator<Item = InFile<'a, Constant>> + use<'a> {
        let all = &self.units[unit].links.wiring.constants;
        let (start, end) = (
            all.partition_point(|it| it.name.last() < last),
            all.partition_point(|it| it.name.last() <= last),
        );
        all[start..end].iter().map(move |it| InFile { unit, it })
    }

    /// Fills in `${key}` and `${key:default}`.
    pub fn with_settings(&self, unit: usize, text: &str) -> String {
        let (mut text, mut end) = (text.to_owned(), text.len());
        // From the right, so that a default that holds a placeholder is filled first.
        for _ in 0..MAX_STEPS {
            let Some(start) = text[..end].rfind("${") else { break };
            end = start;
            let Some(close) = text[start..].find('}').map(|at| start + at) else { continue };
            let inner = &text[start + 2..close];
            let (key, default) =
                inner.split_once(':').map_or((inner, None), |(key, default)| (key, Some(default)));
            if let Some(value) = self.setting(unit, key).or(default).map(str::to_owned) {
                text.replace_range(start..=close, &value);
                end = start + value.len();
            }
        }
        text
    }
}
