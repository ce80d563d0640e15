//! Which lines and runs make up one text, as an app would hold it in one view.

use tapsight_screen::{Element, Frame, Rect, Role, Screen, TextLine};

use crate::content::Paint;

/// The gap between wrapped lines, in heights of their ink: what it usually stays under, and the most that it may be.
const USUAL_LEADING: f32 = 0.9;
const LOOSE_LEADING: f32 = 1.2;

/// A text with all its colours and wrapped lines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WholeText {
    /// Its runs, in reading order. There is at least one.
    pub lines: Vec<TextLine>,
    /// For each run, whether it surely goes on from the one before. If not, it may as well be a text of its own.
    pub surely_continues: Vec<bool>,
}

impl WholeText {
    /// What it says.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The box around all of it.
    pub fn bounds(&self) -> Rect {
        self.lines.iter().map(|line| line.bounds).reduce(Rect::union).unwrap_or_default()
    }

    /// The smallest of the screen's elements that holds its first run.
    pub fn owner<'a>(&self, screen: &'a Screen) -> Option<&'a Element> {
        owner(self.lines.first()?, screen)
    }
}

/// The screen's texts, without those that a dialog covers.
pub fn whole_texts(frame: &Frame, screen: &Screen) -> Vec<WholeText> {
    let mut texts: Vec<WholeText> = Vec::new();
    for line in screen.live_texts() {
        match texts.iter_mut().rev().find_map(|text| Some((joint(text, line, frame, screen)?, text))) {
            Some((is_sure, text)) => {
                text.lines.push(line.clone());
                text.surely_continues.push(is_sure);
            }
            None => texts.push(WholeText { lines: vec![line.clone()], surely_continues: vec![false] }),
        }
    }
    texts
}

fn owner<'a>(line: &TextLine, screen: &'a Screen) -> Option<&'a Element> {
    let holders = screen.elements.iter().filter(|element| element.lines.iter().any(|own| own.bounds == line.bounds));
    holders.min_by_key(|element| element.bounds.area())
}

/// `None` if `next` does not go on from the text; otherwise whether it surely does.
fn joint(text: &WholeText, next: &TextLine, frame: &Frame, screen: &Screen) -> Option<bool> {
    let (first, last) = text.lines.first().zip(text.lines.last())?;
    let height = last.bounds.height().max(next.bounds.height());
    let leading = last.bounds.gap_down(next.bounds) as f32 / height as f32;
    if leading > LOOSE_LEADING {
        return None;
    }
    let owners = [last, next].map(|line| owner(line, screen));
    let is_loose = |owner: &Option<&Element>| owner.is_none_or(|owner| matches!(owner.role, Role::Text | Role::Link));
    let is_one_owner = owners[0].map(|owner| owner.bounds) == owners[1].map(|owner| owner.bounds);
    let opening = next.text.split(' ').next().unwrap_or_default();
    // An address opens in lower case wherever it stands.
    let is_mid_sentence = opening.starts_with(char::is_lowercase)
        && !opening.trim_end_matches('.').contains(['@', '.', '/'])
        && !first.text.starts_with(char::is_lowercase)
        && !last.text.ends_with([':', '•', '|']);
    if last.bounds.is_level_with(next.bounds) {
        let is_adjacent =
            next.is_continuation && last.bounds.left < next.bounds.left && last.bounds.gap_across(next.bounds) < height;
        return (is_adjacent && (is_one_owner || owners.iter().any(is_loose))).then_some(is_mid_sentence);
    }
    let in_last_row = text.lines.iter().map(|line| line.bounds).filter(|run| run.is_level_with(last.bounds));
    let (row, below) = (in_last_row.reduce(Rect::union)?, next.bounds);
    let letter = |line: &TextLine| line.bounds.width() as f32 / line.text.chars().count().max(1) as f32;
    let needed = row.width() + (letter(next) * (opening.chars().count() + 1) as f32) as i32;
    let may_wrap = (is_one_owner || owners.iter().all(is_loose))
        && [row.left - below.left, row.centre().x - below.centre().x, row.right - below.right]
            .iter()
            .any(|offset| offset.abs() < height / 2)
        && ((0.75..1.33).contains(&(letter(last) / letter(next))) || next.text.chars().count() < 5)
        && needed > text.bounds().width().max(below.width())
        && Paint::of(frame, last.bounds).is_like(Paint::of(frame, below));
    let control = owners[0].filter(|_| !is_loose(&owners[0]));
    let room = control.map_or(screen.bounds(), |control| control.bounds);
    let had_no_room = row.left + needed > room.right - (row.left - room.left).min(2 * height);
    let looks_finished =
        row.width() < 6 * height || last.text.ends_with(|c: char| c.is_ascii_digit() || ".!?:".contains(c));
    match control.map(|control| control.role) {
        _ if !may_wrap => None,
        _ if is_mid_sentence => Some(leading < USUAL_LEADING),
        _ if leading >= USUAL_LEADING => None,
        Some(Role::Button | Role::Tab) => Some(false),
        _ if had_no_room => Some(false),
        // A row's title and its second line often look alike.
        Some(_) => None,
        None => (!looks_finished).then_some(false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts of lines that stand closely one under another.
    fn stacked(role: Role, rows: &[&str]) -> Vec<(String, bool)> {
        let mut element = Element::new(role, Rect::new(0, 90, 400, 200));
        let line = |(at, text): (i32, &&str)| {
            TextLine::new(*text, Rect::new(16, 100 + 22 * at, 16 + 8 * text.len() as i32, 116 + 22 * at), 1.0)
        };
        element.lines = (0..).zip(rows).map(line).collect();
        let texts = whole_texts(&image::RgbImage::new(400, 800).into(), &Screen::new(400, 800, vec![element]));
        texts.iter().map(|text| (text.text(), text.surely_continues[1..].iter().all(|is_sure| *is_sure))).collect()
    }

    #[test]
    fn a_wrapped_sentence_is_one_text_and_a_title_with_its_subtitle_two() {
        let sure = |text: &str| (text.to_owned(), true);
        assert_eq!(stacked(Role::Text, &["Your card was not", "approved"]), [sure("Your card was not approved")]);
        assert_eq!(
            stacked(Role::Text, &["Not connected to", "Home Network"]),
            [("Not connected to Home Network".into(), false)]
        );
        assert_eq!(
            stacked(Role::Row, &["Network settings", "Mobile and Wi-Fi"]),
            [sure("Network settings"), sure("Mobile and Wi-Fi")]
        );
        assert_eq!(
            stacked(Role::Row, &["Augusta Ada King", "ada@example.com"]),
            [sure("Augusta Ada King"), sure("ada@example.com")]
        );
        assert_eq!(
            stacked(Role::Text, &["Highest score 120", "Lives left 3"]),
            [sure("Highest score 120"), sure("Lives left 3")]
        );
    }
}
