//! Whether a view that the hierarchy lists can really be seen and touched. A dump knows nothing of what is painted over it.

use tapsight_agent::Sight;
use tapsight_executor::View;
use tapsight_screen::{Rect, Role, TextLine};

/// An area whose levels all lie this close together shows no text.
const BLANK: u8 = 8;

/// How much of its spelling a reading shares with a text that shows whole, and with one that is misread or partly hidden.
const PLAINLY: f64 = 0.8;
const ROUGHLY: f64 = 0.5;

/// A text that is covered by this share cannot be read, even if its middle is free.
const UNREADABLE: f32 = 0.2;

/// What hides the view, as the end of a sentence; `None` if nothing is known to.
pub(super) fn cover(views: &[View], at: usize, sight: &Sight) -> Option<String> {
    let (view, screen) = (&views[at], &sight.screen);
    let point = view.bounds.centre();
    if is_seen(view, sight, PLAINLY) {
        return None;
    } else if !sight.frame.bounds().contains(point) {
        return Some("off the screen".into());
    } else if screen
        .keyboard
        .is_some_and(|keyboard| keyboard.contains(point) && view.bounds.share_within(keyboard) > 0.5)
    {
        return Some("under the keyboard; use hideKeyboard first".into());
    }
    let line_of = |from: usize| std::iter::successors(Some(from), |&each| views[each].parent);
    // Its own control may lie over a label or an icon on purpose, to take the taps.
    let can_be_covered = view.is_clickable || !view.text.is_empty();
    let is_over_it = |&other: &usize| {
        let rival = &views[other];
        // A later view is usually painted later. An earlier one must be seen to be on top.
        let is_on_top = if other > at {
            rival.is_clickable || !rival.text.is_empty()
        } else {
            !rival.text.is_empty() && is_seen(rival, sight, ROUGHLY)
        };
        (rival.bounds.contains(point) || (!view.text.is_empty() && view.bounds.share_within(rival.bounds) > UNREADABLE))
            && is_on_top
            && !line_of(other).any(|each| each == at)
            && !line_of(at).any(|each| each == other)
    };
    let rival = (0..views.len()).filter(|_| can_be_covered).find(is_over_it);
    // An unseen icon in a control of its own may be raised above a later view, which only that view's text can refute.
    let name = rival.map(|rival| {
        (0..views.len()).find(|&each| !views[each].text.is_empty() && line_of(each).any(|holder| holder == rival))
    });
    // A large view with only a description may be a scrim.
    let shows_something = !view.text.trim().is_empty()
        || (!view.description.is_empty() && view.bounds.area() * 20 < sight.frame.bounds().area());
    match name {
        Some(Some(named))
            if !view.text.is_empty() || sight.frame.is_black() || is_seen(&views[named], sight, ROUGHLY) =>
        {
            Some(format!("covered by \"{}\"", views[named].text))
        }
        Some(_) if !view.text.is_empty() && !has_unread_text(view.bounds, sight) && !is_seen(view, sight, ROUGHLY) => {
            Some("covered by another view".into())
        }
        _ if sight.frame.is_black() => None,
        _ if screen.texts.iter().any(|line| line.is_covered && view.bounds.contains(line.bounds.centre()))
            && screen.overlay.is_some_and(|overlay| !overlay.contains(point)) =>
        {
            Some("behind a dialog".into())
        }
        _ if shows_something && is_blank(view.bounds, sight) => Some("clipped or painted over".into()),
        _ => None,
    }
}

fn lines_in(area: Rect, sight: &Sight) -> impl Iterator<Item = &TextLine> {
    sight.screen.live_texts().filter(move |line| line.bounds.share_within(area) > 0.3)
}

fn has_unread_text(area: Rect, sight: &Sight) -> bool {
    lines_in(area, sight).any(|line| line.text.contains('\u{fffd}'))
}

/// Whether sight shows something like its text, or else a control of its size, in its place.
fn is_seen(view: &View, sight: &Sight, least: f64) -> bool {
    let text = view.text.to_lowercase();
    let lines: Vec<_> = lines_in(view.bounds, sight).map(|line| line.text.to_lowercase()).collect();
    // A long text may be cut short.
    let is_like = |read: &String| {
        read.contains(&text)
            || text.starts_with(read.trim_end_matches(['.', '…'])) && read.len() > 8
            || strsim::normalized_levenshtein(&text, read) >= least
    };
    match text.trim() {
        "" => sight
            .screen
            .elements
            .iter()
            .any(|element| element.role != Role::Region && element.bounds.overlap(view.bounds) > 0.4),
        _ => lines.iter().chain([&lines.join(" ")]).any(is_like),
    }
}

fn is_blank(area: Rect, sight: &Sight) -> bool {
    let mut pixels = sight.frame.rows(area.grown(-2, -2)).flat_map(|row| row.as_chunks::<3>().0);
    pixels.next().is_none_or(|first| pixels.all(|pixel| pixel.iter().zip(first).all(|(a, b)| a.abs_diff(*b) <= BLANK)))
}
