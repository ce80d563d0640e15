//! Whether a field shows what was typed into it. Only a plain loss or swap of keys is ever called wrong.

/// What a field's text says about the typing.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// All of it is there, perhaps with other spacing, punctuation or letter case.
    Shown,
    /// The field shows dots.
    Masked,
    /// Keys were lost or swapped. Erasing this many characters removes what did arrive.
    Wrong(usize),
    Unsure,
}

/// Letters and digits, with look-alikes as one.
fn essence(text: &str) -> Vec<char> {
    let letters = text.to_lowercase().replace("rn", "m");
    let folded = letters.chars().filter(|c| c.is_alphanumeric()).map(|character| match character {
        'i' | '1' => 'l',
        '0' => 'o',
        other => other,
    });
    folded.collect()
}

fn is_subsequence(part: &[char], whole: &[char]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|wanted| rest.any(|character| character == wanted))
}

/// `before` and `after` are the field's text; `before` may be a hint that has gone.
pub(crate) fn judge(typed: &str, before: &str, after: &str) -> Verdict {
    let (wanted, old, new) = (essence(typed), essence(before), essence(after));
    let count = |text: &[char]| text.windows(wanted.len().max(1)).filter(|run| *run == wanted).count();
    let dots = after.chars().filter(|c| "•*●".contains(*c)).count();
    if dots > 0 && new.len() <= 1 && !wanted.is_empty() && new != wanted {
        return Verdict::Masked;
    }
    if !wanted.is_empty() && (new == wanted || count(&new) > count(&old)) {
        return Verdict::Shown;
    }
    // Where the field held text, a misread space or dot would have us erase some of it.
    let (arrived, erase) = match after.strip_prefix(before).filter(|_| !before.is_empty()) {
        Some(added) if added.chars().chain(typed.chars()).all(char::is_alphanumeric) => {
            (essence(added), added.chars().count())
        }
        Some(_) => return Verdict::Unsure,
        None => (new, typed.chars().count()),
    };
    let sorted = |letters: &[char]| {
        let mut letters = letters.to_vec();
        letters.sort_unstable();
        letters
    };
    let is_most_of_it = arrived.len() >= 2 && arrived.len() * 2 >= wanted.len();
    let has_lost_keys = arrived.len() < wanted.len() && is_subsequence(&arrived, &wanted);
    let has_swapped_keys = arrived != wanted && sorted(&arrived) == sorted(&wanted);
    if is_most_of_it && (has_lost_keys || has_swapped_keys) { Verdict::Wrong(erase) } else { Verdict::Unsure }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reformatting_and_misreading_are_no_fault() {
        for (typed, after) in
            [("5551234567", "(555) 123-4567"), ("ab12", "AB 12"), ("Illinois 10", "lllinois 1O"), ("1250", "$12.50")]
        {
            assert_eq!(judge(typed, "Hint", after), Verdict::Shown, "{after}");
        }
        assert_eq!(judge("hunter2", "Password", "••••••2"), Verdict::Masked);
    }

    #[test]
    fn text_that_was_there_is_never_erased() {
        assert_eq!(judge("world", "hello", "hellowrld"), Verdict::Wrong(4));
        assert_eq!(judge("big world", "hello", "hellobig wrld"), Verdict::Unsure);
        assert_eq!(judge("world", "hello there", "hello wrld there"), Verdict::Unsure);
    }

    #[test]
    fn one_box_of_a_code_or_other_text_leaves_it_unsure() {
        for after in ["4", "", "Wrong code"] {
            assert_eq!(judge("4826", "", after), Verdict::Unsure, "{after}");
        }
    }

    proptest! {
        #[test]
        fn any_lost_key_is_noticed(typed in "[a-h2-9]{4,20}", lost in 0..20_usize) {
            let mut after = typed.clone();
            after.remove(lost % typed.len());
            prop_assert_eq!(judge(&typed, "", &after), Verdict::Wrong(typed.len()));
            prop_assert_eq!(judge(&typed, "", &typed), Verdict::Shown);
        }
    }
}
