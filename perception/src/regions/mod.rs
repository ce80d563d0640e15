//! Boxes with nothing attached: from the network's maps or, without them, from edges.

mod controls;
mod edges;
mod marks;
mod snap;

use tapsight_screen::{Frame, Rect};

use crate::maps::{Map, Maps, Zone, coarse, zone_chance};

/// Dropping what is really there costs more than keeping what is hidden.
const SURELY_HIDDEN: f32 = 0.95;
/// Enough for what lies well outside a dialog that was found.
const LIKELY_HIDDEN: f32 = 0.4;

#[derive(Default)]
pub(crate) struct Regions {
    /// The ink of each line of text.
    pub lines: Vec<Rect>,
    /// The ink of each icon.
    pub icons: Vec<Rect>,
    /// What may be a control.
    pub controls: Vec<Rect>,
    /// What may scroll.
    pub panes: Vec<Rect>,
    pub overlay: Option<Rect>,
    pub keyboard: Option<Rect>,
    /// The map that the controls and panes came from, if they came from one.
    pub map: Option<Map>,
}

pub(crate) use controls::Ballot;

impl Regions {
    pub(crate) fn from_maps(frame: &Frame, Maps { coarse: map, fine }: Maps) -> Self {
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
        // Its edges are an estimate, and a dialog's buttons lie right at them.
        let margin = frame.width().min(frame.height()) as i32 / 8;
        let is_clear_of_overlay =
            |bounds: &Rect| overlay.is_some_and(|open| !open.grown(margin, margin).contains(bounds.centre()));
        let offered = |mut boxes: Vec<Rect>| {
            boxes.iter_mut().for_each(|bounds| *bounds = bounds.intersection(frame.bounds()));
            boxes.retain(|bounds| {
                let cell = map.cell_at(bounds.centre());
                let hidden: f32 = [Zone::Covered, Zone::SystemBar, Zone::Keyboard]
                    .map(|zone| zone_chance(map.at(cell), zone))
                    .iter()
                    .sum();
                !bounds.is_empty()
                    && hidden < if is_clear_of_overlay(bounds) { LIKELY_HIDDEN } else { SURELY_HIDDEN }
                    && !is_systems_row[cell / map.columns]
                    && keyboard.is_none_or(|keys| bounds.centre().y < keys.top)
            });
            boxes
        };
        let lines = offered(marks::lines(&fine)).into_iter().map(|line| snap::line(frame, line)).collect();
        let icons = offered(marks::icons(&fine)).into_iter().map(|icon| snap::icon(frame, icon)).collect();
        let panes = [areas(&|cell| cell[coarse::SCROLLS] > 0.0, 10), areas(&|cell| cell[coarse::SWIPES] > 0.0, 40)];
        Self {
            lines: marks::without_repeats(lines),
            icons: marks::without_repeats(icons),
            controls: offered(controls::find(&map)),
            panes: offered(panes.concat()),
            overlay,
            keyboard,
            map: Some(map),
        }
    }

    pub(crate) fn from_edges(frame: &Frame) -> Self {
        let mut regions = edges::find(frame);
        regions.lines.iter_mut().for_each(|line| *line = snap::line(frame, *line));
        regions
    }
}
