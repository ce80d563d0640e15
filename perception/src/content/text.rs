//! Reads a frame's lines: from memory if they were seen lately, else with our reader, and with Tesseract where that doubts.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use tapsight_models::{ModelError, Tesseract, Weights};
use tapsight_screen::{Frame, Rect, TextLine, one_line};
use twox_hash::XxHash3_64;

use super::reader::{Reader, Reading};
use crate::patch::Patch;
use crate::pool::{self, Pool};

/// Room left around a line's ink, as a share of its height. Training leaves the same.
const ROOM_ABOVE: f32 = 0.17;
const ROOM_BESIDE: f32 = 0.33;
/// The reader's answer for a word of another script.
const FOREIGN: char = '\u{fffd}';
const DOUBTFUL: f32 = 0.8;
const LEGIBLE: f32 = 0.5;
const SURE_NUMBER: f32 = 0.95;
/// With a language given, Latin-looking words of another script must reach Tesseract too.
const DOUBTFUL_WITH_LANGUAGE: f32 = 0.9;
/// Tesseract takes ten times as long as the reader, so a noisy frame gets only so many second opinions.
const MOST_SECOND_OPINIONS: usize = 2;
/// Lines remembered in each of two generations.
const GENERATION: usize = 1000;

pub(super) struct TextReader {
    reader: Option<Pool<Reader>>,
    tesseract: Pool<Tesseract>,
    symbols: Vec<char>,
    has_language: bool,
    lacks_tesseract: AtomicBool,
    recent: HashMap<u64, Reading>,
    older: HashMap<u64, Reading>,
}

impl TextReader {
    pub(super) fn new(weights: Option<&Weights>, language: Option<&str>) -> Result<Self, ModelError> {
        let reader = weights.cloned().map(|weights| Pool::new(move || Reader::load(&weights)));
        let symbols =
            reader.as_ref().map(|reader| reader.with(|reader| reader.symbols.clone())).transpose()?.unwrap_or_default();
        let codes = language.unwrap_or("eng").to_owned();
        let tesseract = Pool::new(move || Tesseract::new(&codes));
        if language.is_some() || reader.is_none() {
            tesseract.with(|_| ())?;
        }
        Ok(Self {
            reader,
            tesseract,
            symbols,
            has_language: language.is_some(),
            lacks_tesseract: false.into(),
            recent: HashMap::new(),
            older: HashMap::new(),
        })
    }

    /// Tesseract does not say which letters a language has, so with one given any may be read.
    pub(super) fn can_read(&self, text: &str) -> bool {
        self.has_language || text.chars().all(|c| c.is_ascii() || !c.is_alphabetic() || self.symbols.contains(&c))
    }

    /// The lines that hold text, and how many had to be read.
    pub(super) fn read(&mut self, frame: &Frame, boxes: &[Rect]) -> Result<(Vec<TextLine>, usize), ModelError> {
        self.read_with(
            frame,
            boxes,
            if self.has_language || self.reader.is_none() { usize::MAX } else { MOST_SECOND_OPINIONS },
        )
    }

    /// The same for what lies behind a dialog. Nothing depends on it, so what is in doubt is left out.
    pub(super) fn read_covered(&mut self, frame: &Frame, boxes: &[Rect]) -> Result<(Vec<TextLine>, usize), ModelError> {
        let (mut lines, read) = self.read_with(frame, boxes, 0)?;
        lines.retain(|line| line.confidence > LEGIBLE && line.text.chars().count() > 2);
        lines.iter_mut().for_each(|line| line.is_covered = true);
        Ok((lines, read))
    }

    /// The boxes that surely hold a number and nothing else. Shapes resemble letters far more often than digits.
    pub(super) fn read_numbers(&mut self, frame: &Frame, boxes: &[Rect]) -> Result<Vec<TextLine>, ModelError> {
        let (mut lines, _) = self.read_with(frame, boxes, 0)?;
        lines.retain(|line| line.confidence > SURE_NUMBER && line.text.chars().all(|c| c.is_ascii_digit()));
        Ok(lines)
    }

