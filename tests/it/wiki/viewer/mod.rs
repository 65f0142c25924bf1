//! `index.html`.

#[cfg(unix)]
mod browser;

use super::*;

fn viewer_of(shop: &Sandbox, text: &str) -> String {
    assert_ran(&generate(shop, &after(vec![Answer::text(text)]), &[]), 0, "Wrote 2 pages");
    shop.read("docs/index.html")
}

#[test]
fn it_holds_pages_diagrams_and_terms_and_asks_for_nothing() {
    let text =
        "# Orders\nThe order amount is `ordAmt`. [Up](overview.md)\n\n```mermaid\ngraph TD\nA --> B\n```";
    let html = viewer_of(&one_module(), text);
    assert!(html.contains("default-src 'none'") && html.contains("href=\"#overview.md/\""));
    assert_eq!(html.matches("data-definition=\"What the customer owes.\"").count(), 2);
    let mut sources: Vec<_> = html.split(" src=\"").skip(1).map(|rest| &rest[..18]).collect();
    sources.dedup();
    assert_eq!(sources, ["data:image/svg+xml"]);
}

#[test]
fn no_text_from_a_model_or_a_person_becomes_markup() {
    let markup = "\"></script><script>alert(1)</script><img onerror=alert(1)>";
    let shop = one_module();
    define(&shop, "ordAmt", markup);
    shop.write("../tree.json", json!({markup: {"components": [ORDER]}}).to_string());
    let text = format!(
        "# {markup}\n\n<div>{markup}</div>\n\n`ordAmt` `{markup}` [a](javascript:alert(1)) ![b](picture.png)\n\n\
         ```{markup}\n{markup}\n```\n\n```mermaid\ngraph TD\nA[{markup}]\n```"
    );
    let html = viewer_of(&shop, &text);
    assert_eq!((html.matches("<script").count(), html.matches("</script").count()), (1, 1));
    for live in ["<img onerror", "\"javascript:", "src=\"picture"] {
        assert!(!html.contains(live), "{live}");
    }
}

#[test]
fn a_finding_stands_on_its_sentence_or_its_row() {
    let text = "# Orders\n\nFine \\* so. It has **a `Ghost1`** here. Also fine.\n\n| A | B |\n| - | - |\n| `Ghost2` | b |\n| c | d |";
    let shop = one_module();
    generate(&shop, &after(vec![Answer::text(text)]), &["--no-repair"]);
    let html = shop.read("docs/index.html").replace("<span class=\"doubted\">", "{").replace("</span>", "}");
    let html = html.replace("<small class=\"doubt\" role=\"note\">", "(").replace("</small>", ")");
    for marked in [
        "Fine * so. {It has }<strong>{a }{<code>Ghost1</code>}</strong>{ here.} (Check: <code>Ghost1</code> is not in the code.) Also fine.",
        "<td>{b} (Check: <code>Ghost2</code> is not in the code.)</td></tr>\n<tr><td>c</td>",
    ] {
        assert!(
            html.contains(marked),
            "no {marked} in {}",
            html.split("<article").find(|it| it.contains("Ghost1")).unwrap()
        );
    }
}

#[test]
fn a_page_names_its_files_and_a_commit_that_committing_the_site_does_not_change() {
    let bank = briefs::bank();
    let git = |args: &str| {
        let mut git = std::process::Command::new("git");
        git.args("-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false".split(' '));
        let output = git.args(args.split(' ')).current_dir(bank.path("")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    let site = || {
        bank.stdout(&curated(&["generate", "--no-source"]));
        bank.read("docs/index.html")
    };
    for command in ["init -q", "remote add origin https://example.com/a/b.git", "add .", "commit -qm code"] {
        git(command);
    }
    let (commit, before) = (git("rev-parse HEAD"), site());
    assert!(before.contains(&format!("From 4 source files at commit <code>{commit:.10}</code>")));
    assert!(
        before.contains(&format!("href=\"https://example.com/a/b/blob/{commit}/a/POSTING.cbl#L18-L20\""))
    );
    git("add .");
    git("commit -qm site");
    assert!(site() == before);
    bank.write("c/NIGHTLY.jcl", bank.read("c/NIGHTLY.jcl") + "//* changed\n");
    assert!(!site().contains("commit <code>"));
}

#[test]
#[cfg(unix)]
fn a_reader_finds_their_way_in_a_browser() {
    let Some(mut browser) = browser::Browser::start() else { return };
    let bank = briefs::bank();
    let text = format!(
        "# Credit card work areas\n\n## Purpose\n\n{}## Flow\n\nA zebra crosses. [Terms](glossary.md)\n\n\
         Some accounts are refused (`POSTING.cbl:18-20`). It then runs `GHOST-STEP` twice. All is well.\n\n```mermaid\ngraph TD\nA --> B\n```\n\n{}",
        "Credit has a limit.\n\n".repeat(40),
        "More follows.\n\n".repeat(40),
    );
    let server = ModelServer::start(move |request| match subject(request) {
        "Posting" => Answer::text(&text),
        _ => page(request),
    });
    assert_ran(&generate(&bank, &server, &["--projection", "cobol", "--no-repair"]), 0, "Wrote 3 pages");
    browser.open(&bank.path("docs/cobol/index.html"));
    browser.run(include_str!("checks.js"));
    for (checks, width, media, scheme) in [
        ("onDesktop()", 1280, "screen", "light"),
        ("onPhone()", 390, "screen", "light"),
        ("inDarkMode()", 1280, "screen", "dark"),
        ("onPaper()", 700, "print", "dark"),
    ] {
        browser.emulate(width, media, scheme);
        browser.run(checks);
    }
}
