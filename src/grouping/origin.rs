//! How a component came to be in its module.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::weights;
use crate::facts::ComponentId;

/// A component that has none was put there by the first guess, a pattern or a loaded tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// A person placed or confirmed it. Nothing moves it but a person.
    ByHand,
    /// It was placed from examples, and nobody has looked at it.
    #[serde(untagged)]
    Unconfirmed { confidence: Chance, reason: String },
}

/// `placed` in the file.
pub type Origins = BTreeMap<ComponentId, Origin>;

/// The chance that a placement is right, in hundredths. The file has it from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Chance(u8);

impl Chance {
    pub const CERTAIN: Self = Self(100);

    pub fn share(self) -> f32 {
        f32::from(self.0) / 100.0
    }

    pub fn is_sure(self) -> bool {
        self.share() >= weights::SURE
    }
}

impl From<f64> for Chance {
    fn from(share: f64) -> Self {
        Self((share.clamp(0.0, 1.0) * 100.0).round() as u8)
    }
}

impl From<Chance> for f64 {
    fn from(chance: Chance) -> Self {
        Self::from(chance.0) / 100.0
    }
}

impl std::fmt::Display for Chance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}%", self.0)
    }
}
