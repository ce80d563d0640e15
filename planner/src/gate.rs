//! The one check that a goal's, the explorer's and a spoken step must pass. It judges what a step would bring about.

use tapsight_matching::Matcher;
use tapsight_screen::{Role, Screen};

use crate::answers::{granting, is_permission_prompt};
use crate::form::{Field, sender};
use crate::{Control, Policy, Step};

/// The kind of harm that granting a permission is, where a goal says to deny it.
const PERMISSION: &str = "permission";

/// A policy, and what has been asked for in spite of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gate {
    policy: Policy,
    permitted: Option<String>,
    denies_permissions: bool,
}

impl Gate {
    /// Stops whatever the policy names, and lets Android's permissions be granted.
    pub fn new(policy: Policy) -> Self {
        Self { policy, permitted: None, denies_permissions: false }
    }

    /// Lets this one kind of harm through.
    pub fn permitting(self, kind: Option<String>) -> Self {
        Self { permitted: kind, ..self }
    }

    /// Also stops a tap that would grant a permission.
    pub fn denying_permissions(self, denies: bool) -> Self {
        Self { denies_permissions: denies, ..self }
    }

    /// The kind of harm for which the step must not be taken on this screen, if there is one.
    pub fn check(&self, step: &Step, screen: &Screen, matcher: &mut Matcher) -> Option<String> {
        let harm = match step {
            Step::Tap(control) | Step::DoubleTap(control) | Step::Hold(control) => self.touch(control, screen, matcher),
            Step::Enter => self.enter(screen, matcher),
            Step::Type { text, .. } if text.contains(['\n', '\r']) => self.enter(screen, matcher),
            _ => None,
        };
        harm.filter(|&harm| self.permitted.as_deref() != Some(harm)).map(str::to_owned)
    }

    fn touch(&self, control: &Control, screen: &Screen, matcher: &mut Matcher) -> Option<&str> {
        if !is_permission_prompt(screen) {
            return self.policy.harm(control, screen, matcher);
        }
        // What the app may do later, such as make calls, is not done by allowing it.
        (self.denies_permissions && granting(std::slice::from_ref(control)).is_some()).then_some(PERMISSION)
    }

    /// Enter does what the form's or the dialog's button does. A search box has no form.
    fn enter(&self, screen: &Screen, matcher: &mut Matcher) -> Option<&str> {
        let controls = Control::all_of(screen);
        let fields = Field::all_of(screen, &controls);
        if matches!(&fields[..], [only] if only.is_search_box(&controls)) {
            return None;
        }
        let last = fields.last().map(|field| field.control.bounds);
        // Which button a form takes for its own cannot be seen, so every one beside its last field counts.
        let is_beside = |control: &&Control| {
            control.role != Role::Text && last.is_some_and(|last| last.is_level_with(control.bounds))
        };
        let mut buttons = sender(&controls, &fields).into_iter().chain(controls.iter().filter(is_beside));
        let hidden = || {
            // With its button under the keyboard, only the title says what the form does.
            let title = crate::layout::heading(screen)
                .filter(|_| screen.keyboard.is_some() && sender(&controls, &fields).is_none());
            title.map(|title| title.label.clone())
        };
        buttons
            .find_map(|button| self.touch(button, screen, matcher))
            .or_else(|| self.policy.harm_in(&hidden()?, matcher))
    }
}
