//! One term of a glossary.

use std::fmt;
use std::str::FromStr;

use crate::base::sign_off::SignOff;
use crate::facts::ComponentId;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub identifier: String,
    pub business_name: String,
    pub definition: String,
    pub category: Category,
    pub confidence: Confidence,
    pub source_files: Vec<String>,
    pub component_ids: Vec<ComponentId>,
    pub status: Status,
    pub synonyms: Vec<String>,
    pub reviewed: Option<SignOff>,
    /// The ontological or semantic category that its definition follows. May be empty.
    pub semantic_category: String,
    pub link: Link,
    /// Keys that we do not know, kept for the next save.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

/// How an entry belongs to a concept. With the default, its business name says which.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// What the concept is known by: as a rule, the identifier of its main spelling.
    pub concept: String,
    /// What this spelling adds to the concept's name: "new", "from", "2".
    pub qualifier: String,
    /// Whether it names one of the concept's values, as an 88 level does, and not the concept.
    pub is_value: bool,
}

impl Link {
    /// The names of the link's keys in JSON and of its columns in a sheet.
    pub(super) const KEYS: [&str; 3] = ["concept", "qualifier", "value_of"];

    /// From the texts under [`Self::KEYS`].
    pub(super) fn from_texts([concept, qualifier, value_of]: [String; 3]) -> Self {
        let is_value = !value_of.is_empty();
        Self { concept: if is_value { value_of } else { concept }, qualifier, is_value }
    }

    pub(super) fn texts(&self) -> [&str; 3] {
        if self.is_value {
            ["", &self.qualifier, &self.concept]
        } else {
            [&self.concept, &self.qualifier, ""]
        }
    }
}

/// What a person types into the term form.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    pub business_name: String,
    pub definition: String,
    pub category: Category,
    pub synonyms: Vec<String>,
    pub semantic_category: String,
}

impl Entry {
    /// A proposed field of which nothing more is known.
    pub fn new(identifier: impl Into<String>, business_name: impl Into<String>) -> Self {
        Self {
            identifier: identifier.into(),
            business_name: business_name.into(),
            definition: String::new(),
            category: Category::Field,
            confidence: Confidence::UNSTATED,
            source_files: Vec::new(),
            component_ids: Vec::new(),
            status: Status::Proposed,
            synonyms: Vec::new(),
            reviewed: None,
            semantic_category: String::new(),
            link: Link::default(),
            extra: serde_json::Map::new(),
        }
    }

    pub fn is_reviewed(&self) -> bool {
        self.status != Status::Proposed
    }

    /// Whether the business name says no more than the identifier, and there is no definition.
    pub fn only_restates(&self) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
        }
        self.definition.trim().is_empty()
            && (self.business_name.trim().is_empty()
                || letters(&self.identifier).eq(letters(&self.business_name)))
    }

    /// The status with its sign-off: "accepted by NAME on 2026-01-31".
    pub fn review_note(&self) -> String {
        match self.reviewed.as_ref().filter(|_| self.is_reviewed()) {
            Some(sign_off) => format!("{} by {sign_off}", self.status.as_str()),
            None => self.status.as_str().to_owned(),
        }
    }

    pub fn wording(&self) -> Wording {
        Wording {
            business_name: self.business_name.clone(),
            definition: self.definition.clone(),
            category: self.category,
            synonyms: self.synonyms.clone(),
            semantic_category: self.semantic_category.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Entity,
    Operation,
    Field,
    Constant,
}

impl Category {
    pub const ALL: [Self; 4] = [Self::Entity, Self::Operation, Self::Field, Self::Constant];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Entity => "entity",
            Self::Operation => "operation",
            Self::Field => "field",
            Self::Constant => "constant",
        }
    }
}

impl FromStr for Category {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|known| known.as_str().eq_ignore_ascii_case(text.trim()));
        known.ok_or_else(|| format!("the category \"{text}\" is not entity, operation, field or constant"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Proposed,
    Accepted,
    Edited,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proposed => "proposed",
            Self::Accepted => "accepted",
            Self::Edited => "edited",
        }
    }
}

impl FromStr for Status {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut all = [Self::Proposed, Self::Accepted, Self::Edited].into_iter();
        let known = all.find(|known| known.as_str().eq_ignore_ascii_case(text.trim()));
        known.ok_or_else(|| format!("the status \"{text}\" is not proposed, accepted or edited"))
    }
}

/// The chance, from 0 to 1, that a reviewer keeps the business name.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Confidence(f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Band {
    Red,
    Yellow,
    Green,
}

impl Confidence {
    pub const CERTAIN: Self = Self(1.0);
    /// For a proposal whose file gives none.
    pub(super) const UNSTATED: Self = Self(0.5);

    /// `None` outside 0 to 1.
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=1.0).contains(&value).then_some(Self(value))
    }

    /// A guess, to two decimals. Only a person's word is certain.
    pub fn estimate(chance: f32) -> Self {
        Self((f64::from(chance.clamp(0.0, 0.99)) * 100.0).round() / 100.0)
    }

    /// What an entry has when its file states no confidence.
    pub(super) fn implied_by(status: Status) -> Self {
        if status == Status::Proposed { Self::UNSTATED } else { Self::CERTAIN }
    }

    pub fn value(self) -> f64 {
        self.0
    }

    pub fn band(self) -> Band {
        match self.0 {
            ..0.5 => Band::Red,
            ..0.8 => Band::Yellow,
            _ => Band::Green,
        }
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.0)
    }
}

/// Reads `0.85`, `0,85` and `85%`.
impl FromStr for Confidence {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().replace(',', ".");
        // Moving the point in the text gives exactly the number that the decimal form gives.
        let number = number.strip_suffix('%').map_or(number.clone(), |share| format!("{}e-2", share.trim()));
        let confidence = number.parse().ok().and_then(Self::new);
        confidence.ok_or_else(|| format!("the confidence {} is not a number from 0 to 1", text.trim()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn confidence_reads_as_spreadsheets_write_it() {
        for text in ["0.57", "0,57", "57%", "57,0 %", " .57", "5.7E-01"] {
            assert_eq!(text.parse(), Ok(Confidence(0.57)), "{text}");
        }
        for text in ["7", "-0.1", "NaN", "high", "101%"] {
            assert!(text.parse::<Confidence>().is_err(), "{text}");
        }
    }

    #[test]
    fn bands_begin_at_their_thresholds() {
        let bands = [0.49, 0.5, 0.79, 0.8].map(|value| Confidence(value).band());
        assert_eq!(bands, [Band::Red, Band::Yellow, Band::Yellow, Band::Green]);
    }

    #[test]
    fn a_name_restates_unless_it_expands_or_defines() {
        assert!(Entry::new("orderId", "Order ID").only_restates());
        assert!(!Entry::new("ordId", "Order ID").only_restates());
        assert!(!Entry { definition: "A request.".into(), ..Entry::new("Order", "Order") }.only_restates());
    }
}