    fn read_with(
        &mut self,
        frame: &Frame,
        boxes: &[Rect],
        second_opinions: usize,
    ) -> Result<(Vec<TextLine>, usize), ModelError> {
        let read = AtomicUsize::new(0);
        let first = pool::map(boxes, |&bounds| {
            let [beside, above] =
                [ROOM_BESIDE, ROOM_ABOVE].map(|share| (bounds.height() as f32 * share).round() as i32);
            let area = bounds.grown(beside, above);
            let patch = Patch::of(frame, area);
            let key = XxHash3_64::oneshot_with_seed(patch.width as u64, &patch.levels);
            if let Some(known) = self.recent.get(&key).or_else(|| self.older.get(&key)) {
                return Ok((key, area, known.clone(), None));
            }
            read.fetch_add(1, Ordering::Relaxed);
            let reading = self
                .reader
                .as_ref()
                .map_or(Ok(Reading::default()), |reader| reader.with(|reader| reader.read(&patch))?)?;
            let doubted = self.doubts(&reading).then_some(patch);
            Ok((key, area, reading, doubted))
        });
        let mut readings = first.into_iter().collect::<Result<Vec<_>, ModelError>>()?;

        let doubted: Vec<_> = readings
            .iter_mut()
            .enumerate()
            .filter_map(|(index, each)| Some((index, each.3.take()?)))
            .take(second_opinions)
            .collect();
        for ((index, _), second) in doubted.iter().zip(pool::map(&doubted, |(_, patch)| self.ask_tesseract(patch))) {
            let ours = &mut readings[*index].2;
            if let Some(second) = second.filter(|second| self.prefers(second, ours)) {
                ours.correct(second);
            }
        }

        let lines = readings.iter().zip(boxes).filter(|((_, _, reading, _), _)| !reading.text.is_empty());
        let lines = lines.map(|((_, area, reading, _), &bounds)| placed(reading, *area, bounds)).collect();
        if self.recent.len() > GENERATION {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent.extend(readings.into_iter().map(|(key, _, reading, _)| (key, reading)));
        Ok((lines, read.into_inner()))
    }

    fn doubts(&self, reading: &Reading) -> bool {
        let is_foreign = reading.text.contains(FOREIGN);
        if self.has_language || self.reader.is_none() {
            // Our reader may take a short Chinese word for icons, and read nothing.
            is_foreign || reading.text.is_empty() || reading.confidence < DOUBTFUL_WITH_LANGUAGE
        } else {
            !is_foreign
                && reading.confidence < DOUBTFUL
                && reading.text.chars().filter(char::is_ascii_alphabetic).count() > 3
        }
    }

    fn prefers(&self, second: &Reading, ours: &Reading) -> bool {
        let needed = if ours.text.contains(FOREIGN) || self.reader.is_none() { 0.3 } else { 0.88 };
        !second.text.is_empty() && second.confidence > needed
    }

    fn ask_tesseract(&self, patch: &Patch) -> Option<Reading> {
        if self.lacks_tesseract.load(Ordering::Relaxed) {
            return None;
        }
        let (line, border) = (patch.at_height(48), 8);
        let width = line.width + 2 * border;
        let mut page = vec![255; width * (line.height() + 2 * border)];
        for (to, from) in page.chunks_exact_mut(width).skip(border).zip(line.ink().chunks_exact(line.width)) {
            to[border..].iter_mut().zip(from).for_each(|(level, ink)| *level = (255.0 * (1.0 - ink)) as u8);
        }
        match self.tesseract.with(|tesseract| tesseract.read_line(&page, width)) {
            Ok((text, confidence)) => {
                Some(Reading { text: without_false_spaces(&text), confidence, words: Vec::new() })
            }
            Err(error) => {
                if !self.lacks_tesseract.swap(true, Ordering::Relaxed) {
                    log::warn!("{error}. Doubtful lines get no second reading");
                }
                None
            }
        }
    }
}

fn placed(reading: &Reading, area: Rect, bounds: Rect) -> TextLine {
    let x = |share: f32| (area.left + (share * area.width() as f32) as i32).clamp(bounds.left, bounds.right);
    let words = reading.words.iter().map(|word| Rect { left: x(word.start), right: x(word.end), ..bounds }).collect();
    let confidence = if reading.text.contains(FOREIGN) { 0.0 } else { reading.confidence };
    let mut line = TextLine::new(reading.text.clone(), bounds, confidence);
    line.words = words;
    line
}

/// Tesseract puts spaces between the characters of scripts that have none.
fn without_false_spaces(text: &str) -> String {
    let is_unspaced = |c: Option<char>| {
        matches!(c, Some('\u{0e00}'..='\u{0e7f}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}'))
    };
    one_line(text).split(' ').fold(String::new(), |joined, word| {
        let is_tight =
            joined.is_empty() || (is_unspaced(joined.chars().next_back()) && is_unspaced(word.chars().next()));
        joined + if is_tight { "" } else { " " } + word
    })
}
