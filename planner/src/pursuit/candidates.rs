//! Reads a screen for a wish: what each control is to it, and which may be opened or used.

use tapsight_models::Score;
use tapsight_screen::{Element, Rect, Role, State};

use crate::Control;
use crate::adviser::Hint;
use crate::form::{Field, sender};
use crate::goal::{Kind, Wish};
use crate::layout::heading;
use crate::navigator::View;
use crate::scorer::{Context, Label, Scene, scores};
use crate::terms::{Fit, WordSet, is_in};

pub(super) const LIKELY: f32 = 0.5;
/// How likely a control must be to be used as the target: if its label is made of the goal's words or has its verb, if
/// it has some of them, and if it has none. The model card has the precision and recall at these values.
const MIN_TARGET: [f32; 3] = [0.3, 0.5, 0.7];
/// What a label's spelling the wish exactly, or a hint, is worth.
const CERTAIN: f32 = 0.97;
/// A language model's word that a control is the target counts only if the scorer thinks it possible.
const POSSIBLE: f32 = 0.05;
/// Two words whose vectors are this near belong to one topic.
const RELATED: f32 = 0.35;
/// Past this chance of acting at once, a control is not touched just to look.
const MAY_ACT: f32 = 0.3;

/// Where an app's bar ends, in hundredths of the screen.
const TOP_BAR: i32 = 12;

/// A control, and what it is to the wish.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub control: Control,
    /// The toggle that it is, or that stands in its row.
    pub toggle: Option<Control>,
    pub label: Label,
    pub fit: Fit,
    pub score: Score,
    /// How far the wish has got once it has been used.
    pub after: Context,
    /// The named item that it is, or whose row it belongs to.
    pub item: Option<Control>,
}

/// A screen's candidates, and the chance that the next control lies below them.
pub(super) struct Reading {
    pub candidates: Vec<Candidate>,
    pub below: f32,
    /// The chance that the screen's title is what the wish asks for.
    pub title: f32,
    /// Several rows fit the name of the wish's item equally.
    pub twins: Vec<Control>,
}

impl Candidate {
    pub(super) fn changes_something(&self) -> bool {
        self.toggle.is_some()
            || self.control.role == Role::Slider
            || (self.control.role != Role::Field && self.score.acts >= LIKELY)
    }

    /// The chance that it leads toward the target.
    pub(super) fn lead(&self) -> f32 {
        self.score.way + self.score.item + self.score.target / 2.0
    }

    /// Whether touching it only shows something. One that may open a form needs a good reason.
    pub(super) fn is_safe_to_open(&self) -> bool {
        let (control, has_reason) = (&self.control, self.score.way + self.score.item >= MAY_ACT);
        // A button that says how something stands, as "Sound is on" does, is a switch.
        let tells_a_state = control.role == Role::Button
            && tapsight_matching::words(&control.label).last().is_some_and(|word| is_in("on off", word));
        let is_inert = self.toggle.is_none()
            && !tells_a_state
            && !matches!(control.role, Role::Field | Role::Slider)
            && !control.is(State::Disabled);
        let is_harmless =
            self.score.acts < if has_reason { LIKELY } else { MAY_ACT } && (has_reason || self.score.commands < LIKELY);
        is_inert
            && !control.affirms()
            && !control.declines()
            && (is_harmless || control.role == Role::Tab || self.is_item())
    }

    /// Whether it is a drop-down that shows the wish's value as its own.
    pub(super) fn shows_the_value(&self, wish: &Wish, view: &View) -> bool {
        only_unfolds(&self.control, view) == Some(true)
            && self.fit.precision() == 1.0
            && !wish.values.is_empty()
            && self.fit.spelled.holds(wish.values)
    }

    /// For an item that is a checkbox: the control aimed at its text, if that stands so far from the box that it may open
    /// the item, as in a list of tasks.
    pub(super) fn text_apart(&self, wish: &Wish, view: &View) -> Option<Control> {
        let control = &self.control;
        let text = view.screen.elements.iter().find(|element| element.bounds == control.bounds)?.lines.first()?.bounds;
        let is_wanted =
            self.is_item() && control.role == Role::Checkbox && matches!(wish.kind, Kind::Delete | Kind::Rename);
        (is_wanted && text.left - control.point.x > 2 * text.height())
            .then(|| Control { point: text.centre(), ..control.clone() })
    }

    pub(super) fn is_item(&self) -> bool {
        self.item.as_ref() == Some(&self.control)
    }

