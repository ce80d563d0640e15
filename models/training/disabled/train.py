"""The training run of the judge of disabled controls."""

import itertools
import pickle
from functools import partial

from torch import Tensor
from torch.nn import functional

from .. import loop
from ..detector import real
from ..detector.train import labelled_screens
from ..hardware import Batch, on_device
from .network import DisabledJudge
from .samples import batches, crops_of


def _losses(judge: DisabledJudge, batch: Batch) -> dict[str, Tensor]:
    logits = judge(batch["pixels"]).float().gather(1, batch["kind"][:, None])[:, 0]
    return {"disabled": functional.binary_cross_entropy_with_logits(logits, batch["is_disabled"])}


def run(minutes: float) -> None:
    network = DisabledJudge()
    held_out = list(crops_of(pickle.loads(real.HELD_OUT.read_bytes())))
    unseen = [on_device(batch) for batch in itertools.islice(batches(held_out), 20)]
    loop.train(
        "disabled",
        network,
        map(on_device, batches(list(crops_of(labelled_screens())))),
        partial(_losses, network),
        minutes,
        6e-3,
        validation=lambda judge: (_losses(judge, batch) for batch in unseen),
    )
