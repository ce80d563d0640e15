"""The training runs of the detector and of its teacher."""

import itertools
import pickle
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from .. import built_in, loop
from ..hardware import DEVICE, HAS_GPU, Batch, fed, on_device, quickest_layout
from ..paths import WORK
from . import labels, network, real, teacher
from .batches import batches, canvas_for, stacked
from .losses import losses, pictures
from .network import Decoded, Detector
from .pruning import pruned
from .samples import picture_of, sample

RENDERED = ("synthetic", "libraries", "sites")
# A processor's batches are a tenth the size.
RATE_AFRESH, RATE_ONWARD = 1.5e-3, 1e-3 if HAS_GPU else 5e-4


def held_out() -> list[Batch]:
    """The validation apps' screens, laid out the same way in every run."""
    screens = sorted(pickle.loads(real.HELD_OUT.read_bytes()), key=canvas_for)
    random.seed(0)
    groups = [[sample(each, *canvas) for each in alike] for canvas, alike in itertools.groupby(screens, canvas_for)]
    random.seed()
    return [on_device(stacked(list(some))) for group in groups for some in itertools.batched(group, 4)]


def labelled_screens() -> list[labels.Labels]:
    screens: list[labels.Labels] = pickle.loads(real.STORE.read_bytes())
    return screens + [labels.from_rendered(path) for name in RENDERED for path in sorted((WORK / name).glob("*.json"))]


@cache
def _screens() -> list[labels.Labels]:
    screens = labelled_screens()
    # Decoded here, the pictures are shared by the processes that make batches.
    with ThreadPoolExecutor() as threads:
        list(threads.map(picture_of, (str(each.image) for each in screens)))
    return screens


def _train(
    name: str, pupil: Decoded, wiser: Decoded | None, minutes: float, rate: float, rate_share: Callable[[str], float]
) -> None:
    for each in filter(None, (pupil, wiser)):
        each.to(DEVICE, memory_format=quickest_layout())  # type: ignore[call-overload]
    validation = held_out()
    loop.train(
        name,
        pupil,
        fed(partial(batches, _screens())),
        partial(losses, pupil, teacher=wiser),
        minutes,
        rate,
        rate_share,
        lambda smoothed: (losses(smoothed, batch) for batch in validation),
    )


def run_teacher(minutes: float) -> None:
    pupil = teacher.Teacher()
    pupil.start_from(teacher.BACKBONE)
    _train("teacher", pupil, None, minutes, RATE_AFRESH, lambda key: 0.3 if key.startswith(("stem", "stages")) else 1.0)


def _first_weights(afresh: bool) -> Detector:
    phones = [each for each in _screens() if canvas_for(each) == (352, 640)]
    typical = pictures(stacked([sample(each, 352, 640) for each in random.sample(phones, 32)]))
    pupil = Detector(is_pruned=not afresh)
    if afresh:
        pupil.start_from(network.BACKBONE)
        return pruned(pupil, list(typical.split(4)))
    built_in.load("detector", pupil, typical)
    return pupil


def run(minutes: float, afresh: bool) -> None:
    """It also learns from the teacher, if that has been trained."""
    pupil = Detector() if loop.checkpoint_path("detector").exists() else _first_weights(afresh)
    wiser = teacher.Teacher() if loop.checkpoint_path("teacher").exists() else None
    if wiser:
        loop.load_trained("teacher", wiser)
    _train("detector", pupil, wiser, minutes, RATE_AFRESH if afresh else RATE_ONWARD, lambda _: 1.0)
