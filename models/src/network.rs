//! An ONNX network, behind plain slices.

use std::fmt::{Debug, Display};

use ort::session::{Session, SessionInputValue};
use ort::value::{PrimitiveTensorElementType, TensorRef};

use crate::runtime::runtime;
use crate::{Accelerator, ModelError};

/// One of a network's outputs.
#[derive(Clone, Debug, Default)]
pub struct Tensor {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The values, last axis fastest.
    pub values: Vec<f32>,
}

/// A loaded network.
pub struct Network {
    name: String,
    session: Session,
}

impl Network {
    pub(crate) fn load(name: String, bytes: &[u8], threads: usize) -> Result<Self, ModelError> {
        Self::load_on(Accelerator::Cpu, name, bytes, threads)
    }

    pub(crate) fn load_on(device: Accelerator, name: String, bytes: &[u8], threads: usize) -> Result<Self, ModelError> {
        let environment = &runtime()?.environment;
        let build = || -> ort::Result<Session> {
            // Spinning threads would take the cores from the stage that follows.
            Session::builder(environment)?
                .with_execution_providers(device.provider().as_slice())?
                .with_intra_threads(threads)?
                .with_config_entry("session.force_spinning_stop", "1")?
                .with_memory_pattern(false)?
                .commit_from_memory(bytes)
        };
        match build() {
            Ok(session) => Ok(Self { name, session }),
            Err(error) => Err(ModelError::Network { name, cause: error.to_string() }),
        }
    }

    /// The error for a network that is not what its user expects.
    pub fn fault(&self, cause: impl Display) -> ModelError {
        ModelError::Network { name: self.name.clone(), cause: cause.to_string() }
    }

    /// A value that the export stored with the network.
    pub fn metadata(&self, key: &str) -> Result<String, ModelError> {
        let value = self.session.metadata().ok().and_then(|metadata| metadata.custom(key));
        value.ok_or_else(|| self.fault(format!("it does not state its {key}")))
    }

    /// Runs the network on inputs of one shape, and gives its first `N` outputs.
    pub fn run<T, const N: usize>(&mut self, shape: &[usize], inputs: &[&[T]]) -> Result<[Tensor; N], ModelError>
    where
        T: PrimitiveTensorElementType + Debug + Clone + 'static,
    {
        let mut run = || -> ort::Result<Vec<Tensor>> {
            let views = inputs.iter().map(|&values| Ok(TensorRef::from_array_view((shape.to_vec(), values))?.into()));
            let views = views.collect::<ort::Result<Vec<SessionInputValue>>>()?;
            let outputs = self.session.run(&views[..])?;
            let copied = outputs.values().take(N).map(|output| {
                let (shape, values) = output.try_extract_tensor::<f32>()?;
                Ok(Tensor { shape: shape.iter().map(|&length| length as usize).collect(), values: values.to_vec() })
            });
            copied.collect()
        };
        let outputs = run().map_err(|error| self.fault(error))?;
        outputs.try_into().map_err(|_| self.fault("it has too few outputs"))
    }
}
