//! The networks that are built into the binary, and a folder that overrides them.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::{Accelerator, ModelError, Network};

/// One of tapsight's own networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// Finds text lines, icons, targets and scrolling regions.
    Detector,
    /// Reads a line of Latin script.
    Reader,
    /// Names an icon's shape.
    Icons,
    /// Finds the marks of switches, checkboxes and radio buttons.
    Marks,
    /// Tells from a control's colours whether it is disabled.
    Disabled,
}

impl Model {
    /// Every network.
    pub const ALL: &[Self] = &[Self::Detector, Self::Reader, Self::Icons, Self::Marks, Self::Disabled];

    /// Its file's name in a models folder.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Detector => "detector.onnx",
            Self::Reader => "reader.onnx",
            Self::Icons => "icons.onnx",
            Self::Marks => "marks.onnx",
            Self::Disabled => "disabled.onnx",
        }
    }

    fn embedded(self) -> &'static [u8] {
        match self {
            Self::Detector => include_bytes!("../weights/detector.onnx"),
            Self::Reader => include_bytes!("../weights/reader.onnx"),
            Self::Icons => include_bytes!("../weights/icons.onnx"),
            Self::Marks => include_bytes!("../weights/marks.onnx"),
            Self::Disabled => include_bytes!("../weights/disabled.onnx"),
        }
    }
}

/// Where the networks come from. The default is the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    folder: Option<PathBuf>,
}

impl Weights {
    /// Takes each network from `folder` if its file is there.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Result<Self, ModelError> {
        let folder = folder.into();
        if !Model::ALL.iter().any(|model| folder.join(model.file_name()).is_file()) {
            let names: Vec<_> = Model::ALL.iter().map(|model| model.file_name()).collect();
            let cause = format!("{} holds no {}", folder.display(), names.join(" or "));
            return Err(ModelError::Network { name: "models folder".into(), cause });
        }
        Ok(Self { folder: Some(folder) })
    }

    /// Loads a network that computes on `threads` threads.
    pub fn load(&self, model: Model, threads: usize) -> Result<Network, ModelError> {
        self.load_on(Accelerator::Cpu, model, threads)
    }

    /// As [`Weights::load`], on an accelerator. It is an error if ONNX Runtime lacks that.
    pub fn load_on(&self, accelerator: Accelerator, model: Model, threads: usize) -> Result<Network, ModelError> {
        let name = format!("network {}", model.file_name());
        let bytes = match self.folder.as_ref().map(|folder| folder.join(model.file_name())).filter(|path| path.exists())
        {
            Some(path) => std::fs::read(path)
                .map(Cow::Owned)
                .map_err(|error| ModelError::Network { name: name.clone(), cause: error.to_string() })?,
            None => Cow::Borrowed(model.embedded()),
        };
        Network::load_on(accelerator, name, &bytes, threads)
    }
}
