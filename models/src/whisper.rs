//! Whisper's weights, converted once from Hugging Face's files to whisper.cpp's one file.

use std::collections::BTreeMap;
use std::error::Error;
use std::hash::{Hash, Hasher};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde_json::Value;

use crate::ModelError;
use crate::download::{cache_folder, from_hub};

/// The speech model that is used unless another is named.
pub const DEFAULT_SPEECH_MODEL: &str = "base.en";

const FILES: [&str; 4] = ["config.json", "model.safetensors", "vocab.json", "preprocessor_config.json"];
const ENGLISH_WORDS: &str = "3ba3c3109ff33976c4bd966589c11ee14fcaa1f4c9e5e154c2ed7f99d80709e7";
const MEL_FILTERS: &str = "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666";
/// The SHA-256 of each of [`FILES`] in `openai/whisper-NAME`.
#[rustfmt::skip]
const PINNED: [(&str, [&str; 4]); 2] = [
    ("tiny.en", ["b5366317df280f79e6cc366f259f379674f81a8721d458acf2e00680ccb10b1d", "db59695928ded6043adaef491a53ef4e12da9611184d77c53baa691a60b958ad", ENGLISH_WORDS, MEL_FILTERS]),
    ("base.en", ["160c1df40a60d4ef5a6014d536fd845c33aabfd1f318458ac7f87cfe91ebbe76", "d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5", ENGLISH_WORDS, MEL_FILTERS]),
];
const SIZES: &str = "vocab_size max_source_positions d_model encoder_attention_heads encoder_layers max_target_positions d_model \
    decoder_attention_heads decoder_layers num_mel_bins";
/// From Hugging Face's names for tensors to whisper.cpp's, in order.
#[rustfmt::skip]
const RENAMES: [(&str, &str); 17] = [
    ("model.", ""), ("layers", "blocks"), ("self_attn_layer_norm", "attn_ln"), ("encoder_attn_layer_norm", "cross_attn_ln"),
    ("final_layer_norm", "mlp_ln"), ("self_attn", "attn"), ("encoder_attn", "cross_attn"), ("q_proj", "query"), ("k_proj", "key"),
    ("v_proj", "value"), ("out_proj", "out"), ("fc1", "mlp.0"), ("fc2", "mlp.2"), ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"), ("embed_positions.weight", "positional_embedding"), ("embed_tokens", "token_embedding"),
];
const MAGIC: usize = 0x6767_6d6c;
/// Eight bits a weight, in version 2 of ggml's quantisation.
const FILE_TYPE: usize = 2007;
const BLOCK: usize = 32;

type Fault = Box<dyn Error>;

/// The whisper.cpp file of a speech model: `tiny.en` or `base.en`, which are downloaded; a folder with a Whisper
/// model's files from Hugging Face; or a file that is in whisper.cpp's format already.
pub fn speech_model(name: &str) -> Result<PathBuf, ModelError> {
    let (folder, pinned) = (Path::new(name), PINNED.iter().find(|(known, _)| *known == name));
    let fault = |cause: String| ModelError::Speech(format!("the speech model {name} cannot be used: {cause}"));
    if pinned.is_none() && folder.is_file() {
        return Ok(folder.into());
    } else if pinned.is_none() && !folder.is_dir() {
        return Err(fault(
            "name tiny.en, base.en, a folder of Whisper's files from Hugging Face, or a ggml file".into(),
        ));
    }
    let mut identity = std::hash::DefaultHasher::new();
    (folder.canonicalize().ok(), folder.join(FILES[1]).metadata().and_then(|file| file.modified()).ok())
        .hash(&mut identity);
    let path = cache_folder()
        .join(format!("whisper-{}.bin", pinned.map_or(identity.finish().to_string(), |_| name.to_owned())));
    // Two processes must not both fetch it, since each clears up afterwards.
    let lock =
        std::fs::create_dir_all(cache_folder()).and_then(|()| std::fs::File::create(path.with_extension("lock")));
    let _lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(|error| fault(error.to_string()))?;
    if !path.is_file() {
        let fetch = |(file, sha256): (&&str, &&str)| from_hub(&format!("openai/whisper-{name}"), file, sha256);
        let fetched: Vec<_> =
            pinned.iter().flat_map(|(_, sums)| FILES.iter().zip(sums)).map(fetch).collect::<Result<_, _>>()?;
        convert(fetched.first().and_then(|file| file.parent()).unwrap_or(folder), &path)
            .map_err(|error| fault(error.to_string()))?;
        fetched.iter().for_each(|file| _ = std::fs::remove_file(file));
    }
    Ok(path)
}

