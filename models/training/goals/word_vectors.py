"""Makes the table of word vectors: all-MiniLM-L6-v2's embedding of each common word alone, reduced and in 8 bits."""

import json
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from .described import FOLDER, ICON_NAMES

REPOSITORY, LENGTH = "Xenova/all-MiniLM-L6-v2", 128
# BERT's vocabulary runs from common words to rare ones, and past this it is mostly names.
COMMON_WORDS = 16_000
# The planner joins these into one word.
PHRASAL = {verb + end: f"{verb} {end}" for verb in ("sign", "log") for end in ("in", "on", "out", "off", "up")}


def _vocabulary(file: Path) -> list[str]:
    ranked = sorted(json.loads(file.read_text())["model"]["vocab"].items(), key=lambda entry: entry[1])
    common = [word for word, _ in ranked if re.fullmatch("[a-z]{2,}", word)][:COMMON_WORDS]
    texts = " ".join(path.read_text() for path in [*FOLDER.glob("*.txt"), ICON_NAMES]).lower().replace("'", "")
    return sorted({*common, *re.findall("[a-z]{2,}", texts), *PHRASAL, *map(str, range(101))})


def run(path: Path) -> None:
    file = hf_hub_download(REPOSITORY, "tokenizer.json")
    tokenizer = Tokenizer.from_file(file)
    session = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx"))
    words = _vocabulary(Path(file))
    by_length = defaultdict(list)
    for place, word in enumerate(words):
        # Token 0 is padding.
        ids = [token for token in tokenizer.encode(PHRASAL.get(word, word)).ids if token]
        by_length[len(ids)].append((place, ids))
    vectors = np.zeros((len(words), 384), np.float32)
    for group in by_length.values():
        for start in range(0, len(group), 256):
            places, rows = zip(*group[start : start + 256])
            batch = np.array(rows)
            inputs = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
            vectors[list(places)] = session.run(None, inputs)[0].mean(1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    reduced = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:LENGTH].T
    small = np.round(reduced / np.abs(reduced).max(1, keepdims=True) * 127).astype(np.int8)
    save_file({"words": np.frombuffer("\n".join(words).encode(), np.uint8), "vectors": small}, path)
    print(f"{len(words)} words")
