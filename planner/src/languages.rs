//! The options of an app's list of languages. In another language every screen would pass for a new one, and the policy
//! could read no label.

use std::collections::HashSet;

use crate::navigator::View;
use crate::terms::is_in;
use crate::{Control, Step};

#[derive(Default)]
pub(crate) struct Languages {
    /// The keys of the options.
    options: HashSet<String>,
    is_open: bool,
}

impl Languages {
    pub(crate) fn note(&mut self, step: Option<&Step>, before: &View, now: &View) {
        let speaks_of = |list, control: &Control| {
            tapsight_matching::words(&control.label).iter().take(3).any(|word| is_in(list, word))
        };
        let news = || now.controls.iter().filter(|control| before.control(&control.key()).is_none());
        // A page of language settings may have other rows too, and names the language only in their details.
        let has_options = news().any(|option| option.role.is_toggle() || speaks_of("english", option));
        self.is_open = match step {
            Some(Step::Scroll(_)) => self.is_open,
            // A drop-down shows only the language that is set.
            Some(Step::Tap(opener)) if opener.label == "dropdown" || speaks_of("english", opener) => {
                news().any(|option| speaks_of("english", option))
            }
            Some(Step::Tap(opener)) => speaks_of("language languages locale", opener) && has_options,
            _ => false,
        };
        let is_an_option = |control: &&Control| !control.leads_up() && !control.declines() && !control.is_icon;
        self.options.extend(news().filter(|_| self.is_open).filter(is_an_option).map(Control::key));
    }

    pub(crate) fn has(&self, control: &Control) -> bool {
        self.options.contains(&control.key())
    }
}
