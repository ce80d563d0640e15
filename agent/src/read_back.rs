//! Whether a field shows what was typed into it. Formatting is no fault; a lost key, another number or a completion is.

/// An address means something else without one of these, and the reader does not overlook them.
const VITAL_MARKS: &str = "@./:";

/// What a field's text says about the typing.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// All of it is there, perhaps with other spacing, punctuation or letter case.
    Shown,
    /// The field shows dots.
    Masked,
    /// Keys were lost or swapped. Erasing this many characters removes what did arrive.
    Wrong(usize),
    /// A space or a small mark is missing, which the field or the reader may as well have dropped. Erased likewise.
    LostMark(usize),
    /// The digits make another number. Erased likewise, unless they went on from text that must stay.
    OtherNumber(Option<usize>),
    /// The field has added this many characters of its own.
    Completed(usize),
    Unsure,
}

impl Verdict {
    pub(crate) fn is_fault(&self) -> bool {
        !matches!(self, Self::Shown | Self::Masked | Self::Unsure)
    }
}

/// What the text's one number may be worth: "1.250" is either of two. Empty for no number, several, or a date.
fn amounts(text: &str) -> Vec<f64> {
    let is_part = |c: char| c.is_ascii_digit() || ".,".contains(c);
    let mut numbers = text.split(|c| !is_part(c)).filter(|run| run.contains(|c: char| c.is_ascii_digit()));
    let (Some(number), None) = (numbers.next().map(|run| run.trim_end_matches(['.', ','])), numbers.next()) else {
        return Vec::new();
    };
    let read = |point: char| {
        let (whole, fraction) = number.split_once(point).unwrap_or((number, "0"));
        let groups: Vec<_> = whole.split(['.', ',']).collect();
        let is_grouped =
            groups.len() == 1 || groups.last().is_some_and(|group| group.len() == 3) && !groups[0].is_empty();
        format!("0{}.{fraction}", groups.concat()).parse().ok().filter(|_| is_grouped)
    };
    ['.', ','].into_iter().filter_map(read).collect()
}

/// Judges a field in which every letter and digit has arrived.
fn judge_details(typed: &str, before: &str, after: &str) -> Verdict {
    let appended = after.strip_prefix(before).filter(|_| !before.is_empty());
    let (added, erase) = (appended.unwrap_or(after), appended.is_none().then(|| typed.chars().count()));
    let (wanted, arrived, is_number) = (essence(typed), essence(added), !typed.contains(char::is_alphabetic));
    let (meant, shown) = (amounts(typed), amounts(added));
    // A static suffix, or the rest of a mask, showed before. A caret may be read as an "l".
    let tail = arrived
        .strip_prefix(&wanted[..])
        .filter(|tail| !matches!(tail, [] | ['l']) && !essence(before).ends_with(tail));
    if is_number && !meant.is_empty() && !shown.is_empty() {
        let has_lost_its_sign = typed.starts_with('-') && !added.contains(['-', '−', '–', '(']);
        match (meant.iter().any(|amount| shown.contains(amount)), tail) {
            (true, _) if !has_lost_its_sign => {}
            (false, Some(tail)) if !typed.contains(['.', ',']) && !added.contains(['.', ',']) => {
                return Verdict::Completed(tail.len());
            }
            // The field has put a prefix of its own first, such as a country's code.
            (false, None) if arrived != wanted => return Verdict::Shown,
            _ => return Verdict::OtherNumber(erase),
        }
    }
    let marks = |text: &str| {
        let inner = text.trim_matches(|c: char| !c.is_alphanumeric()).replace(',', ".").replace('’', "'");
        inner.chars().filter(|c| !c.is_alphanumeric()).collect::<Vec<_>>()
    };
    let count = |text: &str, mark: char| marks(text).iter().filter(|each| **each == mark).count();
    let has_lost = |mark: char| count(added, mark) < count(typed, mark);
    match (tail, erase) {
        (Some(tail), _) if !is_number => Verdict::Completed(tail.len()),
        // Dashes and spaces among digits are the field's to format.
        (_, Some(erase)) if is_number && !shown.is_empty() && has_lost('.') => Verdict::LostMark(erase),
        (_, Some(erase)) if !is_number && !typed.contains(' ') && VITAL_MARKS.chars().any(has_lost) => {
            Verdict::Wrong(erase)
        }
        (_, Some(erase)) if !is_number && marks(typed).into_iter().any(has_lost) => Verdict::LostMark(erase),
        _ => Verdict::Shown,
    }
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
        return judge_details(typed, before, after);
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
        for (typed, after) in [
            ("5551234567", "(555) 123-4567"),
            ("ab12", "AB 12"),
            ("Illinois 10", "lllinois 1O"),
            ("1250", "$1,250.00"),
            ("12.5", "-12,50 €"),
            ("01022020", "01.02.2020"),
            ("5", "5 kg"),
            ("555-1234", "5551234"),
            ("Ada", "Adal"),
        ] {
            assert_eq!(judge(typed, "Hint", after), Verdict::Shown, "{after}");
        }
        assert_eq!(judge("hunter2", "Password", "••••••2"), Verdict::Masked);
    }

    #[test]
    fn another_number_a_lost_mark_and_a_completion_are_faults() {
        for (typed, after, verdict) in [
            ("48.25", "4825", Verdict::OtherNumber(Some(5))),
            ("48,25", "4.825,00", Verdict::OtherNumber(Some(5))),
            ("4825", "48.25", Verdict::OtherNumber(Some(4))),
            ("-40", "40", Verdict::OtherNumber(Some(3))),
            ("3.141", "3141", Verdict::LostMark(5)),
            ("ada@example.com", "adaexample.com", Verdict::Wrong(15)),
            ("Ada King", "AdaKing", Verdict::LostMark(8)),
            ("Ann", "Annabel", Verdict::Completed(4)),
            ("New", "New York", Verdict::Completed(4)),
            ("100", "10042", Verdict::Completed(2)),
        ] {
            assert_eq!(judge(typed, "Hint", after), verdict, "{typed} as {after}");
        }
        assert_eq!(judge("ada", "@example.com", "ada@example.com"), Verdict::Shown);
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
        fn any_lost_point_is_noticed(whole in 0..100_000_u32, cents in 1..100_u32) {
            let typed = format!("{whole}.{cents:02}");
            prop_assert!(judge(&typed, "", &typed.replace('.', "")).is_fault());
            prop_assert_eq!(judge(&typed, "", &format!("{} €", typed.replace('.', ","))), Verdict::Shown);
        }

        #[test]
        fn any_lost_key_is_noticed(typed in "[a-h2-9]{4,20}", lost in 0..20_usize) {
            let mut after = typed.clone();
            after.remove(lost % typed.len());
            prop_assert_eq!(judge(&typed, "", &after), Verdict::Wrong(typed.len()));
            prop_assert_eq!(judge(&typed, "", &typed), Verdict::Shown);
        }
    }
}
