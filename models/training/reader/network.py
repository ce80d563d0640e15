"""The reader's network and its alphabet."""

from torch import Tensor, nn

from ..layers import Residual, conv
from ..words import ALPHABET

HEIGHT, STRIDE = 32, 4
# Stands for a word of another script, so that the reader need not invent Latin letters for it.
FOREIGN = "\ufffd"
# Class 0 is CTC's blank.
SYMBOLS = ALPHABET + FOREIGN


class Reader(nn.Module):
    """Takes [n, 1, 32, width] and gives logits [n, classes, 1, width / 4]."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            conv(1, 16, 5, 2), conv(16, 32), conv(32, 64, stride=2), conv(64, 64, stride=(2, 1)), conv(64, 64)
        )
        self.columns = nn.Sequential(nn.Conv2d(64, 160, (4, 1), bias=False), nn.BatchNorm2d(160), nn.ReLU())
        self.context = nn.Sequential(*(Residual(160, (1, 3)) for _ in range(3)))
        self.classes = nn.Conv2d(160, len(SYMBOLS) + 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.classes(self.context(self.columns(self.shapes(x))))
        return logits


def encode(text: str) -> list[int]:
    return [SYMBOLS.index(character) + 1 for character in text]


def decode(best: list[int]) -> str:
    """Greedy CTC decoding, from each frame's likeliest class."""
    return "".join(SYMBOLS[now - 1] for before, now in zip([0, *best], best) if now and now != before).strip()
