//! A screen's fields, their names, and the button that sends them.

use tapsight_screen::{Cues, Element, Rect, Role, Screen, State, TextLine};

use crate::goal::Wish;
use crate::layout::heading;
use crate::terms::{WordSet, is_grammar, is_in};
use crate::values::{Entry, SAME_FIELD};
use crate::{Control, Step, dates};

/// A hint differs from its ground by fewer levels than this.
const VALUE_CONTRAST: u8 = 170;

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub control: Control,
    /// The text that stands by it, else its hint.
    pub name: String,
    /// What it shows: a hint, or a value.
    pub shown: String,
    /// Its name, its hint, its value or its icon says so.
    pub is_for_dates: bool,
    pub is_for_times: bool,
    /// It has a value after a caption of its own, as in "To: Ada".
    pub is_taken: bool,
    /// Its text is too strong for a hint.
    pub holds_a_value: bool,
}

impl Field {
    pub(crate) fn new(control: Control, name: &str, shown: &str) -> Self {
        let is_for_dates = dates::format_of(shown).is_some()
            || dates::is_a_date(shown)
            || tapsight_matching::words(name).iter().any(|word| word == "date");
        let is_for_times = dates::time_of(shown).is_some();
        let is_taken = shown.split_once(": ").is_some_and(|(caption, _)| caption == name);
        Self {
            control,
            name: name.to_owned(),
            shown: shown.to_owned(),
            is_for_dates,
            is_for_times,
            is_taken,
            holds_a_value: false,
        }
    }

    pub(crate) fn all_of(screen: &Screen, controls: &[Control]) -> Vec<Self> {
        let boxes: Vec<_> = controls.iter().filter(|control| control.role == Role::Field).collect();
        let elements = || {
            screen.elements.iter().filter(|element| {
                matches!(element.role, Role::Text | Role::Row | Role::Link) || is_a_caption_cell(element, screen)
            })
        };
        let captions: Vec<_> = elements().flat_map(|element| &element.lines).collect();
        let nearest = |field: Rect, side: usize| {
            let gap = |text: Rect| match side {
                0 => (text.is_level_with(field) && text.left < field.left).then(|| text.gap_across(field)),
                1 => (text.gap_across(field) < 0 && text.centre().y < field.top).then(|| text.gap_down(field)),
                _ => (text.gap_across(field) < 0 && text.centre().y > field.bottom).then(|| text.gap_down(field)),
            };
            // A colon, a question mark or a star comes before its field.
            let captions = captions.iter().filter(|line| side < 2 || !line.text.ends_with([':', '?', '*']));
            let reach = if side == 0 { screen.width as i32 / 2 } else { field.height() };
            let near = captions.filter_map(|line| Some((gap(line.bounds).filter(|gap| *gap < reach)?, *line)));
            near.min_by_key(|(gap, _)| *gap)
        };
        // A form keeps its captions on one side. Judged alone, a field would take the caption under its neighbour.
        let spread = |side| {
            let gaps: Vec<_> =
                boxes.iter().filter_map(|field| nearest(field.bounds, side)).map(|(gap, _)| gap).collect();
            (std::cmp::Reverse(gaps.len()), side > 0, if side == 2 { 2 } else { 1 } * gaps.iter().sum::<i32>())
        };
        let side = (0..3).min_by_key(|&side| spread(side)).unwrap_or(0);
        let is_regular = spread(side).0.0 == boxes.len();
        let field = |control: &&Control| {
            let element = screen.elements.iter().find(|element| element.bounds == control.bounds);
            let lines = element.map_or(&[][..], |element| &element.lines);
            let beside = nearest(control.bounds, side).filter(|_| is_regular).map(|(_, line)| {
                let line = past_a_note(line, &captions);
                if side == 0 { wrapped_with(line, control.bounds, &captions) } else { line.text.clone() }
            });
            let caption =
                beside.or_else(|| element?.caption.clone()).map(|piece| whole_of(piece, control.bounds, screen));
            // A label that has floated up is the first of two lines.
            let floated = lines.first().filter(|_| lines.len() > 1).map(|line| line.text.clone());
            let lone = heading(screen)
                .filter(|_| screen.overlay.is_some() && boxes.len() == 1)
                .map(|title| title.label.clone());
            // A row or the page's title is more likely a thing of its own than a caption, so a hint in the field comes first.
            let is_a_row = |text: &String| {
                (screen.overlay.is_none()
                    && heading(screen)
                        .is_some_and(|title| title.label == *text && !title.bounds.is_level_with(control.bounds)))
                    || screen.elements.iter().any(|other| {
                        other.role == Role::Row && other.label == *text && !other.bounds.is_level_with(control.bounds)
                    })
            };
            let (doubtful, caption) = if caption.as_ref().is_some_and(is_a_row) && !lines.is_empty() {
                (caption, None)
            } else {
                (None, caption)
            };
            let inner = lines.first().and_then(|line| Some(format!("{} ", line.text).split_once(": ")?.0.to_owned()));
            let inner = inner.filter(|inner| {
                inner.chars().all(char::is_alphabetic) && caption.as_ref().is_none_or(|caption| !caption.ends_with(':'))
            });
            let name = inner.or(floated).or(caption).or(lone).unwrap_or_else(|| control.label.clone());
            let shown = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
            let has_icon = |name: &str| {
                let area = control.bounds.grown(control.bounds.height(), 0);
                screen
                    .elements
                    .iter()
                    .any(|each| each.icon.as_deref() == Some(name) && area.contains(each.bounds.centre()))
            };
            let named = Control { label: name.clone(), caption: doubtful.unwrap_or_default(), ..(*control).clone() };
            let mut field = Self::new(named, &name, &shown);
            let is_a_value =
                |cues: Cues| cues.ink.is_some_and(|ink| ink.0[1].abs_diff(cues.colour.0[1]) > VALUE_CONTRAST);
            field.holds_a_value = !lines.is_empty() && element.and_then(|element| element.cues).is_some_and(is_a_value);
            field.is_for_dates |= has_icon("calendar");
            field.is_for_times |= has_icon("clock");
            field
        };
        boxes.iter().map(field).collect()
    }

