//! A prompt as a request to a model.

use super::Prompt;
use crate::model::{Message, Request};

impl From<&Prompt> for Request {
    fn from(prompt: &Prompt) -> Self {
        let messages = vec![Message::User(prompt.user.clone())];
        Self { system: prompt.system.clone(), messages, ..Self::default() }
    }
}
