//! YAML as a tree that keeps its line numbers, read within limits. Every scalar stays text: `007` is not 7.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::problem::{Place, Problem};

const MOST_BYTES: u64 = 1 << 20;
/// Counts each node and each 64 bytes of text, again for every alias.
const MOST_WEIGHT: usize = 200_000;
const MOST_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub place: Place,
    pub value: Value,
    pub is_quoted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub key: String,
    pub place: Place,
    pub value: Node,
}

impl Node {
    pub(crate) fn text(&self) -> Result<&str, Problem> {
        match &self.value {
            Value::Text(text) => Ok(text),
            Value::Null => Err(self.place.error("a value is missing here; if it starts with `#`, put it in quotes")),
            _ => Err(self.place.error("this must be a single value; put it in quotes if it holds `: `, `[` or `{`")),
        }
    }

    /// A list's items. A single value counts as a list of one.
    pub(crate) fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn texts(&self) -> Result<Vec<String>, Problem> {
        self.items().iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    pub(crate) fn entries(&self) -> Result<&[Entry], Problem> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.place.error("this must be `name: value` pairs; check its indentation")),
        }
    }

    /// The last value of a key, if this is a map and the value is not empty.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        let entry = self.entries().ok()?.iter().rfind(|entry| entry.key == key)?;
        Some(&entry.value).filter(|node| node.value != Value::Null)
    }
}

/// A text file in UTF-8, or in UTF-16 with or without its mark.
pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("cannot be read ({error}); check the path"))? as u64 > MOST_BYTES {
        return Err("is over the limit of 1 MiB; split it".into());
    }
    let encoding = match bytes[..] {
        [_, 0, ..] => encoding_rs::UTF_16LE,
        [0, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    match encoding.decode(&bytes) {
        (_, _, true) => Err("is not Unicode text; save it as UTF-8".into()),
        (text, ..) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// The file's documents, without the empty ones.
pub(crate) fn read(path: &Path) -> Result<Vec<Node>, Problem> {
    parse(&read_text(path).map_err(|cause| Place::start_of(path).error(format!("the file {cause}")))?, path)
}

/// A node with its weight and its depth.
type Measured = (Node, usize, usize);

/// Text that was pasted from a web page may be indented with spaces that YAML takes for letters.
fn check_spaces(text: &str, path: &Path) -> Result<(), Problem> {
    let odd_space = |line: &str| {
        let is_odd = |c: &char| !c.is_ascii() && c.is_whitespace();
        let after_a_key = line.split_once(':').filter(|(key, _)| {
            !key.contains(['"', '\'', '#', '$']) && !key.trim_start_matches([' ', '-']).contains(' ')
        });
        let first = [line.trim_start_matches([' ', '-']), after_a_key.map_or("", |(_, value)| value)]
            .map(|part| part.chars().next());
        first.into_iter().flatten().find(is_odd)
    };
    let mut suspects = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, odd_space(line)?))).peekable();
    if suspects.peek().is_none() {
        return Ok(());
    }
    let length = text.chars().count();
    // Within a quoted text or a block, any space is text.
    let within_texts: HashSet<usize> = Parser::new_from_str(text)
        .map_while(Result::ok)
        .filter_map(|(event, span)| match event {
            Event::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded, ..) => {
                Some(span.start.line()..span.end.line() + usize::from(span.end.index() >= length))
            }
            Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                Some(span.start.line() + 1..span.end.line() + 1)
            }
            _ => None,
        })
        .flatten()
        .collect();
    let Some((line, space)) = suspects.find(|(number, _)| !within_texts.contains(number)) else { return Ok(()) };
    let name = if "\u{a0}\u{202f}".contains(space) { "a no-break space" } else { "an unusual space" };
    Err(Place { line, ..Place::start_of(path) }.error(format!(
        "this line is spaced with {name} (U+{:04X}), which YAML takes for a letter; replace it with a plain space",
        u32::from(space)
    )))
}

