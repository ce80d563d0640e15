//! Candidate controls. Every cell votes for the box that it believes it is in, and a control is a box on which
//! its own cells agree.

use tapsight_screen::Rect;

use crate::maps::{Map, chance, coarse, rounded};

const LEAST_CHANCE: f32 = 0.15;
const AGREEMENT: f32 = 0.55;
/// The squared weight of votes that a piece of a row needs to lengthen it.
const FIRM_PIECE: f32 = 1.0;
/// A control this much smaller than another may lie within it.
const NESTED: f32 = 0.45;

/// How a box's cells voted.
pub(crate) struct Ballot {
    /// The cells that voted for it.
    pub voters: Vec<usize>,
    /// How likely it is to be a control.
    pub confidence: f32,
}

impl Ballot {
    pub(crate) fn of(map: &Map, bounds: Rect) -> Self {
        let (mut voters, mut eligible, mut weighted, mut weights) = (Vec::new(), 0.0, 0.0, 0.0);
        for cell in map.cells_in(bounds) {
            let (vote, likelihood) = (rounded(map.vote(cell)), chance(map.at(cell)[coarse::TARGET]));
            if vote.overlap(bounds) > AGREEMENT || are_one_row(vote, bounds) {
                (weighted, weights) = (weighted + likelihood * (fit(map, cell) / 0.7).min(1.0), weights + 1.0);
                voters.push(cell);
            }
            let is_nested = likelihood > 0.5 && (vote.area() as f32) < NESTED * bounds.area() as f32;
            eligible += if is_nested { 0.5 } else { 1.0 };
        }
        let support = (voters.len() as f32 / eligible / 0.6).min(1.0);
        Self { confidence: support * weighted / f32::max(weights, 1.0), voters }
    }
}

/// How well a cell expects its vote to overlap the true box.
fn fit(map: &Map, cell: usize) -> f32 {
    chance(map.at(cell)[coarse::FIT])
}

pub(super) fn find(map: &Map) -> Vec<Rect> {
    let weigh = |cell| {
        let likelihood = Some(chance(map.at(cell)[coarse::TARGET])).filter(|likelihood| *likelihood > LEAST_CHANCE)?;
        let vote = rounded(map.vote(cell));
        Some((likelihood * fit(map, cell).powi(2), vote))
    };
    let mut votes: Vec<(f32, Rect)> = (0..map.len()).filter_map(weigh).collect();
    votes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut boxes: Vec<Rect> = Vec::new();
    while let Some(&(_, seed)) = votes.first() {
        let (mut edges, mut total) = ([0.0; 4], f32::EPSILON);
        for (weight, vote) in votes.extract_if(.., |(_, vote)| *vote == seed || vote.overlap(seed) > 0.55) {
            edges.iter_mut().zip(<[i32; 4]>::from(vote)).for_each(|(sum, edge)| *sum += weight * weight * edge as f32);
            total += weight * weight;
        }
        let bounds = rounded(edges.map(|sum| sum / total));
        match boxes.iter_mut().find(|known| are_one_row(**known, bounds)) {
            Some(row) if total > FIRM_PIECE => {
                (row.left, row.right) = (row.left.min(bounds.left), row.right.max(bounds.right))
            }
            Some(_) => {}
            None => boxes.push(bounds),
        }
    }
    let mut candidates: Vec<_> = boxes.into_iter().map(|bounds| (Ballot::of(map, bounds).confidence, bounds)).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<Rect> = Vec::new();
    for (confidence, bounds) in candidates {
        if confidence > LEAST_CHANCE && !kept.iter().any(|&other| are_rivals(bounds, other)) {
            kept.push(bounds);
        }
    }
    kept
}

/// The cells of a wide row agree on its top and bottom far better than on its ends, and so vote for pieces of it.
fn are_one_row(a: Rect, b: Rect) -> bool {
    let is_long = |piece: Rect| piece.width() * 2 > piece.height() * 5;
    let shared_rows = -a.gap_down(b) * 10 > a.height().max(b.height()) * 7;
    is_long(a) && is_long(b) && shared_rows && -a.gap_across(b) * 3 > a.width().min(b.width())
}

fn are_rivals(a: Rect, b: Rect) -> bool {
    let (small, large) = if a.area() < b.area() { (a, b) } else { (b, a) };
    small.share_within(large) > 0.5 && small.area() as f32 > NESTED * large.area() as f32
}
