//! `index.html`.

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
    let sources: Vec<_> = html.split(" src=\"").skip(1).map(|rest| &rest[..18]).collect();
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
