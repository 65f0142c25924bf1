//! Counts what a job uses, and holds it to its budget.

use std::fmt;

use super::ModelError;
use crate::base::text::{counted, short_number};

/// What Anthropic charges for its prompt cache, as a share of the price of input.
const CACHE_READ_RATE: f64 = 0.1;
const CACHE_WRITE_RATE: f64 = 1.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub calls: usize,
    /// Requests that the cache answered, at no cost.
    pub cached: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// The input tokens that Anthropic read from its prompt cache, and those that it wrote there.
    pub cache_read_tokens: usize,
    pub cache_write_tokens: usize,
}

/// Per million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
    pub currency: Currency,
}

/// A code of three letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Currency([u8; 3]);

impl Default for Currency {
    /// Providers list their prices in it.
    fn default() -> Self {
        Self(*b"USD")
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        let letters = <[u8; 3]>::try_from(code.to_ascii_uppercase().as_bytes()).ok();
        let letters = letters.filter(|letters| letters.iter().all(u8::is_ascii_uppercase));
        letters.map(Self).ok_or("a currency is three letters, such as EUR")
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}

impl Usage {
    pub fn of_call(input_tokens: usize, output_tokens: usize) -> Self {
        Self { calls: 1, input_tokens, output_tokens, ..Self::default() }
    }
}

impl Prices {
    pub fn cost(self, usage: &Usage) -> f64 {
        let input = usage.input_tokens as f64
            + usage.cache_read_tokens as f64 * (CACHE_READ_RATE - 1.0)
            + usage.cache_write_tokens as f64 * (CACHE_WRITE_RATE - 1.0);
        (input * self.input + usage.output_tokens as f64 * self.output) / 1e6
    }

    /// A small cost gets more places, so that it does not read as none.
    pub fn shown_cost(self, usage: &Usage) -> String {
        let cost = self.cost(usage);
        format!("{cost:.places$} {}", self.currency, places = if cost > 0.0 && cost < 0.1 { 4 } else { 2 })
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.cached += other.cached;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.cache_read_tokens += other.cache_read_tokens;
        self.cache_write_tokens += other.cache_write_tokens;
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (input, output) = (short_number(self.input_tokens), short_number(self.output_tokens));
        write!(f, "{}, {input} tokens in, {output} out", counted(self.calls, "call"))?;
        if self.cached > 0 {
            write!(f, ", {} from the cache", counted(self.cached, "reply"))?;
        }
        Ok(())
    }
}

#[derive(Debug, Default)]
pub struct Meter {
    pub usage: Usage,
    budget: Option<usize>,
    /// The tokens of finished calls, and the prompts of those under way.
    committed: usize,
}

impl Meter {
    pub fn new(budget: Option<usize>) -> Self {
        Self { budget, ..Self::default() }
    }

    /// Sets a prompt's tokens aside before it is sent, if the budget has room.
    pub fn reserve(&mut self, prompt_tokens: usize) -> Result<(), ModelError> {
        if let Some(budget) = self.budget.filter(|budget| self.committed + prompt_tokens > *budget) {
            return Err(ModelError::Stopped(format!(
                "the budget of {budget} tokens has no room for the next request, of {prompt_tokens}. \
                 Run again to go on, or raise --budget-tokens"
            )));
        }
        self.committed += prompt_tokens;
        Ok(())
    }

    /// Settles a reservation. A server that counts less than we do earns no extra room.
    pub fn settle(&mut self, reserved: usize, used: Option<Usage>) {
        self.committed -= reserved;
        if let Some(used) = used {
            self.committed += used.input_tokens.max(reserved) + used.output_tokens;
            self.usage += used;
        }
    }
}
