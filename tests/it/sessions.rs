//! Saving, batch runs, drift and export.
