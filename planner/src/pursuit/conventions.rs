//! Corrects scores by what a list, a menu or a bar says of its controls, which the scorer sees one at a time.

use tapsight_matching::words;
use tapsight_screen::{Role, State};

use super::candidates::{Candidate, LIKELY};
use super::rows::{has_arrow, heads_a_section, holds_a_value};
use super::scales::Stepper;
use crate::Control;
use crate::goal::{Kind, Wish, is_editing};
use crate::navigator::View;
use crate::scorer::Context;
use crate::terms::Fit;

/// The most that a row is worth when another fits the goal better, and when it only lacks a part of the item's name.
const OUTDONE: f32 = 0.02;
const HALF_NAMED: f32 = 0.2;
/// The least that an item's menu is worth, and its Edit where the goal changes it.
const ITS_MENU: f32 = 0.6;
const ITS_EDITOR: f32 = 0.8;
/// And its Edit where the goal does anything else to it.
const ITS_FORM: f32 = 0.4;

fn cap(candidate: &mut Candidate, most: f32) {
    let score = &mut candidate.score;
    (score.way, score.item) = ((score.way + score.item).min(most), 0.0);
}

/// "Banana pancakes" is no way to "Banana bread".
fn discount_near_names(wish: &Wish, candidates: &mut [Candidate]) {
    let rows: Vec<_> =
        candidates.iter().map(|each| (each.control.is_an_entry(), each.fit.spelled, each.is_item())).collect();
    for each in candidates.iter_mut().filter(|each| each.control.is_an_entry() && !each.is_item()) {
        let (spelled, says_more) = (each.fit.spelled, each.fit.precision() < 1.0);
        let is_outdone = rows.iter().any(|&(is_an_entry, theirs, is_item)| {
            is_an_entry && theirs.holds(spelled) && theirs != spelled && (says_more || is_item)
        });
        if !spelled.is_empty() && is_outdone {
            cap(each, OUTDONE);
        } else if each.score.item >= LIKELY && spelled.meets(wish.item) && !spelled.holds(wish.item) {
            cap(each, HALF_NAMED);
        }
    }
}

/// Addresses at one domain share most of their words, and are no way to one another.
fn discount_other_addresses(wish: &Wish, candidates: &mut [Candidate]) {
    let Some(wanted) = wish.phrase.split(' ').find(|word| word.contains('@')) else { return };
    let is_another = |each: &&mut Candidate| {
        each.control.label.contains('@') && !Fit::between(wanted, &each.control.label).is_whole() && !each.is_item()
    };
    candidates.iter_mut().filter(is_another).for_each(|each| cap(each, OUTDONE));
}

/// A new thing is added by a control that says so, in the place where it belongs. The rows on the way there add nothing.
fn weigh_for_adding(wish: &Wish, view: &View, context: &Context, each: &mut Candidate) {
    let (fit, is_in_a_menu) = (&each.fit, view.screen.overlay.is_some() || context.spent.meets(wish.verbs));
    let says_to_add = each.label.supplies(wish).meets(wish.verbs)
        || words(&each.control.label).first().is_some_and(|verb| wish.is_said_again_by(verb));
    let passed = context.spent | view.title().map(|title| wish.fit(&title.label).spelled).unwrap_or_default();
    let is_there = !wish.place.is_empty() && passed.holds(wish.place);
    let is_its_own = wish.is_said_again_by(&each.control.label)
        && (is_there || !context.way.is_empty() && (passed - wish.names).meets(wish.objects))
        || fit.precision() == 1.0 && fit.spelled.holds(wish.verbs) && fit.spelled.meets(wish.objects - wish.names);
    let (score, has_a_value) = (&mut each.score, wish.entries.iter().any(|entry| entry.is_surely_typed()));
    let names_its_kind = wish.is_said_again_by(&each.control.label)
        && !wish.item_kinds.is_empty()
        && fit.spelled.holds(wish.item_kinds - wish.fit("new").spelled)
        && fit.spelled.meets(wish.item_kinds);
    if (is_its_own || names_its_kind) && each.toggle.is_none() && !matches!(each.control.role, Role::Text | Role::Field)
    {
        score.target = score.target.max(ITS_MENU);
    } else if has_a_value && !says_to_add && !is_in_a_menu && (each.control.is_an_entry() || each.toggle.is_some()) {
        let is_the_place = fit.precision() == 1.0 && wish.place.holds(fit.spelled) && each.toggle.is_none();
        (score.way, score.target) = (if is_the_place { 1.0 } else { score.way + score.target }, 0.0);
    }
}

