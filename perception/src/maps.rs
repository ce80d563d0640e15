//! The detector's and the mark finder's networks, and the maps that they give. Each one's network.py, under
//! models/training, defines the layout.

use std::ops::Range;

use fast_image_resize::PixelType;
use tapsight_models::{Model, ModelError, Network, Weights};
use tapsight_screen::{Frame, Point, Rect};

use crate::{patch, pool};

/// The channels of the coarse map, whose cells are 8 input pixels wide.
pub(crate) mod coarse {
    use super::Range;

    pub const TARGET: usize = 0;
    pub const REACH: usize = 1;
    pub const FOCUS: usize = 5;
    pub const ROLES: Range<usize> = 6..17;
    pub const CHECKED: usize = 17;
    pub const SELECTED: usize = 18;
    pub const DISABLED: usize = 19;
    pub const LONG_PRESS: usize = 20;
    pub const SCROLLS: usize = 21;
    pub const SWIPES: usize = 22;
    pub const ZONES: Range<usize> = 23..28;
    pub const FIT: usize = 28;
    pub const COUNT: usize = 29;
}

/// The channels of the fine map, whose cells are 2 input pixels wide.
pub(crate) mod fine {
    pub const LINE: usize = 0;
    pub const ICON: usize = 1;
    pub const REACH: usize = 2;
    pub const COUNT: usize = 6;
}

/// The channels of the map of toggles' marks, whose cells are 8 input pixels wide.
pub(crate) mod marks {
    use super::Range;

    pub const MARK: usize = 0;
    pub const REACH: usize = 1;
    pub const KINDS: Range<usize> = 5..8;
    pub const CHECKED: usize = 8;
    pub const COUNT: usize = 9;
}

/// What a part of the screen is, in the order of [`coarse::ZONES`].
#[derive(Clone, Copy)]
pub(crate) enum Zone {
    Covered = 1,
    SystemBar = 2,
    Keyboard = 3,
    Overlay = 4,
}

pub(crate) fn chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub(crate) fn softmax(logits: &[f32]) -> impl Iterator<Item = f32> {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - most).exp()).sum();
    logits.iter().map(move |logit| (logit - most).exp() / total)
}

/// A grid of cells over the frame, each with the same channels.
pub(crate) struct Map {
    pub columns: usize,
    pub rows: usize,
    channels: usize,
    values: Vec<f32>,
    /// A cell's size in the frame's pixels.
    cell: [f32; 2],
    reach_channel: usize,
    /// How many cells a reach of zero stands for.
    reach_unit: f32,
}

impl Map {
    pub(crate) fn len(&self) -> usize {
        self.columns * self.rows
    }

    pub(crate) fn at(&self, cell: usize) -> &[f32] {
        &self.values[cell * self.channels..][..self.channels]
    }

    pub(crate) fn centre(&self, cell: usize) -> [f32; 2] {
        [((cell % self.columns) as f32 + 0.5) * self.cell[0], ((cell / self.columns) as f32 + 0.5) * self.cell[1]]
    }

