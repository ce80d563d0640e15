//! What a user can choose about perception.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use tapsight_models::Accelerator;

/// Who says how a region can be used. One that is unavailable gives way, with a warning: a vision model to `Onnx`,
/// and `Onnx` to `Heuristic`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detector {
    /// tapsight's own network.
    #[default]
    Onnx,
    /// A vision model through Ollama, shown every region.
    Llava,
    /// The network, with the vision model asked only about what the network doubts.
    OnnxWithLlava,
    /// Edges and proportions, with no network.
    Heuristic,
}

impl FromStr for Detector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "onnx" => Ok(Self::Onnx),
            "llava" => Ok(Self::Llava),
            "onnx+llava" => Ok(Self::OnnxWithLlava),
            "heuristic" => Ok(Self::Heuristic),
            _ => Err(format!("{text:?} is not one of: onnx, llava, onnx+llava, heuristic")),
        }
    }
}

/// How a [`Perceiver`](crate::Perceiver) works. Start from the default and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Who finds the affordances.
    pub detector: Detector,
    /// What runs the detector's network. One that ONNX Runtime lacks gives way to the CPU, with a warning.
    pub accelerator: Accelerator,
    /// A folder of networks to use instead of the built-in ones. For trying a training run.
    pub models: Option<PathBuf>,
    /// Tesseract's language codes, joined by `+`. Needed for any script but Latin.
    pub language: Option<String>,
    /// The vision model, for the detectors that use one.
    pub ollama_model: String,
    /// How long the vision model may take over one frame.
    pub ollama_timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            detector: Detector::Onnx,
            accelerator: Accelerator::Cpu,
            models: None,
            language: None,
            ollama_model: "llava".into(),
            ollama_timeout: Duration::from_secs(60),
        }
    }
}
