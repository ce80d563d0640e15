//! Ranks a screen's elements against a phrase, and decides whether one stands out.

use tapsight_screen::{Affordance, Element, Point, Role, Screen};

use crate::description::of_colour;
use crate::meaning::Meaning;
use crate::phrase::{self, Phrase, Relation};
use crate::spelling::Wanted;
use crate::words::{plain, words};
use crate::{Basis, Candidate, Match, icons, place};

/// A longer phrase matches nothing.
pub const MOST_PHRASE_CHARACTERS: usize = 500;
/// Scores this close are a tie.
const TIE: f32 = 0.012;
const TIE_OF_MEANING: f32 = 0.08;
/// A control beats a heading with the same words, but a heading still beats a control that only begins with them.
const READ_ONLY: f32 = 0.14;
const CAPTION: f32 = 0.06;
const NOT_THE_LABEL: f32 = 0.03;
/// How near a neighbour is, in hundredths of the screen's shorter side.
const NEXT_TO: i32 = 12;
/// A wrapped text is looked for across this many lines.
const MOST_WRAPPED_LINES: usize = 4;

/// Matches phrases to elements. Keep one: it loads the embedder when first needed, and remembers its vectors.
pub struct Matcher {
    meaning: Meaning,
}

impl Default for Matcher {
    fn default() -> Self {
        Self { meaning: Meaning::NotLoaded }
    }
}

/// What is being searched.
#[derive(Clone, Copy)]
struct Scope<'a> {
    screen: &'a Screen,
    allows: &'a dyn Fn(&Element) -> bool,
    /// The most doubtful basis that may be used.
    doubt: Basis,
}

impl<'a> Scope<'a> {
    fn elements(self) -> impl Iterator<Item = &'a Element> {
        self.screen.elements.iter().filter(move |element| element.role != Role::Region && (self.allows)(element))
    }
}

impl Matcher {
    /// A matcher that goes by spelling and icon names alone, and so downloads nothing.
    pub fn without_meaning() -> Self {
        Self { meaning: Meaning::Unavailable }
    }

    /// A matcher for another thread, which goes by meaning only if this one does.
    pub fn another(&self) -> Self {
        if matches!(self.meaning, Meaning::Unavailable) { Self::without_meaning() } else { Self::default() }
    }

    /// The element that the phrase means.
    pub fn find(&mut self, screen: &Screen, phrase: &str) -> Match {
        self.find_among(screen, phrase, &|_| true)
    }

    /// As [`Matcher::find`], among the elements that `allows` passes. Any element may serve as a landmark.
    pub fn find_among(&mut self, screen: &Screen, phrase: &str, allows: &dyn Fn(&Element) -> bool) -> Match {
        if phrase.trim().is_empty() || phrase.chars().nth(MOST_PHRASE_CHARACTERS).is_some() {
            return Match::NotFound(Vec::new());
        }
        let literal = Phrase { name: phrase.trim().to_owned(), ..Phrase::default() };
        let readings: Vec<_> = [literal].into_iter().chain(phrase::readings(phrase)).collect();
        let scope = |doubt| Scope { screen, allows, doubt };
        // "First name" is a label before it is an order, and any reading by its letters comes before any by meaning.
        for doubt in [Basis::Icon, Basis::Kind, Basis::Meaning] {
            if let Some(found) = readings.iter().find_map(|reading| self.resolve(scope(doubt), reading)) {
                return found;
            }
        }
        Match::NotFound(self.nearest(scope(Basis::Meaning), phrase))
    }

    /// How alike two texts are in meaning, from -1 to 1; 0 without the embedder. Opposites are alike, so it only ranks.
    pub fn likeness(&mut self, a: &str, b: &str) -> f32 {
        self.meaning.likeness(&words(a), &words(b)).unwrap_or(0.0)
    }