    pub(crate) fn cell_at(&self, point: Point) -> usize {
        let (column, row) = ((point.x as f32 / self.cell[0]) as usize, (point.y as f32 / self.cell[1]) as usize);
        row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)
    }

    /// The cells whose centres `area` holds; at least one.
    pub(crate) fn cells_in(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let span = |from: i32, to: i32, size: f32, count: usize| {
            let (first, end) =
                ((from as f32 / size).round() as usize, ((to as f32 / size).round() as usize).min(count));
            let middle = (((from + to) as f32 / 2.0 / size) as usize).min(count - 1);
            if first < end { first..end } else { middle..middle + 1 }
        };
        let (columns, stride) = (span(area.left, area.right, self.cell[0], self.columns), self.columns);
        span(area.top, area.bottom, self.cell[1], self.rows)
            .flat_map(move |row| columns.clone().map(move |column| row * stride + column))
    }

    /// The box around these cells.
    pub(crate) fn bounds(&self, cells: &[usize]) -> Rect {
        let of = |&cell: &usize| {
            let ([x, y], [across, down]) = (self.centre(cell), self.cell.map(|side| side / 2.0));
            rounded([x - across, y - down, x + across, y + down])
        };
        cells.iter().map(of).reduce(Rect::union).unwrap_or_default()
    }

    /// The left, top, right and bottom of the box that a cell believes it is in.
    pub(crate) fn vote(&self, cell: usize) -> [f32; 4] {
        let centre = self.centre(cell);
        std::array::from_fn(|side| {
            let reach = self.at(cell)[self.reach_channel + side].min(5.0).exp() * self.reach_unit * self.cell[side % 2];
            let limit = [self.columns, self.rows][side % 2] as f32 * self.cell[side % 2];
            (centre[side % 2] + if side < 2 { -reach } else { reach }).clamp(0.0, limit)
        })
    }

    /// The groups of touching cells that pass the test.
    pub(crate) fn groups(&self, passes: impl Fn(&[f32]) -> bool) -> Vec<Vec<usize>> {
        let mut open: Vec<bool> = self.values.chunks_exact(self.channels).map(passes).collect();
        let mut groups = Vec::new();
        for start in 0..self.len() {
            if !std::mem::take(&mut open[start]) {
                continue;
            }
            let (mut group, mut visited) = (vec![start], 0);
            while let Some(&cell) = group.get(visited) {
                let column = cell % self.columns;
                let around = [
                    (column > 0).then(|| cell - 1),
                    (column + 1 < self.columns).then_some(cell + 1),
                    cell.checked_sub(self.columns),
                    Some(cell + self.columns),
                ];
                group.extend(
                    around.into_iter().flatten().filter(|&next| open.get_mut(next).is_some_and(std::mem::take)),
                );
                visited += 1;
            }
            groups.push(group);
        }
        groups
    }
}

pub(crate) fn rounded(edges: [f32; 4]) -> Rect {
    edges.map(|edge| edge.round() as i32).into()
}

pub(crate) fn zone_chance(cell: &[f32], zone: Zone) -> f32 {
    softmax(&cell[coarse::ZONES]).nth(zone as usize).unwrap_or(0.0)
}

pub(crate) struct Maps {
    pub coarse: Map,
    pub fine: Map,
    pub marks: Map,
}

pub(crate) struct MapNetwork {
    detector: Network,
    marks: Network,
}

impl MapNetwork {
    pub(crate) fn load(weights: &Weights) -> Result<Self, ModelError> {
        let network = weights.load(Model::Detector, pool::threads())?;
        if network.metadata("layout")? == "1" {
            Ok(Self { detector: network, marks: weights.load(Model::Marks, pool::threads())? })
        } else {
            Err(network.fault("its layout is not version 1"))
        }
    }

    pub(crate) fn run(&mut self, frame: &Frame) -> Result<Maps, ModelError> {
        let (width, height) = input_size(frame.width(), frame.height());
        let pixels = patch::resize(frame.pixels(), PixelType::U8x3, frame.pixels().dimensions(), (width, height));
        let shape = [1, height as usize, width as usize, 3];
        let ([coarse, fine], [marks]) = (self.detector.run(&shape, &[&pixels])?, self.marks.run(&shape, &[&pixels])?);
        let map = |network: &Network, tensor: tapsight_models::Tensor, expected, reach_channel, reach_unit| match tensor
            .shape[..]
        {
            [1, rows @ (1..), columns @ (1..), channels] if channels == expected => {
                let cell = [frame.width() as f32 / columns as f32, frame.height() as f32 / rows as f32];
                Ok(Map { columns, rows, channels, values: tensor.values, cell, reach_channel, reach_unit })
            }
            _ => Err(network.fault("its maps have the wrong shape")),
        };
        Ok(Maps {
            coarse: map(&self.detector, coarse, coarse::COUNT, coarse::REACH, 3.0)?,
            fine: map(&self.detector, fine, fine::COUNT, fine::REACH, 2.5)?,
            marks: map(&self.marks, marks, marks::COUNT, marks::REACH, 1.0)?,
        })
    }
}

/// About how many of a frame's pixels make a dp.
pub(crate) fn dp(frame: &Frame) -> f32 {
    0.9 * frame.width() as f32 / input_size(frame.width(), frame.height()).0 as f32
}

/// About one pixel a dp. A squarish frame is taken for a tablet, which has more dp across.
fn input_size(width: u32, height: u32) -> (u32, u32) {
    let ratio = width.max(height) as f32 / width.min(height) as f32;
    let short = if ratio >= 1.65 { 352 } else { 512 };
    let long = ((short as f32 * ratio / 32.0).round().min(128.0) as u32) * 32;
    if width <= height { (short, long) } else { (long, short) }
}
