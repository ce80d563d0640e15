//! Tells a program's own words from those that were written for its user.

/// What programming languages print for a missing value.
const NO_VALUE: [&str; 4] = ["null", "undefined", "NaN", "nullnull"];
/// A package's name begins with one of these, and a site's or a file's ends with a short word.
const PACKAGE_STARTS: [&str; 8] = ["com", "org", "net", "io", "dev", "app", "android", "www"];

fn is_exception(word: &str) -> bool {
    let name = word.rsplit('.').next().unwrap_or(word);
    let kind = name.strip_suffix("Exception").or(name.strip_suffix("Error")).unwrap_or_default();
    kind.len() > 1 && kind.starts_with(char::is_uppercase) && kind.chars().all(|c| c.is_ascii_alphabetic())
}

fn is_placeholder(word: &str) -> bool {
    let format = word.strip_prefix('%').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '$'));
    let name = word.trim_start_matches(['$', '%']).strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    format.is_some_and(|kind| ["s", "d", "@"].contains(&kind))
        || name.is_some_and(|name| {
            name.contains(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "{}_.".contains(c))
        })
}

/// As in `settings.sync.title` or `button_save_draft`. One underscore may be a user's name.
fn is_key(text: &str) -> bool {
    let parts: Vec<_> = text.split(['.', '_']).collect();
    let is_word = |part: &&str| part.len() > 1 && part.chars().all(|c| c.is_ascii_alphabetic());
    let is_file_or_site =
        text.rsplit_once('.').is_some_and(|(_, ending)| ending.len() <= 3) || PACKAGE_STARTS.contains(&parts[0]);
    parts.len() >= 3 && parts.iter().all(is_word) && !is_file_or_site
}

/// What kind of raw text a line holds, if any.
pub(crate) fn kind_in(line: &str) -> Option<&'static str> {
    let words = || line.split_whitespace().map(|word| word.trim_matches(|c: char| "\"'()[]!?,.:;€£".contains(c)));
    // In a sentence, "null" and "undefined" may be English.
    let is_missing =
        |word: &str| NO_VALUE.contains(&word.trim_matches(['$', '%'])) && (words().count() <= 5 || word == "NaN");
    if words().any(is_exception) {
        Some("an exception")
    } else if words().any(is_missing) || line.contains("object Object") || line == "Invalid Date" {
        Some("a missing value")
    } else if words().any(is_placeholder) {
        Some("a placeholder that was not filled")
    } else {
        is_key(line.trim()).then_some("a key that was not translated")
    }
}

#[cfg(test)]
mod tests {
    use super::kind_in;
    use proptest::prelude::*;

    #[test]
    fn a_programs_words_are_told_from_a_writers() {
        let raw = "Hello, null!|Total: $NaN|[object Object]|TypeError: x is not a function|java.io.IOException|Hi {{name}}|%1$s new|\
            settings.sync.title|button_save_draft";
        let written = "Error|An exception to the rule|50% done|ada_lovelace|www.example.com|org.example.notes|my_tax_return.pdf|\
            Version 1.2.3|The contract is then null and void|e.g. milk|mail.example.org";
        assert_eq!(raw.split('|').filter(|line| kind_in(line).is_none()).collect::<Vec<_>>(), [""; 0]);
        assert_eq!(written.split('|').filter(|line| kind_in(line).is_some()).collect::<Vec<_>>(), [""; 0]);
    }

    proptest! {
        #[test]
        fn any_text_with_an_exception_is_raw(before in "\\PC{0,20}", after in "\\PC{0,20}") {
            prop_assert_eq!(kind_in(&format!("{before} NullPointerException: {after}")), Some("an exception"));
        }
    }
}
