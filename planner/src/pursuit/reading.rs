//! Reads a screen for a wish: scores each control, and corrects the score where spelling or looks leave no doubt.

use super::candidates::{Candidate, LIKELY, MAY_ACT, MIN_TARGET};
use super::filling::field_for_unit;
use super::rows::{bare_name, controls_of, is_an_address, item_fit, may_name_item, only_unfolds, owner};
use crate::Control;
use crate::adviser::Hint;
use crate::form::{Field, sender};
use crate::goal::{Kind, Wish};
use crate::navigator::View;
use crate::scorer::{Context, Label, Scene, scores};
use crate::terms::{Fit, WordSet, is_in};
use crate::values::Entry;
use tapsight_screen::{Role, State};

/// What a label's spelling the wish exactly, or a hint, is worth.
const CERTAIN: f32 = 0.97;

/// A language model's word that a control is the target counts only if the scorer thinks it possible.
const POSSIBLE: f32 = 0.05;

/// Below this the scorer sees nothing in a control.
const FAINT: f32 = 0.01;

/// Where an app's bar ends, in hundredths of the screen.
const TOP_BAR: i32 = 12;

/// A screen's candidates, and the chance that the next control lies below them.
pub(super) struct Reading {
    pub candidates: Vec<Candidate>,
    pub below: f32,
    /// The chance that the screen's title is what the wish asks for.
    pub title: f32,
    /// Several rows fit the name of the wish's item equally.
    pub twins: Vec<Control>,
}

/// Whether the label is the rest of the wish and nothing else, which needs no learning to see.
fn is_spelled_out(wish: &Wish, candidate: &Candidate, before: WordSet) -> bool {
    let (fit, role) = (&candidate.fit, candidate.label.role);
    let says = |words: WordSet| (fit.spelled | before).holds(words) && fit.spelled.meets(words);
    let takes_a_value = matches!(role, Role::Field | Role::Slider);
    // What a field's name adds in brackets is a unit or a note.
    let name = candidate.label.text.split(" (").next().filter(|_| takes_a_value);
    // To open the "Order list" is to open the orders.
    let text = candidate.label.text.to_lowercase();
    let after_a_verb =
        text.split_once(' ').filter(|(verb, _)| is_in("all list view show manage browse", verb)).map(|(_, rest)| rest);
    let listed = text.strip_suffix(" list").or(after_a_verb).filter(|_| wish.kind == Kind::Open);
    // "of orders" is the end of a longer label.
    let is_a_piece = candidate.label.text.split_once(' ').is_some_and(|(first, _)| is_in("of and or by", first));
    !is_a_piece
        && (fit.precision() == 1.0 && name.is_none()
            || name.or(listed).is_some_and(|name| wish.fit(name).precision() == 1.0))
        && (!candidate.label.is_icon || wish.kind == Kind::Do)
        && match wish.kind {
            Kind::Open => says(wish.content()) && role != Role::Text && !takes_a_value,
            Kind::Toggle => role.is_toggle() && says(wish.objects),
            Kind::Choose if takes_a_value => !wish.values.is_empty() && says(wish.objects),
            Kind::Choose => role != Role::Text && (says(wish.content()) || (role.is_toggle() && says(wish.values))),
            Kind::Search => false,
            // On the item's own page the verb alone is its command. The names that are left are for the form.
            Kind::Do if candidate.after.item.is_some() && fit.spelled == wish.verbs && !takes_a_value => true,
            Kind::Rename if !fit.spelled.meets(wish.verbs) => false,
            _ => role != Role::Text && !takes_a_value && says(wish.verbs | wish.objects),
        }
}

