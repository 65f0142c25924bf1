//! A mapper file as a component, with its statements as members.

use compact_str::CompactString;
use roxmltree::Node as Element;

use crate::facts::{Clue, ClueKind, ComponentKind, DependencyKind, Lines, Member, MemberKind, Place};
use crate::readers::linking::Reference;
use crate::readers::syntax::{Holder, Language, Node, Outline};
use crate::readers::wiring::{Mapper, SqlPart, Statement, Wiring};
use crate::readers::{markup, xml};

/// [`read`] parses the XML. A `Language` must have a grammar, so Java's is given the comments alone.
pub static MAPPER: Language = Language {
    extensions: "xml",
    claims: |_, text| {
        let root = root_tag(text);
        root.starts_with("mapper") && root.contains("namespace")
            || root.split([' ', '\n', '\t', '>']).next() == Some("sqlMap")
    },
    is_rare_use_of_extension: true,
    prepare: |text| Some(markup::Blanked::new(text).with_comments("<!--", "-->").finish()),
    finish: |out, _| _ = out.whole_file(ComponentKind::Mapper),
    frameworks: read,
    family: "jvm",
    ..Language::new("mybatis", || tree_sitter_java::LANGUAGE.into(), |_, _, _| {})
};

/// The first tag, without its brackets.
fn root_tag(text: &str) -> &str {
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        if tag.starts_with(char::is_alphabetic) {
            return tag.split('>').next().unwrap_or_default();
        }
        rest = if tag.starts_with("!--") { tag.split_once("-->").map_or("", |it| it.1) } else { tag };
    }
    ""
}

fn read<'t>(out: &mut Outline<'t>, root: Node<'t>) -> Wiring {
    let holder = out.holder_of(root);
    let mut mapper = Mapper { namespace: "".into(), statements: Vec::new(), fault: None };
    match xml::File::parse(out.text()) {
        Ok(file) => {
            mapper.namespace = file.root().attribute("namespace").unwrap_or_default().trim().into();
            let place = Place::at(file.line(file.root()));
            out.refer(root, Reference::from_top(&mapper.namespace, DependencyKind::Pairs, place));
            for element in file.root().descendants().filter(Element::is_element) {
                read_names(out, root, holder, element, file.line(element));
            }
            mapper.statements =
                file.root().children().filter_map(|it| statement(out, holder, &file, it)).collect();
        }
        Err(fault) => mapper.fault = Some(fault),
    }
    Wiring { mapper: Some(Box::new(mapper)), ..Wiring::default() }
}

/// The classes that an element names, and the column that it gives to a property.
fn read_names<'t>(
    out: &mut Outline<'t>,
    root: Node<'t>,
    holder: Holder,
    element: Element<'_, '_>,
    line: u32,
) {
    const TYPES: [&str; 9] = [
        "resultType",
        "parameterType",
        "type",
        "ofType",
        "javaType",
        "typeHandler",
        "resultClass",
        "parameterClass",
        "class",
    ];
    for class in TYPES.iter().filter_map(|&name| element.attribute(name)) {
        out.mention(holder, class.rsplit('.').next().unwrap_or_default());
        out.refer(root, Reference::from_top(class, DependencyKind::Uses, Place::at(line)));
    }
    if let Some((property, column)) = element.attribute("property").zip(element.attribute("column")) {
        let identifier = property.rsplit('.').next().unwrap_or_default();
        out.mention(holder, identifier);
        let clue = Clue { identifier: identifier.into(), kind: ClueKind::Column, text: column.into(), line };
        out.declaration(holder).clues.push(clue);
    }
}

