"""The icon namer's network."""

from torch import Tensor, nn

from ..layers import conv
from . import vocabulary

SIDE = 32


class IconNamer(nn.Module):
    """Takes [n, 1, 32, 32] and gives logits [n, names + 1]; the last class is "none of these"."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            conv(1, 32, 5, 2), conv(32, 48), conv(48, 96, stride=2), conv(96, 96), conv(96, 128, stride=2),
            nn.Conv2d(128, 256, 4, bias=False), nn.BatchNorm2d(256), nn.ReLU(), nn.Dropout(0.15),
            nn.Conv2d(256, len(vocabulary.names()) + 1, 1), nn.Flatten(),
        )  # fmt: skip

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.shapes(x)
        return logits