    /// How surely an entry is meant for it, by whichever of its names fits best.
    pub(crate) fn fit(&self, entry: &Entry) -> f32 {
        let is_its_kind = self.is_for_dates && dates::is_a_date(&entry.value)
            || self.is_for_times && dates::time_of(&entry.value).is_some();
        // A field with a name of its own may be for another date than the one meant.
        let is_nameless = self.name == self.shown || self.name.is_empty() || entry.name.is_empty();
        let least = if is_its_kind && is_nameless { SAME_FIELD } else { 0.0 };
        entry
            .fits(&self.name)
            .max(least)
            .max(entry.fits(&self.shown) - 0.1)
            .max(entry.fits(&self.control.caption) - 0.2)
    }

    /// Whether it is named, or stands beside an icon, for searching.
    pub(crate) fn is_search_box(&self, controls: &[Control]) -> bool {
        let says_so = |text: &str| tapsight_matching::words(text).iter().any(|word| word == "search");
        says_so(&self.name)
            || says_so(&self.shown)
            || controls
                .iter()
                // Every lens is a search icon here, whatever is drawn in it.
                .any(|other| {
                    other.is_icon
                        && (says_so(&other.label) || other.label.starts_with("zoom"))
                        && other.bounds.is_level_with(self.control.bounds)
                })
    }

    /// Whether its hint says what it searches, as "Search all pages" does, and that is none of these words of the wish.
    pub(crate) fn searches_other_than(&self, wish: &Wish, things: WordSet) -> bool {
        let names_a_thing = |word: &String| {
            !is_grammar(word) && !is_in("search all your here type text keyword keywords term terms", word)
        };
        let hint = tapsight_matching::words(&self.shown);
        !things.is_empty()
            && hint.first().is_some_and(|first| first == "search")
            && hint.iter().any(names_a_thing)
            && !wish.fit(&self.shown).meant().meets(things)
    }

