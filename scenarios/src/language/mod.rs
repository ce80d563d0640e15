//! The flow language: from YAML to commands that keep their place in the source.

pub(crate) mod command;
mod flow;
#[cfg(test)]
mod fuzz;
mod parse;
mod schema;
pub(crate) mod selector;
mod table;
pub(crate) mod values;
mod warnings;

pub use flow::{Flow, Loader};
pub use schema::schema;
