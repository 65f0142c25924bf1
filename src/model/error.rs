//! Why a request gave no usable reply.

/// Each variant calls for another response. No message holds a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("cancelled")]
    Cancelled,
    /// No other request can succeed either: a wrong key, no money, no server, a spent budget.
    #[error("{0}")]
    Stopped(String),
    #[error(
        "the prompt is too long for the model: {0}. Lower --max-token-per-module, or give the model a larger context"
    )]
    Overflow(String),
    #[error("the server takes no tools: {0}")]
    NoTools(String),
    /// Holds the text that came before the limit.
    #[error("the reply was cut off at the length limit. Raise --max-tokens")]
    CutOff(String),
    #[error("the model's reply was empty. Try again, or choose another model")]
    Empty,
    #[error("the reply ended before it was finished: {0}. Try again, or choose another model")]
    Interrupted(String),
    #[error("its request waits for the next round of the batch")]
    Deferred,
    /// This request failed, and others may succeed.
    #[error("{0}")]
    Failed(String),
}

impl ModelError {
    /// Whether the whole job should end.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Cancelled | Self::Stopped(_))
    }
}
