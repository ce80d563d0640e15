"""Trains the reader on fresh synthetic lines, and on the real ones whose transcripts the built-in reader confirmed."""

import pickle
import random
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from .. import built_in, ink, loop
from ..hardware import DEVICE
from ..ink import Pixels
from ..paths import WORK
from .network import HEIGHT, STRIDE, Reader, encode
from .render import line_crop, synthetic_line

REAL_LINES = WORK / "real-lines.pickle"
REAL_SHARE = 0.15
COLUMNS_PER_BATCH = 6000
Line = tuple[Pixels, str]


def stack(patches: list[Pixels]) -> Tensor:
    # Few distinct shapes let oneDNN reuse its kernels.
    width = -(-max(patch.shape[1] for patch in patches) // 32) * 32
    batch = np.zeros((len(patches), 1, HEIGHT, width), np.float32)
    for slot, patch in zip(batch, patches):
        slot[0, :, : patch.shape[1]] = ink.normalise(patch)
    return torch.from_numpy(batch).contiguous(memory_format=torch.channels_last)


def _batches() -> Iterator[list[Line]]:
    real = pickle.loads(REAL_LINES.read_bytes()) if REAL_LINES.exists() else []
    by_width: dict[int, list[Line]] = {}
    while True:
        if real and random.random() < REAL_SHARE:
            grey, box, text = random.choice(real)
            line = line_crop(grey, box, 0.1), text
        else:
            line = synthetic_line()
        width = -(-line[0].shape[1] // 32) * 32
        by_width.setdefault(width, []).append(line)
        if len(by_width[width]) >= min(48, COLUMNS_PER_BATCH // width):
            yield by_width.pop(width)


def run(minutes: float, afresh: bool) -> None:
    network = Reader().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if not afresh:
        built_in.load("reader", network, stack([patch for patch, _ in next(_batches())]))

    def losses(lines: list[Line]) -> dict[str, Tensor]:
        pictures = stack([patch for patch, _ in lines])
        chances = network(pictures.to(DEVICE))[:, :, 0].float().permute(2, 0, 1).log_softmax(2)
        answers = [encode(text) for _, text in lines]
        flat = torch.tensor([symbol for answer in answers for symbol in answer], dtype=torch.long)
        frames, lengths = (
            torch.full((len(lines),), pictures.shape[3] // STRIDE),
            torch.tensor([len(a) for a in answers]),
        )
        total = nn.functional.ctc_loss(chances, flat.to(DEVICE), frames, lengths, reduction="sum", zero_infinity=True)
        return {"ctc": total / (len(flat) + len(lines))}

    loop.train("reader", network, _batches(), losses, minutes, 2e-3 if afresh else 6e-4)
