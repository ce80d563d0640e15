//! Asks the learned scorer about each control of a screen.

mod features;
pub mod training;

use serde::Deserialize;
use tapsight_models::{Score, icon_names};
use tapsight_screen::Role;

use crate::goal::Wish;
use crate::terms::{Fit, Word, WordSet};

/// A control as the scorer reads it.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub(crate) struct Label {
    /// A field's is its name. [`Role::Region`] stands for whatever lies below the screen's edge.
    pub text: String,
    pub detail: String,
    pub role: Role,
    pub is_icon: bool,
}

impl Label {
    /// Its words, and how they fit a wish. An icon goes by whichever of its names fits best.
    pub(crate) fn read(&self, wish: &Wish) -> (Vec<Word>, Fit) {
        let fitted = |text: &str| {
            let words = Word::all_of(text);
            let fit = Fit::of(&wish.words, &words);
            (words, fit)
        };
        let others = self.other_names().iter().map(|name| fitted(name)).filter(|(_, fit)| fit.precision() == 1.0);
        others.fold(
            fitted(&self.text),
            |best, next| if next.1.spelled.len() > best.1.spelled.len() { next } else { best },
        )
    }

    fn other_names(&self) -> &'static [&'static str] {
        icon_names().iter().find(|icon| self.is_icon && icon.name == self.text).map_or(&[], |icon| &icon.synonyms)
    }

    /// The wish's words that using this control accounts for.
    pub(crate) fn supplies(&self, wish: &Wish) -> WordSet {
        let fit = self.read(wish).1;
        fit.spelled | (fit.meant() - wish.names)
    }
}

/// How far a wish has got on the way to a screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Context {
    /// The labels that were tapped.
    pub way: Vec<String>,
    /// The wish's words that they and the titles on the way have accounted for.
    pub spent: WordSet,
    /// The label of the user's item that the wish names, once it has been picked.
    pub item: Option<String>,
    /// What the wish asks for has been used, and only its form or its confirmation is left.
    pub has_committed: bool,
}

impl Context {
    /// After a control has been used on a screen of this title.
    pub(crate) fn after(&self, wish: &Wish, title: &str, control: &Label) -> Self {
        let spent = self.spent | ((wish.fit(title).spelled | control.supplies(wish)) - wish.new_words());
        Self { way: [&self.way[..], std::slice::from_ref(&control.text)].concat(), spent, ..self.clone() }
    }
}

/// A screen as the scorer reads it.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Scene {
    pub title: String,
    pub is_overlay: bool,
    pub labels: Vec<Label>,
}

/// Each label's score, and then one for scrolling on.
pub(crate) fn scores(wish: &Wish, context: &Context, scene: &Scene) -> Vec<Score> {
    features::inputs(wish, context, scene).iter().map(tapsight_models::score).collect()
}
