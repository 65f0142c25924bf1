//! The dependencies that a Java EE container makes by name: annotations, deployment descriptors and pages.
//!
//! Beans and the URLs of Struts actions are entered in registries, which are scopes that any file can
//! look into. A link to a servlet or a controller is matched later, in `frameworks::jvm::links`.

pub mod annotations;
pub mod descriptors;
pub mod pages;

use super::linking::Project;
use crate::facts::paths;

const BEANS: &str = "#bean";
pub const URLS: &str = "#url";

const PAGE_EXTENSIONS: [&str; 6] = ["jsp", "jspf", "jspx", "xhtml", "tag", "tagx"];

/// The page that a link means. JSF serves `order.xhtml` as `order.faces`, `order.jsf` or `order`.
pub fn locate_page(project: &Project<'_>, from: &str, link: &str) -> Option<String> {
    let link = link.trim_start_matches("/faces");
    let stem = paths::without_extension(link);
    match paths::extension(link) {
        "" | "faces" | "jsf" => {
            ["xhtml", "jsp"].iter().find_map(|it| project.search(from, &format!("{stem}.{it}")))
        }
        _ => project.search(from, link),
    }
}

/// A link without its query and without the expression that may give its context path.
fn link_path(link: &str) -> &str {
    let path = link.split('?').next().unwrap_or_default();
    path.rsplit(['}', '>']).next().unwrap_or_default().trim()
}

fn is_page(path: &str) -> bool {
    let extension = paths::extension(path);
    (PAGE_EXTENSIONS.contains(&extension) || matches!(extension, "faces" | "jsf"))
        && !path.contains([' ', ':', '*'])
}

/// The form in which a servlet's pattern and a link to it meet.
pub fn url_key(url: &str) -> &str {
    let url = url.trim_start_matches(['.', '/']).trim_end_matches(['*', '/']);
    url.trim_end_matches(".do").trim_end_matches(".action")
}

/// `OrderBean` is the bean `orderBean`, and `getTotal` reads the property `total`.
fn decapitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