/// Under a "New list" button, a field filters the lists that there are.
fn prefer_the_add_button(wish: &Wish, context: &Context, candidates: &mut [Candidate]) {
    let is_it = |each: &&Candidate| {
        each.control.role == Role::Button
            && each.fit.spelled.meets(wish.item_kinds)
            && wish.is_said_again_by(&each.control.label)
    };
    let Some(button) = candidates.iter().find(is_it).map(|each| each.control.bounds) else { return };
    let has_a_search = candidates.iter().any(|each| {
        each.control.role == Role::Button
            && matches!(&words(&each.control.label)[..], [only] if only == "search" || only == "filter")
    });
    if wish.kind == Kind::Add && !context.has_committed && has_a_search {
        let below = candidates.iter_mut().filter(|each| each.control.bounds.top > button.bottom);
        below.for_each(|each| each.score.target = 0.0);
    }
}

/// A text that says "Add a list" over a field heads the form, which no icon then needs to open.
fn prefer_the_open_form(wish: &Wish, context: &Context, candidates: &mut [Candidate]) {
    let heads_it = |pair: &[Candidate]| {
        (pair[0].control.role, pair[1].control.role) == (Role::Text, Role::Field)
            && pair[0].fit.spelled.meets(wish.item_kinds)
            && wish.is_said_again_by(&pair[0].control.label)
    };
    if wish.kind == Kind::Add && !context.has_committed && candidates.windows(2).any(heads_it) {
        let others = candidates.iter_mut().filter(|each| each.control.is_icon || each.control.role == Role::Text);
        others.for_each(|each| each.score.target = 0.0);
    }
}

/// A command that ends in dots asks for more before it acts, and a bare "New…" asks what kind of thing.
fn weigh_dots(wish: &Wish, each: &mut Candidate) {
    let verb = each.control.label.strip_suffix("...").or(each.control.label.strip_suffix('…'));
    if verb.is_some_and(|verb| wish.kind == Kind::Add && wish.is_said_again_by(verb))
        && each.toggle.is_none()
        && each.control.role != Role::Field
    {
        (each.score.way, each.score.acts, each.score.commands) = (each.score.way.max(ITS_MENU), 0.0, 0.0);
    }
}

/// The user's own name often ends a drawer, with an arrow that unfolds what is theirs, or else ends the bar.
fn weigh_the_account(wish: &Wish, view: &View, candidates: &mut [Candidate]) {
    let is_a_name = |control: &Control| !control.is_icon && !control.label.is_empty();
    let ends_the_bar = |control: &&Control| {
        control.percent[1] < 10
            && control.percent[0] > 80
            && control.role != Role::Text
            && !control.label.contains(' ')
            && !control.affirms()
    };
    let last = match view.is_drawer() {
        true => view.controls.iter().rfind(|control| is_a_name(control)),
        false => {
            view.controls.iter().filter(ends_the_bar).find(|control| is_a_name(control) && view.menu_icon().is_none())
        }
    };
    // A narrow screen may keep only the arrow after that name.
    let is_its_arrow = |icon: &&Control| icon.is_icon && icon.label == "dropdown" && ends_the_bar(icon);
    let last = last.or_else(|| view.controls.iter().find(is_its_arrow));
    // The page under a menu may open with the same name.
    let own = candidates.iter_mut().find(|each| last.is_some_and(|last| last.label == each.control.label));
    if let Some(own) = own.filter(|own| wish.is_personal() && own.toggle.is_none()) {
        own.score.way = own.score.way.max(if heads_a_section(&own.control, view) { ITS_EDITOR } else { LIKELY });
    }
}

pub(super) fn is_the_open_tab(control: &Control, view: &View) -> bool {
    control.role == Role::Tab
        && (control.is(State::Selected) || view.title().is_some_and(|title| title.label == control.label))
}

