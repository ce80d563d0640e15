//! Names icons by their shape.

use std::collections::HashMap;

use tapsight_models::{Model, ModelError, Network, Weights};
use tapsight_screen::{Frame, Rect};
use twox_hash::XxHash3_64;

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
    /// The names in the latest frame, by a hash of each icon's pixels.
    known: HashMap<u64, Option<String>>,
}

impl IconNamer {
    pub(super) fn load(weights: &Weights) -> Result<Self, ModelError> {
        let network = weights.load(Model::Icons, 1)?;
        Ok(Self {
            names: network.metadata("names")?.split('|').map(str::to_owned).collect(),
            network,
            known: HashMap::new(),
        })
    }

    pub(super) fn name(&mut self, frame: &Frame, icons: &[Rect]) -> Result<Vec<Icon>, ModelError> {
        let crops = icons.iter().map(|icon| {
            let side = (icon.width().max(icon.height()) as f32 * ROOM) as i32;
            let crop = Patch::of(frame, icon.grown((side - icon.width()) / 2, (side - icon.height()) / 2));
            (XxHash3_64::oneshot_with_seed(crop.width as u64, &crop.levels), crop)
        });
        let (keys, crops): (Vec<_>, Vec<_>) = crops.unzip();
        self.known.retain(|key, _| keys.contains(key));
        let new: HashMap<_, _> = keys.iter().zip(crops).filter(|(key, _)| !self.known.contains_key(key)).collect();
        if !new.is_empty() {
            let pixels: Vec<f32> = new.values().flat_map(|crop| crop.resized(SIDE, SIDE).ink()).collect();
            let [chances] = self.network.run(&[new.len(), 1, SIDE, SIDE], &[&pixels])?;
            for (key, chances) in new.keys().zip(chances.values.chunks(self.names.len() + 1)) {
                let name = self.names.iter().zip(chances).find(|(_, chance)| **chance > LEAST_CHANCE);
                self.known.insert(**key, name.map(|(name, _)| name.clone()));
            }
        }
        let name = |key| self.known.get(key).cloned().flatten();
        Ok(icons.iter().zip(&keys).map(|(&bounds, key)| Icon { bounds, name: name(key) }).collect())
    }
}
