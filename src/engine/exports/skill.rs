//! A skill in the Agent Skills format: a short `SKILL.md`, and references that an agent searches.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Exported, outline};
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::agents::lookup::{masked, own_components};
use crate::glossary::Entry;

/// The format allows 64 characters in a name, and 1,024 in a description.
const MOST_PROJECT_CHARS: usize = 50;

pub fn export(workspace: &Workspace, skills: &Path, force: bool) -> Result<Exported> {
    let project =
        outline::one_line(&format!("{:.MOST_PROJECT_CHARS$}", workspace.session().settings.project));
    let lower = project.to_ascii_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.chain(["codebase"]).collect::<Vec<_>>().join("-");
    let files = [
        ("SKILL.md", instructions(workspace, &name, &project)),
        ("references/modules.md", modules(workspace)),
        ("references/glossary.md", glossary(workspace)),
    ];
    // The folder must bear the skill's name.
    super::write(
        workspace,
        &skills.join(&name),
        &files.map(|(file, text)| (file, masked(workspace, &text))),
        force,
    )
}

fn instructions(workspace: &Workspace, name: &str, project: &str) -> String {
    let description = Value::from(format!(
        "Explains how the code of {project} divides into modules, and what its identifiers and business terms \
         mean. Use it to find where a feature lives, to read an abbreviated name, or to name things as the team does."
    ));
    let modules = counted(outline::modules(workspace).len(), "module");
    let terms = counted(workspace.prompts().outgoing_glossary().len(), "term");
    let reviewed = outline::reviewed_terms(workspace).len();
    format!(
        "---\nname: {name}\ndescription: {description}\n---\n\n\
         # The code of {project}\n\n\
         The references can be long, so search them instead of reading them whole.\n\n\
         - To find a feature, or the module of a file, search [references/modules.md](references/modules.md). \
         It lists {modules}, each with its components and their lines.\n\
         - To learn what a name means, search [references/glossary.md](references/glossary.md). It lists \
         {terms}, of which a person has reviewed {reviewed}. Prefer a reviewed name to your own reading. The \
         others are guesses, so check them against the code.\n\n\
         `codebrief export --to skill` writes these files. Correct a module or a term in codebrief, not here.\n"
    )
}

fn modules(workspace: &Workspace) -> String {
    let mut text = "# Modules\n".to_owned();
    for module in outline::modules(workspace) {
        let title = outline::one_line(&module.path.to_string());
        text += &format!("\n## {title}\n\n{}\n", outline::purpose(workspace, module));
        text += if module.own.is_empty() { "" } else { "\n" };
        for code in own_components(workspace, &module.path) {
            let line = format!("- {} (`{}:{}`) {}", code.name, code.path, code.line, code.summary);
            text += &(outline::one_line(&line) + "\n");
        }
    }
    text
}

fn glossary(workspace: &Workspace) -> String {
    let line = |entry: &Entry| {
        let standing = if entry.is_reviewed() {
            "reviewed".to_owned()
        } else {
            format!("a guess, {}", entry.confidence)
        };
        format!("- {} ({standing})\n", outline::term(entry))
    };
    format!(
        "# Glossary\n\n{}",
        workspace.prompts().outgoing_glossary().entries().map(|entry| line(entry)).collect::<String>()
    )
}
