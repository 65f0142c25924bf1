//! JSP and JSF pages. Their scriptlets are parsed as Java; their markup is scanned for includes,
//! links, bean expressions and the labels beside fields.

use std::sync::LazyLock;

use regex::Regex;

use super::{BEANS, URLS, decapitalised, is_page, link_path, locate_page, url_key};
use crate::facts::{Clue, ClueKind, ComponentKind, DependencyKind, Place, paths};
use crate::readers::linking::{Binding, Origin, Reference};
use crate::readers::syntax::{Holder, Language, Node, Outline};

pub static JSP: Language = Language {
    extensions: "jsp jspf jspx tag tagx",
    claims: |path, text| paths::extension(path) != "tag" || text.contains("<%"),
    ..PAGE
};

pub static JSF: Language = Language {
    name: "jsf",
    extensions: "xhtml",
    claims: |_, text| ["/jsf", "jakarta.faces", "#{", "<h:", "<ui:"].iter().any(|sign| text.contains(sign)),
    ..PAGE
};

const PAGE: Language = Language {
    prepare: |text| Some(only_java(text)),
    finish: read_markup,
    blocks: "program block",
    binders: "variable_declarator.name enhanced_for_statement.name",
    family: "jvm",
    locate: locate_page,
    ..Language::new("jsp", || tree_sitter_java::LANGUAGE.into(), |_, _, _| {})
};

/// A comment, a scriptlet or directive, an expression, or a tag.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r#"</?[A-Za-z][\w:.-]*(?:<%.*?%>|"(?:<%.*?%>|[^"])*"|'[^'<]*'|[^<>"])*>"#;
    pattern(&format!(
        r"(?s)<%--.*?--%>|<!--.*?-->|<%.*?%>|[$#]\{{[^{{}}]*\}}|<(?i:script|style)\b[^>]*>[^<]*|{tag}"
    ))
});
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([A-Za-z:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')"#));
static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"[$#]\{([^{}]*)\}"));
static DOTTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"'[^']*'|[A-Za-z_][A-Za-z0-9_.]*"));

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\w", "A-Za-z0-9_").replace(r"\b", r"(?-u:\b)"))
        .expect("the pattern is valid")
}

/// The page with all but its Java blanked, and its comments turned into Java's.
fn only_java(text: &str) -> String {
    let mut java = String::with_capacity(text.len());
    let blank = |java: &mut String, part: &str| {
        java.extend(part.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }))
    };
    let mut rest = text;
    while let Some(start) = rest
        .match_indices('<')
        .map(|(at, _)| at)
        .find(|&at| rest[at..].starts_with("<%") || rest[at..].starts_with("<!--"))
    {
        blank(&mut java, &rest[..start]);
        rest = &rest[start..];
        let closer = if rest.starts_with("<%--") {
            "--%>"
        } else if rest.starts_with("<%") {
            "%>"
        } else {
            "-->"
        };
        let Some(end) = rest[2..].find(closer).map(|at| 2 + at + closer.len()) else { break };
        let (block, inner) = (&rest[..end], rest.get(2..end - 2).unwrap_or_default());
        if closer != "%>" {
            java.push_str("/*");
            blank(&mut java, inner);
            java.push_str("*/");
        } else if inner.starts_with('@') {
            blank(&mut java, block);
        } else if inner.starts_with(['=', '!']) {
            java.extend(["   ", &inner[1..], "; "]);
        } else {
            java.extend(["  ", inner, "\n "]);
        }
        rest = &rest[end..];
    }
    blank(&mut java, rest);
    java
}

struct Markup<'o, 't> {
    out: &'o mut Outline<'t>,
    root: Node<'t>,
    page: Holder,
    line: u32,
    /// The last text on the screen that no field has taken as its label.
    label: Option<String>,
}

fn read_markup<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    let (text, page) = (out.text(), out.whole_file(ComponentKind::Page));
    super::annotations::read_literals(out, root);
    let mut markup = Markup { out, root, page, line: 1, label: None };
    let mut end = 0;
    for token in TOKEN.find_iter(text) {
        markup.shows(&text[end..token.start()]);
        markup.line += text[end..token.start()].matches('\n').count() as u32;
        markup.token(token.as_str());
        markup.line += token.as_str().matches('\n').count() as u32;
        end = token.end();
    }
}

impl Markup<'_, '_> {
    fn token(&mut self, token: &str) {
        if let Some(java) = token.strip_prefix("<%=") {
            let getter = DOTTED.find_iter(java).filter_map(|name| name.as_str().rsplit_once(".get")).last();
            getter.into_iter().for_each(|(_, property)| self.field(&decapitalised(property)));
        } else if token.starts_with(['$', '#']) {
            self.expressions(token, true);
        } else if token.starts_with("</") {
            // The heads of a table's columns are no labels for the first cell of the next row.
            self.label.take_if(|_| token.eq_ignore_ascii_case("</tr>"));
        } else if token.starts_with("<%@") || token[1..].starts_with(char::is_alphabetic) {
            self.tag(token);
        }
    }

