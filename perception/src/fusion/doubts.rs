//! Which states the pixels leave open. The detector is often wrong about `disabled` and `selected` on controls unlike
//! those that it learned from, so its word counts only where the colours agree.

use tapsight_screen::{Element, Role, State};

use crate::content::Paint;

/// `paints` are the colours of each element's first line, or of its icon.
pub(super) fn note(elements: &mut [Element], paints: &[Paint]) {
    for at in 0..elements.len() {
        let element = &elements[at];
        let is_in_its_bar =
            |(other, _): &(&Element, _)| other.role == Role::Tab && other.bounds.is_level_with(element.bounds);
        let bar: Vec<_> = elements.iter().zip(paints.iter().copied()).filter(is_in_its_bar).collect();
        let doubts = [
            // A toggle beside it may have been missed.
            (State::Checked, !element.role.is_toggle()),
            (State::Disabled, shows_as_enabled(paints[at]) != Some(!element.is(State::Disabled))),
            (State::Selected, element.role != Role::Tab || !has_one_plain_selection(&bar)),
        ];
        elements[at].unsure.extend(doubts.into_iter().filter_map(|(state, is_open)| is_open.then_some(state)));
    }
}

/// `None` for colours that both a pale design and a faded control may have. No fading by half or more leaves a contrast
/// of 7, or so strong a colour.
fn shows_as_enabled(paint: Paint) -> Option<bool> {
    match (paint.contrast(), paint.vividness()) {
        (7.0.., _) | (4.5.., 80..) | (2.2.., 150..) => Some(true),
        (..3.0, ..80) => Some(false),
        _ => None,
    }
}

/// Whether just one tab is taken for selected, and it alone stands out.
fn has_one_plain_selection(tabs: &[(&Element, Paint)]) -> bool {
    let (selected, others): (Vec<_>, Vec<_>) = tabs.iter().partition(|(tab, _)| tab.is(State::Selected));
    match (&selected[..], &others[..]) {
        ([(_, own)], [(_, other)]) => !own.is_like(*other) && own.vividness() > other.vividness().saturating_add(40),
        ([(_, own)], [(_, usual), ..]) => !own.is_like(*usual) && others.iter().all(|(_, other)| other.is_like(*usual)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn nothing_faded_by_half_on_white_or_black_shows_as_enabled(ink: [u8; 3], fill: [u8; 3], is_dark: bool, opacity in 0.0..0.5_f32) {
            let ground = if is_dark { 0.0 } else { 255.0 };
            let faded = |colour: [u8; 3]| colour.map(|level| (f32::from(level) * opacity + ground * (1.0 - opacity)) as u8);
            prop_assert_ne!(shows_as_enabled(Paint { ink: faded(ink), paper: faded(fill) }), Some(true));
        }
    }

    #[test]
    fn plain_text_and_a_filled_button_show_as_enabled() {
        for (ink, paper) in [([28; 3], [255; 3]), ([255; 3], [53, 87, 183]), ([255; 3], [33, 150, 243])] {
            assert_eq!(shows_as_enabled(Paint { ink, paper }), Some(true));
        }
    }
}
