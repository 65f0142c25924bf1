//! A term's fingerprint: how the code declares it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::sketch::stable_hash;
use crate::facts::Analysis;
use crate::glossary::{self, Site};

/// A term's most telling declarations, as `owner:text` hashes with spaces between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Declared(String);

/// Every declaration by its name, so that a whole glossary costs one pass over the code.
pub struct Declarations<'a> {
    analysis: &'a Analysis,
    by_name: FxHashMap<&'a str, Vec<Site>>,
}

impl<'a> Declarations<'a> {
    const MAX_PLACES: usize = 4;

    pub fn of(analysis: &'a Analysis) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for component in analysis.indices() {
            let members = (0..analysis[component].declared.members.len() as u32).map(Some);
            for site in members.chain([None]).map(|member| Site { component, member }) {
                by_name.entry(site.name(analysis)).or_default().push(site);
            }
        }
        Self { analysis, by_name }
    }

    /// `None` for a term that nothing declares, such as a phrase.
    pub fn fingerprint(&self, identifier: &str) -> Option<Declared> {
        let mut sites = self.sites(identifier);
        sites.sort_by_cached_key(|site| site.precedence(self.analysis));
        let mut places: Vec<_> =
            sites.iter().take(Self::MAX_PLACES).map(|&site| self.hashes(site).join(":")).collect();
        places.sort();
        places.dedup();
        (!places.is_empty()).then(|| Declared(places.join(" ")))
    }

    /// False if one of its owners now declares it differently, or no declaration is left as it
    /// was. Another class that takes up the same name, or drops it, changes nothing.
    pub fn still_hold(&self, identifier: &str, declared: &Declared) -> bool {
        let now: Vec<_> = self.sites(identifier).into_iter().map(|site| self.hashes(site)).collect();
        let mut before = declared.0.split(' ').filter_map(|place| place.split_once(':'));
        let is_changed = |(owner, text): (&str, &str)| {
            now.iter().any(|place| place[0] == owner) && !now.iter().any(|place| *place == [owner, text])
        };
        !before.clone().any(is_changed) && before.any(|(_, text)| now.iter().any(|place| place[1] == text))
    }

    /// Qualified identifiers, and those in another case, take the slower look-up.
    fn sites(&self, identifier: &str) -> Vec<Site> {
        self.by_name.get(identifier).cloned().unwrap_or_else(|| glossary::sites(self.analysis, identifier))
    }

    fn hashes(&self, site: Site) -> [String; 2] {
        let declaration = glossary::declaration(self.analysis, site);
        let owner = &self.analysis[site.component].declared.name;
        let text = format!("{} {}", declaration.type_name, declaration.text);
        [owner.as_str(), &text].map(|text| format!("{:08x}", stable_hash(text) as u32))
    }
}