    fn tag(&mut self, token: &str) {
        let name = token
            .trim_start_matches(['<', '%', '@', ' '])
            .split([' ', '\t', '\n', '>'])
            .next()
            .unwrap_or_default();
        let name = name.rsplit(':').next().unwrap_or_default().to_ascii_lowercase();
        let is_input = (name.starts_with("input") || matches!(&*name, "select" | "textarea" | "text"))
            && !["hidden", "submit", "button", "radio"].iter().any(|kind| token.contains(kind));
        let is_output = matches!(&*name, "out" | "outputtext" | "outputlabel" | "write" | "getproperty");
        for attribute in ATTRIBUTE.captures_iter(token) {
            let (_, [key, value]) = attribute.extract();
            let key = key.to_ascii_lowercase();
            self.expressions(value, key == "value" && (is_input || is_output));
            match (&*name, &*key) {
                ("page" | "tag" | "directive.page", "import") => {
                    value.split(',').for_each(|it| self.import(it.trim()))
                }
                ("usebean", "class" | "type") => self
                    .out
                    .refer(self.root, Reference::from_top(value, DependencyKind::Uses, Place::at(self.line))),
                (
                    "include" | "directive.include" | "composition" | "decorate" | "import",
                    "file" | "page" | "src" | "template" | "url",
                ) if is_page(value) && !value.contains(['{', '<']) => {
                    self.page(value, DependencyKind::Includes)
                }
                (_, "href" | "action" | "page" | "src" | "url" | "errorpage") => self.link(link_path(value)),
                (_, "outcome") => self.page(link_path(value), DependencyKind::Screen),
                (_, "value") if is_page(link_path(value)) => self.link(link_path(value)),
                (_, "value") if is_output && !value.contains(['{', '<']) => self.shows(value),
                (_, "name" | "property" | "path") if is_input && !token.contains("#{") => self.field(value),
                _ => {}
            }
        }
    }

    fn import(&mut self, path: &str) {
        let (path, binding) = path
            .strip_suffix(".*")
            .map_or_else(|| (path, Binding::of(path, None)), |package| (package, Binding::Members));
        self.out.import(self.root, Origin::Top, path, binding);
    }

    fn link(&mut self, path: &str) {
        if is_page(path) {
            self.page(path, DependencyKind::Screen);
        } else if !url_key(path).is_empty() {
            self.look_up(URLS, url_key(path), DependencyKind::Calls);
        }
    }

    fn look_up(&mut self, registry: &str, name: &str, kind: DependencyKind) {
        self.out.refer(self.root, Reference::to_registry(registry, name, kind, Place::at(self.line)));
    }

    fn page(&mut self, path: &str, kind: DependencyKind) {
        self.out.import(self.root, Origin::Located(path.into()), "", Binding::File(kind)).place =
            Place::at(self.line);
    }

    /// The beans and properties in `${…}` and `#{…}`. One that `is_shown` may have a label.
    fn expressions(&mut self, text: &str, is_shown: bool) {
        for expression in EXPRESSION.find_iter(text) {
            for path in
                DOTTED.find_iter(expression.as_str()).map(|it| it.as_str()).filter(|it| !it.starts_with('\''))
            {
                let mut names = path.split('.').filter(|name| !name.is_empty() && !name.ends_with("Scope"));
                names.clone().for_each(|name| self.out.mention(self.page, name));
                names.next().into_iter().for_each(|bean| self.look_up(BEANS, bean, DependencyKind::Uses));
                names.next_back().filter(|_| is_shown).into_iter().for_each(|property| self.field(property));
            }
        }
    }

    fn shows(&mut self, text: &str) {
        let text = text.replace("&nbsp;", " ");
        let words: Vec<&str> =
            text.trim_matches(|c: char| c.is_whitespace() || ":*$".contains(c)).split_whitespace().collect();
        if words.iter().any(|word| word.contains(char::is_alphabetic)) {
            let is_label = words.len() <= 5
                && words.iter().all(|word| word.chars().all(|c| c.is_alphanumeric() || "-/#'".contains(c)));
            self.label = is_label.then(|| words.join(" "));
        }
    }

    fn field(&mut self, identifier: &str) {
        let label = self.label.take();
        if identifier.is_empty() || !identifier.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return;
        }
        self.out.mention(self.page, identifier);
        let clue = label.map(|text| Clue {
            identifier: identifier.into(),
            kind: ClueKind::Label,
            text: text.into(),
            line: self.line,
        });
        self.out.declaration(self.page).clues.extend(clue);
    }
}
