//! Themes: a flat table of roles, so that no drawing code names a colour.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use ratatui::style::{Color, Modifier, Style};
use toml::Spanned;

use crate::base::files::{self, FileError, UserFolder};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");

macro_rules! roles {
    ($($role:ident),*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Theme { $(pub $role: Style),* }

        impl Theme {
            const ROLES: &[&str] = &[$(stringify!($role)),*];

            fn role(&mut self, name: &str) -> Option<&mut Style> {
                match name {
                    $(stringify!($role) => Some(&mut self.$role),)*
                    _ => None,
                }
            }
        }
    };
}

roles! {
    text, muted, accent, heading, border, border_focused, bar, dialog, field, key, selected,
    selected_unfocused, marked, matched, rejected, good, warning, error, fault, added, added_word,
    removed, removed_word
}

impl Theme {
    /// The theme of this name or file, or the default. `NO_COLOR` overrides both.
    pub fn load(name: Option<&str>) -> Result<Self> {
        let theme = Self::find(name.unwrap_or("dark"))?;
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            return Self::built_in("no-color");
        }
        let true_colour =
            cfg!(windows) || matches!(env::var("COLORTERM").as_deref(), Ok("truecolor" | "24bit"));
        Ok(if true_colour { theme } else { theme.in_256_colours() })
    }

    /// The built-in themes and the user's, sorted.
    pub fn names() -> Vec<String> {
        let users =
            user_folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let paths =
            BUILT_IN.files().map(|file| file.path().to_owned()).chain(users.map(|entry| entry.path()));
        let mut names: Vec<String> = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
            .collect();
        names.sort();
        names.dedup();
        names
    }

    fn find(name: &str) -> Result<Self> {
        let in_user_folder = user_folder().map(|folder| folder.join(format!("{name}.toml")));
        // A bare name is never a file in the current folder, which may be someone else's repository.
        let as_path = name.contains(|c| c == '.' || std::path::is_separator(c)).then(|| PathBuf::from(name));
        match [as_path, in_user_folder].into_iter().flatten().find(|path| path.is_file()) {
            Some(path) => Self::parse(&path, &files::read_text(&path)?, Self::built_in("dark")?),
            None => Self::built_in(name),
        }
    }

    fn built_in(name: &str) -> Result<Self> {
        let Some(file) = BUILT_IN.get_file(format!("{name}.toml")) else {
            bail!("there is no theme \"{name}\". Choose {}, or name a theme file.", Self::names().join(", "));
        };
        Self::parse(file.path(), file.contents_utf8().unwrap_or_default(), Self::default())
    }

    /// Roles that the file leaves out come from the built-in that its `base` names, or from `fallback`.
    fn parse(path: &Path, text: &str, fallback: Self) -> Result<Self> {
        let mut roles: BTreeMap<String, Spanned<String>> = files::parse_toml(path, text)?;
        let mut theme = roles.remove("base").map_or(Ok(fallback), |base| Self::built_in(base.get_ref()))?;
        for (name, value) in roles {
            let line = text[..value.span().start].matches('\n').count() + 1;
            let error = |cause: String, fix: &str| FileError::new(path, cause, fix).at_line(line);
            let role = theme.role(&name).ok_or_else(|| {
                error(format!("\"{name}\" is not a role"), &format!("Use one of {}.", Self::ROLES.join(", ")))
            })?;
            *role = parse_style(value.get_ref()).map_err(|word| {
                error(
                    format!("\"{word}\" is not a colour"),
                    "Write a style such as \"#ffcc00 on blue bold\".",
                )
            })?;
        }
        Ok(theme)
    }

    fn in_256_colours(mut self) -> Self {
        for name in Self::ROLES {
            if let Some(style) = self.role(name) {
                (style.fg, style.bg) = (style.fg.map(nearest_of_256), style.bg.map(nearest_of_256));
            }
        }
        self
    }
}

fn user_folder() -> Option<PathBuf> {
    Some(UserFolder::Config.path()?.join("themes"))
}

/// Fails with the word that it cannot read.
fn parse_style(text: &str) -> Result<Style, &str> {
    let colour = |word| if word == "default" { Ok(Color::Reset) } else { str::parse(word).map_err(|_| word) };
    let mut style = Style::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "bold" => style.add_modifier(Modifier::BOLD),
            "dim" => style.add_modifier(Modifier::DIM),
            "italic" => style.add_modifier(Modifier::ITALIC),
            "underline" => style.add_modifier(Modifier::UNDERLINED),
            "reverse" => style.add_modifier(Modifier::REVERSED),
            "strike" => style.add_modifier(Modifier::CROSSED_OUT),
            "on" => style.bg(colour(words.next().unwrap_or(word))?),
            _ => style.fg(colour(word)?),
        };
    }
    Ok(style)
}

/// A near-grey goes to the grey ramp and any other colour to the 6×6×6 cube, keeping its strongest
/// channel lit, so that the dark tints behind a diff stay red and green.
fn nearest_of_256(colour: Color) -> Color {
    const STEPS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let Color::Rgb(red, green, blue) = colour else { return colour };
    let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
    if high - low < 21 || (blue == high && high - low < 30) {
        return Color::Indexed(match low.midpoint(high) {
            0..4 => 16,
            247.. => 231,
            grey => 232 + ((grey - 3) / 10).min(23),
        });
    }
    let step = |value: u8| {
        let nearest = (0..6).min_by_key(|&step| STEPS[usize::from(step)].abs_diff(value)).unwrap_or(0);
        match value {
            _ if value == high => nearest.max(1),
            _ if high > 235 => nearest.min(4),
            _ => nearest,
        }
    };
    Color::Indexed(16 + 36 * step(red) + 6 * step(green) + step(blue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_sets_every_role() {
        for file in BUILT_IN.files() {
            let text = file.contents_utf8().unwrap();
            Theme::parse(file.path(), text, Theme::default()).unwrap();
            assert_eq!(text.parse::<toml::Table>().unwrap().len(), Theme::ROLES.len(), "{:?}", file.path());
        }
    }

    #[test]
    fn a_user_theme_builds_on_its_base() {
        let text = "base = \"light\"\nkey = \"red on #010203 bold\"";
        let theme = Theme::parse(Path::new("mine.toml"), text, Theme::default()).unwrap();
        assert_eq!(theme.key, Style::new().red().bg(Color::Rgb(1, 2, 3)).bold());
        assert_eq!(theme.text, Theme::built_in("light").unwrap().text);
    }

    #[test]
    fn a_bad_colour_is_named_with_its_line() {
        let error = Theme::parse(Path::new("mine.toml"), "\nkey = \"bleu\"", Theme::default()).unwrap_err();
        assert!(error.to_string().starts_with("mine.toml, line 2: \"bleu\" is not a colour."), "{error}");
    }

    #[test]
    fn diff_tints_stay_apart_in_256_colours() {
        for name in ["dark", "light"] {
            let theme = Theme::built_in(name).unwrap().in_256_colours();
            let tints = [theme.text, theme.added, theme.added_word, theme.removed, theme.removed_word];
            let distinct: std::collections::HashSet<_> = tints.iter().map(|style| style.bg).collect();
            assert_eq!(distinct.len(), tints.len(), "{name}: {tints:?}");
        }
    }
}
