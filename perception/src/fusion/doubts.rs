//! Which states the pixels leave open.

use tapsight_screen::{Element, State};

use crate::content::Paint;

/// A state whose chance is no further than this from 0 or 1 is settled.
const DOUBT: f32 = 0.05;

/// `paint` is the colours of the element's first line, or of its icon.
pub(super) fn unsure_states(element: &Element, paint: Paint) -> Vec<State> {
    let is_clear = |state| element.chance_of(state).map(|chance| chance.min(1.0 - chance) <= DOUBT);
    let colours_agree = shows_as_enabled(paint).map(|is_enabled| is_enabled != element.is(State::Disabled));
    let is_settled = |state: &State| match (state, is_clear(*state)) {
        // What was not seen as a control has only its colours to go by.
        (State::Disabled, None) => colours_agree == Some(true),
        (State::Disabled, Some(is_clear)) => is_clear && (colours_agree != Some(false) || element.lines.is_empty()),
        (_, is_clear) => is_clear == Some(true),
    };
    State::ALL.iter().copied().filter(|state| !is_settled(state)).collect()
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
