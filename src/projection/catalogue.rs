//! Where projections are found: a path, the repository, the user's config folder, the built-ins.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};

use super::Projection;
use crate::base::files::{Boundary, UserFolder, read_text};

/// The project's `projections/` folder: the built-ins, the templates and the rules.
pub static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/projections");

const BUILT_IN: [&str; 5] = ["developer", "business", "ejb-migration", "natural-transpiled", "cobol"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn(&'static str),
    File(PathBuf),
}

/// A projection file, under the name that finds it.
#[derive(Clone, Debug)]
pub struct Listed {
    pub name: String,
    pub origin: Origin,
}

impl Origin {
    /// The file's path, or only its name for a built-in.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::BuiltIn(name) => format!("{name}.toml").into(),
            Self::File(path) => path.clone(),
        }
    }

    pub fn text(&self) -> Result<String> {
        match self {
            Self::BuiltIn(_) => {
                let text = SHIPPED.get_file(self.path()).and_then(|file| file.contents_utf8());
                Ok(text.expect("every built-in is shipped").replace("\r\n", "\n"))
            }
            Self::File(path) => Ok(read_text(path)?),
        }
    }

    /// The projection, for the source folder `root`. One of the repository's own cannot bring in
    /// a file from outside it.
    pub fn load(&self, root: &Path) -> Result<Projection> {
        let Self::File(file) = self else { return Projection::parse(&self.path(), &self.text()?) };
        let boundary = Boundary::around(root);
        boundary.check_links(file)?;
        let mut projection = Projection::parse(file, &self.text()?)?;
        projection.glossary_path = projection.glossary_path.map(|path| root.join(path));
        if let Some(glossary) = projection.glossary_path.as_ref().filter(|_| boundary.contains(file)) {
            let fix = "Copy it there, or remove `glossary_path` and pass it as --load-glossary.";
            boundary.check_inside(glossary, fix).with_context(|| file.display().to_string())?;
        }
        Ok(projection)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(_) => f.write_str("built in"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// The projections that a name finds from `root`: the built-ins in their order, each replaced by
/// any file that overrides it, then the others.
pub fn list(root: &Path) -> Vec<Listed> {
    let mut listed =
        Vec::from(BUILT_IN.map(|name| Listed { name: name.to_owned(), origin: Origin::BuiltIn(name) }));
    let folders = [Some(root.join(".codebrief")), Some(root.join(".codewiki")), UserFolder::Config.path()];
    for found in folders.into_iter().flatten().rev().flat_map(|folder| files_in(&folder.join("projections")))
    {
        match listed.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&found.name)) {
            Some(overridden) => *overridden = found,
            None => listed.push(found),
        }
    }
    listed
}

/// Sorted, so that `a.toml` comes after `a.json` and overrides it.
fn files_in(folder: &Path) -> Vec<Listed> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    let listed = |path: PathBuf| {
        let extension = path.extension()?.to_ascii_lowercase();
        let name = path.file_stem()?.to_str()?.to_owned();
        (extension == "toml" || extension == "json").then_some(Listed { name, origin: Origin::File(path) })
    };
    paths.into_iter().filter_map(listed).collect()
}

/// The file that a path or a name stands for.
pub fn locate(name_or_path: &str, root: &Path) -> Result<Origin> {
    if let Some(path) = [name_or_path.into(), root.join(name_or_path)].into_iter().find(|path| path.is_file())
    {
        return Ok(Origin::File(path));
    }
    locate_by_name(name_or_path, root)
}

/// A file in one of the folders answers to its own name first, and then to the `name` inside it.
fn locate_by_name(name_or_path: &str, root: &Path) -> Result<Origin> {
    let listed = list(root);
    let by_file = listed.iter().find(|listed| listed.name.eq_ignore_ascii_case(name_or_path));
    let names_itself = |listed: &&Listed| listed.origin.load(root).is_ok_and(|it| it.name == name_or_path);
    match by_file.or_else(|| listed.iter().find(names_itself)) {
        Some(found) => Ok(found.origin.clone()),
        None => {
            let names: Vec<_> = listed.into_iter().map(|listed| listed.name).collect();
            bail!(
                "there is no projection or file \"{name_or_path}\". Choose one of {}, or give the path \
                 of a TOML or JSON file.",
                names.join(", ")
            )
        }
    }
}

impl Projection {
    /// Finds a projection by path or by name, for the source folder `root`.
    pub fn find(name_or_path: &str, root: &Path) -> Result<Self> {
        locate(name_or_path, root)?.load(root)
    }

    /// As [`Self::find`], for the `projection` key of the session in `folder`. A path must stay
    /// in the session's repository, `own`, or in that of the source.
    pub fn find_for_session(name_or_path: &str, folder: &Path, own: &Boundary, root: &Path) -> Result<Self> {
        let mut paths = [folder, root].into_iter().map(|base| base.join(name_or_path));
        let Some(path) = paths.find(|path| path.is_file()) else {
            return locate_by_name(name_or_path, root)?.load(root);
        };
        if !own.contains(&path) {
            let fix = "Remove `projection` from session.toml, and save with --projection to copy it in.";
            Boundary::around(root).check_inside(&path, fix)?;
        }
        Origin::File(path).load(root)
    }

    /// The built-in of this name as shipped, whatever overrides it.
    pub fn built_in(name: &str) -> Option<Self> {
        let name = BUILT_IN.into_iter().find(|built_in| *built_in == name)?;
        Some(Origin::BuiltIn(name).load(Path::new("")).expect("the built-ins are valid"))
    }

    /// Whether this is a built-in as shipped. A session names those, and carries a copy of any other.
    pub fn is_built_in(&self) -> bool {
        Self::built_in(&self.name).is_some_and(|shipped| shipped == *self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::projection::GroupingStyle;

    #[test]
    fn the_built_ins_load_under_their_own_names() {
        let built_ins = BUILT_IN.map(|name| Projection::built_in(name).unwrap());
        assert!(built_ins.iter().all(Projection::is_built_in));
        let by_business =
            built_ins.iter().filter(|projection| projection.grouping == GroupingStyle::Business);
        assert_eq!(by_business.map(|projection| &projection.name).collect::<Vec<_>>(), ["business", "cobol"]);
    }

    #[test]
    fn the_nearest_folder_wins_and_a_glossary_is_found_beside_its_projection() {
        let folder = crate::fixtures::folder(&[
            (".codewiki/projections/cobol.json", r#"{"name":"cobol","audience":"far"}"#),
            (".codebrief/projections/cobol.toml", "name='cobol'\naudience='near'\nglossary_path='terms.csv'"),
            (".codebrief/projections/terms.csv", ""),
        ]);
        let projection = Projection::find("cobol", folder.path()).unwrap();
        assert_eq!(projection.audience, "near");
        assert!(!projection.is_built_in());
        assert!(projection.glossary_path.unwrap().is_file());
    }
}
