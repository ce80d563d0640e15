//! The pipeline, and what it remembers between frames.

use std::time::{Duration, Instant};

use tapsight_models::{ModelError, Weights};
use tapsight_screen::{Frame, Screen};

use crate::affordance::Detectors;
use crate::content::ContentReader;
use crate::maps::MapNetwork;
use crate::regions::Regions;
use crate::{Detector, Options, fusion};

/// What the latest frame cost.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Work {
    /// Resizing the frame and running the detector's network.
    pub network: Duration,
    /// Turning its maps, or the frame's edges, into boxes.
    pub regions: Duration,
    /// Reading lines and naming icons.
    pub content: Duration,
    /// Judging the regions.
    pub affordance: Duration,
    /// Joining the layers.
    pub fusion: Duration,
    /// The lines that were not remembered from an earlier frame.
    pub lines_read: usize,
}

/// Sees frames. Keep one for a run of frames: an unchanged frame costs a comparison, and a scrolled one is read
/// only where it is new.
pub struct Perceiver {
    network: Option<MapNetwork>,
    content: ContentReader,
    detectors: Detectors,
    latest: Option<(Frame, Screen)>,
    work: Work,
}

impl Perceiver {
    /// Loads the networks. Fails only if nothing can read text, or if an option is wrong.
    pub fn new(options: &Options) -> Result<Self, ModelError> {
        let weights = options.models.as_ref().map_or_else(|| Ok(Weights::default()), Weights::in_folder)?;
        let has_runtime = tapsight_models::load_runtime()
            .inspect_err(|error| log::warn!("{error}. Using heuristics and Tesseract, which see far less"))
            .is_ok();
        let load_network = || {
            let network =
                (has_runtime && options.detector != Detector::Heuristic).then(|| MapNetwork::load(&weights))?;
            network.inspect_err(|error| log::warn!("{error}. Using heuristics, which see far less")).ok()
        };
        let (network, content) = rayon::join(load_network, || {
            ContentReader::new(has_runtime.then_some(&weights), options.language.as_deref())
        });
        Ok(Self { network, content: content?, detectors: Detectors::new(options), latest: None, work: Work::default() })
    }

    /// The frame's texts and elements.
    pub fn see(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        self.work = Work::default();
        if let Some((_, screen)) = self.latest.as_ref().filter(|(latest, _)| latest == frame) {
            return Ok(screen.clone());
        }
        if frame.is_black() {
            return Ok(Screen::new(frame.width(), frame.height(), Vec::new()));
        }
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed();
        let maps = self.network.as_mut().map(|network| network.run(frame)).transpose()?;
        self.work.network = lap();
        let regions = maps.map_or_else(|| Regions::from_edges(frame), |maps| Regions::from_maps(frame, maps));
        self.work.regions = lap();
        let content = self.content.read(frame, &regions)?;
        (self.work.content, self.work.lines_read) = (lap(), content.lines_read);
        let judgements = self.detectors.judge(frame, &regions);
        self.work.affordance = lap();
        let screen = fusion::fuse(frame, &regions, content, judgements);
        self.work.fusion = lap();
        self.latest = Some((frame.clone(), screen.clone()));
        Ok(screen)
    }

    /// Whether it could read this text's letters if they showed.
    pub fn can_read(&self, text: &str) -> bool {
        self.content.can_read(text)
    }

    /// What the latest call of [`Perceiver::see`] cost.
    pub fn work(&self) -> Work {
        self.work
    }
}
