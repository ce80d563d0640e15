//! How two screens differ. Pixels say where, since perception reads no two densities quite alike; elements say what.

mod change;
mod items;

use tapsight_screen::{Frame, Rect, Role, Screen, State};

pub use change::{Change, ChangeKind, draw_changes};
use items::{Item, nearest_text, pair};

use crate::difference::{Picture, Spot, spots};

/// Screens are compared with their shorter side at most this long, which still shows a decimal point.
const MAX_SIDE: u32 = 720;
/// The shorter side of a usual phone, in dp.
const SIDE_IN_DP: f32 = 400.0;
/// In dp: how far a thing may drift without having moved, and the size of a caret or a scroll bar with its blur.
const DRIFT: f32 = 4.0;
const CARET: [f32; 2] = [4.5, 13.0];
/// A difference of this strength is no change by itself, but bears out one that was read.
const FAINT: f32 = 0.6;
/// Without pixels to bear it out, a reading must be this sure.
const SURE_READING: f32 = 0.9;

/// One of two screens that are compared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// Its pixels.
    pub frame: &'a Frame,
    /// What was seen in them.
    pub screen: &'a Screen,
    /// Areas in which nothing counts, on either screen.
    pub ignored: Vec<Rect>,
    /// If given, only this area counts, with that of the other screen.
    pub crop: Option<Rect>,
}

impl<'a> Shot<'a> {
    /// All of a screen.
    pub fn new(frame: &'a Frame, screen: &'a Screen) -> Self {
        Self { frame, screen, ignored: Vec::new(), crop: None }
    }
}

/// What differs, from the top down; nothing if the screens are the same. Screens of different shapes are laid out
/// differently, so they are compared only by their texts, toggles and colours, as far down as both reach.
pub fn compare(before: &Shot, after: &Shot) -> Vec<Change> {
    let comparison = Comparison::of([before, after]);
    let [old, new] = [0, 1].map(|side| Item::all_of(comparison.shots[side], comparison.factors[side]));
    let mut changes = comparison.keyboard();
    for (was, is) in pair(&old, &new) {
        changes.extend(comparison.judge(was, is, [&old, &new]));
    }
    let is_one_density = before.frame.bounds() == after.frame.bounds();
    let is_in_a_text = |spot: &Spot| old.iter().any(|item| item.is_text && spot.bounds.share_within(item.place) > 0.6);
    for spot in comparison
        .spots
        .iter()
        .flatten()
        .filter(|spot| spot.is_bold || (spot.strength > 1.0 && (is_one_density || is_in_a_text(spot))))
    {
        if changes.iter().any(|change| comparison.explains(change, spot)) {
            continue;
        }
        let picture = comparison.picture(spot, &old);
        match changes
            .iter_mut()
            .find(|known| (known.kind, &known.label, &known.near) == (picture.kind, &picture.label, &picture.near))
        {
            Some(known) => {
                let both = |a: Option<Rect>, b: Option<Rect>| a.into_iter().chain(b).reduce(Rect::union);
                (known.before, known.after) = (both(known.before, picture.before), both(known.after, picture.after));
            }
            None => changes.push(picture),
        }
    }
    changes.sort_by_key(|change| comparison.places(change).next().map(|place| (place.top, place.left)));
    comparison.with_moves_joined(changes)
}

struct Comparison<'a> {
    shots: [&'a Shot<'a>; 2],
    /// What brings each screen to the common size, and the pixels to a dp at that size.
    factors: [f32; 2],
    dp: f32,
    ignored: Vec<Rect>,
    crop: Rect,
    /// `None` for screens of different shapes.
    spots: Option<Vec<Spot>>,
}

