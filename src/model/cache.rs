//! Replies kept by request, so that none is paid for twice.

use super::options::Model;
use super::{Reply, Request};
use crate::base::files::{FileCache, UserFolder};

/// The place for one request's reply.
pub struct Slot {
    cache: FileCache,
    key: Vec<u8>,
}

impl Slot {
    /// `server` tells apart two servers that give their models one name.
    pub fn new(server: &str, model: &Model, request: &Request) -> Option<Self> {
        let cache = FileCache::new(&UserFolder::Cache.path()?, "replies");
        Some(Self { cache, key: serde_json::to_vec(&(server, model, request)).ok()? })
    }

    pub fn read(&self) -> Option<Reply> {
        serde_json::from_slice(&self.cache.read(&self.key)?).ok()
    }

    pub fn write(&self, reply: &Reply) {
        if let Ok(json) = serde_json::to_vec(reply) {
            self.cache.write(&self.key, &json);
        }
    }
}
