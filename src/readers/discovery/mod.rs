//! Which files there are to read: the walk, ignore files, the user's patterns, and what a path or a
//! header says about a file being generated, vendored or a test.

mod ignore_rules;
pub mod origin;
mod patterns;
mod walk;

use std::path::Path;

use self::patterns::Patterns;
use super::{Options, languages, mainframe, plain};
use crate::facts::{Skipped, paths};

/// What a source folder holds. Every list is sorted.
#[derive(Debug, Default)]
pub struct Listing {
    /// Files that may be source.
    pub candidates: Vec<Candidate>,
    pub other_files: Vec<String>,
    pub build_units: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Candidate {
    pub path: String,
    pub is_vendored: bool,
    /// Whether the user asked for it even if it is generated or vendored.
    pub is_wanted: bool,
}

pub fn list(root: &Path, options: &Options) -> anyhow::Result<Listing> {
    let include = Patterns::new("--include", &options.include, root)?;
    let exclude = Patterns::new("--exclude", &options.exclude, root)?;
    let mut found = walk::walk(root, &exclude)?;
    found.files.sort_unstable();
    found.skipped.retain(|skipped| include.is_empty() || include.matches(&skipped.path));
    let mut listing = Listing { skipped: found.skipped, ..Listing::default() };
    let build_files = found.files.iter().filter(|path| is_build_file(path));
    listing.build_units = build_files.map(|path| paths::folder(path).to_owned()).collect();
    listing.build_units.sort_unstable();
    listing.build_units.dedup();
    let all_units = listing.build_units.clone();
    listing.build_units.retain(|unit| !origin::is_vendored(&format!("{unit}/"), &all_units));

    for path in found.files {
        let is_included = include.is_empty() || include.matches(&path);
        let is_wanted = options.keep_generated || include.singles_out(&path);
        let is_vendored = origin::is_vendored(&path, &all_units);
        if holds_secrets(&path) {
            let reason = "left out because files of this kind hold secrets".to_owned();
            listing.skipped.extend(is_included.then_some(Skipped { path, reason }));
        } else if paths::name(&path).starts_with('.') {
            continue;
        } else if languages::has_source_extension(&path) || mainframe::Language::may_be(&path) {
            listing.candidates.extend(is_included.then_some(Candidate { path, is_vendored, is_wanted }));
        } else if is_included
            && (is_wanted || !is_vendored)
            && (plain::may_be(&path) || languages::by_extension(&path).next().is_some())
        {
            listing.candidates.push(Candidate { path, is_vendored, is_wanted });
        } else if (is_included || include.chooses_languages()) && (is_wanted || !is_vendored) {
            listing.other_files.push(path);
        }
    }
    listing.warnings = include.unused().chain(exclude.unused()).collect();
    Ok(listing)
}

pub fn is_build_file(path: &str) -> bool {
    const NAMES: &str = "pom.xml build.gradle build.gradle.kts build.xml build.sbt Cargo.toml go.mod package.json \
        pyproject.toml setup.py composer.json Gemfile CMakeLists.txt meson.build Makefile.am";
    NAMES.split(' ').any(|name| name == paths::name(path))
        || matches!(paths::extension(path), "csproj" | "vcxproj" | "gemspec")
}

fn holds_secrets(path: &str) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    let is_dotenv = name == ".env" || name.starts_with(".env.") || name.ends_with(".env");
    is_dotenv
        || matches!(
            &*name,
            "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519" | ".netrc" | ".pgpass" | ".htpasswd"
        )
        || matches!(paths::extension(&name), "pem" | "key" | "p12" | "pfx" | "jks" | "keystore" | "ppk")
}