    /// The step that leaves this text in it, and no other.
    pub(crate) fn fill(&self, text: &str) -> Step {
        // It may hold more than it shows.
        let erase = if self.shown.is_empty() { 0 } else { self.shown.chars().count() * 2 + 4 };
        Step::Type { field: Some(self.control.clone()), text: text.to_owned(), erase }
    }
}

/// In a form that is laid out as a table, the cell before a field may pass for a button. Its like stand in its column.
fn is_a_caption_cell(cell: &Element, screen: &Screen) -> bool {
    let start = |element: &Element| {
        let line = element.lines.first()?.bounds;
        let is_its_field = |field: &Element| {
            field.role == Role::Field && field.bounds.is_level_with(line) && field.bounds.left > line.right
        };
        screen.elements.iter().any(is_its_field).then_some(line)
    };
    cell.role == Role::Button
        && start(cell).is_some_and(|own| {
            screen
                .elements
                .iter()
                .filter_map(start)
                .any(|other| other != own && (other.left - own.left).abs() * 2 < own.height())
        })
}

/// A caption whose words stand wide apart is read in pieces.
fn whole_of(piece: String, field: Rect, screen: &Screen) -> String {
    let has_it = |text: &&Element| {
        text.role == Role::Text
            && text.bounds.gap_down(field) < field.height()
            && text.lines.iter().any(|line| line.text == piece)
            && text.lines.windows(2).all(|pair| {
                pair[0].bounds.is_level_with(pair[1].bounds)
                    && pair[0].bounds.gap_across(pair[1].bounds) < pair[0].bounds.height()
            })
    };
    screen
        .elements
        .iter()
        .filter(|text| text.lines.len() > 1)
        .find(has_it)
        .map_or(piece.clone(), |text| text.label.clone())
}