fn statement(
    out: &mut Outline<'_>,
    holder: Holder,
    file: &xml::File<'_>,
    element: Element<'_, '_>,
) -> Option<Statement> {
    let tag = element.tag_name().name();
    if !matches!(tag, "select" | "insert" | "update" | "delete" | "statement" | "procedure" | "sql") {
        return None;
    }
    let (id, line): (CompactString, _) = (element.attribute("id")?.into(), file.line(element));
    let mut writer = Writer { file, parts: Vec::new(), line };
    writer.children(element);
    out.mention(holder, &id);
    for part in &writer.parts {
        if let SqlPart::Sql(sql) = part {
            let parameters = sql.split("#{").skip(1).filter_map(|it| it.split([',', '}']).next());
            parameters.flat_map(|it| it.split('.')).for_each(|it| out.mention(holder, it.trim()));
        }
    }
    let comment = element.prev_siblings().skip(1).find(|it| !it.is_text()).filter(Element::is_comment);
    out.declaration(holder).members.push(Member {
        name: id.clone(),
        kind: MemberKind::Operation,
        lines: Lines { start: line, end: file.last_line(element) },
        type_name: element.attribute("resultType").unwrap_or_default().into(),
        doc: comment.and_then(|it| it.text()).unwrap_or_default().trim().to_owned(),
        ..Member::default()
    });
    Some(Statement { id, line, is_fragment: tag == "sql", parts: writer.parts })
}

/// Writes a statement with every condition taken as true.
struct Writer<'f, 'x> {
    file: &'f xml::File<'x>,
    parts: Vec<SqlPart>,
    line: u32,
}

impl Writer<'_, '_> {
    fn write(&mut self, line: u32, text: &str) {
        let sql = format!("{} {text}", "\n".repeat(line.saturating_sub(self.line) as usize));
        self.line += sql.matches('\n').count() as u32;
        match self.parts.last_mut() {
            Some(SqlPart::Sql(last)) => last.push_str(&sql),
            _ => self.parts.push(SqlPart::Sql(sql)),
        }
    }

    fn children(&mut self, parent: Element<'_, '_>) {
        for child in parent.children() {
            let line = self.file.line(child);
            let attribute =
                |names: &[&str]| names.iter().find_map(|&it| child.attribute(it)).unwrap_or_default();
            match child.tag_name().name() {
                _ if child.is_text() => {
                    self.write(line, &with_plain_parameters(child.text().unwrap_or_default()))
                }
                _ if !child.is_element() => {}
                "include" => {
                    let properties = child
                        .children()
                        .filter_map(|it| Some((it.attribute("name")?.into(), it.attribute("value")?.into())));
                    self.parts.push(SqlPart::Include(attribute(&["refid"]).into(), properties.collect()));
                }
                // It is a statement of its own, which may stand before or after the other.
                "selectKey" => {
                    self.write(line, ";");
                    self.children(child);
                    self.write(line, ";");
                }
                tag => {
                    self.write(
                        line,
                        if matches!(tag, "where" | "set") { tag } else { attribute(&["prefix", "prepend"]) },
                    );
                    self.write(line, attribute(&["open"]));
                    self.children(child);
                    self.drop_last_comma(tag == "set" || attribute(&["suffixOverrides"]).contains(','));
                    self.write(line, attribute(&["suffix", "close"]));
                }
            }
        }
    }

    fn drop_last_comma(&mut self, is_wanted: bool) {
        if let Some(SqlPart::Sql(sql)) = self.parts.last_mut().filter(|_| is_wanted)
            && let Some(at) = sql.trim_end().strip_suffix(',').map(str::len)
        {
            sql.remove(at);
        }
    }
}

/// iBATIS writes `#id#` where MyBatis writes `#{id}`.
fn with_plain_parameters(sql: &str) -> String {
    let is_name = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_.:[]".contains(c));
    let parts: Vec<_> = sql.split('#').collect();
    match parts.len() % 2 == 1 && parts.iter().skip(1).step_by(2).all(|it| is_name(it)) {
        true => parts
            .iter()
            .enumerate()
            .map(|(at, it)| if at % 2 == 1 { format!("#{{{it}}}") } else { it.to_string() })
            .collect(),
        false => sql.to_owned(),
    }
}
