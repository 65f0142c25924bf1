//! Reference tables for any language: the data dictionary, the entry points, the routes, the data access
//! and the edges. Each is a list of typed rows, and all but the edges can be written as Markdown or CSV.

mod data;
mod edges;
mod routes;
mod ties;
mod users;
mod write;

pub use data::{Meaning, data_rows};
pub use edges::{EdgeRow, edge_rows};
pub use routes::{RouteRow, route_rows};
pub use ties::{AccessRow, access_rows, entry_point_rows};
pub use write::{Row, csv, markdown};
