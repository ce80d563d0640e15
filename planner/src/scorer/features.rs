//! What the scorer is told about each control. Training gets its rows from here too, so the two cannot differ.
//! After any change, train the scorer again.

use tapsight_matching::same_word;
use tapsight_models::{ScorerInput, cosine};
use tapsight_screen::Role;

use super::{Context, Label, Scene};
use crate::goal::{Kind, Wish};
use crate::terms::{Fit, Word, WordSet, meaning};

const KINDS: [Kind; 8] =
    [Kind::Open, Kind::Toggle, Kind::Choose, Kind::Add, Kind::Delete, Kind::Rename, Kind::Search, Kind::Do];
const ROLES: [Role; 10] = [
    Role::Button,
    Role::Row,
    Role::Tab,
    Role::Text,
    Role::Switch,
    Role::Checkbox,
    Role::Radio,
    Role::Field,
    Role::Slider,
    Role::Region,
];
/// The first features are also given as their distance from the best on the screen.
const COMPARED: usize = 6;

/// A count, from 0 toward 1.
fn squashed(count: usize) -> f32 {
    count as f32 / (count as f32 + 2.0)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0_f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}

/// Of some words: the share that a text spells, and its mean and best nearness to them.
fn cover(fit: &Fit, words: WordSet) -> [f32; 3] {
    let nearness = || words.places().map(|at| fit.nearness[at]);
    [fit.spelled.share_of(words), mean(nearness()), nearness().fold(0.0, f32::max)]
}

/// What a label's spelling shows, and its words' vectors do not: that it lists the like of something in the goal, is a
/// piece of a sentence, or is a whole one.
fn cues(label: &Label, words: &[Word], wish: &Wish) -> [bool; 4] {
    let lists = |word: &Word| {
        let is_one = |one: &Word| !one.text.ends_with('s') && same_word(&one.text, &word.text);
        word.text.ends_with('s') && wish.objects.places().any(|at| is_one(&wish.words[at]))
    };
    [
        words.last().is_some_and(lists),
        !label.is_icon && label.text.starts_with(char::is_lowercase),
        !label.text.contains(char::is_alphabetic),
        label.text.ends_with(['.', '!']) && !label.text.ends_with(".."),
    ]
}

/// One for each label, and then one for what lies below.
pub(super) fn inputs(wish: &Wish, context: &Context, scene: &Scene) -> Vec<ScorerInput> {
    let (title, last) = (Word::all_of(&scene.title), Word::all_of(context.way.last().map_or("", |label| label)));
    let (title_fit, last_fit) = (Fit::of(&wish.words, &title), Fit::of(&wish.words, &last));
    let (content, unspent) = (wish.content(), (wish.content() | wish.verbs) - context.spent - title_fit.spelled);
    let of = |words: WordSet| meaning(words.places().map(|at| &wish.words[at]));
    let (goal, place) = ([of(wish.verbs), of(content | wish.verbs), of(unspent)], meaning(title.iter().chain(&last)));
    let groups = [unspent & content, content, wish.verbs, wish.objects, wish.values, wish.names & unspent];
    let (kinds, new_words) = (wish.item_kinds & unspent, wish.new_words());
    let has_number = wish.words.iter().any(Word::is_number);

    let mut shared: Vec<f32> = KINDS.iter().map(|&kind| f32::from(kind == wish.kind)).collect();
    shared.extend(groups.map(|words| squashed(words.len())));
    shared.extend([cover(&title_fit, content), cover(&last_fit, content), cover(&last_fit, wish.verbs)].concat());
    shared.extend([
        title_fit.precision(),
        last_fit.precision(),
        context.spent.share_of(content),
        squashed(context.way.len()),
        cosine(&goal[1], &place),
    ]);
    shared.extend(
        [
            scene.is_overlay,
            title.is_empty(),
            context.item.is_some(),
            context.has_committed,
            wish.is_negated(),
            context.spent.meets(wish.verbs),
        ]
        .map(f32::from),
    );
    shared.push(mean(scene.labels.iter().map(|label| f32::from(label.role.is_toggle()))));
    shared.push(f32::from(scene.labels.iter().any(|label| label.role == Role::Field)));

    // What lies below is known only by the company that it keeps.
    let rows = scene.labels.iter().filter(|label| !label.is_icon).rev().take(8).map(|label| label.text.as_str());
    let below = Label {
        text: scene.title.clone(),
        detail: rows.collect::<Vec<_>>().join(" "),
        role: Role::Region,
        is_icon: false,
    };
    let input = |label: &Label| {
        let (words, fit) = label.read(wish);
        let detail = Word::all_of(&if label.is_icon {
            format!("{} {}", label.text, label.other_names().join(" "))
        } else {
            label.detail.clone()
        });
        let (detail_fit, vector) = (Fit::of(&wish.words, &detail), meaning(&words));
        let mut features =
            vec![cosine(&goal[1], &vector), cosine(&goal[2], &vector), mean(fit.explained.iter().copied())];
        features.extend(groups.iter().flat_map(|&words| cover(&fit, words)));
        features.extend([cover(&detail_fit, unspent & content), cover(&detail_fit, wish.verbs)].concat());
        let left = unspent - fit.spelled - (fit.meant() - wish.names);
        features.extend([
            fit.precision(),
            fit.explained.iter().copied().fold(1.0, f32::min),
            fit.explained.first().copied().unwrap_or(0.0),
        ]);
        features.extend(
            [words.len(), (left & content).len(), (left & wish.names).len(), (fit.spelled & unspent).len()]
                .map(squashed),
        );
        let has_other_number =
            has_number && words.iter().zip(&fit.explained).any(|(word, near)| word.is_number() && *near < 1.0);
        features.extend(
            [fit.is_opposed, has_other_number, words.iter().any(Word::is_number), label.detail.is_empty()]
                .map(f32::from),
        );
        features.extend([cover(&fit, kinds), cover(&fit, new_words)].concat());
        features.extend(cues(label, &words, wish).map(f32::from));
        features.extend([fit.explained.last().copied().unwrap_or(0.0)]);
        features.extend(&shared);
        let role = if label.role == Role::Link || label.role == Role::Image { Role::Row } else { label.role };
        let role = ROLES.iter().map(|&each| f32::from(each == role)).chain([f32::from(label.is_icon)]).collect();
        ScorerInput { goal, control: [vector, meaning(words.first()), meaning(&detail)], place, role, features }
    };
    let mut inputs: Vec<_> = scene.labels.iter().chain([&below]).map(input).collect();
    for at in 0..COMPARED {
        let best = inputs[..scene.labels.len()].iter().map(|input| input.features[at]).fold(0.0, f32::max);
        inputs.iter_mut().for_each(|input| input.features.extend([input.features[at] - best]));
    }
    inputs
}