    fn resolve(&mut self, scope: Scope, phrase: &Phrase) -> Option<Match> {
        let mut candidates = self.named(scope, phrase);
        if let Some(colour) = phrase.colour {
            candidates = of_colour(candidates, colour);
            // The colour says more than the noun: a plain patch may be called a box, a button or a square.
            if candidates.is_empty() && phrase.name.is_empty() {
                let mut blank = self.named(scope, &Phrase { roles: phrase::ANYTHING, ..Phrase::default() });
                blank.retain(|each| each.element.label.is_empty() && each.element.affords(Affordance::Tap));
                candidates = of_colour(blank, colour);
            }
        }
        let is_unnamed = phrase.name.is_empty() && phrase.colour.is_none() && scope.doubt >= Basis::Kind;
        if candidates.is_empty() && !(is_unnamed && phrase.anchor.is_some()) {
            return None;
        }
        let slack = scope.screen.width.min(scope.screen.height) as i32 / 100;
        if let Some((relation, anchor)) = &phrase.anchor {
            let landmarks = Scope { allows: &|_| true, doubt: scope.doubt.min(Basis::Kind), ..scope };
            let literal = Phrase { name: anchor.clone(), ..Phrase::default() };
            let mut readings =
                [literal].into_iter().chain(phrase::readings(anchor)).filter(|reading| reading.anchor.is_none());
            let anchors = match readings.find_map(|reading| self.resolve(landmarks, &reading))? {
                Match::Found(anchor) => vec![*anchor],
                Match::Ambiguous(anchors) | Match::NotFound(anchors) => anchors,
            };
            let is_a_picture = is_unnamed
                && phrase.order.is_none()
                && phrase.roles.iter().all(|role| matches!(role, Role::Icon | Role::Image));
            let anything = Phrase { roles: phrase::ANYTHING, ..Phrase::default() };
            let anything = if is_unnamed && phrase.order.is_none() { self.named(scope, &anything) } else { Vec::new() };
            let by_anchor = anchors.iter().flat_map(|anchor| {
                let related = place::related(candidates.clone(), *relation, &anchor.element);
                if phrase.order.is_some() {
                    return related.into_iter().map(|(_, each)| each).collect();
                }
                let nearest = place::nearest(related, slack);
                let is_within = |each: &Candidate| anchor.element.bounds.contains(each.element.point);
                let has_one_level = *relation == Relation::Beside && !nearest.is_empty();
                match place::part_of(anchor, *relation)
                    .filter(|_| is_a_picture && !has_one_level && !nearest.iter().any(is_within))
                {
                    Some(own) => vec![own],
                    // The speaker's word for a thing need not be the detector's, but then it must be the very next.
                    None if nearest.is_empty() => {
                        let mut next = place::related(anything.clone(), *relation, &anchor.element);
                        next.retain(|(distance, _)| *distance < NEXT_TO * slack);
                        place::nearest(next, slack)
                    }
                    None => nearest,
                }
            });
            candidates = distinct(by_anchor.collect(), scope.screen);
        }
        if let Some(region) = phrase.region {
            candidates = region.keep(candidates, scope.screen, phrase.order.is_some());
        }
        if let Some(order) = phrase.order {
            candidates = place::pick(candidates, order, slack);
        }
        if phrase.roles == [Role::Icon] && !phrase.name.is_empty() {
            candidates.iter_mut().for_each(|each| each.element.point = place::of_its_icon(&each.element));
        }
        (!candidates.is_empty()).then(|| Match::among(candidates))
    }

