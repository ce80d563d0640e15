//! A control as a wish sees it: whether it may be opened to look, or used as the target.

use tapsight_models::Score;
use tapsight_screen::{Role, State};

use super::rows::{item_fit, names_item, only_unfolds};
use super::scales::Stepper;
use crate::Control;
use crate::form::Field;
use crate::goal::{Kind, Wish, is_editing};
use crate::navigator::View;
use crate::navigator::tables::{heads_checkboxes, looks_like_a_link};
use crate::scorer::{Context, Label};
use crate::terms::{Fit, WordSet, is_in};
use crate::values::SAME_FIELD;

pub(super) const LIKELY: f32 = 0.5;
/// How likely a control must be to be used as the target: if its label is made of the goal's words or has its verb, if
/// it has some of them, and if it has none. The model card has the precision and recall at these values.
pub(super) const MIN_TARGET: [f32; 3] = [0.3, 0.5, 0.7];
/// Two words whose vectors are this near belong to one topic.
pub(super) const RELATED: f32 = 0.35;
/// Past this chance of acting at once, a control is not touched just to look.
pub(super) const MAY_ACT: f32 = 0.3;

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
        // A bare number is a value to choose, unless the goal has it.
        let is_a_value = control.label.parse::<u32>().is_ok() && self.fit.spelled.is_empty() && !has_reason;
        let is_inert = self.toggle.is_none()
            && !is_a_value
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
        let (control, toggle) = (&self.control, self.toggle.as_ref()?);
        let element = view.screen.elements.iter().find(|element| element.bounds == control.bounds)?;
        let text = element.lines.first()?.bounds;
        let leads_on = view.screen.elements.iter().any(|element| {
            element.icon.as_deref() == Some("chevron right") && element.bounds.is_level_with(control.bounds)
        });
        // A table's checkbox only selects its row, whose name is a link.
        let is_a_cell = |other: &&Control| {
            !other.is_icon && other.bounds.is_level_with(control.bounds) && other.bounds.left > text.right
        };
        let is_in_a_table = looks_like_a_link(element) || view.controls.iter().filter(is_a_cell).count() >= 2;
        let is_wanted = self.is_item()
            && matches!(toggle.role, Role::Checkbox | Role::Radio)
            && match wish.kind {
                _ if wish.is_of_the_item || self.asks_for_more_than_a_tick(wish, view) => true,
                Kind::Toggle => false,
                Kind::Delete | Kind::Rename => leads_on || is_in_a_table || toggle.role == Role::Checkbox,
                _ => leads_on || is_in_a_table,
            };
        // A tick on what is to be deleted does no harm, and is taken back.
        (is_wanted
            && (is_in_a_table
                || matches!(wish.kind, Kind::Delete | Kind::Do)
                || text.left - toggle.point.x > 2 * text.height()))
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

    /// Whether it is a field that would be overwritten on the page of another item than the goal's, or that does not hold
    /// the name which is to be replaced.
    fn is_the_wrong_field(&self, wish: &Wish, view: &View) -> bool {
        let fields = view.fields();
        let Some(field) = fields.iter().find(|field| field.control.bounds == self.control.bounds) else { return false };
        let shown = view.screen.live_texts().fold(self.after.spent, |all, line| all | wish.fit(&line.text).spelled);
        let is_listed = || {
            let is_it = |row: &Control| item_fit(wish, &Context::default(), &row.label).is_some();
            !wish.fit(&field.shown).spelled.meets(wish.item - wish.item_kinds)
                && view.controls.iter().any(|row| row.role != Role::Field && row.percent[1] > 15 && is_it(row))
        };
        let holds_another_name = wish.names.meets(wish.item)
            && field.shown != field.name
            && field.shown.starts_with(char::is_uppercase)
            && !wish.fit(&field.shown).spelled.meets(wish.content())
            && !tapsight_matching::words(&field.shown).iter().any(|word| is_in("name title", word));
        let is_for_names =
            |field: &Field| tapsight_matching::words(&field.name).iter().any(|word| is_in("name title", word));
        let has_the_name =
            |other: &Field| is_for_names(other) && wish.fit(&other.shown).spelled.meets(wish.item - wish.item_kinds);
        match wish.kind {
            // An address or a key may repeat the name.
            Kind::Rename if holds_another_name || !is_for_names(field) && fields.iter().any(has_the_name) => true,
            // What an Edit has opened is a thing that exists already.
            Kind::Add => {
                let verb = self.after.way.iter().rev().nth(1).and_then(|label| label.split(' ').next());
                verb.is_some_and(|verb| is_editing(&verb.to_lowercase()) || field.holds_a_value)
                    && !self.after.has_committed
                    && is_for_names(field)
                    && !field.shown.is_empty()
                    && field.shown != field.name
            }
            // A table's cell with the item's name may pass for a field.
            Kind::Do
                if self.fit.precision() == 1.0
                    && self.fit.spelled.meets(wish.names)
                    && wish.item.holds(self.fit.spelled)
                    && !wish.item_kinds.is_empty() =>
            {
                true
            }
            Kind::Do => {
                field.holds_a_value
                    && wish.entries.iter().all(|entry| field.fit(entry) < SAME_FIELD)
                    && !wish.entries.is_empty()
            }
            // "From email" and "To address" are a message's, and not the user's own.
            Kind::Choose
                if field.name.to_lowercase().split_once(' ').is_some_and(|(first, _)| {
                    is_in("from to", first) && !tapsight_matching::words(&wish.phrase).iter().any(|word| word == first)
                }) =>
            {
                true
            }
            // Above the list that holds the item, a field filters it.
            Kind::Choose
                if wish.is_of_the_item && self.after.item.is_none() && view.screen.overlay.is_none() && is_listed() =>
            {
                true
            }
            Kind::Choose => !shown.holds(wish.names & wish.objects),
            Kind::Rename if self.after.item.is_none() && !shown.holds(wish.names & wish.item) => true,
            // Beside the list that holds the item, a field filters it or adds to it.
            Kind::Rename if self.after.item.is_none() && view.screen.overlay.is_none() && is_listed() => true,
            Kind::Rename => {
                fields.len() > 1
                    && view.screen.overlay.is_none()
                    && !is_for_names(field)
                    && !wish.fit(&field.shown).spelled.meets(wish.objects)
            }
            _ => false,
        }
    }

    /// Whether it is a bare "Address" where the goal says "billing address", and nothing near it speaks of billing.
    pub(super) fn lacks_its_owner(&self, wish: &Wish, view: &View) -> bool {
        let Some(first) = (self.fit.spelled & wish.objects).places().next() else { return false };
        let texts: Vec<_> = view.screen.live_texts().map(|line| &line.text).chain(&self.after.way).collect();
        let said = texts
            .iter()
            .fold(self.after.spent | wish.fit("new own current").spelled, |all, text| all | wish.fit(text).meant());
        // A long form's "Name" is "my name" only where something speaks of the user.
        let is_anyones = wish.is_personal()
            && self.fit.explained.len() == 1
            && view.fields().len() > 3
            && !texts
                .iter()
                .flat_map(|text| tapsight_matching::words(text))
                .any(|word| is_in("my account profile user personal", &word));
        wish.kind == Kind::Choose
            && self.control.role == Role::Field
            && self.after.item.is_none()
            && (is_anyones || (wish.objects - said).places().any(|at| at + 1 == first))
    }

    /// Whether it is an item's checkbox, and the wish is like "put the task on hold" or "archive the task".
    fn asks_for_more_than_a_tick(&self, wish: &Wish, view: &View) -> bool {
        let says_more = !(wish.content() - self.after.spent - wish.fit("done today complete").spelled).is_empty();
        wish.kind == Kind::Do
            && self.fit.precision() == 1.0
            && self.fit.spelled.meets(wish.item)
            && !self.fit.spelled.meets(wish.verbs)
            && (!wish.is_forbidding() || wish.names_another_state())
            && view.screen.overlay.is_none()
            && !(wish.item_kinds - self.fit.spelled).is_empty()
            && self.toggle.as_ref().is_some_and(|toggle| matches!(toggle.role, Role::Checkbox | Role::Radio))
            && (says_more || !wish.fit("complete finish do mark tick").meant().meets(wish.verbs))
    }

    /// Whether it may be used as what the wish asks for. The scorer proposes; words that nothing can stand for dispose.
    pub(super) fn is_target(&self, wish: &Wish, view: &View) -> bool {
        let is_input = self.toggle.is_some() || matches!(self.control.role, Role::Field | Role::Slider);
        let says = |list, text: &str| tapsight_matching::words(text).iter().any(|word| is_in(list, word));
        let overreaches = !is_input
            && wish.kind == Kind::Delete
            && (says("all everything", &self.label.text) && !says("all every everything whole entire", &wish.phrase)
                || says("selected", &self.label.text) && !says("selected", &wish.phrase) && self.after.item.is_none());
        let is_contrary = !is_input
            && (self.fit.is_opposed
                || (wish.is_forbidding()
                    && !says("not dont never no", &self.label.text)
                    && (self.changes_something() || self.fit.spelled.meets(wish.verbs))));
        // Names that are left must still have somewhere to go: a form to come, or another control of this one.
        let left = wish.names - self.after.spent;
        let elsewhere =
            view.controls.iter().fold(WordSet::default(), |all, other| all | wish.fit(&other.label).spelled);
        let takes_values = !matches!(wish.kind, Kind::Open | Kind::Delete)
            && self.toggle.is_none()
            && (!self.changes_something()
                || (self.fit.spelled.meets(wish.verbs) && self.fit.spelled.meets(wish.names))
                // An item's "Reply" opens the form for the quoted text.
|| (wish.kind == Kind::Do && self.fit.spelled.meets(wish.verbs) && self.after.item.is_some()
    && wish.entries.iter().any(|entry| entry.is_quoted && wish.fit(&entry.value).spelled.holds(left)))
|| (wish.kind == Kind::Add && self.fit.precision() == 1.0 && self.fit.spelled.meets(wish.item_kinds))
                || view.controls.iter().any(|other| other.role == Role::Field));
        let has_room = left.is_empty()
            || takes_values
            || self.control.role == Role::Slider
            || Stepper::of(&self.control, view).is_some()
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
            Kind::Delete | Kind::Toggle if self.control.role == Role::Field => true,
            // To tick something is never to remove it.
            Kind::Delete
                if self
                    .toggle
                    .as_ref()
                    .is_some_and(|toggle| toggle.role == Role::Checkbox && !toggle.is(State::Checked))
                    && self.fit.precision() == 1.0
                    && !self.label.supplies(wish).meets(wish.verbs) =>
            {
                true
            }
            Kind::Add | Kind::Delete => self.toggle.is_some() && self.is_item(),
            Kind::Open if wish.is_a_modifier_in(&self.label.text) => true,
            // The "list" of "list the authors" names no place.
            Kind::Open if !is_input && self.fit.precision() < 1.0 && self.fit.spelled.meets(wish.verbs) => {
                !self.label.supplies(wish).meets(wish.content()) && !self.after.spent.holds(wish.content())
            }
            // A tab shows something, so one that has none of the goal's words does not do it.
            Kind::Do if self.control.role == Role::Tab && self.fit.spelled.is_empty() => true,
            Kind::Do => self.asks_for_more_than_a_tick(wish, view),
            Kind::Choose | Kind::Toggle if wish.is_of_the_item && self.is_item() && self.toggle.is_some() => {
                !self.after.spent.holds(wish.objects - wish.item_kinds)
            }
            _ => false,
        };
        // An item's page and its menu repeat its name.
        let is_only_its_name = !is_input
            && wish.kind != Kind::Open
            && self.item.is_none()
            && self.after.item.as_ref().is_some_and(|item| Fit::between(item, &self.label.text).is_exact());
        // A name that is only a text, or that leaves words of the goal over, is not the deed.
        let lacks_the_deed = wish.kind == Kind::Do
            && !is_input
            && self.fit.precision() == 1.0
            && self.fit.spelled.meets(wish.names)
            && wish.item.holds(self.fit.spelled)
            && !self.after.has_committed
            && (self.control.role == Role::Text && !self.is_item()
                || !(wish.content() - self.after.spent - wish.item - wish.names).is_empty());
        // Nor is the word for its kind, once the item has been found.
        let is_only_its_kind = wish.kind == Kind::Do
            && self.after.item.is_some()
            && !self.is_item()
            && self.fit.precision() == 1.0
            && !self.fit.spelled.is_empty()
            && wish.item_kinds.holds(self.fit.spelled);
        // A sentence that has the verb in it tells how something is done.
        let explains = !is_input
            && wish.kind != Kind::Open
            && self.control.role == Role::Text
            && self.fit.explained.len() > 5
            && self.fit.is_in_passing();
        let needs_item = !is_input && matches!(wish.kind, Kind::Delete | Kind::Rename);
        let is_its_words = self.fit.spelled.meets(wish.verbs) && wish.kind != Kind::Open
            || self.fit.precision() == 1.0 && !self.label.is_icon;
        let least = MIN_TARGET[if is_its_words {
            0
        } else if self.fit.spelled.meets(wish.content())
            || self.label.is_icon
            || (wish.kind == Kind::Toggle && self.toggle.is_some() && self.label.supplies(wish).meets(wish.objects))
            || (wish.kind == Kind::Open && self.label.supplies(wish).holds(wish.content()))
        {
            1
        } else {
            2
        }];
        self.score.target >= least
            && !self.is_astray(wish, view)
            && !self.adds_another_kind(wish, view)
            && !self.is_the_wrong_field(wish, view)
            && !self.is_in_another_place(wish, view)
            && !heads_checkboxes(&self.control, &view.controls)
            && !explains
            && !is_only_its_name
            && !lacks_the_deed
            && !is_only_its_kind
            && !is_of_another_kind
            && !overreaches
            && !is_contrary
            && !is_anothers
            && !is_an_echo
            && has_room
            && (!needs_item || self.after.item.is_some() || self.has_its_item_on_the_way(wish, view))
    }
}
