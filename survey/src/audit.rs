//! What one look shows to be wrong with a screen's texts, or with the screen as a whole.

use tapsight_agent::Sight;
use tapsight_planner::PageId;
use tapsight_screen::{Affordance, Element, Rect, Role, Screen, TextLine};

use crate::overprint::is_overprinted;
use crate::targets::is_filled;
use crate::{Flaw, FlawKind, raw_text};

/// Of the smaller line's area.
const OVERLAPPING: f32 = 0.3;
const SURE_READING: f32 = 0.7;
/// Shades that differ by less are one.
const NOISE: u8 = 8;

/// Whether its last word stops short. The word vectors know the common English words.
fn ends_within_a_word(text: &str) -> bool {
    let is_known = |word: &str| tapsight_models::word_vector(&word.to_lowercase()).is_some();
    let last = text.rsplit(' ').next().unwrap_or_default();
    last.chars().all(|c| c.is_ascii_alphabetic())
        && !last.is_empty()
        && !is_known(last)
        && !is_known(last.trim_end_matches('s'))
}

/// A row of cards or tabs runs off the screen on purpose.
fn is_in_a_strip(line: &TextLine, screen: &Screen) -> bool {
    let is_strip =
        |element: &Element| element.affords(Affordance::Swipe) && element.bounds.contains(line.bounds.centre());
    let is_before = |other: &TextLine| other.bounds.is_level_with(line.bounds) && other.bounds.right < line.bounds.left;
    screen.elements.iter().any(is_strip)
        || screen.live_texts().any(is_before)
        || line.bounds.left * 2 > screen.width as i32
}

fn follows(next: Rect, line: &TextLine) -> bool {
    next.is_level_with(line.bounds)
        && (-line.bounds.height()..2 * line.bounds.height()).contains(&(next.left - line.bounds.right))
}

/// A sentence may quote a program's name for something, in a type of its own.
fn is_quoted(line: &TextLine, screen: &Screen) -> bool {
    !line.text.contains(' ')
        && screen.live_texts().any(|next| {
            follows(next.bounds, line) && next.text.starts_with(char::is_lowercase) && next.text.split(' ').count() > 2
        })
}

fn how_cut(line: &TextLine, owner: &Element, Sight { frame, screen, .. }: &Sight) -> Option<&'static str> {
    let hair = line.bounds.height() / 5;
    let shortened = Some(line.text.trim_end_matches(['…', '.'])).filter(|rest| line.text.len() - rest.len() >= 2);
    if screen.width as i32 - line.bounds.right <= hair && !is_in_a_strip(line, screen) {
        Some("it runs off the screen")
    } else if owner.role != Role::Button && owner.role != Role::Tab {
        None
    } else if shortened.is_some_and(ends_within_a_word) {
        Some("its label is shortened within a word")
    } else {
        let is_at_the_edge =
            owner.bounds.right - line.bounds.right <= hair && owner.bounds.right < screen.width as i32 - hair;
        // A drop-down's box may be taken to end where its arrow begins.
        let goes_on = screen.elements.iter().any(|other| other.icon.is_some() && follows(other.bounds, line));
        (is_at_the_edge && !goes_on && is_filled(owner, frame)).then_some("it runs into the edge of its button")
    }
}

/// What lies between the app's bar and the system's.
fn body(screen: &Screen) -> Rect {
    let (height, inset) = (screen.height as i32, screen.width as i32 / 30);
    Rect::new(inset, height * 14 / 100, screen.width as i32 - inset, height * 88 / 100)
}

/// A list that is empty so far has something to add to it with, or says so right under its bar.
fn is_blank(Sight { frame, screen, .. }: &Sight) -> bool {
    let mut pixels = frame.rows(body(screen)).flat_map(|row| row.chunks_exact(3));
    let first = pixels.next().unwrap_or_default();
    let is_offer = |element: &Element| element.role == Role::Icon && element.point.x * 2 > screen.width as i32;
    screen.overlay.is_none()
        && !frame.is_black()
        && !screen
            .live_texts()
            .any(|line| (screen.height as i32 / 9..body(screen).top).contains(&line.bounds.centre().y))
        && !screen.elements.iter().any(|element| is_offer(element) || element.role == Role::Field)
        && pixels.all(|pixel| pixel.iter().zip(first).all(|(a, b)| a.abs_diff(*b) <= NOISE))
}

