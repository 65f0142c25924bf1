//! What frameworks do by annotation and convention: routes, listeners, beans and data access.
//!
//! Each is read in two steps. While a file is parsed, its language's `scan` records the file's
//! [`Wiring`](super::wiring::Wiring). Once all files are read, [`read`] resolves the names in
//! that wiring, through a [`System`], and returns facts.

mod data;
pub mod dotnet;
pub mod express;
mod implementations;
pub mod jvm;
pub mod mybatis;
pub mod python;
pub mod rails;
mod routers;
mod scan;
mod system;
mod url;

use self::system::System;
use super::found::Found;
use super::linking::Resolver;
use crate::facts::Analysis;

pub use implementations::read as implementations;

pub fn read(analysis: &Analysis, resolver: &Resolver<'_>) -> Found {
    let system = System::new(analysis, resolver);
    let mut found = Found::default();
    jvm::read(&system, &mut found);
    dotnet::read(&system, &mut found);
    routers::read(&system, &mut found);
    url::warn_of_unknown_parts(analysis, &mut found);
    found
}
