"""Makes speech for the tests and the benchmark with Piper. Reads JSON lines of voice, text, path and is_steady; keeps what exists."""

import json
import sys
import urllib.request
import wave
from functools import cache
from pathlib import Path

import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

REPOSITORY = "https://huggingface.co/rhasspy/piper-voices/resolve/main"
VOICES = {"john": "en_US-john-medium", "kristin": "en_US-kristin-medium", "cori": "en_GB-cori-high"}
FOLDER = Path(sys.prefix) / "voices"


@cache
def voice(name: str) -> PiperVoice:
    FOLDER.mkdir(exist_ok=True)
    for ending in ("onnx", "onnx.json"):
        file = FOLDER / f"{VOICES[name]}.{ending}"
        if not file.exists():
            draft, _ = urllib.request.urlretrieve(
                f"{REPOSITORY}/en/{VOICES[name].replace('-', '/')}/{file.name}", f"{file}.part"
            )
            Path(draft).rename(file)
    # With more threads it spins, and starves whatever else is running.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(file.read_text()))
    return PiperVoice(onnxruntime.InferenceSession(str(file.with_suffix("")), options), config)


def speak(name: str, text: str, path: Path, is_steady: bool = False) -> None:
    """A steady voice says the same text the same way each time."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    config = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, length_scale=1.15) if is_steady else None
    with wave.open(f"{path}.part", "wb") as file:
        voice(name).synthesize_wav(text, file, syn_config=config)
    Path(f"{path}.part").rename(path)


if __name__ == "__main__":
    for line in sys.stdin:
        order = json.loads(line)
        speak(order["voice"], order["text"], Path(order["path"]), is_steady=order["is_steady"])
