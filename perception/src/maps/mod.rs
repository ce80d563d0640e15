//! The maps that the detector's and the mark finder's networks give.

mod layout;
mod motion;
mod network;
mod reuse;
mod small_text;

use std::ops::Range;

use tapsight_screen::{Point, Rect};

pub(crate) use layout::{Zone, coarse, fine, marks};
pub(crate) use network::MapNetwork;
pub(crate) use reuse::Earlier;
pub(crate) use small_text::scale_for_small_text;

pub(crate) fn chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub(crate) fn softmax(logits: &[f32]) -> impl Iterator<Item = f32> {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - most).exp()).sum();
    logits.iter().map(move |logit| (logit - most).exp() / total)
}

/// A grid of cells over the frame, each with the same channels.
#[derive(Clone)]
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

    fn at_mut(&mut self, cell: usize) -> &mut [f32] {
        &mut self.values[cell * self.channels..][..self.channels]
    }

    pub(crate) fn has(&self, channel: usize) -> bool {
        channel < self.channels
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

    /// Makes a cell vote for this top and bottom.
    fn set_rows_of_vote(&mut self, cell: usize, [top, bottom]: [f32; 2]) {
        let (middle, unit, first) = (self.centre(cell)[1], self.reach_unit * self.cell[1], self.reach_channel);
        for (side, distance) in [(1, middle - top), (3, bottom - middle)] {
            self.at_mut(cell)[first + side] = (distance.max(0.1) / unit).ln();
        }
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

#[derive(Clone)]
pub(crate) struct Maps {
    pub coarse: Map,
    pub fine: Map,
    pub marks: Map,
}

impl Maps {
    /// About how many of the frame's pixels make a dp.
    pub(crate) fn dp(&self) -> f32 {
        0.9 * self.coarse.cell[0] / network::COARSE_CELL as f32
    }

    fn each(&mut self) -> [&mut Map; 3] {
        [&mut self.coarse, &mut self.fine, &mut self.marks]
    }

    /// Takes `kept` from the maps of `part`. Both are in the pixels of the networks' input.
    fn paste(&mut self, mut maps: Self, part: Rect, kept: Rect) {
        for (whole, piece) in self.each().into_iter().zip(maps.each()) {
            let side = part.width() as usize / piece.columns;
            let cells = |from: i32, to: i32| from as usize / side..to as usize / side;
            let (columns, [left, top]) =
                (cells(kept.left, kept.right), [part.left, part.top].map(|at| at as usize / side));
            for row in cells(kept.top, kept.bottom) {
                let from = ((row - top) * piece.columns + columns.start - left) * piece.channels;
                let (to, length) =
                    ((row * whole.columns + columns.start) * whole.channels, columns.len() * whole.channels);
                whole.values[to..to + length].copy_from_slice(&piece.values[from..from + length]);
            }
        }
    }

    /// A part of a screen cannot tell what scrolls, or what a dialog covers, so that comes from a look at all of it.
    fn take_areas_from(&mut self, whole: &Map) {
        const AREAS: Range<usize> = coarse::SCROLLS..coarse::ZONES.end;
        for cell in 0..self.coarse.len() {
            let [x, y] = self.coarse.centre(cell);
            let known = whole.at(whole.cell_at(Point::new(x as i32, y as i32)));
            self.coarse.at_mut(cell)[AREAS].copy_from_slice(&known[AREAS]);
        }
    }
}