/// A spinner shows only over time; this finds the ones that are words.
pub(crate) fn flaws(sight: &Sight, page: PageId, title: &str) -> Vec<Flaw> {
    let (screen, mut flaws) = (&sight.screen, Vec::new());
    // What a field holds is the user's.
    let owners = screen.elements.iter().filter(|element| element.role != Role::Field);
    let lines: Vec<_> = owners.flat_map(|owner| owner.lines.iter().map(move |line| (line, owner))).collect();
    for (at, &(line, owner)) in lines.iter().enumerate() {
        let mut note = |kind, bounds, detail: &str| {
            flaws.push(Flaw::new(kind, page, format!("the text {:?}", line.text), Some(bounds), detail))
        };
        let is_over = |other: &&TextLine| {
            other.bounds.share_within(line.bounds).max(line.bounds.share_within(other.bounds)) > OVERLAPPING
        };
        let is_wordy = |line: &TextLine| line.text.chars().filter(|c| c.is_alphanumeric()).count() >= 3;
        let under = lines[at + 1..]
            .iter()
            .map(|(other, _)| *other)
            .filter(|other| is_wordy(line) && is_wordy(other))
            .find(is_over);
        let said = line.text.to_lowercase();
        if let Some(other) = under.filter(|other| !line.text.contains(&other.text) && !other.text.contains(&line.text))
        {
            note(FlawKind::Overlap, line.bounds.union(other.bounds), &format!("it lies on {:?}", other.text));
        } else if is_overprinted(line, &sight.frame) {
            note(FlawKind::Overlap, line.bounds, "it is two texts, one over the other");
        } else if line.confidence < SURE_READING {
        } else if let Some(kind) = raw_text::kind_in(&line.text).filter(|_| !is_quoted(line, &sight.screen)) {
            note(FlawKind::RawText, line.bounds, kind);
        } else if let Some(how) = how_cut(line, owner, sight) {
            note(FlawKind::CutOff, line.bounds, how);
        } else if said.starts_with("loading") && said.ends_with(['…', '.']) {
            flaws.push(spinner(page, title, line.bounds));
        }
    }
    flaws.extend(
        is_blank(sight)
            .then(|| Flaw::new(FlawKind::Blank, page, format!("the page {title:?}"), Some(body(screen)), "")),
    );
    flaws
}

pub(crate) fn spinner(page: PageId, title: &str, bounds: Rect) -> Flaw {
    Flaw::new(FlawKind::Spinner, page, format!("the page {title:?}"), Some(bounds), "")
}

/// Whether the keyboard came up over a field, and nothing moved to make room.
pub(crate) fn is_hidden(field: Rect, before: &Screen, after: &Screen) -> bool {
    let has_stayed =
        |line: &TextLine| before.live_texts().any(|old| old.text == line.text && old.bounds.overlap(line.bounds) > 0.7);
    after.keyboard.filter(|_| before.keyboard.is_none()).is_some_and(|keys| {
        let above: Vec<_> = after
            .live_texts()
            .filter(|line| line.bounds.top > body(after).top && line.bounds.bottom < keys.top)
            .collect();
        field.top >= keys.top && !above.is_empty() && above.into_iter().all(has_stayed)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_sentence_goes_on_from_is_quoted() {
        let is_quoted_before = |rest: &str| {
            let text = |label, left, right| Element::new(Role::Text, Rect::new(left, 100, right, 120)).labelled(label);
            let screen = Screen::new(400, 900, vec![text("MAX_UPLOAD_SIZE", 10, 150), text(rest, 160, 390)]);
            is_quoted(&screen.texts[0], &screen)
        };
        assert_eq!(["is set too low", "Off", "Tap to change it"].map(is_quoted_before), [true, false, false]);
    }
}
