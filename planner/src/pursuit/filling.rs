//! Filling fields, and sending their form.

use tapsight_matching::Matcher;
use tapsight_screen::Role;

use super::{Aim, Pursuit, Turn, slots};

use crate::form::{Field, sender};
use crate::goal::{Intent, Manner, Wish};
use crate::terms::Terms;
use crate::values::Entry;
use crate::{Move, Next, Secrets, Step};

const SAME_FIELD: f32 = 0.6;

fn wish_for(name: &str) -> Wish {
    Wish { manner: Manner::Reach, terms: Terms::new(name, ""), core: String::new(), entries: Vec::new() }
}

impl Pursuit {
    pub(super) fn fields(&self) -> Vec<Field> {
        Field::all_of(&self.navigator.view.screen, &self.navigator.view.controls)
    }

    fn is_filled(&self, field: &Field) -> bool {
        self.filled.contains(&(self.navigator.view.page, field.control.key()))
    }

    fn named_field(&self, entry: &Entry, matcher: &mut Matcher) -> Option<Field> {
        let fits = self
            .fields()
            .into_iter()
            .map(|field| (entry.fits(&field.name, matcher).max(entry.fits(&field.shown, matcher) - 0.1), field));
        fits.filter(|(fit, _)| *fit >= SAME_FIELD).rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, field)| field)
    }

    fn type_into(&mut self, field: &Field, value: &str, reason: &str) -> Next {
        self.secrets.consider(&field.name, value);
        self.filled.insert((self.navigator.view.page, field.control.key()));
        self.take(field.fill(value), Aim::Typed(field.control.to_string()), reason)
    }

    pub(super) fn fill(&mut self, entry: &Entry, is_for_all: bool, matcher: &mut Matcher) -> Turn {
        let (fields, view) = (self.fields(), &self.navigator.view);
        let unfilled = fields.iter().find(|field| !self.is_filled(field)).cloned();
        let has_focus = view.screen.keyboard.is_some();
        let is_focus_meant = match self.route.0.last() {
            Some((_, Step::Tap(control))) if !entry.name.is_empty() => {
                self.progress.has_acted && entry.fits(&control.label, matcher) >= SAME_FIELD
            }
            Some((_, Step::Type { .. })) => false,
            _ => entry.name.is_empty(),
        };
        let is_only_field = fields.len() == 1
            && (fields[0].name.is_empty() || view.screen.overlay.is_some())
            && !Secrets::is_secret_name(&entry.name);
        let field = match self.named_field(entry, matcher) {
            _ if is_for_all && !fields.is_empty() => match unfilled {
                Some(field) => Some(field),
                None if self.navigator.should_hide_keyboard() && self.is_cut_off(&fields) => {
                    return Ok(Step::HideKeyboard.because("it may cover more fields"));
                }
                None => return Ok(Next::Done("every field was filled".into())),
            },
            Some(named) => Some(named),
            None if is_focus_meant && (has_focus || fields.is_empty() && view.screen.overlay.is_some()) => {
                let step = Step::Type { field: None, text: entry.value.clone(), erase: 0 };
                return Ok(self.take(step, Aim::Typed("the field that has the focus".into()), "a field has the focus"));
            }
            None => unfilled.filter(|_| entry.name.is_empty() || is_only_field),
        };
        if let Some(field) = field {
            if field.shown == entry.value && !is_for_all && !self.progress.has_acted {
                return Ok(Next::Done(format!("{} already holds it", field.control)));
            }
            return Ok(self.type_into(&field, &entry.value, "the goal gives its value"));
        }
        // A field without a frame looks like a row or a caption, and shows what it is when it is touched.
        let is_caption = |control: &&crate::Control| {
            matches!(control.role, Role::Row | Role::Text) && entry.fits(&control.label, matcher) > 0.95
        };
        let untried = view
            .controls
            .iter()
            .filter(|control| !self.progress.tried.contains(&(view.page, Move::Tap(control.key()))));
        match untried
            .into_iter()
            .find(is_caption)
            .cloned()
            .filter(|caption| self.refusal(caption, false, matcher).is_none())
        {
            Some(caption) => Ok(self.take(
                Step::Tap(caption.clone()),
                Aim::Probe(caption, Default::default()),
                "it may be the field",
            )),
            None => self.search(&wish_for(if entry.name.is_empty() { "text" } else { &entry.name }), true, matcher),
        }
    }

    /// The last field stands so near the keyboard that the form may go on beneath it.
    fn is_cut_off(&self, fields: &[Field]) -> bool {
        let (keyboard, last) = (self.navigator.view.screen.keyboard, fields.last().map(|field| field.control.bounds));
        keyboard.zip(last).is_some_and(|(keyboard, last)| keyboard.top - last.bottom < last.height() * 2)
    }

    pub(super) fn send(&mut self, matcher: &mut Matcher) -> Next {
        let fields = self.fields();
        let controls = &self.navigator.view.controls;
        let below = || {
            let last = fields.last()?.control.bounds;
            let is_caption = |label: &String| fields.iter().any(|field| field.name == *label);
            let mut short = controls
                .iter()
                .filter(|control| control.point.y > last.bottom && !is_caption(&control.label) && !control.declines());
            short
                .next()
                .filter(|only| short.next().is_none() && (1..=2).contains(&only.label.split_whitespace().count()))
        };
        let button = match sender(controls, &fields).cloned() {
            None if self.navigator.should_hide_keyboard() => {
                return Step::HideKeyboard.because("it may cover the form's button");
            }
            found => found.or_else(|| below().cloned()),
        };
        self.progress.is_unsent = false;
        match button {
            Some(button) => match self.refusal(&button, true, matcher) {
                Some(refusal) => Next::Stuck(refusal),
                None => self.take(Step::Tap(button.clone()), Aim::Sent(button.label), "it sends the form"),
            },
            None => self.take(Step::Enter, Aim::Sent("Enter".into()), "the form has no button"),
        }
    }

    /// Fills a form that the wish or the user has values for. `None` if this screen has none.
    pub(super) fn use_form(&mut self, wish: &Wish, matcher: &mut Matcher) -> Option<Next> {
        let (fields, view) = (self.fields(), &self.navigator.view);
        let (is_deed, core) = (wish.manner == Manner::Do, wish.terms.spelled(&wish.core).cover);
        let is_named = wish.entries.iter().any(|entry| self.named_field(entry, matcher).is_some());
        let has_its_verb = is_deed && fields.iter().any(|field| wish.terms.spelled(&field.name).cover.holds(core));
        let is_open = self.progress.has_begun && (!fields.is_empty() || view.screen.keyboard.is_some());
        if !wish.entries.is_empty() && (is_named || has_its_verb || is_open) {
            let mut intents: Vec<_> = wish.entries.iter().map(|entry| Intent::Fill(entry.clone(), false)).collect();
            let is_followed = matches!(self.intents.get(1), Some((_, next)) if !matches!(next, Intent::Seek(Wish { manner: Manner::Reach, .. })));
            if !is_followed && (is_deed || view.screen.overlay.is_some()) {
                intents.push(Intent::Send);
            }
            return Some(self.refine(intents));
        }
        // Any wish may have to get past a sign-in.
        let is_wall = fields.iter().any(|field| Secrets::is_secret_name(&field.name));
        let unfilled =
            fields.iter().filter(|field| !self.is_filled(field) && (is_deed || is_wall || self.progress.is_unsent));
        let due = unfilled
            .into_iter()
            .find_map(|field| Some((field.clone(), self.brief.values.for_field(&field.name, matcher)?.to_owned())));
        match due {
            Some((field, value)) => {
                self.progress.is_unsent = true;
                Some(self.type_into(&field, &value, "--with gives its value"))
            }
            None => self.progress.is_unsent.then(|| self.send(matcher)),
        }
    }

    pub(super) fn search_for(&mut self, query: &str, matcher: &mut Matcher) -> Turn {
        let fields = self.fields();
        let whole =
            |name: &str| Entry { name: name.to_owned(), value: query.split('"').nth(1).unwrap_or(query).to_owned() };
        let fill = |entry| Intent::Fill(entry, false);
        if let Some(entries) = slots::assign(query, &fields, matcher) {
            return Ok(self.refine(entries.into_iter().map(fill).chain([Intent::Send]).collect()));
        }
        let enter = Intent::Plain(Box::new(Step::Enter));
        if self.named_field(&whole("search"), matcher).is_some() {
            return Ok(self.refine(vec![fill(whole("search")), enter]));
        }
        let (wish, view) = (wish_for("search"), &self.navigator.view);
        let is_search = |control: &crate::Control| wish.terms.spelled(&control.label).cover == wish.terms.all();
        let has_opened = matches!(self.route.0.last(), Some((_, Step::Tap(control))) if is_search(control));
        if has_opened && (!fields.is_empty() || view.screen.keyboard.is_some()) {
            return Ok(self.refine(vec![fill(whole("")), enter]));
        } else if fields.len() == 1 && sender(&view.controls, &fields).is_some_and(is_search) {
            return Ok(self.refine(vec![fill(whole("")), Intent::Send]));
        }
        self.search(&wish, false, matcher)
    }
}
