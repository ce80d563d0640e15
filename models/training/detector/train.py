"""The detector's training run."""

import itertools
import pickle
import random
from functools import partial

from .. import built_in, loop
from ..libraries import generate as libraries
from ..optimiser import quickest_layout
from ..synthetic import generate as synthetic
from . import labels, real
from .batches import batches, canvas_for
from .losses import losses, pictures
from .network import Detector
from .pruning import pruned
from .samples import Sample, sample

RATE_AFRESH, RATE_ONWARD = 1.5e-3, 1e-3


def held_out() -> list[list[Sample]]:
    """The validation apps' screens, laid out the same way in every run."""
    screens = sorted(pickle.loads(real.HELD_OUT.read_bytes()), key=canvas_for)
    random.seed(0)
    groups = [[sample(each, *canvas) for each in alike] for canvas, alike in itertools.groupby(screens, canvas_for)]
    random.seed()
    return [group[start : start + 4] for group in groups for start in range(0, len(group), 4)]


def run(minutes: float, afresh: bool) -> None:
    screens = pickle.loads(real.STORE.read_bytes())
    for folder in (synthetic.FOLDER, libraries.FOLDER):
        screens += [labels.from_rendered(path) for path in sorted(folder.glob("*.json"))]
    network, stream = Detector(), batches(screens)
    if not loop.checkpoint_path("detector").exists():
        phones = (each for batch in stream for each in batch if each["pixels"].shape[:2] == (640, 352))
        typical = pictures(list(itertools.islice(phones, 32)))
        if afresh:
            network = Detector(is_pruned=False)
            network.start_from_backbone()
            network = pruned(network, list(typical.split(4)))
        else:
            built_in.load("detector", network, typical)
    network.to(memory_format=quickest_layout())  # type: ignore[call-overload]
    validation = held_out()
    loop.train(
        "detector",
        network,
        stream,
        partial(losses, network),
        minutes,
        RATE_AFRESH if afresh else RATE_ONWARD,
        lambda key: 0.6 if key.startswith("layer") else 1.0,
        lambda smoothed: (losses(smoothed, batch) for batch in validation),
    )
