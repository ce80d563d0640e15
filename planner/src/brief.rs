//! What the user tells both the planner and the explorer.

use crate::{Policy, Values};

/// The app, the values for its fields, and what must not be touched.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Brief {
    /// The app's package.
    pub app: String,
    /// Values for fields.
    pub values: Values,
    /// What must not be touched unasked.
    pub policy: Policy,
    /// The caller asks the user before each step that the policy names, so the planner may choose such a step.
    pub asks_first: bool,
}

impl Brief {
    /// A brief with no values.
    pub fn new(app: &str, policy: Policy) -> Self {
        Self { app: app.to_owned(), values: Values::default(), policy, asks_first: false }
    }
}
