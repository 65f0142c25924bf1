//! Mainframe source and the data dictionary.
