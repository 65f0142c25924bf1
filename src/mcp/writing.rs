//! Writing the wiki, one prompt and one answer at a time.

use anyhow::{Context, Result};

use super::paging::{PROMPT_PAGE, PageNumber, page_of};
use crate::base::text::counted;
use crate::engine::{GenerateOptions, WikiState, Workspace, query};

const MOST_LISTED: usize = 4;

pub fn next_prompt(
    workspace: &Workspace,
    wiki: &GenerateOptions,
    id: Option<&str>,
    page: PageNumber,
) -> Result<String> {
    let state = workspace.query(query::WikiForAgent(wiki))?;
    let chosen = id.map(|id| {
        let prompt = state.ready.iter().find(|prompt| prompt.id == id);
        prompt.with_context(|| format!("the prompt \"{id}\" is answered or outdated. Call again with no id."))
    });
    let Some(prompt) = chosen.transpose()?.or(state.ready.first()) else { return Ok(standing(&state)) };
    let text = format!("<INSTRUCTIONS>\n{}\n</INSTRUCTIONS>\n\n{}\n", prompt.system, prompt.user);
    Ok(format!(
        "id: {}\nRead all of this prompt, passing the id for its later pages. Then give your answer to \
         submit_page with the id.\n\n{}",
        prompt.id,
        page_of(&text, page, PROMPT_PAGE)?
    ))
}

pub fn submit_page(workspace: &Workspace, wiki: &GenerateOptions, id: &str, text: &str) -> Result<String> {
    let state = workspace.query(query::HandInPage(wiki, id, text))?;
    let mut answer = "Kept the answer.\n".to_owned();
    let findings = state.report.answered.iter().filter_map(|file| state.report.findings.get(file)).flatten();
    let findings: String = findings.map(|finding| format!("- {finding}\n")).collect();
    // The id of a page's repair is that of its prompt, with an ending.
    if let Some(repair) = state.ready.iter().find(|prompt| prompt.id.starts_with(id)) {
        answer += &format!(
            "A check against the code found:\n{findings}Correct or remove these claims, and submit the whole page with the id {}\n",
            repair.id
        );
    } else if !findings.is_empty() {
        answer += &format!("These findings stay marked on the page:\n{findings}");
    }
    Ok(answer + &standing(&state))
}

fn standing(WikiState { ready, report }: &WikiState) -> String {
    let mut text: String =
        report.stopped.iter().chain(&report.failures).map(|failure| format!("Failed: {failure}\n")).collect();
    if report.is_complete() {
        return format!("The wiki is complete: {}", report.folder.join("index.html").display());
    }
    text += &format!("{} still to write.", counted(report.unwritten, "page"));
    if !ready.is_empty() {
        let ids: Vec<_> = ready.iter().take(MOST_LISTED).map(|prompt| prompt.id.as_str()).collect();
        text += &format!(
            " next_prompt has {} ready, such as {}.",
            counted(ready.len(), "prompt"),
            ids.join(", ")
        );
    }
    text
}
