//! The pipeline, and what it remembers between frames.

use std::time::{Duration, Instant};

use tapsight_models::{ModelError, Weights};
use tapsight_screen::{Frame, Screen};

use crate::affordance::Detectors;
use crate::content::ContentReader;
use crate::maps::{Earlier, MapNetwork, scale_for_small_text};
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
    /// The networks looked only at what had changed since the frame before.
    pub is_partial: bool,
}

struct Latest {
    frame: Frame,
    screen: Screen,
    is_partial: bool,
    earlier: Option<Earlier>,
}

/// Sees frames. Keep one for a run of frames: an unchanged frame costs a comparison, and a scrolled one is read
/// only where it is new.
pub struct Perceiver {
    network: Option<MapNetwork>,
    content: ContentReader,
    detectors: Detectors,
    latest: Option<Latest>,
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
            let network = (has_runtime && options.detector != Detector::Heuristic)
                .then(|| MapNetwork::load(&weights, options.accelerator))?;
            network.inspect_err(|error| log::warn!("{error}. Using heuristics, which see far less")).ok()
        };
        let (network, content) = rayon::join(load_network, || {
            ContentReader::new(has_runtime.then_some(&weights), options.language.as_deref())
        });
        let detectors = Detectors::new(options, network.is_some().then_some(&weights));
        Ok(Self { network, content: content?, detectors, latest: None, work: Work::default() })
    }

    /// The frame's texts and elements. They do not depend on the frames before it.
    pub fn see(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        self.latest.take_if(|latest| latest.is_partial || latest.frame != *frame);
        self.see_next(frame)
    }

    /// As [`Perceiver::see`], for the next frame of the same display. If a control changed or a list scrolled, the
    /// networks look only at what is new, so a box or a doubtful role may differ a little from a whole look's.
    pub fn see_next(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        self.work = Work::default();
        if let Some(latest) = self.latest.as_ref().filter(|latest| latest.frame == *frame) {
            return Ok(latest.screen.clone());
        }
        if frame.is_black() {
            return Ok(Screen::new(frame.width(), frame.height(), Vec::new()));
        }
        let mut earlier = self.latest.take().and_then(|latest| latest.earlier);
        let mut regions = self.find_regions(frame, earlier.as_mut())?;
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed();
        let content = self.content.read(frame, &regions)?;
        (self.work.content, self.work.lines_read) = (lap(), content.lines_read);
        let judgements = self.detectors.judge(frame, &regions);
        self.work.affordance = lap();
        let screen = fusion::fuse(frame, &regions, content, judgements);
        // A band cannot tell that a menu has closed.
        let maps = regions.maps.take().filter(|_| regions.overlay.is_none());
        let earlier = maps.and_then(|maps| match earlier.filter(|_| self.work.is_partial) {
            Some(earlier) => Some(earlier.followed_by(maps, regions.controls)),
            None => Earlier::of(frame, maps, regions.controls),
        });
        self.work.fusion = lap();
        let is_partial = self.work.is_partial;
        self.latest = Some(Latest { frame: frame.clone(), screen: screen.clone(), is_partial, earlier });
        Ok(screen)
    }

    fn find_regions(&mut self, frame: &Frame, earlier: Option<&mut Earlier>) -> Result<Regions, ModelError> {
        let (work, start) = (&mut self.work, Instant::now());
        let Some(network) = &mut self.network else {
            let regions = Regions::from_edges(frame);
            work.regions = start.elapsed();
            return Ok(regions);
        };
        let updated = earlier.map(|earlier| earlier.update(network, frame)).transpose()?.flatten();
        work.is_partial = updated.is_some();
        let maps = updated.map_or_else(|| network.run(frame), Ok)?;
        let scale = (!work.is_partial).then(|| scale_for_small_text(frame)).flatten();
        let closer = scale.map(|scale| network.run_closer(frame, scale, &maps)).transpose()?;
        work.network = start.elapsed();
        let usual = Regions::from_maps(frame, maps);
        // A fine pattern can pass for small text, and then the closer look finds no more lines.
        let closer = closer.map(|maps| Regions::from_maps(frame, maps));
        let regions = closer.filter(|closer| closer.lines.len() * 10 > usual.lines.len() * 11).unwrap_or(usual);
        work.regions = start.elapsed() - work.network;
        Ok(regions)
    }

    /// Whether it could read this text's letters if they showed.
    pub fn can_read(&self, text: &str) -> bool {
        self.content.can_read(text)
    }

    /// Whether a look may wait for a vision model's server.
    pub fn asks_a_model(&self) -> bool {
        self.detectors.asks_a_model()
    }

    /// What the latest call of [`Perceiver::see`] cost.
    pub fn work(&self) -> Work {
        self.work
    }
}
