"""It weighs each pixel against the ground and the fill, and knows nothing of shapes, so it carries over to any style."""

import torch
from torch import Tensor, nn

# perception/src/affordance/disabled.rs samples a control's box in the same way, and reads the answers in this order.
ROWS, COLUMNS = 20, 48
MARGIN_DP = 4
KINDS = ["button", "toggle"]


class DisabledJudge(nn.Module):
    """Takes RGB in 0..255, [n, ROWS, COLUMNS, 3]. Gives a logit for each of `KINDS`."""

    def __init__(self, width: int = 24) -> None:
        super().__init__()
        self.pixel = nn.Sequential(nn.Linear(9, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.classes = nn.Sequential(
            nn.Linear(2 * width + 6, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, len(KINDS))
        )

    def forward(self, pixels: Tensor) -> Tensor:
        colours = pixels.float() / 128 - 1
        ground = (colours[:, 0] + colours[:, -1]).mean(1, keepdim=True) / 2
        fill = colours[:, 5:-5, 6:-6].mean((1, 2))[:, None]
        inside = colours[:, 1:-1].flatten(1, 2)
        each = self.pixel(torch.cat([inside, 2 * (inside - ground), 2 * (inside - fill)], 2))
        logits: Tensor = self.classes(torch.cat([each.amax(1), each.mean(1), ground[:, 0], fill[:, 0]], 1))
        return logits