    /// The elements that fit the phrase's name and noun best, in reading order.
    fn named(&mut self, scope: Scope, phrase: &Phrase) -> Vec<Candidate> {
        let has_role = |element: &Element| phrase.roles.contains(&element.role);
        if phrase.name.is_empty() {
            // One row of a list that is taken for something else would put the count out.
            let is_one_more_row = |element: &Element| {
                phrase.order.is_some()
                    && phrase.roles.contains(&Role::Row)
                    && place::is_among_rows(element, scope.screen)
            };
            let of_kind = scope
                .elements()
                .filter(|element| scope.doubt >= Basis::Kind && (has_role(element) || is_one_more_row(element)));
            return of_kind.map(|element| Candidate::new(element.clone(), Basis::Kind, 0.6)).collect();
        }
        let wanted = Wanted::new(&phrase.name);
        let mut candidates: Vec<_> =
            scope.elements().filter_map(|element| by_letters(&wanted, element, scope.screen)).collect();
        candidates.retain(|each| {
            each.basis <= scope.doubt && !(each.basis == Basis::Part && phrase.is_contradicted_by(&each.element.label))
        });
        // Icon sets name an arrow by where it points.
        if candidates.is_empty() && wanted.plain == "arrow" {
            let is_one = |element: &&Element| element.icon.as_deref().is_some_and(icons::is_an_arrow);
            candidates = scope
                .elements()
                .filter(is_one)
                .map(|element| Candidate::new(element.clone(), Basis::Icon, 0.7))
                .collect();
        }
        if candidates.is_empty() && scope.doubt == Basis::Meaning {
            candidates = self.by_meaning(scope, &wanted);
        }
        // The detector's idea of a role may not be the speaker's, so a noun only chooses among what the name fits.
        if candidates.iter().any(|candidate| has_role(&candidate.element)) {
            candidates.retain(|candidate| has_role(&candidate.element));
        }
        let best = candidates.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
        // One that is counted or placed must not drop out for being misread, or for being missed as a control.
        let is_placed = phrase.anchor.is_some() || phrase.order.is_some() || phrase.region.is_some();
        let leader = candidates.iter().find(|candidate| candidate.score == best).map(|leader| leader.element.clone());
        let is_twin = |element: &Element| leader.as_ref().is_some_and(|leader| are_twins(leader, element));
        candidates.retain(|each| {
            let tie = if each.basis == Basis::Meaning { TIE_OF_MEANING } else { TIE };
            each.score >= best - tie
                || phrase.anchor.is_some() && each.basis <= Basis::Icon
                || is_placed && is_twin(&each.element)
        });
        distinct(candidates, scope.screen)
    }

    fn by_meaning(&mut self, scope: Scope, wanted: &Wanted) -> Vec<Candidate> {
        let mut candidates = self.likenesses(scope, wanted);
        let best = candidates.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
        // If something else is nearer, even a refused opposite, the phrase is not understood well enough to act on.
        candidates.retain(|each| {
            each.score > best - TIE_OF_MEANING
                && self.meaning.confirms(&wanted.words, &words(&each.element.label), each.score)
        });
        if candidates.iter().any(|each| each.element.affords(Affordance::Tap)) {
            candidates.retain(|each| each.element.affords(Affordance::Tap));
        }
        candidates
    }

    fn likenesses(&mut self, scope: Scope, wanted: &Wanted) -> Vec<Candidate> {
        let like = |element: &Element| {
            let label = Some(words(&element.label))
                .filter(|label| (1..=8).contains(&label.len()) && !element.label.contains('\u{fffd}'))?;
            Some(Candidate::new(element.clone(), Basis::Meaning, self.meaning.likeness(&wanted.words, &label)?))
        };
        scope.elements().filter_map(like).collect()
    }

    fn nearest(&mut self, scope: Scope, phrase: &str) -> Vec<Candidate> {
        let wanted = Wanted::new(phrase);
        let spelled = scope.elements().map(|element| {
            Candidate::new(
                element.clone(),
                Basis::Spelling,
                strsim::normalized_levenshtein(&wanted.plain, &plain(&element.label)) as f32,
            )
        });
        let mut nearest: Vec<_> =
            spelled.chain(self.likenesses(scope, &wanted)).filter(|each| each.score > 0.35).collect();
        nearest.sort_by(|a, b| b.score.total_cmp(&a.score));
        distinct(nearest, scope.screen).into_iter().take(3).collect()
    }
}

