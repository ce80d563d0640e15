//! Finds, verifies and loads what tapsight computes with: ONNX Runtime, the embedded networks, the sentence
//! embedder, the planner's scorer, Whisper, Tesseract and language models. It knows nothing of screens.
//!
//! ```no_run
//! use tapsight_models::{Embedder, cosine};
//!
//! let embedder = Embedder::load()?;
//! assert!(cosine(&embedder.embed("log in")?, &embedder.embed("sign in")?) > 0.5);
//! # Ok::<(), tapsight_models::ModelError>(())
//! ```

mod accelerator;
mod chat;
mod download;
mod embedder;
mod http;
mod icons;
mod network;
mod ollama;
mod runtime;
mod scorer;
mod tesseract;
mod weights;
mod whisper;

use std::path::PathBuf;

pub use accelerator::Accelerator;
pub use chat::ChatModel;
pub use download::system_tls;
pub use embedder::{Embedder, cosine};
pub use icons::{IconName, icon_names};
pub use network::{Network, Tensor};
pub use ollama::Ollama;
pub use runtime::load_runtime;
pub use scorer::{Score, ScorerInput, WORD_VECTOR_LENGTH, WordVector, score, unit_length, word_vector};
pub use tesseract::Tesseract;
pub use weights::{Model, Weights};
pub use whisper::{DEFAULT_SPEECH_MODEL, speech_model};

/// Why a model or its engine cannot be used. Each message says how to mend it.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// ONNX Runtime is missing or unusable.
    #[error("ONNX Runtime is unavailable: {0}; install version 1.20 or later and set ORT_DYLIB_PATH to its library")]
    Runtime(String),
    /// A network's file is missing, or is not the network that it should be.
    #[error("the {name} cannot be used: {cause}; replace its file, or leave out --models to use the built-in one")]
    Network {
        /// Which network.
        name: String,
        /// What went wrong.
        cause: String,
    },
    /// A download failed.
    #[error("could not download {url}: {cause}; check the connection, or put the file at {}", .path.display())]
    Download {
        /// Where from.
        url: String,
        /// Where the file is wanted.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// Tesseract or one of its languages is missing.
    #[error("{0}")]
    Tesseract(String),
    /// The speech model is missing, or failed.
    #[error("{0}")]
    Speech(String),
    /// The Ollama server is absent, slow or refuses.
    #[error("{0}")]
    Ollama(String),
    /// An OpenAI-compatible server is absent, slow or refuses.
    #[error("{0}")]
    Chat(String),
}
