//! Which value goes into which field.

use tapsight_matching::{Match, Matcher, describes_a_place};
use tapsight_screen::Role;

use super::candidates::{Candidate, RELATED};
use super::rows::has_arrow;
use super::{Aim, Pursuit, Turn, blanks, slots};
use crate::form::{Field, sender};
use crate::goal::{Intent, Kind, Wish};
use crate::navigator::View;
use crate::terms::{Fit, is_in};
use crate::values::{Entry, SAME_FIELD};
use crate::{Control, Move, Next, Secrets, Step, dates};

/// A verb and a label that are this near in meaning say the same.
const ALIKE: f32 = 0.45;

/// With one of these in its name, a field wants a value once more.
const AGAIN: &str = "again confirm confirmation repeat retype reenter verify";

/// How well a value's own form suits a field of this name or content: digits go where digits are or are asked for.
fn suits(value: &str, field: &Field) -> f32 {
    let is_number = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic);
    let kind = if dates::is_a_date(value) {
        return if field.is_for_dates { SAME_FIELD } else { 0.0 };
    } else if value.contains('@') {
        "email"
    } else if is_number(value) {
        "number"
    } else {
        return 0.0;
    };
    let shows_the_like = is_number(&field.shown) && !field.is_for_dates && is_number(value)
        || field.shown.contains('@') && value.contains('@');
    if shows_the_like { SAME_FIELD } else { Fit::between(kind, &field.name).nearness[0] * SAME_FIELD * 1.1 }
}

/// "79 kg" is typed as 79 where the field holds a bare number or names the unit itself.
fn without_unit<'a>(value: &'a str, field: &Field) -> &'a str {
    let Some((number, unit)) = value.split_once(' ').filter(|(number, unit)| {
        number.parse::<f32>().is_ok() && unit.chars().all(|c| c.is_alphabetic() && c.is_lowercase())
    }) else {
        return value;
    };
    let own = field.shown.trim_start_matches(&field.name).split_whitespace().next().unwrap_or_default();
    if own.parse::<f32>().is_ok() || Fit::between(unit, &field.name).is_whole() { number } else { value }
}

/// The one field whose words are near those of a number's unit, as "Duration" is near "minutes".
pub(super) fn field_for_unit<'a>(entry: &Entry, fields: &'a [Field]) -> Option<&'a Field> {
    let (number, unit) = entry.value.split_once(' ').unwrap_or((&entry.value, &entry.name));
    nearest_field(unit, fields).filter(|_| number.parse::<f32>().is_ok())
}

fn nearest_field<'a>(words: &str, fields: &'a [Field]) -> Option<&'a Field> {
    let nearness = |field: &Field| Fit::between(words, &field.name).nearness.into_iter().fold(0.0, f32::max);
    fields.iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b))).filter(|best| nearness(best) >= RELATED)
}

/// The name of another field that the goal fits just as well, as "Last name" does for "my name" beside "First name".
pub(super) fn rival_field(wish: &Wish, target: &Candidate, view: &View) -> Option<String> {
    let fields = view.fields();
    let own = fields.iter().find(|field| field.control.bounds == target.control.bounds)?;
    // The goal's words that a name has, if it is a word of theirs after one that tells it from its like.
    let said = |field: &Field| {
        let [which, thing] = <[_; 2]>::try_from(tapsight_matching::words(&field.name)).ok()?;
        let is_telling = wish.fit(&which).meant().is_empty() && !is_in(AGAIN, &which) && !is_in("old current", &which);
        Some(wish.fit(&thing).spelled & wish.objects).filter(|words| is_telling && !words.is_empty())
    };
    let holds_the_item = target.after.item.as_ref().is_some_and(|item| Fit::between(item, &own.shown).is_exact());
    let words = said(own).filter(|_| wish.kind == Kind::Choose && wish.old_value.is_none() && !holds_the_item)?;
    fields.iter().find(|other| other.name != own.name && said(other) == Some(words)).map(|other| other.name.clone())
}