/// The best that the element's id, lines, caption and icon do for the phrase.
fn by_letters(wanted: &Wanted, element: &Element, screen: &Screen) -> Option<Candidate> {
    let mut fits: Vec<(Basis, f32, Point)> = Vec::new();
    let mut try_text = |text: &str, confidence, penalty: f32, point| {
        fits.extend(wanted.spelled_by(text, confidence).map(|(basis, score)| (basis, score - penalty, point)));
    };
    for (start, first) in element.lines.iter().enumerate() {
        // In running text, the words that were asked for may be a link.
        let words = (0..first.words.len()).filter_map(|at| first.part(at..at + wanted.plain.split(' ').count()));
        let asked_for =
            words.filter(|_| element.role == Role::Text).find(|part| crate::words::words(&part.text) == wanted.words);
        let centre = asked_for.map_or(first.bounds, |part| part.bounds).centre();
        let is_clear = !screen.elements.iter().any(|other| {
            other.affords(Affordance::Tap)
                && other.bounds.area() < element.bounds.area()
                && other.bounds.contains(centre)
        });
        let point = if is_clear && element.role != Role::Field && element.bounds.contains(centre) {
            centre
        } else {
            element.point
        };
        let (mut text, mut confidence) = (String::new(), 1.0_f32);
        for line in element.lines[start..].iter().take(if start == 0 { usize::MAX } else { MOST_WRAPPED_LINES }) {
            (text, confidence) = (format!("{text} {}", line.text).trim().to_owned(), confidence.min(line.confidence));
            try_text(
                &text,
                confidence,
                if element.label.starts_with(&first.text) { 0.0 } else { NOT_THE_LABEL },
                point,
            );
        }
    }
    if let Some(caption) = &element.caption {
        try_text(caption, 1.0, CAPTION, element.point);
    }
    let icon = element.icon.as_ref().and_then(|shape| icons::names(wanted.raw, shape, screen));
    // Beside its own text, an icon is only an ornament.
    fits.extend(
        icon.map(|score| (Basis::Icon, score - if element.lines.is_empty() { 0.0 } else { CAPTION }, element.point)),
    );
    fits.extend((element.id == wanted.plain).then_some((Basis::Text, 2.0, element.point)));

    let (basis, score, point) = fits.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    let mut found = element.clone();
    found.point = point;
    let basis = if basis == Basis::Icon && score < 0.7 { Basis::Part } else { basis };
    Some(Candidate::new(found, basis, score - if element.affords(Affordance::Tap) { 0.0 } else { READ_ONLY }))
}

/// Alike in size and standing in one column or row, as the same control does in each entry of a list.
fn are_twins(a: &Element, b: &Element) -> bool {
    let mark = |element: &Element| element.lines.first().map_or(element.bounds, |line| line.bounds);
    let (is_same_icon, (a, b)) = (a.icon.is_some() && a.icon == b.icon, (mark(a), mark(b)));
    let is_same_size =
        (a.height() - b.height()).abs() * 5 <= a.height() && (a.width() - b.width()).abs() * 5 <= a.width();
    (is_same_icon || is_same_size) && (a.gap_across(b) < 0 || a.is_level_with(b))
}

/// Keeps the first of those that a tap would not tell apart.
fn distinct(candidates: Vec<Candidate>, screen: &Screen) -> Vec<Candidate> {
    let touched = |element: &Element| {
        let controls = screen
            .elements
            .iter()
            .filter(|control| control.affords(Affordance::Tap) && control.bounds.contains(element.point));
        controls.map(|control| control.bounds).min_by_key(|bounds| bounds.area()).unwrap_or(element.bounds)
    };
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !kept.iter().any(|other| touched(&other.element) == touched(&candidate.element)) {
            kept.push(candidate);
        }
    }
    kept
}
