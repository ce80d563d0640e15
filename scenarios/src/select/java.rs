//! Java's regular expressions, in which Maestro's flows are written, in the syntax of the engine here.

use std::iter::Peekable;
use std::str::Chars;

const SPACE: &str = r" \t\n\x0B\f\r";
const ACROSS: &str = r"\t\p{Zs}\x{180E}";
const DOWN: &str = r"\n\x0B\f\r\x{85}\x{2028}\x{2029}";
const POSIX: &str = "Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space";
#[rustfmt::skip]
const JAVA_PROPERTIES: &[(&str, &str)] = &[
    ("javaLowerCase", r"\p{Lowercase}"), ("javaUpperCase", r"\p{Uppercase}"), ("javaWhitespace", r"\s"), ("javaDigit", r"\p{Nd}"),
    ("javaLetter", r"\p{L}"), ("javaLetterOrDigit", r"\p{L}\p{Nd}"), ("javaAlphabetic", r"\p{Alphabetic}"), ("IsDigit", r"\p{Nd}"),
];

fn literal(character: char) -> String {
    if character.is_alphanumeric() { character.into() } else { format!(r"\x{{{:X}}}", u32::from(character)) }
}

/// The same expression. It does not compile if Java's would not, or if it has what the engine lacks, such as a block.
pub(super) fn translate(source: &str) -> String {
    let (mut rest, mut translated, mut classes) = (source.chars().peekable(), String::new(), 0_usize);
    // `(?U)` widens `\w` and its like in Java, and means something else here.
    let mut is_unicode = false;
    while let Some(character) = rest.next() {
        match character {
            '\\' => translated += &escape(&mut rest, is_unicode, classes > 0),
            '[' => {
                classes += 1;
                translated.extend(['['].into_iter().chain(rest.next_if_eq(&'^')));
                translated.extend(rest.next_if(|first| "]:".contains(*first)).map(literal));
            }
            ']' if classes > 0 => {
                classes -= 1;
                translated.push(']');
            }
            // Doubled, these are operators on sets here.
            '~' | '-' if classes > 0 && translated.ends_with(character) => translated += &literal(character),
            '(' if classes == 0 && rest.next_if_eq(&'?').is_some() => {
                let flags: String = std::iter::from_fn(|| rest.next_if(|flag| "idmsuxU-".contains(*flag))).collect();
                is_unicode |= flags.split('-').next().is_some_and(|on| on.contains('U'));
                let kept = flags.replace(['d', 'u', 'U'], "");
                let is_emptied = !flags.is_empty() && kept.trim_matches('-').is_empty();
                if !is_emptied || rest.next_if_eq(&')').is_none() {
                    translated += &format!("(?{}", kept.trim_end_matches('-'));
                }
            }
            _ => translated.push(character),
        }
    }
    translated
}

/// What follows a backslash.
fn escape(rest: &mut Peekable<Chars>, is_unicode: bool, is_in_a_class: bool) -> String {
    let Some(letter) = rest.next() else { return "\\".into() };
    let class = |members: &str| format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" });
    match letter {
        'Q' => {
            let mut quoted = String::new();
            while let Some(next) = rest.next().filter(|next| *next != '\\' || rest.next_if_eq(&'E').is_none()) {
                quoted += &literal(next);
            }
            quoted
        }
        'd' | 'D' if !is_unicode => class("0-9"),
        'w' | 'W' if !is_unicode => class("a-zA-Z0-9_"),
        's' | 'S' if !is_unicode => class(SPACE),
        'h' | 'H' => class(ACROSS),
        'v' | 'V' => class(DOWN),
        'R' if !is_in_a_class => format!(r"(?:\r\n|[{DOWN}])"),
        'X' if !is_in_a_class => r"(?:\P{M}\p{M}*)".into(),
        'Z' if !is_in_a_class => r"(?=\n?\z)".into(),
        'e' => literal('\x1b'),
        'c' => rest.next().and_then(|key| char::from_u32(u32::from(key) ^ 64)).map_or("\\".into(), literal),
        '0' => number(rest, 8, 3).and_then(char::from_u32).map_or(r"\0".into(), literal),
        'u' => {
            // A character outside the first plane is written as two.
            let first = number(rest, 16, 4).unwrap_or(0xDC00) as u16;
            let has_second =
                (0xD800..0xDC00).contains(&first) && rest.next_if_eq(&'\\').and(rest.next_if_eq(&'u')).is_some();
            let second = has_second.then(|| number(rest, 16, 4)).flatten().map(|unit| unit as u16);
            char::decode_utf16([first].into_iter().chain(second))
                .map(|each| each.map_or(r"\u".into(), literal))
                .collect()
        }
        'p' | 'P' if rest.next_if_eq(&'{').is_some() => {
            let name: String = rest.take_while(|next| *next != '}').collect();
            match JAVA_PROPERTIES.iter().find(|(java, _)| *java == name) {
                Some((_, members)) => class(members),
                None if POSIX.split(' ').any(|posix| posix == name) => class(&format!("[:{}:]", name.to_lowercase())),
                None => format!("\\{letter}{{{name}}}"),
            }
        }
        _ if letter.is_ascii_alphanumeric() => format!("\\{letter}"),
        _ => literal(letter),
    }
}

fn number(rest: &mut Peekable<Chars>, radix: u32, most_digits: usize) -> Option<u32> {
    let digits: String = std::iter::from_fn(|| rest.next_if(|digit| digit.is_digit(radix))).take(most_digits).collect();
    u32::from_str_radix(&digits, radix).ok()
}

/// The one text that a pattern stands for, if all it has of the syntax is escapes.
pub(super) fn unescaped(source: &str) -> Option<String> {
    if let Some(quoted) = source.strip_prefix(r"\Q").and_then(|rest| rest.strip_suffix(r"\E")) {
        return Some(quoted.to_owned()).filter(|quoted| !quoted.contains(r"\E"));
    }
    let mut rest = source.chars();
    let next = || match rest.next()? {
        '\\' => Some(rest.next().filter(|escaped| !escaped.is_alphanumeric())),
        plain => Some(Some(plain).filter(|plain| !".+*?()|[]{}^$".contains(*plain))),
    };
    std::iter::from_fn(next).collect()
}