impl Pursuit {
    fn is_filled(&self, field: &Field) -> bool {
        self.filled.contains(&(self.navigator.view.page, field.control.key()))
    }

    fn named_field(&self, entry: &Entry) -> Option<Field> {
        let fits = self.navigator.view.fields().into_iter().map(|field| (field.fit(entry), field));
        fits.filter(|(fit, _)| *fit >= SAME_FIELD).rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, field)| field)
    }

    /// "The second field".
    fn placed_field(&self, entry: &Entry, matcher: &mut Matcher) -> Option<Field> {
        let (phrase, view) = (format!("the {} field", entry.name), &self.navigator.view);
        let Match::Found(found) = describes_a_place(&phrase).then(|| matcher.find(&view.screen, &phrase))? else {
            return None;
        };
        view.fields().into_iter().find(|field| field.control.bounds == found.element.bounds)
    }

    fn type_into(&mut self, field: &Field, value: &str, reason: &str) -> Next {
        self.secrets.consider(&field.name, value);
        self.filled.insert((self.navigator.view.page, field.control.key()));
        if dates::is_a_date(value) && (field.is_for_dates || field.shown.is_empty())
            || field.is_for_times && dates::time_of(value).is_some()
        {
            return self.open_date_field(field, value);
        }
        self.take(field.fill(value), Aim::Type(field.control.to_string()), reason)
    }

    /// Types one of the wish's values, which accounts for its words and for those of the field's name.
    pub(super) fn type_value(&mut self, wish: &Wish, field: &Field, value: &str, reason: &str) -> Next {
        if let Some(work) = &mut self.progress.work {
            work.context.spent |=
                wish.fit(value).spelled | (wish.fit(&field.name).meant() - wish.names) | wish.fit(&field.shown).spelled;
            let units = wish.entries.iter().filter(|entry| entry.value == value && value.parse::<f32>().is_ok());
            units.for_each(|entry| work.context.spent |= wish.fit(&entry.name).spelled - wish.names);
            work.typed.push(value.to_owned());
            work.evidence.push(format!("{} was filled", field.control));
            work.is_unsent = true;
        }
        self.type_into(field, without_unit(value, field), reason)
    }

    /// The wish's values that the way has not used. Words that it has used are cut from the ends of an unquoted one.
    pub(super) fn values_left(&self, wish: &Wish) -> Vec<Entry> {
        let Some(work) = &self.progress.work else { return Vec::new() };
        let is_spent = |text: &str| {
            Some(wish.fit(text).spelled).is_some_and(|words| !words.is_empty() && work.context.spent.holds(words))
        };
        let trimmed = |entry: &Entry| {
            let mut words: Vec<_> = entry.value.split(' ').collect();
            let is_cut = |word: &&str| !entry.is_quoted && !word.starts_with(char::is_uppercase) && is_spent(word);
            while words.pop_if(|last| is_cut(last)).is_some() {}
            let value = words.into_iter().skip_while(is_cut).collect::<Vec<_>>().join(" ");
            // In "add a task buy milk", only the app's having tasks shows that "task" is no part of the value.
            let is_sound = !entry.is_guess || entry.name.is_empty() || is_spent(&entry.name);
            // A new name or a query may well repeat the words of what it replaces.
            let is_used = if matches!(wish.kind, Kind::Rename | Kind::Search) {
                work.typed.contains(&value)
            } else {
                work.typed.contains(&value) || is_spent(&value)
            };
            (is_sound && !is_used && !value.is_empty()).then(|| Entry { value, ..entry.clone() })
        };
        wish.entries.iter().filter_map(trimmed).collect()
    }

    /// A value that was surely meant to be typed, and has not been.
    pub(super) fn unplaced_value(&self, wish: &Wish) -> Option<String> {
        self.values_left(wish).into_iter().find(Entry::is_surely_typed).map(|entry| entry.value)
    }

    /// The value for a field that is itself the wish's target.
    pub(super) fn value_for(&self, wish: &Wish, field: &Field) -> Option<String> {
        let is_assigned = matches!(wish.kind, Kind::Choose | Kind::Search | Kind::Rename);
        let entries = if is_assigned { wish.entries.clone() } else { self.values_left(wish) };
        entries
            .into_iter()
            .rev()
            .max_by(|a, b| a.fits(&field.name).total_cmp(&b.fits(&field.name)))
            .map(|entry| entry.value)
    }

    /// A field that the goal does not name gives way to one that holds the like of the value, such as a number.
    pub(super) fn field_that_suits(&self, wish: &Wish, value: &str, field: Field) -> Field {
        let is_named = wish.fit(&field.name).spelled.meets(wish.objects - wish.names)
            || wish.fit(&field.name).spelled.holds(wish.objects);
        let mut suited = self.navigator.view.fields().into_iter().filter(|other| suits(value, other) >= SAME_FIELD);
        let is_kept =
            is_named || wish.kind != Kind::Choose || wish.old_value.is_some() || suits(value, &field) >= SAME_FIELD;
        suited.next().filter(|_| !is_kept && suited.next().is_none()).unwrap_or(field)
    }

    /// Types the next of the wish's or the user's values that has a field here.
    pub(super) fn fill_next_field(&mut self, wish: &Wish) -> Option<Next> {
        let (view, work) = (&self.navigator.view, self.progress.work.as_ref()?);
        let is_open = |field: &Field| {
            !self.is_filled(field) && (wish.kind == Kind::Search || !field.is_search_box(&view.controls))
        };
        // On the target's own screen only a field that the target brought, or that belongs to it, is the wish's.
        let is_new = |field: &Field| {
            work.origin
                .fields()
                .iter()
                .all(|old| old.control.bounds.overlap(field.control.bounds) < 0.5 || old.shown != field.shown)
        };
        // A page may grow so much that it passes for another, and its old fields with it.
        let has_stayed = |field: &Field| {
            !field.name.is_empty()
                && work.origin.fields().iter().any(|old| old.name == field.name && old.shown == field.shown)
        };
        let is_its_own = |field: &Field| {
            work.checks.is_empty() || (!has_stayed(field) && (view.page != work.origin.page || is_new(field)))
        };
        let old = wish.old_value.clone().or(work.context.item.clone().filter(|_| wish.kind == Kind::Rename));
        let in_place = old.as_ref().and_then(|old| field_in_place(old, view, &work.origin));
        // To set an item's weight is never to overwrite its name.
        let holds_its_name = |field: &Field| {
            wish.kind == Kind::Choose
                && wish.is_of_the_item
                && work.context.item.as_ref().is_some_and(|item| Fit::between(item, &field.shown).is_exact())
                && !wish.fit(&field.name).meant().meets(wish.objects - wish.item)
        };
        let fields = view.fields().into_iter().chain(in_place).chain(blanks::hinted(view));
        let fields: Vec<_> =
            fields.filter(|field| is_open(field) && is_its_own(field) && !holds_its_name(field)).collect();
        let fit = |entry: &Entry, field: &Field| match &old {
            Some(old) if Fit::between(old, &field.shown).is_exact() => 2.0,
            _ if wish.kind == Kind::Rename => 0.0,
            // The "Parent shelf" is not the shelf that is added.
            _ if wish.kind == Kind::Add && is_of_a_relative(wish, entry, field) => 0.0,
            // In "a trip to Rome called Easter" the words before "called" are not the name of a field.
            _ if entry.is_the_name => field.fit(&Entry::new("name title", "")).max(field.fit(entry) - 0.2),
            _ => field.fit(entry).max(suits(&entry.value, field)),
        };
        // A drop-down takes no text that the goal has not named it for.
        let boxes: Vec<_> = fields.iter().filter(|field| !has_arrow(&field.control, view)).cloned().collect();
        let (entries, is_first) = (self.values_left(wish), work.typed.is_empty());
        for (at, entry) in entries.iter().enumerate() {
            let named = fields
                .iter()
                .rev()
                .map(|field| (fit(entry, field), field))
                .filter(|(fit, _)| *fit >= SAME_FIELD)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            // A value that names no field is the thing's own name, which forms ask for first.
            let is_the_name = is_first
                && at == 0
                && !(wish.kind == Kind::Do && wish.fit(&entry.value).spelled.meets(work.context.spent & wish.names))
                && (fields.len() == 1 || wish.kind != Kind::Choose)
                && !Secrets::is_secret_name(&entry.name);
            let unclaimed = |field: &&Field| {
                entries[1..].iter().all(|other| fit(other, field) < SAME_FIELD)
                    && !Secrets::is_secret_name(&field.name)
                    && field.is_for_dates == dates::is_a_date(&entry.value)
                    && !field.is_taken
// A square holds a digit or two at most.
&& (entry.value.len() <= 2 || 2 * field.control.bounds.width() > 3 * field.control.bounds.height() || field.control.bounds.width() * 3 > view.screen.width as i32) && !(wish.kind == Kind::Do && field.holds_a_value)
            };
            let named = named.map(|(_, field)| field).or_else(|| field_for_unit(entry, &boxes));
            if let Some(field) = named.or_else(|| boxes.iter().find(unclaimed).filter(|_| is_the_name)) {
                // A person's name is shared between "First name" and the field after it.
                let first_name = entry
                    .value
                    .split_once(' ')
                    .filter(|_| Fit::between("first name", &field.name).is_whole() && fields.len() > 1);
                return Some(self.type_value(
                    wish,
                    &field.clone(),
                    first_name.map_or(&entry.value, |(first, _)| first),
                    "the goal gives its value",
                ));
            }
            let surname =
                work.typed.last().and_then(|first| entry.value.strip_prefix(first.as_str())?.strip_prefix(' '));
            let field = fields.iter().find(|field| {
                ["surname", "last name", "family name"].iter().any(|name| Fit::between(name, &field.name).is_whole())
            });
            if let Some((surname, field)) = surname.zip(field) {
                return Some(self.type_value(wish, &field.clone(), surname, "the goal gives its value"));
            }
        }
        if let Some(entry) = entries.first().filter(|_| wish.kind == Kind::Do && view.page != work.origin.page)
            && let Some(blank) = if entry.is_quoted { blanks::body(view) } else { blanks::after_a_caption(view) }
        {
            return Some(self.type_value(wish, &blank, &entry.value, "the page has a blank for it"));
        }
        let repeats = |field: &Field| {
            let is_typed = |entry: &&Entry| work.typed.contains(&entry.value) && entry.fits(&field.name) > SAME_FIELD;
            let asks_again = tapsight_matching::words(&field.name).iter().any(|word| is_in(AGAIN, word));
            Some((field.clone(), wish.entries.iter().find(is_typed).filter(|_| asks_again)?.value.clone()))
        };
        if let Some((field, value)) = fields.iter().find_map(repeats) {
            return Some(self.type_value(wish, &field, &value, "the form asks for it again"));
        }
        let given =
            fields.iter().find_map(|field| Some((field.clone(), self.brief.values.for_form_field(field)?.to_owned())));
        given
            .filter(|_| matches!(wish.kind, Kind::Add | Kind::Do))
            .map(|(field, value)| self.type_value(wish, &field, &value, "--with gives its value"))
    }

    /// Types a name that no field or option has claimed into an empty field of a related name, as "Rome" into "Destination".
    pub(super) fn fill_related_field(&mut self, wish: &Wish) -> Option<Next> {
        let mut fields = self.navigator.view.fields();
        fields.retain(|field| {
            !self.is_filled(field) && field.shown == field.name && !Secrets::is_secret_name(&field.name)
        });
        let names = self.values_left(wish).into_iter().filter(|entry| entry.value.starts_with(char::is_uppercase));
        let (value, field) = names.into_iter().find_map(|entry| {
            Some((entry.value.clone(), nearest_field(&format!("{} {}", entry.name, entry.value), &fields)?.clone()))
        })?;
        Some(self.type_value(wish, &field, &value, "the goal gives its value"))
    }

    /// Signs in with the user's values where a form with a password bars the way.
    pub(super) fn pass_form(&mut self, wish: &Wish, matcher: &mut Matcher) -> Option<Next> {
        let (view, fields) = (&self.navigator.view, self.navigator.view.fields());
        let has_secret =
            |field: &Field| Secrets::is_secret_name(&field.name) && self.brief.values.for_form_field(field).is_some();
        if !self.progress.is_passing_a_form && !fields.iter().any(has_secret) {
            return None;
        }
        let reading = super::reading::read(wish, &self.context(wish), view, None);
        if !self.progress.is_passing_a_form && reading.candidates.iter().any(|each| each.is_target(wish, view)) {
            return None;
        }
        // A lone verb that means what the form's button says asks for this form, and for nothing behind it.
        let is_meant = |each: &&Candidate| {
            wish.content().is_empty()
                && sender(&view.controls, &fields).is_some_and(|button| button.bounds == each.control.bounds)
        };
        if let Some(button) = reading
            .candidates
            .iter()
            .find(is_meant)
            .filter(|button| matcher.likeness(&wish.verb, &button.control.label) >= ALIKE)
        {
            return self.commit(wish, button, matcher);
        }
        let due = fields
            .iter()
            .filter(|field| !self.is_filled(field))
            .find_map(|field| Some((field.clone(), self.brief.values.for_form_field(field)?.to_owned())));
        match due {
            Some((field, value)) => {
                self.progress.is_passing_a_form = true;
                Some(self.type_into(&field, &value, "--with gives its value"))
            }
            None => self.progress.is_passing_a_form.then(|| self.send(matcher)),
        }
    }

    /// Shares a query of several parts out among a form's fields.
    pub(super) fn fill_search_form(&mut self, wish: &Wish, matcher: &mut Matcher) -> Option<Next> {
        // A keyboard that a search control has brought up vouches for its box, seen or not.
        let (view, has_opened_a_search) =
            (&self.navigator.view, wish.kind == Kind::Search && self.context(wish).spent.meets(wish.verbs));
        if let Some(query) = wish
            .entries
            .first()
            .filter(|_| has_opened_a_search && view.screen.keyboard.is_some() && view.fields().is_empty())
        {
            return Some(self.refine(vec![
                Intent::Fill(Entry::new("", &query.value), false),
                Intent::Plain(Box::new(Step::Enter)),
            ]));
        }
        let entries = slots::assign(
            Some(&wish.phrase)
                .filter(|_| wish.kind == Kind::Search && (self.navigator.trail.len() == 1 || has_opened_a_search))?,
            &self.navigator.view.fields(),
            matcher,
        )?;
        Some(self.refine(entries.into_iter().map(|entry| Intent::Fill(entry, false)).chain([Intent::Send]).collect()))
    }

    /// Types what the goal says to type.
    pub(super) fn fill(&mut self, entry: &Entry, is_for_all: bool, matcher: &mut Matcher) -> Turn {
        let (view, fields) = (&self.navigator.view, self.navigator.view.fields());
        let unfilled = fields.iter().filter(|field| {
            // A form that the keyboard has moved may pass for another page.
            let is_it = |(_, step): &(_, Step)| matches!(step, Step::Type { field: Some(old), .. } if old.label == field.name && !old.label.is_empty());
            !self.is_filled(field) && !self.route.0[self.route.1..].iter().any(is_it)
        });
        let unfilled = unfilled.min_by_key(|field| !is_for_all && !field.shown.is_empty()).cloned();
        let is_focus_meant = match self.route.0.last() {
            Some((_, Step::Tap(control))) if !entry.name.is_empty() => entry.fits(&control.label) >= SAME_FIELD,
            Some((_, Step::Type { .. })) => false,
            _ => entry.name.is_empty(),
        };
        let is_only_field = fields.len() == 1
            && (fields[0].name.is_empty() || view.screen.overlay.is_some())
            && !Secrets::is_secret_name(&entry.name);
        let field = match self.named_field(entry).or_else(|| self.placed_field(entry, matcher)) {
            _ if is_for_all && !fields.is_empty() => match unfilled {
                Some(field) => Some(field),
                None if self.navigator.should_hide_keyboard() && is_cut_off(view, &fields) => {
                    return Ok(Step::HideKeyboard.because("it may cover more fields"));
                }
                None => return Ok(Next::Done("every field was filled".into())),
            },
            Some(named) => Some(named),
            None if is_focus_meant
                && (view.screen.keyboard.is_some() || fields.is_empty() && view.screen.overlay.is_some()) =>
            {
                let step = Step::Type { field: None, text: entry.value.clone(), erase: 0 };
                return Ok(self.take(step, Aim::Type("the field that has the focus".into()), "a field has the focus"));
            }
            None => unfilled.filter(|_| entry.name.is_empty() || is_only_field),
        };
        match field {
            Some(field) if field.shown == entry.value && !is_for_all => {
                return Ok(Next::Done(format!("{} already holds it", field.control)));
            }
            Some(field) => return Ok(self.type_into(&field, &entry.value, "the goal gives its value")),
            None => {}
        }
        // A field without a frame looks like a row or a caption, and shows what it is when it is touched.
        let wish = Wish::to_open(if entry.name.is_empty() { "text" } else { &entry.name });
        let reading = super::reading::read(&wish, &self.context(&wish), view, None);
        let caption = reading.candidates.into_iter().find(|each| {
            matches!(each.control.role, Role::Row | Role::Text)
                && each.toggle.is_none()
                && entry.fits(&each.control.label) > 0.95
                && !self.has_tried(Move::Tap(each.control.key()))
        });
        match caption
            .filter(|caption| self.pass_gate(&Step::Tap(caption.control.clone()), matcher, |_, _, _| false).is_ok())
        {
            Some(caption) => {
                Ok(self.take(Step::Tap(caption.control.clone()), Aim::Look(Box::new(caption)), "it may be the field"))
            }
            None => self.search(&wish, false, matcher),
        }
    }
}

