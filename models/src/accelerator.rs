//! What a network computes on.

use std::str::FromStr;

use ort::ep::{self, ExecutionProviderDispatch};

/// What runs the detector. All but the CPU need a build of ONNX Runtime that has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Accelerator {
    /// The processor.
    #[default]
    Cpu,
    /// An NVIDIA GPU.
    Cuda,
    /// Apple's GPU or Neural Engine.
    CoreMl,
    /// Any GPU under Windows.
    DirectMl,
}

impl FromStr for Accelerator {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "cpu" => Ok(Self::Cpu),
            "cuda" => Ok(Self::Cuda),
            "coreml" => Ok(Self::CoreMl),
            "directml" => Ok(Self::DirectMl),
            _ => Err(format!("{text:?} is not one of: cpu, cuda, coreml, directml")),
        }
    }
}

impl Accelerator {
    pub(crate) fn provider(self) -> Option<ExecutionProviderDispatch> {
        let provider = match self {
            Self::Cpu => return None,
            Self::Cuda => ep::CUDA::default().build(),
            Self::CoreMl => ep::CoreML::default().build(),
            Self::DirectMl => ep::DirectML::default().build(),
        };
        Some(provider.error_on_failure())
    }
}