pub(super) fn apply(wish: &Wish, view: &View, context: &Context, candidates: &mut [Candidate]) {
    discount_near_names(wish, candidates);
    discount_other_addresses(wish, candidates);
    prefer_the_add_button(wish, context, candidates);
    weigh_the_account(wish, view, candidates);
    let drop_downs = view.controls.iter().filter(|control| holds_a_value(control, view)).count();
    let is_a_form = view.fields().iter().filter(|field| !field.is_search_box(&view.controls)).count() >= 2;
    for each in candidates.iter_mut() {
        if wish.kind == Kind::Add && !context.has_committed {
            weigh_for_adding(wish, view, context, each);
            weigh_dots(wish, each);
        }
        let (control, fit, score) = (&each.control, &each.fit, &mut each.score);
        let is_the_items = (context.item.is_some() || each.item.is_some()) && !context.has_committed;
        let edits = words(&control.label).first().is_some_and(|verb| is_editing(verb))
            && !((is_a_form || drop_downs >= 2) && context.item.is_some());
        // A drop-down with a caption holds a value, and one without holds commands.
        let opens_a_menu = each.label.is_icon && each.label.text == "more"
            || control.role == Role::Button
                && has_arrow(control, view)
                && control.caption.is_empty()
                && !is_a_form
                && !control.is_icon
                && (score.way >= HALF_NAMED / 2.0 || control.percent[1] < 35 && score.way >= OUTDONE);
        // A lens in an item's row shows that item.
        if each.label.is_icon && each.item.is_some() && wish.kind == Kind::Open && each.label.text == "search" {
            (score.target, score.acts) = (score.target.max(ITS_EDITOR), 0.0);
        }
        // A breadcrumb repeats the way to the item.
        let leads_back = context.item.is_some()
            && !view.is_drawer()
            && context.way.iter().rev().skip(1).any(|passed| {
                passed.starts_with(char::is_uppercase) && Fit::between(passed, &control.label).is_exact()
            });
        // In "a list named Fruit" the middle word stands for nothing in the app.
        let says_only_named = wish.kind == Kind::Add
            && !fit.spelled.is_empty()
            && wish.fit("called named titled").spelled.holds(fit.spelled);
        let repeats_the_item = wish.kind == Kind::Rename
            && control.role == Role::Text
            && context.item.as_ref().is_some_and(|item| *item == control.label);
        if is_the_open_tab(control, view) || control.is_a_speck() || says_only_named || leads_back {
            (score.way, score.item) = (0.0, 0.0);
        } else if is_the_items && repeats_the_item {
            // A name's own field often has no frame until it is touched.
            (score.way, score.acts) = (score.way.max(ITS_EDITOR), 0.0);
        } else if is_the_items && opens_a_menu && wish.kind != Kind::Open {
            score.way = score.way.max(ITS_MENU);
        } else if is_the_items
            && edits
            && each.toggle.is_none()
            && (matches!(wish.kind, Kind::Choose | Kind::Rename) || wish.is_of_the_item)
        {
            (score.way, score.acts) = (score.way.max(ITS_EDITOR), 0.0);
        } else if is_the_items
            && edits
            && each.toggle.is_none()
            && matches!(wish.kind, Kind::Do | Kind::Delete)
            && wish.verb != "edit"
        {
            // What has no button of its own is often done in the item's form.
            (score.way, score.acts) = (score.way.max(ITS_FORM), 0.0);
        } else if view.is_drawer()
            && (fit.precision() == 1.0 && fit.spelled.meets(wish.objects)
                || control.role == Role::Row && heads_a_section(control, view))
        {
            // A drawer lists places, so its "Archive" is no command.
            (score.acts, score.commands) = (0.0, 0.0);
        }
        let is_scale = control.role == Role::Slider || Stepper::of(control, view).is_some();
        if is_scale
            && super::scales::wanted(wish, control).is_some()
            && (fit.spelled - context.spent - wish.names).meets(wish.content())
        {
            score.target = score.target.max(ITS_EDITOR);
        }
    }
    prefer_the_open_form(wish, context, candidates);
}