impl<'a> Comparison<'a> {
    fn of(shots: [&'a Shot<'a>; 2]) -> Self {
        let sides = shots.map(|shot| shot.frame.width().min(shot.frame.height()));
        let side = sides[0].min(sides[1]).min(MAX_SIDE) as f32;
        let factors = sides.map(|own| side / own as f32);
        let [whole, other] = [0, 1].map(|at| shots[at].frame.bounds().scaled(factors[at]));
        let on_both = |areas: fn(&Shot) -> Vec<Rect>| {
            (0..2).flat_map(move |at| areas(shots[at]).into_iter().map(move |area| area.scaled(factors[at])))
        };
        let dp = side / SIDE_IN_DP;
        let margin = (DRIFT * dp) as i32;
        let status_bar = Rect { bottom: whole.width().max(whole.height()) / 32, ..whole.union(other) };
        let ignored = on_both(|shot| shot.ignored.iter().copied().chain(shot.screen.keyboard).collect());
        let mut comparison = Self {
            shots,
            factors,
            dp,
            ignored: ignored.map(|area| area.grown(margin, margin)).chain([status_bar]).collect(),
            crop: on_both(|shot| Vec::from_iter(shot.crop)).reduce(Rect::union).unwrap_or(whole.union(other)),
            spots: None,
        };
        if whole.overlap(other) > 0.99 {
            let size = (whole.width().max(1) as u32, whole.height().max(1) as u32);
            let (a, mut b) = rayon::join(|| Picture::of(shots[0].frame, size), || Picture::of(shots[1].frame, size));
            let crop = comparison.crop;
            let outside = [
                Rect { bottom: crop.top, ..whole },
                Rect { top: crop.bottom, ..whole },
                Rect { right: crop.left, ..whole },
                Rect { left: crop.right, ..whole },
            ];
            comparison.ignored.iter().chain(&outside).for_each(|area| b.copy_from(&a, *area));
            comparison.spots =
                Some(spots(&a, &b, margin, FAINT).into_iter().filter(|spot| comparison.matters(spot, whole)).collect());
        }
        comparison
    }

    /// A caret, a scroll bar and what lies in a tall status bar do not.
    fn matters(&self, spot: &Spot, whole: Rect) -> bool {
        let bounds = spot.bounds;
        let is_caret = bounds.width() as f32 <= CARET[0] * self.dp && bounds.height() as f32 >= CARET[1] * self.dp;
        let is_on_an_element = |side: usize| {
            let mut elements = self.shots[side].screen.elements.iter().filter(|element| element.role != Role::Region);
            elements.any(|element| meet(element.bounds.scaled(self.factors[side]), bounds))
        };
        !is_caret && (bounds.bottom > whole.height() / 20 || (0..2).any(is_on_an_element))
    }

    fn counts(&self, item: &Item) -> bool {
        self.crop.contains(item.place.centre()) && !self.ignored.iter().any(|area| item.place.share_within(*area) > 0.5)
    }

    /// Whether the pixels of an item differ by more than `strength`; `None` if they cannot be compared.
    fn differs(&self, item: &Item, strength: f32) -> Option<bool> {
        Some(self.spots.as_ref()?.iter().any(|spot| spot.strength > strength && meet(spot.bounds, item.place)))
    }

    /// Whether both screens have the same words in an area, however they are parted into texts.
    fn reads_the_same(&self, area: Rect) -> bool {
        let [before, after] = [0, 1].map(|side| {
            let lines = self.shots[side].screen.live_texts();
            let words = lines.flat_map(|line| match line.words.len() {
                0 => vec![line.clone()],
                count => (0..count).filter_map(|at| line.part(at..at + 1)).collect(),
            });
            let inside = words.filter(|word| area.contains(word.bounds.scaled(self.factors[side]).centre()));
            inside.map(|word| squeezed(&word.text)).collect::<String>()
        });
        before == after
    }

    fn judge(&self, was: Option<&Item>, is: Option<&Item>, all: [&[Item]; 2]) -> Vec<Change> {
        let present = || was.into_iter().chain(is);
        let Some(subject) = was.or(is).filter(|_| present().all(|item| self.counts(item))) else { return Vec::new() };
        let differs = |strength| present().map(|item| self.differs(item, strength)).max().flatten();
        let is_surely_read = present().all(|item| item.is_text && item.confidence > SURE_READING);
        let area = present().map(|item| item.place).fold(subject.place, Rect::union);
        if subject.is_text && was.map(|item| &item.label) != is.map(|item| &item.label) && self.reads_the_same(area) {
            return Vec::new();
        }
        let change = |kind| Change {
            kind,
            role: if subject.is_text && matches!(subject.element.role, Role::Row | Role::Image) {
                Role::Text
            } else {
                subject.element.role
            },
            label: subject.label.clone(),
            near: subject.context(all[usize::from(was.is_none())]),
            now: is.filter(|_| kind == ChangeKind::Text).map(|item| item.label.clone()),
            before: was.map(|item| item.bounds),
            after: is.map(|item| item.bounds),
            others: 0,
        };
        let Some((was, is)) = was.zip(is) else {
            // A longer screen shows more of a list, and a bar at the bottom hides some more of it on the shorter.
            let reach = (0..2).map(|at| self.shots[at].frame.bounds().scaled(self.factors[at]).height() * 4 / 5).min();
            let is_missed = differs(1.0).unwrap_or(is_surely_read && Some(subject.place.bottom) < reach);
            return Vec::from_iter(
                is_missed.then(|| change(if was.is_some() { ChangeKind::Gone } else { ChangeKind::New })),
            );
        };
        let is_renamed = match was.is_text {
            true => {
                was.label != is.label
                    && differs(if is_surely_read { FAINT } else { 1.0 })
                        .unwrap_or(is_surely_read && squeezed(&was.label) != squeezed(&is.label))
            }
            false => {
                differs(1.0) == Some(true)
                    && was.element.icon.as_ref().zip(is.element.icon.as_ref()).is_some_and(|(old, new)| old != new)
            }
        };
        let is_state_sure = was.is_text || present().all(|item| !item.element.unsure.contains(&State::Checked));
        let restyling = was.restyling(is).filter(|_| differs(1.0).unwrap_or(is_state_sure));
        // The box of a control without text is an estimate.
        let slack = if was.is_text { DRIFT * self.dp } else { (DRIFT * self.dp).max(was.place.height() as f32 / 3.0) };
        let has_moved = differs(1.0) == Some(true)
            && was.label == is.label
            && was.place.centre().distance(is.place.centre()) > slack;
        let kinds = [is_renamed.then_some(ChangeKind::Text), restyling, has_moved.then_some(ChangeKind::Moved)];
        kinds.into_iter().flatten().map(change).collect()
    }