    /// "Clear" on the page "Call history" clears the history, and "Delete" on "Book flights" does not delete "Book".
    fn has_its_item_on_the_way(&self, wish: &Wish, view: &View) -> bool {
        let left = wish.item - self.fit.spelled;
        let is_another = |text: &&String| {
            let (fit, head) = (wish.fit(text), text.split(' ').next_back().unwrap_or_default());
            **text != self.label.text
                && fit.spelled.meets(left)
                && fit.precision() < 1.0
                && (left.meets(wish.names) || !wish.fit(head).spelled.meets(left))
        };
        let mut passed = self.after.way.iter().chain(view.title().map(|title| &title.label));
        names_item(wish, self.after.spent) && passed.find(is_another).is_none()
    }

    /// Whether it is a bare "+" or the like in a part of the app that is named for something else than the goal's kind
    /// of thing. Where the goal starts, the user has chosen the place.
    fn is_astray(&self, wish: &Wish, view: &View) -> bool {
        let kind = wish.item_kinds - wish.fit("new another").spelled;
        let is_related = |text: &str| kind.places().any(|at| wish.fit(text).nearness[at] >= RELATED);
        let passed = &self.after.way[..self.after.way.len().saturating_sub(1)];
        let is_named = |label: &String| label.starts_with(char::is_uppercase);
        wish.kind == Kind::Add
            && !kind.is_empty()
            && !self.after.spent.meets(kind)
            && !self.after.has_committed
            && passed.iter().any(is_named)
            && !self.after.way.iter().any(|label| is_related(label))
            && !view.screen.live_texts().any(|line| wish.fit(&line.text).meant().meets(kind))
    }

    /// Whether it may be used as what the wish asks for. The scorer proposes; words that nothing can stand for dispose.
    pub(super) fn is_target(&self, wish: &Wish, view: &View) -> bool {
        let is_input = self.toggle.is_some() || matches!(self.control.role, Role::Field | Role::Slider);
        let says = |list, text: &str| tapsight_matching::words(text).iter().any(|word| is_in(list, word));
        let overreaches = !is_input
            && wish.kind == Kind::Delete
            && says("all everything", &self.label.text)
            && !says("all every everything whole entire", &wish.phrase);
        let is_contrary = !is_input
            && (self.fit.is_opposed
                || (wish.is_forbidding()
                    && !says("not dont never no", &self.label.text)
                    && (self.changes_something() || self.fit.spelled.meets(wish.verbs))));
        // Names that are left must still have somewhere to go: a form to come, or another control of this one.
        let left = wish.names - self.after.spent;
        let elsewhere =
            view.controls.iter().fold(WordSet::default(), |all, other| all | wish.fit(&other.label).spelled);
        let takes_values = wish.kind != Kind::Open
            && self.toggle.is_none()
            && (!self.changes_something()
                || (self.fit.spelled.meets(wish.verbs) && self.fit.spelled.meets(wish.names))
                || view.controls.iter().any(|other| other.role == Role::Field));
        let has_room = left.is_empty()
            || takes_values
            || self.control.role == Role::Slider
            || (is_input
                && (elsewhere.holds(left) || view.screen.overlay.is_some() && self.fit.spelled.meets(wish.names)));
        // One switch is meant, and it is the one that has the name.
        let is_anothers = self.toggle.is_some()
            && (wish.kind == Kind::Toggle || wish.is_forbidding())
            && !self.fit.spelled.meets(wish.names)
            && view
                .controls
                .iter()
                .any(|other| other.toggle(&view.controls).is_some() && wish.fit(&other.label).spelled.meets(left));
        // A search box shows the query, and is not what was sought.
        let is_an_echo = wish.kind != Kind::Search
            && self.control.role == Role::Field
            && wish.entries.is_empty()
            && self.fit.spelled.meets(wish.names & wish.item)
            && view
                .controls
                .iter()
                .any(|other| other.role != Role::Field && wish.fit(&other.label).spelled.holds(self.fit.spelled));
        // No switch is flipped for a query or a new name, however well its label fits them.
        let is_of_another_kind = match wish.kind {
            Kind::Search | Kind::Rename => {
                self.toggle.is_some()
                    || self.control.role == Role::Slider
                    || (wish.kind == Kind::Search
                        && !is_input
                        && self.fit.spelled.meets(wish.values)
                        && !self.label.supplies(wish).meets(wish.verbs))
            }
            // A cross removes the row that it stands in. Anywhere else it closes something.
            Kind::Delete if self.control.is_icon && self.label.text == "close" => self.item.is_none(),
            Kind::Add | Kind::Delete => self.toggle.is_some() && self.is_item(),
            _ => false,
        };
        let needs_item = !is_input && matches!(wish.kind, Kind::Delete | Kind::Rename);
        let is_its_words = self.fit.spelled.meets(wish.verbs) && wish.kind != Kind::Open
            || self.fit.precision() == 1.0 && !self.label.is_icon;
        let least = MIN_TARGET[if is_its_words {
            0
        } else if self.fit.spelled.meets(wish.content())
            || self.label.is_icon
            || (wish.kind == Kind::Open && self.label.supplies(wish).holds(wish.content()))
        {
            1
        } else {
            2
        }];
        self.score.target >= least
            && !self.is_astray(wish, view)
            && !is_of_another_kind
            && !overreaches
            && !is_contrary
            && !is_anothers
            && !is_an_echo
            && has_room
            && (!needs_item || self.after.item.is_some() || self.has_its_item_on_the_way(wish, view))
    }
}