/// "Optional" may stand between a field and its caption.
fn past_a_note<'a>(line: &'a TextLine, lines: &[&'a TextLine]) -> &'a TextLine {
    let (own, is_a_note) =
        (line.bounds, matches!(&tapsight_matching::words(&line.text)[..], [only] if is_in("optional required", only)));
    let is_over_it = |other: &&&TextLine| {
        other.bounds.centre().y < own.top
            && other.bounds.gap_down(own) < own.height()
            && other.bounds.gap_across(own) < 0
    };
    lines.iter().filter(|_| is_a_note).rfind(is_over_it).unwrap_or(&line)
}

/// A caption beside a field, with the lines that a narrow column has wrapped it into.
fn wrapped_with(caption: &TextLine, field: Rect, lines: &[&TextLine]) -> String {
    let (own, height) = (caption.bounds, caption.bounds.height());
    let belongs = |line: &&&TextLine| {
        let goes_on = line.bounds.top > own.top && line.text.starts_with(char::is_lowercase)
            || line.bounds.top < own.top && caption.text.starts_with(char::is_lowercase);
        line.bounds == own
            || goes_on
                && (line.bounds.left - own.left).abs() < height
                && line.bounds.gap_down(own) < height
                && line.bounds.right < field.left + height
    };
    lines.iter().filter(belongs).map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The hint or value of a field that has no frame: in a form, a row's second text that starts soon after its name. A
/// setting's value would stand at the far end, or before an arrow.
pub(crate) fn inline_input(row: &Element, screen: &Screen) -> Option<Rect> {
    let [name, input, ..] = &row.lines[..] else { return None };
    let holds_more =
        |other: &Element| other.bounds != row.bounds && other.role != Role::Region && row.bounds.contains(other.point);
    let is_inline = row.role == Role::Row
        && name.text == row.label
        && name.bounds.is_level_with(input.bounds)
        && input.bounds.left < row.bounds.centre().x
        && !screen.elements.iter().any(holds_more);
    (is_inline && screen.elements.iter().any(|button| crate::answers::saves(&button.label))).then_some(input.bounds)
}

/// The text after a label's colon, or else right of it, where just one line has that label.
pub(crate) fn value_beside(label: &str, screen: &Screen) -> Option<String> {
    let after = |line: &TextLine| {
        let (name, rest) = line.text.split_once(':').unwrap_or((&line.text, ""));
        tapsight_matching::reads_as(label, name).then(|| (line.bounds, rest.trim().to_owned()))
    };
    let [(name, rest)] = <[_; 1]>::try_from(screen.live_texts().filter_map(after).collect::<Vec<_>>()).ok()?;
    let right =
        screen.live_texts().filter(|line| line.bounds.is_level_with(name) && line.bounds.left > name.centre().x);
    Some(rest).filter(|rest| !rest.is_empty()).or_else(|| Some(right.min_by_key(|line| line.bounds.left)?.text.clone()))
}

/// A pale button with a frame passes for a field, but no field has "Save" in its very middle.
pub(crate) fn is_a_framed_button(element: &Element) -> bool {
    let is_centred =
        |line: &TextLine| (line.bounds.centre().x - element.bounds.centre().x).abs() < line.bounds.height();
    element.role == Role::Field
        && matches!(&element.lines[..], [line] if is_centred(line) && crate::answers::saves(&line.text))
}

/// The control that sends a form: one that agrees, else the first button past the last field.
pub(crate) fn sender<'a>(controls: &'a [Control], fields: &[Field]) -> Option<&'a Control> {
    let last = fields.last().map(|field| field.control.bounds);
    let is_past =
        |control: &Control| last.is_none_or(|last| control.point.y > last.top && !last.contains(control.point));
    let usable = || controls.iter().filter(|control| !control.declines() && !control.is(State::Disabled));
    let is_caption = |control: &Control| fields.iter().any(|field| field.name == control.label);
    usable()
        .find(|control| control.affirms() && is_past(control))
        .or_else(|| {
            usable().find(|control| control.role == Role::Button && is_past(control) && control.opens_by_affirming())
        })
        .or_else(|| {
            usable().find(|control| {
                control.role == Role::Button
                    && is_past(control)
                    && !is_caption(control)
                    && (control.label.is_empty() || control.label.contains(char::is_alphabetic))
            })
        })
        .or_else(|| usable().find(|control| control.affirms()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(texts: &[(&str, [i32; 4])], boxes: &[[i32; 4]]) -> Vec<String> {
        let texts = texts.iter().map(|(text, edges)| Element::new(Role::Text, (*edges).into()).labelled(text));
        let boxes = boxes.iter().map(|edges| Element::new(Role::Field, (*edges).into()));
        let screen = Screen::new(400, 900, texts.chain(boxes).collect());
        Field::all_of(&screen, &Control::all_of(&screen)).into_iter().map(|field| field.name).collect()
    }

    #[test]
    fn a_wrapped_caption_is_whole_and_one_with_a_colon_comes_before_its_field() {
        let wrapped = [("How", [10, 300, 60, 316]), ("much?", [10, 320, 70, 336])];
        assert_eq!(names(&wrapped, &[[100, 298, 390, 334]]), ["How much?"]);
        let noted = [("Seats", [10, 250, 60, 266]), ("Optional", [10, 272, 80, 288])];
        assert_eq!(names(&noted, &[[10, 298, 390, 334]]), ["Seats"]);
        let texts = [("Title:", [10, 250, 60, 266]), ("Pages:", [10, 340, 60, 356]), ("Author:", [10, 412, 60, 428])];
        assert_eq!(names(&texts, &[[10, 300, 390, 336], [10, 372, 390, 408]]), ["Title:", "Pages:"]);
    }
}
