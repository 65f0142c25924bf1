//! The names that `package.json`, `tsconfig.json` and `jsconfig.json` give to folders and files.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::facts::{Analysis, paths};
use crate::readers::linking::Alias;

/// The most files that one configuration is put together from.
const MOST_EXTENDED: usize = 16;

pub fn aliases(analysis: &Analysis) -> Vec<Alias> {
    let mut configs = Configs { analysis, packages: FxHashMap::default() };
    let mut aliases = Vec::new();
    for path in analysis.other_files.iter().filter(|path| paths::name(path) == "package.json") {
        let (package, folder) = (configs.json(path), paths::folder(path));
        if let Some(name) = package["name"].as_str() {
            let targets = ["src", "", "lib"].into_iter().chain(package["main"].as_str());
            aliases.extend(targets.filter_map(|it| Some(Alias::everywhere(name, &paths::join(folder, it)?))));
            configs.packages.insert(name.to_owned(), folder);
        }
        for (name, target) in package["imports"].as_object().into_iter().flatten() {
            let target = target.as_str().or(target["default"].as_str());
            aliases.extend(target.and_then(|target| alias(name, paths::join(folder, target)?, folder)));
        }
    }
    let is_config = |path: &&String| {
        let name = paths::name(path);
        (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
    };
    let mut seen = FxHashSet::default();
    for path in analysis.other_files.iter().filter(is_config) {
        let (config, folder) = (configs.json(path), paths::folder(path));
        // A reference to a file divides this folder's code; one to a folder is another project.
        let references = config["references"].as_array().into_iter().flatten();
        let referred = references.filter_map(|it| paths::join(folder, it["path"].as_str()?));
        for path in referred.filter(|path| path.ends_with(".json")).chain([path.clone()]) {
            if seen.insert((path.clone(), folder)) {
                aliases.extend(configs.configured(&path, folder));
            }
        }
    }
    aliases
}

fn alias(name: &str, target: String, within: &str) -> Option<Alias> {
    let target = paths::join(target.split('*').next()?, "")?;
    Some(Alias {
        name: name.split('*').next()?.trim_end_matches('/').to_owned(),
        target,
        within: within.to_owned(),
    })
}

struct Configs<'a> {
    analysis: &'a Analysis,
    /// The folder of each package of the workspace.
    packages: FxHashMap<String, &'a str>,
}

impl Configs<'_> {
    /// These files allow comments and trailing commas. One that is absent or broken says nothing.
    fn json(&self, path: &str) -> Value {
        let text = self.analysis.unmasked_other(path).filter(|text| !is_too_deep(text));
        text.and_then(|text| json5::from_str(text).ok()).unwrap_or_default()
    }

    /// The aliases that the configuration at `path` gives to the code in the folder `within`.
    fn configured(&self, path: &str, within: &str) -> Vec<Alias> {
        let chain = self.chain(path);
        let option = |key: &str| {
            let mut values =
                chain.iter().map(|(path, config)| (paths::folder(path), &config["compilerOptions"][key]));
            values.find(|(_, value)| !value.is_null())
        };
        let resolve = |folder: &str, target: &str| match target.strip_prefix("${configDir}") {
            Some(rest) => paths::join(paths::folder(path), rest),
            None => paths::join(folder, target),
        };
        let base = option("baseUrl").and_then(|(folder, base)| resolve(folder, base.as_str()?));
        let mut aliases = Vec::new();
        if let Some((folder, Value::Object(patterns))) = option("paths") {
            for (name, targets) in patterns {
                let targets = targets.as_array().into_iter().flatten().filter_map(Value::as_str);
                let targets = targets.filter_map(|target| resolve(base.as_deref().unwrap_or(folder), target));
                aliases.extend(targets.filter_map(|target| alias(name, target, within)));
            }
        }
        aliases.extend(base.and_then(|base| alias("", base, within)));
        aliases
    }

    /// A configuration and those that it extends, each before those that it overrides.
    fn chain(&self, path: &str) -> Vec<(String, Value)> {
        let (mut chain, mut waiting) = (Vec::new(), vec![path.to_owned()]);
        while let Some(path) = waiting.pop().filter(|_| chain.len() < MOST_EXTENDED) {
            let config = self.json(&path);
            let extended =
                config["extends"].as_array().map_or(std::slice::from_ref(&config["extends"]), Vec::as_slice);
            waiting.extend(extended.iter().filter_map(|it| self.locate(paths::folder(&path), it.as_str()?)));
            chain.push((path, config));
        }
        chain
    }

    /// The file that `extends` names, by a relative path or through a package of the workspace.
    fn locate(&self, folder: &str, extended: &str) -> Option<String> {
        let path = if extended.starts_with('.') {
            paths::join(folder, extended)?
        } else {
            let name = std::iter::once(extended)
                .chain(paths::ancestors(extended))
                .find(|it| self.packages.contains_key(*it))?;
            paths::join(self.packages[name], &extended[name.len()..])?
        };
        let spellings = [path.clone(), format!("{path}.json"), paths::join(&path, "tsconfig.json")?];
        spellings.into_iter().find(|path| self.analysis.unmasked_other(path).is_some())
    }
}

/// The JSON5 parser recurses with no limit of its own.
fn is_too_deep(json: &str) -> bool {
    const MAX_DEPTH: usize = 128;
    let mut depth = 0_usize;
    json.bytes().any(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_DEPTH
    })
}