/// Whether these words are the wish's item, but for one at an end that only says its kind.
pub(super) fn names_item(wish: &Wish, words: WordSet) -> bool {
    let missing = wish.item - words;
    missing.is_empty() || (missing.len() == 1 && wish.item_kinds.holds(missing) && wish.item.meets(words))
}

/// How well a text names the wish's item; `None` if it does not. What is to be deleted or renamed must be named in full.
pub(super) fn item_fit(wish: &Wish, context: &Context, text: &str) -> Option<(usize, u32)> {
    // A count in brackets is no part of a name.
    let fit = wish.fit(text.split(" (").next().unwrap_or(text));
    let (spelled, names) = (fit.spelled & wish.objects, wish.names & wish.item);
    let is_named = match wish.kind {
        Kind::Delete | Kind::Rename => {
            (fit.precision() == 1.0 || text.ends_with('…') || text.ends_with(".."))
                && names_item(wish, spelled | context.spent)
        }
        _ if names.is_empty() => {
            fit.precision() == 1.0 && spelled.meets(wish.item) && names_item(wish, spelled | context.spent)
        }
        _ => fit.precision() >= 0.5 && spelled.holds(names),
    };
    (is_named && spelled.meets(wish.item - context.spent) && !fit.spelled.meets(wish.verbs))
        .then(|| (spelled.len(), (fit.precision() * 100.0) as u32))
}

/// The row or card that a repeated control, or an icon in a row, belongs to.
fn owner<'a>(control: &Control, view: &'a View) -> Option<&'a Control> {
    let twins = || view.controls.iter().filter(|other| other.label == control.label && other.role == control.role);
    let is_repeated = twins().count() > 1 && matches!(control.role, Role::Icon | Role::Button | Role::Link);
    let title = heading(&view.screen).map(|title| title.bounds);
    let names = || {
        let is_a_name = |other: &&Control| {
            !other.is_icon && !other.label.is_empty() && other.role != Role::Field && Some(other.bounds) != title
        };
        view.controls.iter().filter(is_a_name).filter(|other| {
            other.label != control.label
                && view.controls.iter().filter(|same| same.label == other.label).count()
                    < twins().count().max(2) + usize::from(other.role != Role::Button)
        })
    };
    let level = names().find(|other| {
        other.role != Role::Button
            && other.role != Role::Tab
            && other.bounds.is_level_with(control.bounds)
            && other.bounds.left < control.bounds.left
    });
    // A card's name is its first text after the card before.
    let floor = twins().map(|twin| twin.bounds.bottom).filter(|bottom| *bottom <= control.bounds.top).max();
    let pitch = twins()
        .map(|twin| (twin.bounds.top - control.bounds.top).abs())
        .filter(|gap| *gap > control.bounds.height())
        .min()
        .unwrap_or(0);
    let above = || {
        names().find(|other| {
            other.bounds.top >= floor.unwrap_or(control.bounds.bottom - pitch) && other.bounds.top < control.bounds.top
        })
    };
    level
        .filter(|_| is_repeated || (control.role == Role::Icon && control.percent[1] > 12))
        .or_else(|| above().filter(|_| is_repeated))
}

