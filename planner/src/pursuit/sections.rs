//! Sections that a tap unfolds or folds in place, as a drawer's do.

use super::Pursuit;
use super::candidates::Candidate;
use super::commit::SURE;
use crate::Control;
use crate::navigator::View;

/// The share of a section's worth that its first row has, which is most often its main page, and that each other has.
const SHARES: [f32; 2] = [0.7, 0.3];

fn named(view: &View) -> impl Iterator<Item = &Control> {
    view.controls.iter().filter(|control| !control.is_icon && control.label.contains(char::is_alphabetic))
}

/// The rows that have come up right under a drawer's row, from the top down.
pub(super) fn unfolded_by<'a>(head: &Control, before: &View, view: &'a View) -> Vec<&'a Control> {
    // Another section may have closed above it, and had rows of the same names.
    let mut old = named(before).skip_while(|row| row.bounds != head.bounds).skip(1);
    let next = old.next().map(Control::key);
    let below = named(view).skip_while(|row| row.key() != head.key()).skip(1);
    let is_in_place = before.is_drawer() && view.is_drawer() && !head.is_icon;
    let is_new = |row: &&Control| before.control(&row.key()).is_none();
    let rows: Vec<_> = below.take_while(|row| is_in_place && Some(row.key()) != next).collect();
    // A section that has closed shows what came after it.
    if rows.first().is_some_and(is_new) { rows } else { Vec::new() }
}

/// Whether a heading has stayed in its place, and what lay further down has taken the place of its section.
pub(super) fn has_folded(head: &Control, before: &View, view: &View) -> bool {
    let under = |view: &View| {
        let mut rest = named(view).skip_while(|now| now.label != head.label || !now.bounds.contains(head.point));
        rest.nth(1).cloned()
    };
    under(before).zip(under(view)).is_some_and(|(old, now)| {
        let was_lower = |was: &Control| was.label == now.label && was.bounds.top > now.bounds.bottom;
        old.label != now.label && named(before).any(was_lower) && named(view).all(|other| other.label != old.label)
    })
}

impl Pursuit {
    /// What a section promised is still to be had from its rows.
    pub(super) fn note_section(&mut self, head: &Candidate, before: &View) {
        let rows = unfolded_by(&head.control, before, &self.navigator.view);
        let worth = head.lead().max(head.score.target).min(1.0);
        // After a mere guess, another section is likelier than a row that has none of the goal's words.
        let worth = if worth < SURE && head.fit.spelled.is_empty() { worth / 3.0 } else { worth };
        self.progress.sections.extend((!rows.is_empty()).then(|| head.control.key()));
        for (at, row) in rows.into_iter().enumerate() {
            self.progress.inherited.insert(row.key(), worth * SHARES[at.min(1)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use tapsight_matching::Matcher;
    use tapsight_screen::{Element, Rect, Role, Screen};

    use crate::{AppMap, Brief, Effect, Next, Observation, Policy, Pursuit, Step};

    const SECTIONS: [(&str, [&str; 2]); 4] = [
        ("Recipes", ["Overview", "Drafts"]),
        ("Pantry", ["Shelves", "Jars"]),
        ("Guests", ["Invited", "Seating"]),
        ("Oven", ["Timers", "Trays"]),
    ];

    fn menu_icon() -> Element {
        let mut icon = Element::new(Role::Icon, Rect::new(5, 25, 50, 65)).labelled("menu");
        (icon.icon, icon.lines) = (Some("menu".into()), Vec::new());
        icon
    }

    fn text(label: &str, top: i32, height: i32) -> Element {
        Element::new(Role::Text, Rect::new(10, top, 300, top + height)).labelled(label)
    }

    fn drawer(open: Option<&str>) -> Screen {
        let labels = SECTIONS
            .iter()
            .flat_map(|(head, rows)| [head].into_iter().chain(rows.iter().filter(move |_| open == Some(head))));
        let row = |(at, label): (i32, &&str)| {
            Element::new(Role::Row, Rect::new(0, 120 + 50 * at, 200, 165 + 50 * at)).labelled(label)
        };
        Screen::new(400, 900, [menu_icon()].into_iter().chain((0..).zip(labels).map(row)).collect())
    }

    /// A bar without words, and the title under it.
    fn page(title: &str) -> Screen {
        let notes = (0..3).map(|at| text(&format!("{title} has no entry {at}"), 300 + 40 * at, 16));
        Screen::new(400, 900, [menu_icon(), text(title, 130, 28)].into_iter().chain(notes).collect())
    }

    /// What was tapped and how it ended, where `answer` gives the screen after a tap.
    fn pursue(goal: &str, mut shown: Screen, mut answer: impl FnMut(&str) -> Screen) -> (Vec<String>, Next) {
        let mut pursuit =
            Pursuit::new(&goal.parse().unwrap(), Brief::new("app", Policy::default()), AppMap::in_memory().unwrap());
        let (mut tapped, mut effect) = (Vec::new(), Effect::NotTaken);
        for _ in 0..200 {
            match pursuit.next(&Observation::new(&shown, effect), &mut Matcher::without_meaning()).unwrap() {
                Next::Take(ref decision) if let Step::Tap(control) = &decision.step => {
                    let next = answer(&control.label);
                    effect = if next == shown { Effect::Unchanged } else { Effect::Changed };
                    shown = next;
                    tapped.push(control.label.clone());
                }
                Next::Take(_) => effect = Effect::Unchanged,
                end => return (tapped, end),
            }
        }
        panic!("it loops: {tapped:?}");
    }

    #[test]
    fn a_section_that_unfolds_is_not_yet_its_page() {
        let (tapped, end) = pursue("open the recipes", page("Welcome"), |label| match label {
            "menu" => drawer(None),
            "Overview" => page("Recipes"),
            head if SECTIONS.iter().any(|(each, _)| *each == head) => drawer(Some(head)),
            other => page(other),
        });
        assert_eq!(tapped, ["menu", "Recipes", "Overview"]);
        assert!(matches!(&end, Next::Done(evidence) if evidence.contains("titled \"Recipes\"")), "{end:?}");
    }

    #[test]
    fn a_heading_that_folds_has_opened_nothing() {
        let card = |labels: &[&str]| {
            Screen::new(400, 900, (0..).zip(labels).map(|(at, label)| text(label, 300 + 60 * at, 16)).collect())
        };
        let (open, folded) = (
            card(&["Oven health", "Figs", "Limes", "Pears"]),
            card(&["Oven health", "Pears", "Dust", "Boxes", "Lamps"]),
        );
        let mut is_open = true;
        let (tapped, end) = pursue("open oven health", open.clone(), |label| {
            is_open ^= label == "Oven health";
            if is_open { open.clone() } else { folded.clone() }
        });
        assert_eq!(tapped[..2], ["Oven health", "Oven health"]);
        assert!(is_open && matches!(end, Next::Stuck(_)), "{end:?}");
    }
}
