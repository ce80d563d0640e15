//! The English of dialogs: which labels say yes, and which say no.

use tapsight_matching::words;
use tapsight_screen::Screen;

use crate::Control;

const YES: &str = "ok,okay,yes,confirm,continue,proceed,accept,agree,i agree,sure,go ahead,done,apply,save,submit,set,check,finish,\
    i understand,do it";
const NO: &str = "cancel,close,no,dismiss,not now,no thanks,later,maybe later,skip,got it,clear,never,keep";
/// The answers on Android's permission prompts, the narrowest lasting grant first.
const GRANT: &str = "while using the app,allow only while using the app,allow,only this time,allow all,allow all the time,\
    allow limited access";
const DENY: &str = "deny,dont allow,deny and dont ask again";
const UP: &str = "back,chevron left";

fn says(list: &str, control: &Control) -> bool {
    let label = words(&control.label).join(" ");
    !control.role.is_toggle() && list.split(',').any(|phrase| phrase == label)
}

impl Control {
    /// It agrees to whatever its dialog or form says.
    pub(crate) fn affirms(&self) -> bool {
        says(YES, self) || words(&self.label).first().is_some_and(|first| first == "yes" || first == "confirm")
    }

    /// It agrees and says to what, as "Save item" does.
    pub(crate) fn opens_by_affirming(&self) -> bool {
        words(&self.label).first().is_some_and(|first| first != "check" && YES.split(',').any(|phrase| phrase == first))
    }

    /// It keeps what a form holds, by one word or another.
    pub(crate) fn saves(&self) -> bool {
        self.affirms()
            || self.opens_by_affirming()
            || words(&self.label).first().is_some_and(|verb| ["update", "change"].contains(&verb.as_str()))
    }

    pub(crate) fn declines(&self) -> bool {
        says(NO, self)
    }

    /// It leaves its page or dialog as it was. A cross counts only in the bar, since in a row it removes the row.
    pub(crate) fn cancels(&self) -> bool {
        says("cancel", self) || (says("close", self) && (!self.is_icon || self.percent[1] < 15))
    }

    /// The app's own way back.
    pub(crate) fn leads_up(&self) -> bool {
        says(UP, self) && self.percent[1] < 15 && self.percent[0] < 25
    }
}

/// Whether a label is that of a button which keeps what was filled in.
pub(crate) fn saves(label: &str) -> bool {
    words(label).first().is_some_and(|first| ["save", "submit", "done"].contains(&first.as_str()))
}

/// Whether Android itself asks for a permission, as in "Allow Notes to take pictures?".
pub(crate) fn is_permission_prompt(screen: &Screen) -> bool {
    let controls = Control::all_of(screen);
    let asks = |control: &Control| matches!(&words(&control.label)[..], [first, _, _, ..] if first == "allow");
    controls.iter().any(asks) && granting(&controls).is_some() && denying(&controls).is_some()
}

/// The button that grants the permission which Android asks about.
pub(crate) fn granting(controls: &[Control]) -> Option<&Control> {
    GRANT.split(',').find_map(|label| controls.iter().rev().find(|control| says(label, control)))
}

pub(crate) fn denying(controls: &[Control]) -> Option<&Control> {
    controls.iter().rev().find(|control| says(DENY, control))
}
