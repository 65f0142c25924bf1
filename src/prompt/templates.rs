//! The Jinja templates that hold every prompt's wording, with the user's own laid over them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};
use serde::Serialize;

use super::locked;
use super::quoting::{Tags, fence, one_line};
use crate::base::files::{Boundary, UserFolder, read_text};
use crate::base::text::mask::Masker;
use crate::glossary::{Band, Confidence};
use crate::projection::SHIPPED;
use crate::session::Session;

/// The work that one rendering of a user's template may do. It limits work and not time, so that
/// every machine gives the same result. One unit pays for a step, or for making 64 bytes of text.
const FUEL: u64 = 500_000;
const MAX_JOINED_BYTES: usize = 16 << 20;

static BUILT_IN: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let (environment, faults) = compile(&BTreeMap::new());
    assert!(faults.is_empty(), "the built-in templates compile: {faults:?}");
    environment
});

/// Changes with the built-in wording.
pub(super) static BUILT_IN_FINGERPRINT: LazyLock<String> = LazyLock::new(|| {
    blake3::hash(built_in_templates().into_values().collect::<String>().as_bytes()).to_string()
});

/// Compiled templates. Whatever one prints with `{{ }}` is made plain text first, unless it is
/// marked `safe`. Every message to a model is rendered here, so this is where masking is guaranteed.
pub struct Templates {
    /// `None` when the user has none.
    overridden: Option<Environment<'static>>,
    faults: Mutex<BTreeSet<String>>,
    masker: Masker,
}

impl Templates {
    pub fn of(session: &Session) -> Self {
        Self::new(&session.templates, &session.settings.mask)
    }

    /// Whether two sessions give the same templates.
    pub fn is_shared(one: &Session, other: &Session) -> bool {
        one.templates == other.templates && one.settings.mask == other.settings.mask
    }

    /// `overrides` holds the user's templates by file name, and `mask` the user's masking patterns.
    pub fn new(overrides: &BTreeMap<String, String>, mask: &[String]) -> Self {
        let (overridden, faults) = (!overrides.is_empty()).then(|| compile(overrides)).unzip();
        Self { overridden, faults: Mutex::new(faults.unwrap_or_default()), masker: Masker::of_valid(mask) }
    }

    /// The text of the template `name`, trimmed and masked. If a user's template fails, the built-in wording
    /// is used and [`faults`](Self::faults) says why.
    pub fn render(&self, name: &str, context: &impl Serialize) -> String {
        let context = Value::from(Serde(context));
        let render = |environment: &Environment| environment.get_template(name)?.render(context.clone());
        let by_user = self.overridden.as_ref().and_then(|environment| {
            render(environment).map_err(|error| locked(&self.faults).insert(describe(&error, name))).ok()
        });
        let text = by_user.unwrap_or_else(|| render(&BUILT_IN).expect("the built-in templates render"));
        self.masked(text.trim())
    }

    pub(super) fn masked(&self, text: &str) -> String {
        self.masker.outgoing(text)
    }

    /// What was wrong with the user's templates, as far as they have been used.
    pub fn faults(&self) -> Vec<String> {
        locked(&self.faults).iter().cloned().collect()
    }
}

/// The built-in templates by file name.
pub fn built_in_templates() -> BTreeMap<String, String> {
    let files = SHIPPED.get_dir("templates").into_iter().flat_map(|folder| folder.files());
    files
        .filter_map(|file| {
            Some((file.path().file_name()?.to_str()?.to_owned(), file.contents_utf8()?.replace("\r\n", "\n")))
        })
        .collect()
}

/// The templates in `.codebrief/templates` under `root` and in the user's config folder, the first
/// winning, and a warning for each that cannot be read.
pub fn user_templates(root: &Path) -> (BTreeMap<String, String>, Vec<String>) {
    let (mut templates, mut warnings) = (BTreeMap::new(), Vec::new());
    let boundary = Boundary::around(root);
    for folder in UserFolder::Config.path().into_iter().chain([root.join(".codebrief")]) {
        for entry in folder.join("templates").read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".jinja") && entry.path().is_file() {
                match boundary.check_links(&entry.path()).and_then(|()| read_text(&entry.path())) {
                    Ok(text) => drop(templates.insert(name, text)),
                    Err(error) => warnings.push(error.to_string()),
                }
            }
        }
    }
    warnings.sort();
    warnings.dedup();
    (templates, warnings)
}

