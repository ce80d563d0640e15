"""A larger detector, too slow to ship, whose answers the built-in one learns from: ConvNeXt-T's first three stages."""

import torch
from torch import Tensor, nn

from .network import Decoded

BACKBONE = "timm/convnext_tiny.fb_in22k"
# The chance that training passes a screen around a block.
SKIPPED = 0.12


class ChannelNorm(nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.permute(0, 2, 3, 1)).to(x.dtype).permute(0, 3, 1, 2)


class Block(nn.Module):
    """Under the names that the pretrained weights use."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv_dw, self.norm = nn.Conv2d(width, width, 7, padding=3, groups=width), nn.LayerNorm(width, 1e-6)
        self.mlp = nn.ModuleDict({"fc1": nn.Linear(width, 4 * width), "fc2": nn.Linear(4 * width, width)})
        self.gamma = nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        cells = self.norm(self.conv_dw(x).permute(0, 2, 3, 1))
        change: Tensor = self.mlp["fc2"](nn.functional.gelu(self.mlp["fc1"](cells))).permute(0, 3, 1, 2)
        gain = nn.functional.dropout(self.gamma.new_ones(len(x), 1), SKIPPED, self.training) * self.gamma
        return torch.addcmul(x, change, gain[..., None, None].to(x.dtype))


def _stage(inputs: int, width: int, depth: int) -> nn.Sequential:
    stage = nn.Sequential()
    if inputs != width:
        stage.add_module("downsample", nn.Sequential(ChannelNorm(inputs, 1e-6), nn.Conv2d(inputs, width, 2, 2)))
    stage.add_module("blocks", nn.Sequential(*(Block(width) for _ in range(depth))))
    return stage


class Teacher(Decoded):
    def __init__(self) -> None:
        super().__init__((96, 192, 384), (64, 160, 256, 256))
        self.stem = nn.Sequential(nn.Conv2d(3, 96, 4, 4), ChannelNorm(96, 1e-6))
        self.stages = nn.ModuleList([_stage(96, 96, 3), _stage(96, 192, 3), _stage(192, 384, 9)])

    def features(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at4 = self.stages[0](self.stem(pixels))
        at8 = self.stages[1](at4)
        return at4, at8, self.stages[2](at8)
