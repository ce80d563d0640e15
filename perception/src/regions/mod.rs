//! Boxes with nothing attached: from the network's maps or, without them, from edges.

mod controls;
mod edges;
mod ink;
mod rules;
mod snap;

use rayon::prelude::*;
use tapsight_screen::{Frame, Rect};

use crate::maps::{Map, Maps, Zone, coarse, zone_chance};
use crate::patch::Patch;

/// Dropping what is really there costs more than keeping what is hidden.
const SURELY_HIDDEN: f32 = 0.95;
/// Enough for what lies well outside a dialog that was found.
const LIKELY_HIDDEN: f32 = 0.4;
/// An overlay must look this covered around its edges, if the ground there is whiter than any scrim leaves it.
const LEAST_COVERED: f32 = 0.35;
const UNDIMMED: u8 = 235;
/// In dp, of body text.
const TALLEST_CAPITAL: f32 = 15.0;

#[derive(Default)]
pub(crate) struct Regions {
    /// The ink of each line of text.
    pub lines: Vec<Rect>,
    /// The same, for the text that a dialog, sheet or menu has dimmed.
    pub covered_lines: Vec<Rect>,
    /// The ink of each icon.
    pub icons: Vec<Rect>,
    /// What may be a control.
    pub controls: Vec<Rect>,
    /// What may be the mark of a switch, checkbox or radio button.
    pub marks: Vec<Rect>,
    /// What may be a field's underline.
    pub rules: Vec<Rect>,
    /// What may scroll.
    pub panes: Vec<Rect>,
    pub overlay: Option<Rect>,
    pub keyboard: Option<Rect>,
    /// The maps that the boxes came from, if they came from any.
    pub maps: Option<Maps>,
}

pub(crate) use controls::Ballot;
pub(crate) use snap::{icon as icon_at, line as line_through};

/// An O, or a square in a word of another script.
fn is_letter_of(line: Rect, mark: Rect) -> bool {
    mark.share_within(line) > 0.6 && line.width() > 2 * mark.width() && mark.left - line.left > mark.width() / 2
}

/// A radio button's ring close before its label would be read as an O.
fn after_its_mark(frame: &Frame, line: Rect, marks: &[Rect], dp: f32) -> Rect {
    let leads_it = |mark: &&Rect| {
        mark.share_within(line) > 0.6 && line.width() > 2 * mark.width() && mark.height() as f32 > TALLEST_CAPITAL * dp
    };
    let rest = marks.iter().find(leads_it).map(|mark| (mark, Rect { left: mark.right + mark.height() / 6, ..line }));
    let rest = rest.map(|(mark, rest)| (mark, snap::line(frame, rest).intersection(rest)));
    rest.filter(|(mark, rest)| !rest.is_empty() && rest.height() * 10 < mark.height() * 9)
        .map_or(line, |(_, rest)| rest)
}

/// A card under a dark band, such as an open menu, looks to the detector like a dialog on its scrim.
fn is_only_a_card(frame: &Frame, map: &Map, card: Rect) -> bool {
    let reach = frame.width().min(frame.height()) as i32 / 6;
    let cells = (0..map.len()).map(|cell| (cell, map.bounds(&[cell]).intersection(frame.bounds())));
    let is_around = |area: &Rect| {
        !area.is_empty() && card.grown(reach, reach).contains(area.centre()) && !card.contains(area.centre())
    };
    let around: Vec<_> = cells.filter(|(_, area)| is_around(area)).collect();
    let covered: f32 = around.iter().map(|(cell, _)| zone_chance(map.at(*cell), Zone::Covered)).sum();
    card.width() * 4 > frame.bounds().width() * 3
        && covered < LEAST_COVERED * around.len() as f32
        && 2 * around.iter().filter(|(_, area)| Patch::of(frame, *area).background() > UNDIMMED).count() > around.len()
}