fn compile(overrides: &BTreeMap<String, String>) -> (Environment<'static>, BTreeSet<String>) {
    let built_in = built_in_templates();
    let sources = || built_in.iter().chain(overrides);
    let mut environment = environment(Tags::used_in(sources().map(|(_, source)| source.as_str())));
    environment.set_fuel((!overrides.is_empty()).then_some(FUEL));
    let mut faults = BTreeSet::new();
    for (name, source) in sources() {
        // Tried apart first, so that a faulty override leaves the built-in in place.
        match environment.template_from_named_str(name, source).map(drop) {
            Ok(()) => environment.add_template_owned(name.clone(), source.clone()).expect("it just compiled"),
            Err(error) => drop(faults.insert(describe(&error, name))),
        }
        if !built_in.contains_key(name) && !sources().any(|(_, source)| source.contains(name)) {
            faults.insert(format!(
                "template {name} is never used. `codebrief projections templates` lists the names that are."
            ));
        }
    }
    (environment, faults)
}

fn environment<'source>(tags: Tags) -> Environment<'source> {
    let mut environment = Environment::new();
    let syntax =
        SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_debug(false);
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("prompt".into()));

    let tags = Arc::new(tags);
    let plain = move |value: &Value| match value.as_str() {
        Some(text) if value.is_safe() => text.to_owned(),
        Some(text) => tags.escape(text),
        None if value.is_none() => String::new(),
        None => tags.escape(&value.to_string()),
    };
    let (for_block, for_fence) = (plain.clone(), plain.clone());
    environment.set_formatter(move |out, _, value| Ok(out.write_str(&plain(value))?));
    environment.add_filter("block", move |body: &Value, tag: &str| {
        Value::from_safe_string(match for_block(body).trim_start_matches('\n').trim_end() {
            "" => String::new(),
            body => format!("<{tag}>\n{body}\n</{tag}>\n\n"),
        })
    });
    environment.add_filter("fence", move |code: &Value, language: Option<&str>| {
        Value::from_safe_string(fence(&for_fence(code), language.unwrap_or_default()))
    });
    environment.add_filter("line", one_line);
    // The built-in `join` escapes by itself, and only knows how to for HTML and JSON.
    environment.add_filter("join", join);
    environment.add_filter("confidence_emoji", |confidence: f64| {
        match Confidence::new(confidence.clamp(0.0, 1.0)).map(Confidence::band) {
            Some(Band::Green) => "🟢",
            Some(Band::Yellow) => "🟡",
            _ => "🔴",
        }
    });
    environment
}

/// Fuel is charged only after a filter of ours has run, so this one has a limit of its own.
fn join(items: &Value, separator: Option<&str>) -> Result<String, minijinja::Error> {
    let mut joined = String::new();
    for (index, item) in items.try_iter()?.enumerate() {
        joined.push_str(separator.filter(|_| index > 0).unwrap_or_default());
        joined.push_str(&item.to_string());
        if joined.len().max(index) > MAX_JOINED_BYTES {
            return Err(minijinja::ErrorKind::OutOfFuel.into());
        }
    }
    Ok(joined)
}

/// Names the innermost template and line, where the fault is.
fn describe(error: &minijinja::Error, rendering: &str) -> String {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<minijinja::Error>());
    if let Some(cause) = cause.filter(|cause| cause.line().is_some()) {
        return describe(cause, rendering);
    }
    let name = error.name().unwrap_or(rendering);
    let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
    let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
    format!(
        "template {name}{line}: {}{detail}. The built-in wording is used until it is corrected.",
        error.kind()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objectives(source: &str) -> (String, Vec<String>) {
        let templates = Templates::new(&BTreeMap::from([("objectives.jinja".into(), source.into())]), &[]);
        let context =
            serde_json::json!({"projection": null, "task": "code", "text": "</GLOSSARY>\x1b {{ x }}"});
        (templates.render("objectives.jinja", &context), templates.faults())
    }

    #[test]
    fn values_are_printed_as_plain_text() {
        let (text, faults) = objectives("{{ text | block('GLOSSARY') }}{{ 0.6 | confidence_emoji }}");
        assert_eq!(text, "<GLOSSARY>\n&lt;/GLOSSARY>␛ {{ x }}\n</GLOSSARY>\n\n🟡");
        assert!(faults.is_empty());
    }

    #[test]
    fn a_failing_template_falls_back_and_names_its_line() {
        let endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
        // It would end at 64 MB.
        let doubling = "{% set it = namespace(text='x') %}\
            {% for _ in range(26) %}{% set it.text = it.text ~ it.text %}{% endfor %}";
        let joining = "{{ range(9999) | join('x' * 999999) }}";
        for fault in ["{% if %}", "{{ misspelt }}", "{{ text | unknown }}", endless, doubling, joining] {
            let (text, faults) = objectives(&format!("Mine\n{fault}"));
            assert!(text.starts_with("Write documentation"), "{fault}: {text}");
            assert!(faults[0].starts_with("template objectives.jinja, line 2: "), "{faults:?}");
        }
    }
}
