"""The mark finder's network. It is small and sees only a mark's neighbourhood, so a mark is the same in any layout."""

from torch import Tensor, nn

from ..layers import Residual, conv

STRIDE = 8
# A cell's distances to its mark's edges are exp(reach) times this many pixels.
REACH_UNIT = 8.0
KINDS = ["switch", "checkbox", "radio"]
# perception/src/maps.rs reads the channels in this order.
CHANNELS = {"mark": 1, "reach": 4, "kind": len(KINDS), "checked": 1}


class MarkFinder(nn.Module):
    """Takes the detector's input, and gives one map, channels last."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            conv(3, 16, stride=2), conv(16, 32, stride=2), conv(32, 40, stride=2), Residual(40), conv(40, 48)
        )
        self.classes = nn.Conv2d(48, sum(CHANNELS.values()), 1)

    def forward(self, pixels: Tensor) -> Tensor:
        maps: Tensor = self.classes(self.shapes((pixels - 115) / 58))
        return maps.permute(0, 2, 3, 1)
