//! Names icons by their shape.

use tapsight_models::{Model, ModelError, Network, Weights};
use tapsight_screen::{Frame, Rect};

use super::Icon;
use crate::patch::Patch;

const SIDE: usize = 32;
/// The square that the network sees, over the icon's longer side. Training uses the same.
const ROOM: f32 = 1.35;
/// Below this an icon is left unnamed.
const LEAST_CHANCE: f32 = 0.5;

pub(super) struct IconNamer {
    network: Network,
    names: Vec<String>,
}

impl IconNamer {
    pub(super) fn load(weights: &Weights) -> Result<Self, ModelError> {
        let network = weights.load(Model::Icons, 1)?;
        Ok(Self { names: network.metadata("names")?.split('|').map(str::to_owned).collect(), network })
    }

    pub(super) fn name(&mut self, frame: &Frame, icons: &[Rect]) -> Result<Vec<Icon>, ModelError> {
        if icons.is_empty() {
            return Ok(Vec::new());
        }
        let crops = icons.iter().flat_map(|icon| {
            let side = (icon.width().max(icon.height()) as f32 * ROOM) as i32;
            Patch::of(frame, icon.grown((side - icon.width()) / 2, (side - icon.height()) / 2))
                .resized(SIDE, SIDE)
                .ink()
        });
        let [chances] = self.network.run(&[icons.len(), 1, SIDE, SIDE], &[&crops.collect::<Vec<f32>>()])?;
        let named = icons.iter().zip(chances.values.chunks(self.names.len() + 1)).map(|(&bounds, chances)| {
            let name = self.names.iter().zip(chances).find(|(_, chance)| **chance > LEAST_CHANCE);
            Icon { bounds, name: name.map(|(name, _)| name.clone()) }
        });
        Ok(named.collect())
    }
}