/// Once the way has passed whose setting is meant, "Short note" is its note if no field has a closer name.
fn best_named_field<'a>(wish: &Wish, context: &Context, fields: &'a [Field]) -> Option<&'a Field> {
    let left = wish.objects - context.spent;
    let is_due = wish.phrase.contains(" of ")
        && context.spent.meets(wish.objects)
        && !left.is_empty()
        && !wish.values.is_empty();
    let ends_with_it =
        |field: &&Field| field.name.rsplit(' ').next().is_some_and(|last| wish.fit(last).spelled == left);
    let precision = |field: &Field| wish.fit(&field.name).precision();
    let named = fields.iter().filter(ends_with_it).filter(|field| is_due && precision(field) >= 0.5);
    named.rev().max_by(|a, b| precision(a).total_cmp(&precision(b)))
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
            && wish.kind != Kind::Search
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
    if items.iter().any(|(_, control)| !is_an_address(&control.label)) {
        items.retain(|(_, control)| !is_an_address(&control.label));
    }
    // Under the title "Lists", a column's "List" is not the one in "the list chess".
    let says_the_kind = |control: &Control| wish.fit(title).spelled.holds(wish.fit(&control.label).spelled);
    if items.iter().any(|(_, control)| !says_the_kind(control)) {
        items.retain(|(_, control)| !says_the_kind(control));
    }
    // A row may have the name in two of its cells.
    items.dedup_by(|(_, next), (_, first)| {
        next.bounds.is_level_with(first.bounds) && next.role != Role::Button && next.label != first.label
    });
    let item = items.first().map(|(_, control)| *control).filter(|_| items.len() == 1);

    let label_of = |(control, toggle): &(Control, Option<Control>)| Label {
        text: if control.is_three_dots() { "more" } else { bare_name(wish, &control.label) }.to_owned(),
        detail: if matches!(control.role, Role::Row | Role::Button)
            && (control.role == Role::Row || !control.caption.is_empty())
        {
            format!("{} {}", control.caption, control.detail).trim().to_owned()
        } else {
            String::new()
        },
        role: toggle.as_ref().map_or(control.role, |toggle| toggle.role),
        is_icon: control.is_icon || control.is_three_dots(),
    };
    let picking = |context: Context, item: &Control| {
        let spent = context.spent
            | wish.fit(&item.label).spelled
            | if is_picked(item) { wish.objects } else { WordSet::default() };
        Context { item: Some(bare_name(wish, &item.label).to_owned()), spent, ..context }
    };
    // The controls of the named row are read as if its page were open. Those of other rows are not the wish's at all.
    // "New list" may stand both above the lists and below them.
    let adds_its_kind = |control: &Control| {
        wish.kind == Kind::Add
            && wish.place.is_empty()
            && wish.is_said_again_by(&control.label)
            && wish.fit(&control.label).spelled.meets(wish.item_kinds)
    };
    // So may the commands of an item's page.
    let is_the_pages = |control: &Control, owner: &Control| {
        wish.kind == Kind::Do
            && context.item.is_some()
            && !owner.bounds.is_level_with(control.bounds)
            && view.controls.iter().filter(|twin| twin.label == control.label).count() == 2
    };
    let owners: Vec<_> = controls
        .iter()
        .map(|(control, _)| owner(control, view).filter(|its| !adds_its_kind(control) && !is_the_pages(control, its)))
        .collect();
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
    let fields = view.fields();
    let has_another_box = fields.iter().any(|field| field.searches_other_than(wish, wish.objects - wish.values));
    let is_the_place = |control: &Control| {
        let fit = wish.fit(&control.label);
        let is_plain =
            matches!(control.role, Role::Row | Role::Tab) && fit.precision() == 1.0 && wish.objects.len() > 1;
        wish.kind == Kind::Search
            && (is_plain
                || has_another_box && fit.precision() >= 0.5 && !matches!(control.role, Role::Text | Role::Field))
            && !control.is(State::Selected)
            && fit.spelled == wish.objects
            && !context.spent.meets(wish.objects)
    };
    let has_place = controls.iter().any(|(control, _)| is_the_place(control));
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
                        && (wish.is_of_the_item
                            || is_sure && (toggle.is_none() || wish.kind != Kind::Choose)
                            || score.item >= MIN_TARGET[0] && score.acts < MIN_TARGET[2])
                }
                None => {
                    score.item >= LIKELY
                        && items.is_empty()
                        && may_be_item(&control)
                        && !matches!(wish.kind, Kind::Delete | Kind::Rename)
                        && may_name_item(wish, &control.label)
                }
            };
            let mut score = score;
            if let Some(is_a_list) = only_unfolds(control, view) {
                // A title with an arrow switches among lists or folders, one of which the goal may name.
                let may_switch = control.percent[1] < TOP_BAR
                    && view.own_heading.is_none()
                    && view.title().is_none_or(|title| title.bounds == control.bounds || control.percent[0] < 50)
                    && !wish.fit(&control.label).spelled.meets(wish.names)
                    && !context.spent.holds(wish.names);
                let is_its_caption = |caption: &str| {
                    let fit = wish.fit(caption);
                    fit.precision() >= 0.5
                        && (fit.spelled | context.spent | wish.fit(title).spelled).holds(wish.objects)
                        && fit.spelled.meets(wish.objects)
                };
                let least = match is_a_list {
                    true if may_switch => CERTAIN,
                    true if wish.kind == Kind::Choose && is_its_caption(&control.caption) => CERTAIN,
                    true if wish.kind == Kind::Choose => MAY_ACT,
                    _ => POSSIBLE,
                };
                (score.acts, score.commands, score.way) = (0.0, 0.0, score.way.max(least));
            }
            if wish.kind == Kind::Search && toggle.is_none() && label.supplies(wish).meets(wish.verbs) {
                score.way = score.way.max(LIKELY);
            } else if wish.kind == Kind::Search && label.supplies(wish).meets(wish.values) {
                // A row that has the query's words is a result at best, and no way to the box.
                (score.way, score.item) = (0.0, 0.0);
            }
            // A form's own button is never a way to somewhere.
            if form_button == Some(control.bounds)
                && (label.supplies(wish).meets(wish.verbs) || wish.is_said_again_by(&control.label))
                && wish.kind != Kind::Open
            {
                (score.acts, score.way) = (score.acts.max(LIKELY), 0.0);
            }
            // Whatever the scorer makes of an unfamiliar label, one that has words of the goal is worth a look.
            if !control.is_icon && toggle.is_none() && control.role != Role::Text {
                let left = if wish.kind == Kind::Search { wish.objects } else { wish.content() }
                    - context.spent
                    - wish.new_words()
                    - if context.item.is_some() && wish.item.meets(wish.names) {
                        wish.item_kinds
                    } else {
                        WordSet::default()
                    }
                    - wish.fit(title).spelled;
                // A row that shares one word with the item's name is most often another item.
                let fit = wish.fit(&label.text);
                let trust = match fit.precision() < 1.0 && (score.item > score.way || score.way < FAINT) {
                    _ if fit.is_in_passing() => 0.2,
                    true => 0.4,
                    false => 1.0,
                };
                score.way = score.way.max(LIKELY * label.supplies(wish).share_of(left).sqrt() * trust);
            }
            // The bottom bar leaves this part of the app, and with it whatever the way here has accounted for.
            let after = match control.is_in_the_bottom_bar() {
                true => Context { has_committed: context.has_committed, ..Context::default() }.after(wish, "", &label),
                false => context.after(wish, title, &label),
            };
            // A drop-down shows its value, and its caption says whose that is.
            let caption = Some(&control.caption).filter(|_| only_unfolds(control, view) == Some(true));
            let named = caption.map(|caption| wish.fit(caption).spelled & wish.objects).unwrap_or_default();
            let after = Context { spent: after.spent | named, ..after };
            // A label that has the item's name among other words leaves that name still to be found.
            let is_only_near = matches!(wish.kind, Kind::Delete | Kind::Rename)
                && !is_item
                && !label.supplies(wish).meets(wish.verbs)
                && wish.item.meets(wish.names)
                && wish.fit(&label.text).precision() < 1.0;
            let after = if is_only_near {
                Context { spent: after.spent - (wish.item - wish.item_kinds - context.spent), ..after }
            } else {
                after
            };
            let own_item = is_item.then_some(control).or(owner);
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
                        // "Set my run to 40 minutes" names no field but by its unit.
                        let has_a_unit = |entry: &&Entry| {
                            entry.value.contains(' ') && context.item.is_some() && context.spent.holds(wish.objects)
                        };
                        let by_unit =
                            wish.entries.iter().filter(has_a_unit).find_map(|entry| field_for_unit(entry, &fields));
                        let is_all_of_it = |item: &&String| {
                            (wish.objects - wish.fit(item).spelled - wish.item_kinds - wish.fit("name title").spelled)
                                .is_empty()
                        };
                        wish.old_value
                            .as_ref()
                            .or(context.item.as_ref().filter(is_all_of_it))
                            .is_some_and(|old| Fit::between(old, &field.shown).is_exact())
                            && (by_unit.is_none() || wish.old_value.is_some())
                            || by_unit.is_some_and(|its| its.control == field.control)
                            || best_named_field(wish, &context, &fields).is_some_and(|its| its.control == field.control)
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
                && matches!(control.role, Role::Button | Role::Row | Role::Link)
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
    super::conventions::apply(wish, view, context, &mut candidates);
    let twins = items.iter().filter(|_| item.is_none()).map(|(_, control)| (*control).clone()).collect();
    Reading { candidates, below, title: title_chance, twins }
}
