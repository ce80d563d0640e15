//! The meaning of a short text, as a vector.

use std::sync::{Mutex, PoisonError};

use tokenizers::Tokenizer;

use crate::download::from_hub;
use crate::{ModelError, Network};

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const NETWORK_SHA256: &str = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1";
const TOKENIZER_SHA256: &str = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0";

/// The sentence embedder all-MiniLM-L6-v2. It reads a text's first 128 tokens.
pub struct Embedder {
    tokenizer: Tokenizer,
    network: Mutex<Network>,
}

impl Embedder {
    /// Loads it, downloading its 24 MB the first time.
    pub fn load() -> Result<Self, ModelError> {
        let network = from_hub(REPOSITORY, "onnx/model_quantized.onnx", NETWORK_SHA256)?;
        let tokenizer = from_hub(REPOSITORY, "tokenizer.json", TOKENIZER_SHA256)?;
        let name = format!("embedder in {}", tokenizer.with_file_name("").display());
        let fault = |cause: String| ModelError::Network { name: name.clone(), cause };
        let mut tokenizer = Tokenizer::from_file(tokenizer).map_err(|error| fault(error.to_string()))?;
        tokenizer.with_padding(None);
        let bytes = std::fs::read(network).map_err(|error| fault(error.to_string()))?;
        Ok(Self { tokenizer, network: Mutex::new(Network::load(name, &bytes, 1)?) })
    }

    /// The text's vector, of length 1.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let mut network = self.network.lock().unwrap_or_else(PoisonError::into_inner);
        let encoding = self.tokenizer.encode_fast(text, true).map_err(|error| network.fault(error))?;
        let ids: Vec<i64> = encoding.get_ids().iter().map(|&id| id.into()).collect();
        let [tokens] = network.run(&[1, ids.len()], &[&ids, &vec![1; ids.len()], &vec![0; ids.len()]])?;
        let mut sum = vec![0.0; tokens.values.len() / ids.len().max(1)];
        for token in tokens.values.chunks_exact(sum.len().max(1)) {
            sum.iter_mut().zip(token).for_each(|(total, value)| *total += value);
        }
        let length = cosine(&sum, &sum).sqrt().max(f32::EPSILON);
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}

/// How alike two of the embedder's vectors are, from -1 to 1.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    crate::scorer::dot(a, b)
}