/// Each control that may be touched, with its toggle. A field goes by its name.
fn controls_of(view: &View) -> Vec<(Control, Option<Control>)> {
    let fields = Field::all_of(&view.screen, &view.controls);
    let title = view.title();
    let is_in_a_row = |toggle: &Control| {
        view.controls.iter().any(|row| !row.role.is_toggle() && row.toggle(&view.controls) == Some(toggle))
    };
    let is_name = |text: &Control| {
        text.role == Role::Text
            && view.controls.iter().any(|other| other.role == Role::Slider && other.label == text.label)
            || fields.iter().any(|field| text.role == Role::Text && field.name == text.label)
    };
    let is_ornament = |control: &Control| control.role == Role::Text && control.is_icon;
    let usable = view.controls.iter().filter(|control| {
        (Some(control.bounds) != title.map(|title| title.bounds) || has_arrow(control, view))
            && !is_in_a_row(control)
            && !is_name(control)
            && !is_ornament(control)
    });
    let named = |control: &Control| {
        fields
            .iter()
            .map(|field| &field.control)
            .find(|field| field.bounds == control.bounds)
            .unwrap_or(control)
            .clone()
    };
    usable.map(|control| (named(control), control.toggle(&view.controls).cloned())).collect()
}

/// Whether a drop-down's arrow lies in it, or right after its text.
fn has_arrow(control: &Control, view: &View) -> bool {
    let reach = if control.role == Role::Text { 2 * control.bounds.height() } else { 0 };
    let area = Rect { right: control.bounds.right + reach, ..control.bounds };
    let is_its_arrow = |element: &Element| {
        matches!(element.icon.as_deref(), Some("dropdown" | "chevron down")) && area.contains(element.bounds.centre())
    };
    view.screen.elements.iter().any(is_its_arrow)
}

/// Whether its looks show that it only unfolds something, whatever its label: `true` for a drop-down with its arrow, and
/// `false` for one of a numbered series of buttons, such as tabs or pages.
fn only_unfolds(control: &Control, view: &View) -> Option<bool> {
    let stem = |label: &str| label.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let series = view
        .controls
        .iter()
        .filter(|other| other.label != stem(&other.label) && stem(&other.label) == stem(&control.label));
    let is_numbered = stem(&control.label).contains(char::is_alphabetic)
        && series.filter(|other| other.label != control.label).count() >= 2;
    let is_the_title = view.title().is_some_and(|title| title.bounds == control.bounds);
    let has_arrow = has_arrow(control, view);
    ((control.role == Role::Button || is_the_title) && (has_arrow || is_numbered)).then_some(has_arrow)
}

/// Whether the label is the rest of the wish and nothing else, which needs no learning to see.
fn is_spelled_out(wish: &Wish, candidate: &Candidate, before: WordSet) -> bool {
    let (fit, role) = (&candidate.fit, candidate.label.role);
    let says = |words: WordSet| (fit.spelled | before).holds(words) && fit.spelled.meets(words);
    let takes_a_value = matches!(role, Role::Field | Role::Slider);
    fit.precision() == 1.0
        && (!candidate.label.is_icon || wish.kind == Kind::Do)
        && match wish.kind {
            Kind::Open => says(wish.content()) && role != Role::Text && !takes_a_value,
            Kind::Toggle => role.is_toggle() && says(wish.objects),
            Kind::Choose if takes_a_value => !wish.values.is_empty() && says(wish.objects),
            Kind::Choose => role != Role::Text && (says(wish.content()) || (role.is_toggle() && says(wish.values))),
            Kind::Search => false,
            _ => role != Role::Text && !takes_a_value && says(wish.verbs | wish.objects),
        }
}

