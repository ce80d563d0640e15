//! The steps that met a goal, in a form that a person can review and a later run can follow by sight.

use std::fmt;

use serde::{Deserialize, Serialize};
use tapsight_screen::Role;

use crate::terms::Fit;
use crate::{Control, Secrets, Step};

/// A way to a goal. It holds no typed text and no coordinates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Route(pub(crate) Vec<Waypoint>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    action: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    label: String,
    /// The text beside an icon, which tells it from the same icon in other rows.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    beside: String,
    /// A language model took it for what the goal names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_named: bool,
}

impl Waypoint {
    /// `None` for a step that only brings things into view, which each run does as it needs to.
    pub(crate) fn of(step: &Step, is_named: bool, secrets: &Secrets) -> Option<Self> {
        let action = match step {
            Step::Scroll(_) | Step::HideKeyboard | Step::Wait | Step::Resume => return None,
            Step::Tap(_) => "tap".into(),
            Step::DoubleTap(_) => "double-tap".into(),
            Step::Hold(_) => "hold".into(),
            Step::Type { .. } => "type".into(),
            other => secrets.masked(other.to_string()),
        };
        let control = step.control().map(|control| control.masked(secrets));
        let beside =
            control.as_ref().filter(|control| control.is_icon).map(|icon| icon.detail.clone()).unwrap_or_default();
        Some(Self {
            action,
            role: control.as_ref().map(|control| control.role),
            label: control.map(|control| control.label).unwrap_or_default(),
            beside,
            is_named,
        })
    }

    /// Perception may take a row for a button on another phone, so the role only has to agree where there is no label.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let is_same = |a: &str, b: &str| a == b || Fit::between(a, b).is_exact();
        self.action == other.action
            && is_same(&self.label, &other.label)
            && (self.beside.is_empty() || other.beside.is_empty() || is_same(&self.beside, &other.beside))
            && (!self.label.is_empty() || self.role == other.role)
    }

    /// The control of this screen that it is aimed at. Of several, the one whose neighbour is as it was.
    pub(crate) fn find<'a>(&self, controls: &'a [Control], secrets: &Secrets) -> Option<&'a Control> {
        let seen = |control: &Control| {
            Self::of(&Step::Tap(control.clone()), false, secrets)
                .map(|seen| Self { action: self.action.clone(), ..seen })
        };
        let alike =
            controls.iter().filter_map(|control| Some((control, seen(control).filter(|seen| self.is_like(seen))?)));
        alike.min_by_key(|(_, seen)| (seen.beside != self.beside, seen.role != self.role)).map(|(control, _)| control)
    }

    pub(crate) fn is_hold(&self) -> bool {
        self.action == "hold"
    }
}

impl fmt::Display for Waypoint {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Some(role) => write!(to, "{} the {role} {:?}", self.action, self.label),
            None => to.write_str(&self.action),
        }
    }
}