fn numbers(to: &mut impl Write, numbers: impl IntoIterator<Item = usize>) -> std::io::Result<()> {
    numbers.into_iter().try_for_each(|number| to.write_all(&(number as u32).to_le_bytes()))
}

/// The vocabulary spells each byte as a printable character: itself if it is one, else the next free one from 256 on.
fn byte_of(character: char) -> Option<u8> {
    let mut unprintable = (0..=u8::MAX).filter(|byte| !matches!(byte, 33..=126 | 161..=172 | 174..=255));
    u8::try_from(character).ok().or_else(|| unprintable.nth(character as usize - 256))
}

fn convert(folder: &Path, path: &Path) -> Result<(), Fault> {
    let read = |file: &str| {
        std::fs::read(folder.join(file))
            .map_err(|error| format!("{file}: {error}; the folder needs {}", FILES.join(", ")))
    };
    let (config, preparation): (Value, Value) =
        (serde_json::from_slice(&read(FILES[0])?)?, serde_json::from_slice(&read(FILES[3])?)?);
    let filters: Vec<Vec<f32>> = serde_json::from_value(preparation["mel_filters"].clone())
        .map_err(|_| "it has no mel filters; convert it with whisper.cpp")?;
    let words: BTreeMap<String, usize> = serde_json::from_slice(&read(FILES[2])?)?;
    let sizes = SIZES
        .split_whitespace()
        .map(|name| config[name].as_u64().map(|size| size as usize).ok_or(format!("config.json lacks {name}")));

    let mut out = BufWriter::new(tempfile::NamedTempFile::new_in(cache_folder())?);
    numbers(
        &mut out,
        [
            vec![MAGIC],
            sizes.collect::<Result<_, _>>()?,
            vec![FILE_TYPE, filters.len(), filters.first().map_or(0, Vec::len)],
        ]
        .concat(),
    )?;
    filters.iter().flatten().try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
    numbers(&mut out, [words.len()])?;
    for word in words.iter().map(|(word, id)| (id, word)).collect::<BTreeMap<_, _>>().into_values() {
        let bytes: Vec<u8> = word.chars().filter_map(byte_of).collect();
        numbers(&mut out, [bytes.len()]).and_then(|()| out.write_all(&bytes))?;
    }
    let weights = read(FILES[1])?;
    for (name, tensor) in SafeTensors::deserialize(&weights)?.iter().filter(|(name, _)| name.starts_with("model.")) {
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => {
                tensor.data().as_chunks().0.iter().map(|&bytes| bf16::from_le_bytes(bytes).to_f32()).collect()
            }
            other => return Err(format!("{name} holds {other:?}, not floats").into()),
        };
        write_tensor(
            &mut out,
            &RENAMES.iter().fold(name.to_owned(), |name, (from, to)| name.replace(from, to)),
            tensor.shape(),
            &values,
        )?;
    }
    out.into_inner()?.persist(path)?;
    Ok(())
}

fn write_tensor(out: &mut impl Write, name: &str, shape: &[usize], values: &[f32]) -> std::io::Result<()> {
    // ggml's numbers for 32-bit floats, 16-bit floats, and blocks of bytes with one scale.
    let (kind, shape) = match shape {
        [length] if name.contains("conv") => (0, vec![*length, 1]),
        [_, _, _] => (1, shape.to_vec()),
        [_, _] if !name.contains("positional") => (8, shape.to_vec()),
        _ => (0, shape.to_vec()),
    };
    numbers(out, [shape.len(), name.len(), kind].into_iter().chain(shape.into_iter().rev()))?;
    out.write_all(name.as_bytes())?;
    match kind {
        0 => values.iter().try_for_each(|value| out.write_all(&value.to_le_bytes())),
        1 => values.iter().try_for_each(|&value| out.write_all(&f16::from_f32(value).to_le_bytes())),
        _ => values.as_chunks::<BLOCK>().0.iter().try_for_each(|block| {
            let scale = block.iter().fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most)) / 127.0;
            out.write_all(&f16::from_f32(scale).to_le_bytes())?;
            out.write_all(&block.map(|value| (value / scale).round() as i8 as u8))
        }),
    }
}