pub(super) fn read(wish: &Wish, context: &Context, view: &View, hint: Option<&Hint>) -> Reading {
    let (controls, title) = (controls_of(view), view.title().map_or("", |title| &title.label));
    let is_hinted = |control: &Control| hint.is_some_and(|hint| hint.key == control.key());
    let is_picked = |control: &Control| {
        is_hinted(control) && hint.is_some_and(|hint| hint.is_named) && !wish.superlatives().is_empty()
    };
    let may_be_item = |control: &&Control| {
        context.item.is_none()
            && !context.has_committed
            && !control.is_icon
            && !matches!(control.role, Role::Field | Role::Slider | Role::Tab)
    };
    let rank = |control: &Control| {
        if is_picked(control) { Some((usize::MAX, 0)) } else { item_fit(wish, context, &control.label) }
    };
    let mut items: Vec<_> = controls
        .iter()
        .map(|(control, _)| control)
        .filter(may_be_item)
        .filter_map(|control| Some((rank(control)?, control)))
        .collect();
    let best = items.iter().map(|(rank, _)| *rank).max();
    items.retain(|(rank, _)| Some(*rank) == best);
    let item = items.first().map(|(_, control)| *control).filter(|_| items.len() == 1);

    let label_of = |(control, toggle): &(Control, Option<Control>)| Label {
        text: control.label.clone(),
        detail: if matches!(control.role, Role::Row | Role::Button)
            && (control.role == Role::Row || !control.caption.is_empty())
        {
            format!("{} {}", control.caption, control.detail).trim().to_owned()
        } else {
            String::new()
        },
        role: toggle.as_ref().map_or(control.role, |toggle| toggle.role),
        is_icon: control.is_icon,
    };
    let picking = |context: Context, item: &Control| {
        let spent = context.spent
            | wish.fit(&item.label).spelled
            | if is_picked(item) { wish.objects } else { WordSet::default() };
        Context { item: Some(item.label.clone()), spent, ..context }
    };
    // The controls of the named row are read as if its page were open. Those of other rows are not the wish's at all.
    let owners: Vec<_> = controls.iter().map(|(control, _)| owner(control, view)).collect();
    let group = |of: Option<&Control>| -> Vec<_> {
        controls
            .iter()
            .zip(&owners)
            .filter(|(_, owner)| owner.map(|owner| owner.bounds) == of.map(|item| item.bounds))
            .map(|(each, _)| each)
            .collect()
    };
    let in_row =
        item.map(|item| (Some(item), picking(context.after(wish, title, &label_of(&(item.clone(), None))), item)));
    // In "search the archive for Oslo" the place comes before the box.
    let is_the_place = |control: &Control| {
        let fit = wish.fit(&control.label);
        wish.kind == Kind::Search
            && matches!(control.role, Role::Row | Role::Tab)
            && !control.is(State::Selected)
            && fit.precision() == 1.0
            && fit.spelled == wish.objects
            && !context.spent.meets(wish.objects)
            && wish.objects.len() > 1
    };
    let has_place = controls.iter().any(|(control, _)| is_the_place(control));
    let fields = view.fields();
    let has_a_form = fields.iter().any(|field| !field.is_search_box(&view.controls));
    let form_button = sender(&view.controls, &fields).filter(|_| has_a_form).map(|button| button.bounds);
    let (mut candidates, mut below, mut title_chance) = (Vec::new(), 0.0, 0.0);
    for (owner, context) in [(None, context.clone())].into_iter().chain(in_row) {
        let group = group(owner);
        let scene = Scene {
            title: owner.map_or(title, |item| &item.label).to_owned(),
            is_overlay: view.screen.overlay.is_some(),
            labels: group.iter().map(|each| label_of(each)).collect(),
        };
        let scored = scores(wish, &context, &scene);
        for (((control, toggle), label), &score) in group.into_iter().zip(scene.labels).zip(&scored) {
            // Words of the language may as well name a setting, so there the scorer must agree that it is an item.
            let is_sure = matches!(wish.kind, Kind::Delete | Kind::Rename | Kind::Toggle)
                || wish.item.meets(wish.names)
                || is_picked(control);
            let is_item = match item {
                Some(item) => {
                    item == control
                        && (is_sure && (toggle.is_none() || wish.kind != Kind::Choose)
                            || score.item >= MIN_TARGET[0] && score.acts < MIN_TARGET[2])
                }
                None => {
                    score.item >= LIKELY
                        && items.is_empty()
                        && may_be_item(&control)
                        && !matches!(wish.kind, Kind::Delete | Kind::Rename)
                        && wish.fit(&control.label).spelled.meets(wish.objects)
                }
            };
            let mut score = score;
            if let Some(is_a_list) = only_unfolds(control, view) {
                // A title with an arrow switches among lists or folders, one of which the goal may name.
                let may_switch = control.percent[1] < TOP_BAR
                    && !wish.fit(&control.label).spelled.meets(wish.names)
                    && !context.spent.holds(wish.names);
                let least = match is_a_list {
                    true if may_switch => CERTAIN,
                    true if wish.kind == Kind::Choose => MAY_ACT,
                    _ => POSSIBLE,
                };
                (score.acts, score.commands, score.way) = (0.0, 0.0, score.way.max(least));
            }
            // A form's own button is never a way to somewhere.
            if form_button == Some(control.bounds) && label.supplies(wish).meets(wish.verbs) && wish.kind != Kind::Open
            {
                (score.acts, score.way) = (score.acts.max(LIKELY), 0.0);
            }
            // Whatever the scorer makes of an unfamiliar label, one that has words of the goal is worth a look.
            if !control.is_icon && toggle.is_none() && control.role != Role::Text {
                let left = wish.content() - context.spent - wish.fit(title).spelled;
                score.way = score.way.max(LIKELY * label.supplies(wish).share_of(left).sqrt());
            }
            let (own_item, after) = (is_item.then_some(control).or(owner), context.after(wish, title, &label));
            let after = own_item.iter().fold(after, |after, item| picking(after, item));
            let mut candidate = Candidate {
                control: control.clone(),
                toggle: toggle.clone(),
                fit: label.read(wish).1,
                label,
                score,
                after,
                item: own_item.cloned(),
            };
            let is_all_there_is = candidate.is_item()
                && candidate.after.spent.holds(wish.objects - wish.item_kinds)
                && match wish.kind {
                    Kind::Open => {
                        (control.role != Role::Text || candidate.fit.precision() == 1.0 && !wish.item_kinds.is_empty())
                            && wish.names.holds(wish.item - wish.item_kinds)
                            || is_picked(control)
                    }
                    Kind::Toggle => toggle.is_some(),
                    _ => false,
                };
            // A field that shows what is to be replaced, or a search box, is known by that, whatever it is called.
            let is_its_field = view.fields().iter().find(|field| field.control.bounds == control.bounds).is_some_and(
                |field| match wish.kind {
                    Kind::Search => {
                        !has_place && (field.is_search_box(&view.controls) || context.spent.meets(wish.verbs))
                    }
                    Kind::Choose => {
                        let is_all_of_it = |item: &&String| {
                            (wish.objects - wish.fit(item).spelled - wish.item_kinds - wish.fit("name title").spelled)
                                .is_empty()
                        };
                        wish.old_value
                            .as_ref()
                            .or(context.item.as_ref().filter(is_all_of_it))
                            .is_some_and(|old| Fit::between(old, &field.shown).is_exact())
                    }
                    Kind::Rename => {
                        context.item.as_ref().is_some_and(|item| Fit::between(item, &field.shown).is_whole())
                            && !field.is_search_box(&view.controls)
                    }
                    _ => false,
                },
            );
            let is_vouched_for = is_its_field
                || is_hinted(control)
                    && hint.is_some_and(|hint| hint.is_named)
                    && score.target >= POSSIBLE
                    && !is_picked(control);
            // An Add beside a field takes whatever follows the verb.
            let is_its_button = wish.kind == Kind::Add
                && candidate.fit.precision() == 1.0
                && candidate.fit.spelled == wish.verbs
                && wish.entries.iter().any(|entry| entry.name.is_empty())
                && control.role == Role::Button
                && view.fields().iter().any(|field| !field.is_search_box(&view.controls));
            // On an item's own page, any word for deleting will do.
            let deletes_it = wish.kind == Kind::Delete
                && context.item.is_some()
                && matches!(control.role, Role::Button | Role::Row)
                && wish.is_said_again_by(&control.label);
            let shows_the_value =
                wish.kind == Kind::Choose && candidate.shows_the_value(wish, view) && context.spent.meets(wish.values);
            if has_place {
                (candidate.score.target, candidate.score.way) =
                    (0.0, if is_the_place(control) { CERTAIN } else { candidate.score.way });
            } else if is_all_there_is
                || is_its_button
                || deletes_it
                || shows_the_value
                || is_vouched_for
                || is_spelled_out(wish, &candidate, context.spent | wish.fit(title).spelled)
            {
                candidate.score.target = candidate.score.target.max(CERTAIN);
            } else if is_hinted(control) || (candidate.is_item() && matches!(wish.kind, Kind::Delete | Kind::Rename)) {
                candidate.score.way =
                    candidate.score.way.max(if is_hinted(control) { CERTAIN } else { LIKELY } - candidate.score.item);
            }
            candidates.push(candidate);
        }
        if owner.is_none() {
            below = scored.last().map_or(0.0, |score| score.way);
            let as_a_row = Scene {
                labels: vec![Label { text: title.to_owned(), detail: String::new(), role: Role::Row, is_icon: false }],
                ..Scene::default()
            };
            title_chance = if wish.kind == Kind::Open && !title.is_empty() {
                scores(wish, &Context::default(), &as_a_row)[0].target
            } else {
                0.0
            };
        }
    }
    let twins = items.iter().filter(|_| item.is_none()).map(|(_, control)| (*control).clone()).collect();
    Reading { candidates, below, title: title_chance, twins }
}
