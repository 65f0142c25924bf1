//! Keys, and the map from keys to actions.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::actions::{ACTIONS, Action, Pane};

/// Shift is part of the character, so only Ctrl and Alt count as modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

/// The name in the config file, and the label on the screen.
const NAMED: &[(KeyCode, &str, &str)] = &[
    (KeyCode::Char(' '), "space", "Space"),
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::BackTab, "backtab", "Shift-Tab"),
    (KeyCode::Backspace, "backspace", "Backspace"),
    (KeyCode::Delete, "delete", "Del"),
    (KeyCode::Insert, "insert", "Ins"),
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::PageUp, "pageup", "PgUp"),
    (KeyCode::PageDown, "pagedown", "PgDn"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
];

impl Key {
    pub fn is_ctrl(self, letter: char) -> bool {
        self == Self { code: KeyCode::Char(letter), modifiers: KeyModifiers::CONTROL }
    }
}

impl From<KeyCode> for Key {
    fn from(code: KeyCode) -> Self {
        Self { code, modifiers: KeyModifiers::NONE }
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let both = KeyModifiers::CONTROL | KeyModifiers::ALT;
        // Windows reports AltGr, which many layouts need for `]` and `}`, as Ctrl with Alt.
        let modifiers =
            if event.modifiers.contains(both) { KeyModifiers::NONE } else { event.modifiers & both };
        let key = Self { code: event.code, modifiers };
        // Enter arrives as a line feed when it was typed before the workbench took the terminal.
        if key.is_ctrl('j') { KeyCode::Enter.into() } else { key }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        for (prefix, modifiers) in [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT)] {
            if let Some(rest) = lower.strip_prefix(prefix) {
                return Ok(Self { modifiers, ..rest.parse()? });
            }
        }
        let named = NAMED.iter().find(|(_, name, _)| *name == lower).map(|(code, ..)| *code);
        let function = || lower.strip_prefix('f')?.parse().ok().map(KeyCode::F);
        let code = text.parse().ok().map(KeyCode::Char).or(named).or_else(function);
        code.map(Self::from).ok_or_else(|| format!("\"{text}\" is not a key"))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match (NAMED.iter().find(|(code, ..)| *code == self.code), self.code) {
            (Some((.., label)), _) => (*label).to_owned(),
            (None, KeyCode::Char(letter)) if !self.modifiers.is_empty() => letter.to_uppercase().to_string(),
            (None, code) => code.to_string(),
        };
        match self.modifiers {
            KeyModifiers::CONTROL => write!(f, "Ctrl-{label}"),
            KeyModifiers::ALT => write!(f, "Alt-{label}"),
            _ => f.write_str(&label),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Keymap(Vec<(Key, Action)>);

impl Default for Keymap {
    fn default() -> Self {
        let bindings = ACTIONS.iter().flat_map(|spec| {
            spec.keys
                .split_whitespace()
                .map(|key| (key.parse().expect("default keys are valid"), spec.action))
        });
        Self(bindings.collect())
    }
}

impl Keymap {
    /// The defaults, with each action in `chosen` on those keys in place of its own. A chosen key
    /// stops doing what it did by default.
    pub fn with(chosen: &BTreeMap<String, Vec<String>>) -> Result<Self, String> {
        let mut bindings = Vec::new();
        for (name, keys) in chosen {
            let spec = ACTIONS.iter().find(|spec| spec.name == name);
            let action = spec.ok_or_else(|| format!("\"{name}\" is not an action"))?.action;
            for key in keys {
                let binding = (key.parse()?, action);
                if let Some((_, other)) = bindings.iter().find(|other| clash(**other, binding)) {
                    return Err(format!("\"{key}\" is given to both {} and {name}", other.spec().name));
                }
                bindings.push(binding);
            }
        }
        let mut defaults = Self::default().0;
        defaults.retain(|default| {
            !chosen.contains_key(default.1.spec().name)
                && !bindings.iter().any(|chosen| clash(*chosen, *default))
        });
        Ok(Self([bindings, defaults].concat()))
    }

    pub fn action(&self, key: Key, focus: Pane) -> Option<Action> {
        let works = |action: Action| action.spec().group.pane().is_none_or(|pane| pane == focus);
        self.0.iter().find(|(bound, action)| *bound == key && works(*action)).map(|(_, action)| *action)
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |(_, bound)| *bound == action).map(|(key, _)| *key)
    }

    /// How a message tells the user to reach an action: by its key, or through the palette.
    pub fn label(&self, action: Action) -> String {
        self.keys(action).next().map_or_else(|| format!(":{}", action.spec().name), |key| key.to_string())
    }
}

fn clash((key, action): (Key, Action), (other_key, other): (Key, Action)) -> bool {
    let panes = action.spec().group.pane().zip(other.spec().group.pane());
    key == other_key && panes.is_none_or(|(one, other)| one == other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keymap(chosen: &[(&str, &str)]) -> Result<Keymap, String> {
        Keymap::with(&chosen.iter().map(|(name, key)| (name.to_string(), vec![key.to_string()])).collect())
    }

    #[test]
    fn no_default_keys_clash() {
        let bindings = Keymap::default().0;
        for (index, binding) in bindings.iter().enumerate() {
            assert!(!bindings[..index].iter().any(|other| clash(*other, *binding)), "{binding:?}");
        }
    }

    #[test]
    fn a_chosen_key_replaces_the_default_and_takes_the_key_over() {
        let keymap = keymap(&[("save", "m")]).unwrap();
        let action = |key: &str| keymap.action(key.parse().unwrap(), Pane::Modules);
        assert_eq!((action("m"), action("s")), (Some(Action::Save), None));
        assert_eq!(keymap.label(Action::Move), ":move");
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(keymap(&[("safe", "s")]).unwrap_err(), "\"safe\" is not an action");
        assert_eq!(keymap(&[("save", "super")]).unwrap_err(), "\"super\" is not a key");
        assert_eq!(
            keymap(&[("save", "f2"), ("move", "F2")]).unwrap_err(),
            "\"f2\" is given to both move and save"
        );
    }
}