    fn keyboard(&self) -> Vec<Change> {
        let [before, after] = self.shots.map(|shot| shot.screen.keyboard.filter(|_| shot.crop.is_none()));
        let kind = if before.is_some() { ChangeKind::Gone } else { ChangeKind::New };
        let change = Change {
            kind,
            role: Role::Region,
            label: "keyboard".into(),
            near: None,
            now: None,
            before,
            after,
            others: 0,
        };
        Vec::from_iter((before.is_some() != after.is_some()).then_some(change))
    }

    /// A change's boxes at the common size.
    fn places(&self, change: &Change) -> impl Iterator<Item = Rect> {
        [change.before, change.after]
            .into_iter()
            .zip(self.factors)
            .filter_map(|(place, factor)| Some(place?.scaled(factor)))
    }

    /// A text that moves or goes takes its frame and its divider along.
    fn explains(&self, change: &Change, spot: &Spot) -> bool {
        let takes_its_frame = matches!(change.kind, ChangeKind::Moved | ChangeKind::Gone | ChangeKind::New);
        let reach = (self.dp * if takes_its_frame { 32.0 } else { 2.0 * DRIFT }) as i32;
        self.places(change).any(|place| meet(place.grown(reach, reach), spot.bounds))
    }

    fn picture(&self, spot: &Spot, items: &[Item]) -> Change {
        let holders = items.iter().filter(|item| spot.bounds.share_within(item.place) > 0.6);
        let holder = holders.min_by_key(|item| item.place.area());
        let near = match holder.filter(|item| !item.label.is_empty()) {
            Some(item) => item.context(items),
            None => nearest_text(spot.bounds, items).map(|item| item.label.clone()),
        };
        let [before, after] =
            self.factors.map(|factor| Some(holder.map_or(spot.bounds, |item| item.place).scaled(1.0 / factor)));
        let (role, label) = holder.map_or((Role::Image, String::new()), |item| (item.element.role, item.label.clone()));
        Change { kind: ChangeKind::Picture, role, label, near, now: None, before, after, others: 0 }
    }

    /// One new row moves every row below it, which is one thing to say.
    fn with_moves_joined(&self, changes: Vec<Change>) -> Vec<Change> {
        let offset = |change: &Change| match self.places(change).map(Rect::centre).collect::<Vec<_>>()[..] {
            [from, to] if change.kind == ChangeKind::Moved => {
                Some(tapsight_screen::Point::new(to.x - from.x, to.y - from.y))
            }
            _ => None,
        };
        let mut joined: Vec<Change> = Vec::new();
        for change in changes {
            let is_alike = |first: &&mut Change| {
                offset(first).zip(offset(&change)).is_some_and(|(a, b)| a.distance(b) <= 2.0 * DRIFT * self.dp)
            };
            match joined.iter_mut().find(is_alike) {
                Some(first) => first.others += 1,
                None => joined.push(change),
            }
        }
        joined
    }
}

fn meet(a: Rect, b: Rect) -> bool {
    !a.intersection(b).is_empty()
}

/// A text without what two readings of it may disagree on.
fn squeezed(text: &str) -> String {
    text.replace(' ', "").replace('I', "l")
}
