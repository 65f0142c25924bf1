//! Replies kept by request, so that none is paid for twice. A cache that cannot be read or written
//! is only a miss.

use std::fs;
use std::path::PathBuf;

use super::options::Model;
use super::{Reply, Request};
use crate::base::files::{UserFolder, write_atomic};

/// The place for one request's reply.
pub struct Slot(PathBuf);

impl Slot {
    /// `server` tells apart two servers that give their models one name.
    pub fn new(server: &str, model: &Model, request: &Request) -> Option<Self> {
        let hash = blake3::hash(&serde_json::to_vec(&(server, model, request)).ok()?).to_hex();
        Some(Self(UserFolder::Cache.path()?.join("replies").join(format!("{hash:.40}.json"))))
    }

    pub fn read(&self) -> Option<Reply> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    pub fn write(&self, reply: &Reply) {
        if let Ok(json) = serde_json::to_vec(reply) {
            let _ = write_atomic(&self.0, json);
        }
    }
}
