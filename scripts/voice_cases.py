"""usage: voice_cases.py SHARED SCREENS FOLDER COUNT   Records commands for real screens, and talk, for the voice benchmark."""

import json
import random
import re
import sys
import wave
from pathlib import Path
from typing import Any

from speak import VOICES, speak

TALK_SECONDS = 20 * 60
SAYINGS = ("/usr/share/games/fortunes/fortunes", "/usr/share/games/fortunes/riddles")


def commands(shared: Path, screens: str, folder: Path, count: int) -> list[dict[str, Any]]:
    """A seeded sample of the targets that a text names, whether or not tapsight sees them."""
    sys.path.insert(0, str(shared / "bench"))
    import truth

    named = [
        (s, p, t) for s in truth.load(shared / "screens" / screens) for kind, p, t in s.phrases() if kind == "text"
    ]
    cases = []
    for number, (screen, phrase, target) in enumerate(random.Random(0).sample(named, count)):
        inner = [other.box for other in screen.targets if truth.area(other.box) < truth.area(target.box)]
        for name in VOICES:
            # The benchmark records the second take, for those commands that need one.
            takes = [folder / screens / f"{number}-{name}-{take}.wav" for take in (0, 1)]
            speak(name, f"Tap {phrase}.", takes[0])
            case = {"image": str(screen.image), "phrase": phrase, "box": target.box, "inner": inner, "voice": name}
            cases.append(case | {"takes": [str(take) for take in takes]})
    return cases


def talk(folder: Path) -> list[str]:
    sayings = [" ".join(saying.split()) for file in SAYINGS for saying in Path(file).read_text().split("%\n")]
    sentences = [re.sub(r"\b[QA]: ", "", saying) for saying in sayings if 0 < len(saying) < 160]
    paths: list[str] = []
    seconds = 0.0
    for number, sentence in enumerate(random.Random(0).sample(sentences, len(sentences))):
        path = folder / "talk" / f"{number}.wav"
        speak(list(VOICES)[number % len(VOICES)], sentence, path)
        with wave.open(str(path)) as file:
            seconds += file.getnframes() / file.getframerate() + 0.8
        paths.append(str(path))
        if seconds >= TALK_SECONDS:
            break
    return paths


def round_trip(folder: Path) -> list[str]:
    """Two commands that take turns in the demo app."""
    takes = [
        (name, text, folder / "round" / f"{name} {text}wav") for name in VOICES for text in ("Tap lists.", "Go back.")
    ]
    for name, text, path in takes:
        speak(name, text, path, is_steady=True)
    return [str(path) for _, _, path in takes]


if __name__ == "__main__":
    shared, screens, folder, count = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]).resolve(), int(sys.argv[4])
    cases = {"commands": commands(shared, screens, folder, count), "talk": talk(folder), "round": round_trip(folder)}
    (folder / f"{screens}.json").write_text(json.dumps(cases))
