//! How each region can be used. A detector is given the frame and bare boxes, never a string or an icon's name.

mod disabled;
mod fields;
mod heuristic;
mod llava;
mod onnx;
mod sliders;
mod toggles;

use tapsight_models::{ModelError, Ollama, Weights};
use tapsight_screen::{Affordance, Frame, Rect, Role, State, Use};

use crate::regions::Regions;
use crate::{Detector, Options};

/// Below this a candidate is not offered as a control.
const LEAST_CONFIDENCE: f32 = 0.45;

/// A detector's answer about one region.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Judgement {
    pub bounds: Rect,
    pub role: Role,
    /// The main one first.
    pub uses: Vec<Use>,
    /// The logit of each state that it can have.
    pub states: Vec<(State, f32)>,
    /// A slider's track, and how far along it the thumb is.
    pub track: Option<(Rect, f32)>,
}

impl Judgement {
    /// A control with its role's usual affordances.
    fn control(bounds: Rect, role: Role, confidence: f32) -> Self {
        let further = match role {
            Role::Field => Some(Affordance::Type),
            Role::Slider => Some(Affordance::Swipe),
            _ => None,
        };
        let uses = [Affordance::Tap].into_iter().chain(further).map(|affordance| Use::new(affordance, confidence));
        Self::used(bounds, role, uses.collect())
    }

    pub(crate) fn used(bounds: Rect, role: Role, uses: Vec<Use>) -> Self {
        Self { bounds, role, uses, states: Vec::new(), track: None }
    }

    fn logit(&self, state: State) -> Option<f32> {
        self.states.iter().find(|(known, _)| *known == state).map(|(_, logit)| *logit)
    }

    fn confidence(&self) -> f32 {
        self.uses.first().map_or(0.0, |main| main.confidence)
    }
}

trait AffordanceDetector: Send {
    /// Judges the regions, given what the detector before it thought of them.
    fn judge(&mut self, frame: &Frame, regions: &Regions, earlier: &[Judgement]) -> Result<Vec<Judgement>, ModelError>;

    fn asks_a_model(&self) -> bool {
        false
    }
}

/// The chosen detector, after those that it falls back on.
pub(crate) struct Detectors(Vec<Box<dyn AffordanceDetector>>);

impl Detectors {
    /// There are no `weights` where the networks are not in use.
    pub(crate) fn new(options: &Options, weights: Option<&Weights>) -> Self {
        let mut detectors: Vec<Box<dyn AffordanceDetector>> =
            vec![Box::new(heuristic::Heuristic), Box::new(onnx::Onnx)];
        match weights.map(disabled::DisabledJudge::load) {
            Some(Ok(judge)) => detectors.push(Box::new(judge)),
            Some(Err(error)) => log::warn!("{error}. Disabled controls will be told less well"),
            None => {}
        }
        if matches!(options.detector, Detector::Llava | Detector::OnnxWithLlava) {
            match Ollama::new(&options.ollama_model, options.ollama_timeout) {
                Ok(ollama) => detectors
                    .push(Box::new(llava::Llava { ollama, only_doubts: options.detector == Detector::OnnxWithLlava })),
                Err(error) => warn_of(&error),
            }
        }
        Self(detectors)
    }

    pub(crate) fn asks_a_model(&self) -> bool {
        self.0.iter().any(|detector| detector.asks_a_model())
    }

    /// A detector that fails is not asked again, so that it costs one warning and one wait.
    pub(crate) fn judge(&mut self, frame: &Frame, regions: &Regions) -> Vec<Judgement> {
        let mut judgements = Vec::new();
        self.0.retain_mut(|detector| {
            detector.judge(frame, regions, &judgements).map(|newer| judgements = newer).inspect_err(warn_of).is_ok()
        });
        judgements.retain(|judgement| judgement.confidence() >= LEAST_CONFIDENCE);
        judgements
    }
}

fn warn_of(error: &ModelError) {
    log::warn!("{error}. Going on without the vision model");
}