impl Regions {
    pub(crate) fn from_maps(frame: &Frame, maps: Maps) -> Self {
        let Maps { coarse: map, fine, marks } = &maps;
        // Bars and keyboards span the screen, so a whole row of cells knows them better than one cell does.
        let systems = |cell| zone_chance(map.at(cell), Zone::SystemBar) + zone_chance(map.at(cell), Zone::Keyboard);
        let is_systems_row: Vec<bool> = (0..map.rows)
            .map(|row| (row * map.columns..).take(map.columns).map(systems).sum::<f32>() > 0.5 * map.columns as f32)
            .collect();
        let areas = |passes: &dyn Fn(&[f32]) -> bool, least_share: usize| {
            let mut groups = map.groups(passes);
            groups.retain(|group| group.len() * least_share >= map.len());
            groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
            groups.iter().map(|group| map.bounds(group)).collect::<Vec<_>>()
        };
        let zone = |zone| areas(&|cell| zone_chance(cell, zone) > 0.5, 25).first().copied();
        // A keyboard is docked: it spans the screen and reaches its bottom.
        let is_docked = |keys: &Rect| {
            keys.width() * 10 > frame.bounds().width() * 8 && keys.bottom * 10 > frame.bounds().bottom * 8
        };
        let keyboard = zone(Zone::Keyboard).filter(is_docked).map(|keys| Rect { top: keys.top, ..frame.bounds() });
        let overlay = zone(Zone::Covered).and(zone(Zone::Overlay));
        let is_a_band = overlay.is_some_and(|open| is_only_a_card(frame, map, open));
        let overlay = overlay.filter(|_| !is_a_band);
        let covered = |cell| if is_a_band { 0.0 } else { zone_chance(map.at(cell), Zone::Covered) };
        // Its edges are an estimate, and a dialog's buttons lie right at them.
        let margin = frame.width().min(frame.height()) as i32 / 8;
        let is_clear_of_overlay =
            |bounds: &Rect| overlay.is_some_and(|open| !open.grown(margin, margin).contains(bounds.centre()));
        let is_the_apps = |bounds: &Rect| {
            !bounds.is_empty()
                && !is_systems_row[map.cell_at(bounds.centre()) / map.columns]
                && keyboard.is_none_or(|keys| bounds.centre().y < keys.top)
        };
        let is_live = |bounds: &Rect| {
            let cell = map.cell_at(bounds.centre());
            covered(cell) + systems(cell) < if is_clear_of_overlay(bounds) { LIKELY_HIDDEN } else { SURELY_HIDDEN }
        };
        let the_apps =
            |boxes: Vec<Rect>| boxes.into_iter().map(|bounds| bounds.intersection(frame.bounds())).filter(is_the_apps);
        let offered = |boxes: Vec<Rect>| the_apps(boxes).filter(is_live).collect::<Vec<_>>();
        let is_covered = |bounds: &Rect| covered(map.cell_at(bounds.centre())) > 0.5;
        let (rules, (lines, icons, controls)) =
            rayon::join(|| rules::find(frame, maps.dp()), || (ink::lines(fine), ink::icons(fine), controls::find(map)));
        let is_behind = |bounds: &Rect| {
            !is_live(bounds) || (is_covered(bounds) && overlay.is_some_and(|open| !open.contains(bounds.centre())))
        };
        let (covered, lines): (Vec<_>, Vec<_>) = the_apps(lines).partition(is_behind);
        let [lines, covered_lines] = [lines, covered]
            .map(|lines| ink::without_repeats(lines.into_par_iter().map(|line| snap::line(frame, line)).collect()));
        let icons = the_apps(icons).filter(|icon| !is_behind(icon)).map(|icon| snap::icon(frame, icon)).collect();
        let mut marks = offered(ink::toggle_marks(marks));
        marks.retain(|mark| !is_covered(mark) && !lines.iter().any(|&line| is_letter_of(line, *mark)));
        let lines = lines.into_iter().map(|line| after_its_mark(frame, line, &marks, maps.dp())).collect();

        let panes = [areas(&|cell| cell[coarse::SCROLLS] > 0.0, 10), areas(&|cell| cell[coarse::SWIPES] > 0.0, 40)];
        Self {
            lines,
            covered_lines,
            marks,
            rules: offered(rules),
            icons: ink::without_repeats(icons),
            controls: offered(controls),
            panes: offered(panes.concat()),
            overlay,
            keyboard,
            maps: Some(maps),
        }
    }

    pub(crate) fn from_edges(frame: &Frame) -> Self {
        let mut regions = edges::find(frame);
        regions.lines.iter_mut().for_each(|line| *line = snap::line(frame, *line));
        regions
    }
}
