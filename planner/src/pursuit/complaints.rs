//! What shows that an app has turned a form or a command down.

use tapsight_matching::words;

use super::Pursuit;
use crate::Control;
use crate::layout::{heading, subheading};
use crate::navigator::View;
use crate::terms::is_in;

const COMPLAINTS: &str = "wrong invalid incorrect error failed required missing unable cannot cant couldnt must denied";

const ERROR_PAGES: &str =
    "forbidden,page not found,server error,bad request,access denied,permission denied,something went wrong";

/// A complaint can move a form's parts so far that it passes for another page.
pub(super) fn is_same_form(view: &View, before: &View) -> bool {
    let title = |view: &View| view.title().map(|title| title.label.clone());
    let names = |view: &View| view.fields().into_iter().map(|field| field.name).collect::<Vec<_>>();
    let (now, old) = (names(view), names(before));
    let has_its_names =
        now == old && now.iter().all(|name| !name.is_empty() && !name.to_lowercase().contains("search"));
    // The keyboard may hide some of them.
    let keeps_its_fields =
        now.iter().filter(|name| !name.is_empty() && old.contains(name)).count() >= 3 && title(view) == title(before);
    view.page == before.page
        || keeps_its_fields
        || (!now.is_empty() && now.len() == old.len() && (title(view) == title(before) || has_its_names))
}

impl Pursuit {
    /// The title of a page that a server shows in place of the one that was asked for.
    pub(super) fn error_page(&self) -> Option<String> {
        let is_an_error = |title: &&String| {
            let said = words(title).join(" ");
            let is_new = |phrase: &str| said.contains(phrase) && !self.goal.sentence.to_lowercase().contains(phrase);
            ERROR_PAGES.split(',').any(is_new) && said.split(' ').count() <= 5
        };
        let screen = &self.navigator.view.screen;
        heading(screen).into_iter().chain(subheading(screen)).map(|title| &title.label).find(is_an_error).cloned()
    }

    /// A new line that says that something went wrong.
    pub(super) fn complaint(&self, before: &View) -> Option<String> {
        let view = &self.navigator.view;
        if let Some(title) = self.error_page().filter(|title| before.screen.texts.iter().all(|old| old.text != *title))
        {
            return Some(title);
        }
        let is_same_place = is_same_form(view, before)
            || (view.screen.overlay.is_some()
                && view.fields().is_empty()
                && !view.controls.iter().any(Control::declines));
        let is_a_complaint = |text: &str| {
            let asks_for_more = matches!(&words(text)[..], [first, verb, _, ..] if first == "please" && is_in("enter select choose fill provide", verb));
            let is_a_refusal = ["not valid", "already exist", "already taken", "already in use"]
                .iter()
                .any(|phrase| text.to_lowercase().contains(phrase));
            (asks_for_more || is_a_refusal || words(text).iter().any(|word| is_in(COMPLAINTS, word)))
                && !text.contains("undone")
                && !text.contains("(required)")
                && !words(&self.goal.sentence).iter().any(|word| is_in(COMPLAINTS, word) && words(text).contains(word))
        };
        let is_control = |text: &str| {
            view.controls.iter().any(|control| control.label == text && control.toggle(&view.controls).is_some())
        };
        let new = view
            .screen
            .live_texts()
            .map(|line| &line.text)
            .filter(|text| before.screen.texts.iter().all(|old| old.text != **text));
        // A browser scrolls to the field that it wants filled, and the form may then pass for another page.
        new.filter(|text| is_same_place || text.starts_with("Please fill"))
            .find(|text| is_a_complaint(text) && !is_control(text))
            .cloned()
    }
}
