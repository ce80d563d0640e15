"""Runs the stages of training in order. Each resumes, or is skipped, where its work is already done."""

import argparse
from collections.abc import Callable
from pathlib import Path

from . import evaluate, export
from .detector import real
from .detector import train as detector
from .disabled import train as disabled
from .goals import train as scorer
from .goals import word_vectors
from .hardware import HAS_GPU
from .icons import labels as icon_labels
from .icons import train as icons
from .libraries import generate as libraries
from .marks import train as marks
from .paths import ROOT, WEIGHTS, WORK
from .reader import train as reader
from .sites import generate as sites
from .synthetic import generate

CANDIDATES = WORK / "candidates"


def main() -> None:
    parser = argparse.ArgumentParser(prog="make train STAGES=", description=__doc__)
    parser.add_argument("stages", nargs="*", help="by default, all but `evaluate`, and `teacher` only on a GPU")
    parser.add_argument("--screens", type=int, default=2400, help="how many screens to render")
    parser.add_argument("--minutes", type=float, help="the time to train a network for, earlier runs included")
    parser.add_argument("--models", type=Path, help="for `evaluate`: a folder of networks instead of the built-in ones")
    parser.add_argument("--afresh", action="store_true", help="do not go on from the built-in weights")
    args = parser.parse_args()
    stages: dict[str, Callable[[], None]] = {
        "synthetic": lambda: generate.run(args.screens),
        "libraries": lambda: libraries.run(args.screens),
        "sites": lambda: sites.run(args.screens),
        "labels": real.run,
        "reader": lambda: reader.run(args.minutes or 26, args.afresh),
        "icons": lambda: icons.run(args.minutes or 30, args.afresh),
        "teacher": lambda: detector.run_teacher(args.minutes or 6),
        "detector": lambda: detector.run(args.minutes or (15 if HAS_GPU else 130), args.afresh),
        "marks": lambda: marks.run(args.minutes or 14, args.afresh),
        "disabled": lambda: disabled.run(args.minutes or 2),
        "icon-labels": lambda: icon_labels.run(WEIGHTS / "icon-labels.txt"),
        "words": lambda: word_vectors.run(WEIGHTS / "words.safetensors"),
        "scorer": lambda: scorer.run(WEIGHTS / "scorer.safetensors"),
        "export": lambda: export.run(CANDIDATES),
        "evaluate": lambda: evaluate.run(ROOT / "target/release/tapsight", args.models and ROOT / args.models),
    }
    if unknown := set(args.stages) - set(stages):
        parser.error(f"no stage is called {', '.join(unknown)}; there are {', '.join(stages)}")
    WORK.mkdir(parents=True, exist_ok=True)
    for name in args.stages or [name for name in stages if name != "evaluate" and (HAS_GPU or name != "teacher")]:
        stages[name]()


main()
