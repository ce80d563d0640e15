//! Lines that belong together.

use tapsight_screen::{Frame, TextLine};

use crate::content::Paint;

/// Whether `next` goes on from `line`: right beside it, or close below, aligned, and with a first word that had no room.
pub(super) fn runs_into(line: &TextLine, next: &TextLine) -> bool {
    let (above, below) = (line.bounds, next.bounds);
    let height = above.height().max(below.height());
    let is_aligned = (above.left - below.left).abs().min((above.centre().x - below.centre().x).abs()) < height / 2;
    let letter = |line: &TextLine| line.bounds.width() as f32 / line.text.chars().count().max(1) as f32;
    let first_word = letter(next) * (next.text.chars().take_while(|c| *c != ' ').count() + 1) as f32;
    let is_same_size = (0.75..1.33).contains(&(letter(line) / letter(next)));
    let was_full = above.width() as f32 + first_word > below.width() as f32 && above.width() > 6 * height;
    let is_next_run = above.is_level_with(below) && above.left < below.left && above.gap_across(below) < height;
    is_next_run
        || below.top > above.centre().y
            && above.gap_down(below) * 10 < height * 8
            && is_aligned
            && is_same_size
            && was_full
}

/// The runs of a paragraph's last row, as one line.
fn last_row(paragraph: &[TextLine]) -> Option<TextLine> {
    let last = paragraph.last()?.bounds;
    let row = paragraph.iter().filter(|run| run.bounds.is_level_with(last)).cloned();
    row.reduce(|row, run| {
        TextLine::new(format!("{} {}", row.text, run.text), row.bounds.union(run.bounds), row.confidence)
    })
}

/// Groups lines, given in reading order, into paragraphs.
pub(super) fn paragraphs(lines: Vec<TextLine>) -> Vec<Vec<TextLine>> {
    let mut paragraphs: Vec<Vec<TextLine>> = Vec::new();
    for line in lines {
        match paragraphs.iter_mut().rfind(|paragraph| last_row(paragraph).is_some_and(|last| runs_into(&last, &line))) {
            Some(paragraph) => paragraph.push(line),
            None => paragraphs.push(vec![line]),
        }
    }
    paragraphs
}

/// A first line in a colour of its own, with a capital under it, is a title that happens to be short.
pub(super) fn apart_from_its_title(mut lines: Vec<TextLine>, frame: &Frame) -> Vec<Vec<TextLine>> {
    let has_one = matches!(&lines[..], [title, next, ..] if !title.bounds.is_level_with(next.bounds)
        && next.text.starts_with(char::is_uppercase)
        && !Paint::of(frame, title.bounds).is_like(Paint::of(frame, next.bounds)));
    if has_one { vec![vec![lines.remove(0)], lines] } else { vec![lines] }
}
