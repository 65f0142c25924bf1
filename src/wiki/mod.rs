//! Writes the wiki leaf first, checks its pages, and builds the viewer.
