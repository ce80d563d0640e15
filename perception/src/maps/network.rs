//! Runs the detector and the mark finder on a frame, or on a part of one.

use fast_image_resize::PixelType;
use tapsight_models::{Accelerator, Model, ModelError, Network, Tensor, Weights};
use tapsight_screen::{Frame, Rect};

use super::{Map, Maps, coarse, fine, marks};
use crate::{patch, pool};

/// In the pixels of the networks' input, as all sizes here are.
pub(super) const COARSE_CELL: i32 = 8;
/// The sides of an input are multiples of this.
pub(super) const STEP: i32 = 32;
pub(super) const PHONE_WIDTH: i32 = 352;
const TABLET_SIDE: i32 = 512;
/// The largest input that the detector learned on, and how much of it is only context for its middle.
const TILE: [i32; 2] = [768, 512];
const TILE_MARGIN: i32 = 32;

pub(crate) struct MapNetwork {
    detector: Network,
    marks: Network,
    /// It is of layout 2: it finds sliders' tracks, and it learned on bands of screens too.
    is_current: bool,
}

impl MapNetwork {
    pub(crate) fn load(weights: &Weights, accelerator: Accelerator) -> Result<Self, ModelError> {
        let load = |accelerator| weights.load_on(accelerator, Model::Detector, pool::threads());
        let detector = match load(accelerator) {
            Err(error) if accelerator != Accelerator::Cpu => {
                log::warn!(
                    "{error}. Using the CPU; set ORT_DYLIB_PATH to a build of ONNX Runtime that has the accelerator"
                );
                load(Accelerator::Cpu)?
            }
            detector => detector?,
        };
        let is_current = match detector.metadata("layout")?.as_str() {
            "1" => false,
            "2" => true,
            _ => return Err(detector.fault("its layout is neither version 1 nor 2")),
        };
        Ok(Self { detector, marks: weights.load(Model::Marks, pool::threads())?, is_current })
    }

    pub(super) fn knows_bands(&self) -> bool {
        self.is_current
    }

    pub(crate) fn run(&mut self, frame: &Frame) -> Result<Maps, ModelError> {
        let input = input_for(frame);
        self.run_on(frame, input, input)
    }

    /// Looks at the frame `scale` times its size, tile by tile. `overview` is the usual look at it.
    pub(crate) fn run_closer(&mut self, frame: &Frame, scale: f32, overview: &Maps) -> Result<Maps, ModelError> {
        let side = |length: u32| (length as f32 * scale / STEP as f32).round().max(1.0) as i32 * STEP;
        let (input, usual) = (Rect::new(0, 0, side(frame.width()), side(frame.height())), input_for(frame));
        let mut maps = overview.clone();
        for map in maps.each() {
            let cell = usual.width() as usize / map.columns;
            (map.columns, map.rows) = (input.width() as usize / cell, input.height() as usize / cell);
            map.cell = [frame.width() as f32 / map.columns as f32, frame.height() as f32 / map.rows as f32];
            map.values = vec![0.0; map.len() * map.channels];
        }
        let [across, down] = TILE.map(|side| side - 2 * TILE_MARGIN);
        for top in (0..input.bottom).step_by(down as usize) {
            for left in (0..input.right).step_by(across as usize) {
                let kept = Rect::new(left, top, left + across, top + down).intersection(input);
                let tile = kept.grown(TILE_MARGIN, TILE_MARGIN).intersection(input);
                maps.paste(self.run_on(frame, input, tile)?, tile, kept);
            }
        }
        maps.take_areas_from(&overview.coarse);
        Ok(maps)
    }

    /// The maps of `part`, when the whole frame is resized to `input`.
    pub(super) fn run_on(&mut self, frame: &Frame, input: Rect, part: Rect) -> Result<Maps, ModelError> {
        let shrink = [(frame.width(), input.width()), (frame.height(), input.height())]
            .map(|(from, to)| f64::from(from) / f64::from(to));
        let edges: [i32; 4] = part.into();
        let source = std::array::from_fn(|side| f64::from(edges[side]) * shrink[side % 2]);
        let size = (part.width() as u32, part.height() as u32);
        let pixels = patch::resize_part(frame.pixels(), PixelType::U8x3, frame.pixels().dimensions(), source, size);
        let shape = [1, part.height() as usize, part.width() as usize, 3];
        let ([coarse, fine], [marks]) = (self.detector.run(&shape, &[&pixels])?, self.marks.run(&shape, &[&pixels])?);
        let map = |network: &Network, tensor: Tensor, side: usize, channels, reach_channel, reach_unit| {
            let (columns, rows) = (shape[2] / side, shape[1] / side);
            if tensor.shape != [1, rows, columns, channels] {
                return Err(network.fault("its maps have the wrong shape"));
            }
            let cell = shrink.map(|shrink| (shrink * side as f64) as f32);
            Ok(Map { columns, rows, channels, values: tensor.values, cell, reach_channel, reach_unit })
        };
        let fine_channels = if self.is_current { fine::COUNT } else { fine::TRACK };
        Ok(Maps {
            coarse: map(&self.detector, coarse, COARSE_CELL as usize, coarse::COUNT, coarse::REACH, 3.0)?,
            fine: map(&self.detector, fine, 2, fine_channels, fine::REACH, 2.5)?,
            marks: map(&self.marks, marks, COARSE_CELL as usize, marks::COUNT, marks::REACH, 1.0)?,
        })
    }
}

/// About one pixel a dp. A squarish frame is taken for a tablet, which has more dp across.
pub(super) fn input_for(frame: &Frame) -> Rect {
    let (width, height) = (frame.width(), frame.height());
    let ratio = width.max(height) as f32 / width.min(height) as f32;
    let short = if ratio >= 1.65 { PHONE_WIDTH } else { TABLET_SIDE };
    let long = (short as f32 * ratio / STEP as f32).round().min(128.0) as i32 * STEP;
    if width <= height { Rect::new(0, 0, short, long) } else { Rect::new(0, 0, long, short) }
}
