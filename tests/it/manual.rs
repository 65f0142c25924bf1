//! The manual and the source layout.