/// Whether a value goes by the new thing's kind alone, and the field's name has another word before that.
fn is_of_a_relative(wish: &Wish, entry: &Entry, field: &Field) -> bool {
    let kind = wish.fit(&entry.name).spelled;
    !kind.is_empty()
        && wish.item_kinds.holds(kind)
        && !entry.is_the_name
        && field.name.rsplit_once(' ').is_some_and(|(start, last)| {
            wish.fit(last).spelled == kind
                && wish.fit(start).spelled.is_empty()
                && !is_in("new your", &start.to_lowercase())
        })
}

/// A row that is edited in place may still look like a row. The button that has come up beside it shows what it is.
fn field_in_place(text: &str, view: &View, before: &View) -> Option<Field> {
    let row = view
        .controls
        .iter()
        .find(|row| matches!(row.role, Role::Row | Role::Text) && Fit::between(text, &row.label).is_exact())?;
    let is_its_button = |button: &Control| {
        button.affirms()
            && button.point.x > row.point.x
            && button.bounds.is_level_with(row.bounds)
            && before.control(&button.key()).is_none()
    };
    view.controls.iter().any(is_its_button).then(|| Field::new(row.clone(), &row.label, &row.label))
}

/// The last field stands so near the keyboard that the form may go on beneath it.
fn is_cut_off(view: &View, fields: &[Field]) -> bool {
    let last = fields.last().map(|field| field.control.bounds);
    view.screen.keyboard.zip(last).is_some_and(|(keyboard, last)| keyboard.top - last.bottom < last.height() * 2)
}