pub(crate) fn parse(text: &str, path: &Path) -> Result<Vec<Node>, Problem> {
    check_spaces(text, path)?;
    let start = Place::start_of(path);
    // Each open collection: its place, its anchor, and what it holds so far. The first holds the documents.
    let mut open: Vec<(Place, usize, Vec<Measured>)> = vec![(start.clone(), 0, Vec::new())];
    let (mut anchors, mut spent) = (HashMap::<usize, Measured>::new(), 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let place = Place { line: error.marker().line(), ..start.clone() };
            place.error(format!(
                "{}; check the indentation (spaces, not tabs) and the quotes here and just above",
                error.info()
            ))
        })?;
        let place = Place { line: span.start.line(), ..start.clone() };
        let (measured, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null");
                let (weight, value) =
                    (1 + text.len() / 64, if is_null { Value::Null } else { Value::Text(text.into_owned()) });
                spent += weight;
                ((Node { place: place.clone(), value, is_quoted: style != ScalarStyle::Plain }, weight, 1), anchor)
            }
            Event::Alias(anchor) => {
                let known = anchors
                    .get(&anchor)
                    .ok_or_else(|| place.error("this alias is inside its own anchor; write the part out"))?;
                spent += known.1;
                (known.clone(), 0)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) if open.len() <= MOST_DEPTH => {
                open.push((place, anchor, Vec::new()));
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => return Err(too_deep(&place)),
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((place, anchor, parts)) = open.pop() else { continue };
                let (weight, depth) =
                    parts.iter().fold((1, 1), |(weight, depth), part| (weight + part.1, depth.max(part.2 + 1)));
                let nodes: Vec<Node> = parts.into_iter().map(|part| part.0).collect();
                let value = if event == Event::MappingEnd { map(nodes)? } else { Value::List(nodes) };
                spent += 1 + if anchor == 0 { 0 } else { weight };
                ((Node { place, value, is_quoted: false }, weight, depth), anchor)
            }
            _ => continue,
        };
        if spent > MOST_WEIGHT {
            return Err(place.error(format!(
                "the aliases expand to over {MOST_WEIGHT} values; move what repeats into a flow and use runFlow"
            )));
        }
        if measured.2 > MOST_DEPTH {
            return Err(too_deep(&place));
        }
        if anchor != 0 {
            anchors.insert(anchor, measured.clone());
        }
        if let Some((.., parts)) = open.last_mut() {
            parts.push(measured);
        }
    }
    Ok(open.into_iter().flat_map(|root| root.2).map(|part| part.0).filter(|node| node.value != Value::Null).collect())
}

fn too_deep(place: &Place) -> Problem {
    place.error(format!("this is nested over {MOST_DEPTH} deep; move a part into a flow and use runFlow"))
}

/// Pairs keys with values. What `<<` merges in comes first, so that the map's own keys win.
fn map(nodes: Vec<Node>) -> Result<Value, Problem> {
    let (mut merged, mut own, mut nodes) = (Vec::new(), Vec::new(), nodes.into_iter());
    while let (Some(key), Some(mut value)) = (nodes.next(), nodes.next()) {
        if value.value == Value::Null {
            value.place = key.place.clone();
        }
        match key.text()? {
            "<<" => value
                .items()
                .iter()
                .try_for_each(|part| part.entries().map(|entries| merged.extend_from_slice(entries)))?,
            name => own.push(Entry { key: name.to_owned(), place: key.place.clone(), value }),
        }
    }
    merged.append(&mut own);
    Ok(Value::Map(merged))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn merged_keys_give_way_and_numbers_stay_as_written() {
        let documents = parse("a: &a {x: 007, y: 1.50}\nb:\n  y: 2\n  <<: *a\n", Path::new("f")).unwrap();
        let merged = documents[0].get("b").unwrap();
        assert_eq!(["x", "y"].map(|key| merged.get(key).unwrap().text().unwrap()), ["007", "2"]);
    }

    #[test]
    fn a_no_break_space_is_named_where_it_spaces_and_kept_where_it_is_text() {
        for source in ["- tapOn:\n\u{a0}\u{a0}text: Go", "- back\n-\u{a0}back", "- back\n- tapOn:\u{a0}Go"] {
            let problem = parse(source, Path::new("f")).unwrap_err();
            assert!(problem.place.line == 2 && problem.message.contains("no-break space (U+00A0)"), "{problem}");
        }
        for source in [
            "a: |\n  \u{a0}one\n  \u{a0}two",
            "a: |\n  \u{a0}one\nb: 1",
            "a: 'x\n  \u{a0}y'",
            "a: 5\u{a0}€",
            "a: Nom:\u{a0}Ada",
        ] {
            assert!(parse(source, Path::new("f")).is_ok(), "{source}");
        }
    }

    proptest! {
        #[test]
        fn any_quoted_text_comes_back_with_its_line(text in "\\PC{1,30}", blank_lines in 0..5_usize) {
            let source = format!("{}key: {}\n", "\n".repeat(blank_lines), serde_json::json!(text));
            let node = parse(&source, Path::new("f")).unwrap()[0].get("key").unwrap().clone();
            prop_assert_eq!((node.text().unwrap(), node.place.line), (text.as_str(), blank_lines + 1));
        }
    }
}
