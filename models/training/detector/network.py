"""The detector: ResNet-18's first three stages at half their inner width, attention over the whole screen, and two decoders."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ..hardware import HAS_GPU
from ..layers import Residual, conv
from .labels import DIRECTIONS, ROLES, TRAITS, ZONES

BACKBONE = "timm/resnet18.a1_in1k"
COARSE_STRIDE, FINE_STRIDE = 8, 2
# `focus` weighs the cells of a target when their roles and traits are pooled, so that a row's state comes from its switch.
# `fit` is how well a cell expects its own box to overlap the true one.
COARSE = {
    "target": 1,
    "reach": 4,
    "focus": 1,
    "role": len(ROLES),
    "trait": len(TRAITS),
    "scroll": len(DIRECTIONS),
    "zone": len(ZONES),
    "fit": 1,
}
# `passed` says of a slider's `track` which side of the thumb a cell is on.
FINE = {"line": 1, "icon": 1, "reach": 4, "track": 1, "passed": 1}


def split(maps: Tensor, layout: dict[str, int]) -> dict[str, Tensor]:
    return dict(zip(layout, maps.split(list(layout.values()), -1)))


class Stage(nn.Module):
    """A ResNet block, under the names that the pretrained weights use."""

    def __init__(self, inputs: int, outputs: int, is_pruned: bool) -> None:
        super().__init__()
        stride, inner = outputs // inputs, outputs // 2 if is_pruned else outputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, inner, 3, stride, 1, bias=False), nn.BatchNorm2d(inner)
        self.conv2, self.bn2 = nn.Conv2d(inner, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        self.downsample = conv(inputs, outputs, 1, stride, relu=False) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(
            self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_())).add_(self.downsample(x)), inplace=True
        )


class Attention(nn.Module):
    def __init__(self, width: int, heads: int = 4) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.nearby = nn.Conv2d(width, width, 5, padding=2, groups=width)
        self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.answer = nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, x: Tensor) -> Tensor:
        grid = (x + self.nearby(x)).permute(0, 2, 3, 1)
        cells, count = grid.flatten(1, 2), x.shape[0]
        query, key, value = (
            self.ask(cells).reshape(count, -1, 3, self.heads, self.width // self.heads).permute(2, 0, 3, 1, 4).unbind()
        )
        cells = cells + self.answer(
            functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        )
        mixed: Tensor = cells + self.think(cells)
        return mixed.reshape(grid.shape).permute(0, 3, 1, 2)


class Rows(nn.Module):
    """Tells each cell where it is and what else lies in its row, since screens are laid out in rows."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.place = nn.Conv2d(4, width, 1)
        self.along = nn.Sequential(conv(2 * width, width, (5, 1)), conv(width, width, (5, 1), relu=False))
        self.beside = nn.Sequential(
            conv(width, 48, 1),
            nn.Conv2d(48, 48, (1, 5), padding=(0, 6), dilation=(1, 3)),
            nn.ReLU(),
            conv(48, width, (1, 3), relu=False),
        )

    def forward(self, x: Tensor) -> Tensor:
        ones = torch.ones_like(x[:1, :1], dtype=torch.float32)
        left, top = ones.cumsum(3), ones.cumsum(2)
        place = torch.cat([left, left[..., -1:] + 1 - left, top, top[:, :, -1:] + 1 - top], 1).log() - 2.5
        row = torch.cat([x.mean(3, keepdim=True), x.amax(3, keepdim=True)], 1)
        return functional.relu(x + self.beside(x) + self.along(row) + self.place(place))


def _doubled(x: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(x, scale_factor=2.0)
    return doubled


def _pooled(x: Tensor) -> Tensor:
    """ResNet's 3x3 max pool and ReLU. PyTorch's own pool records indices, which costs a processor an eighth of a step."""
    if x.is_cuda or torch.onnx.is_in_onnx_export():
        return functional.max_pool2d(x.relu(), 3, 2, 1)
    rows = torch.maximum(x[:, :, ::2], x[:, :, 1::2])
    rows[:, :, 1:].clamp_min_(x[:, :, 1:-1:2])
    cells = torch.maximum(rows[..., ::2], rows[..., 1::2])
    cells[..., 1:].clamp_min_(rows[..., 1:-1:2])
    return cells.relu_()


def _shuffled(x: Tensor) -> Tensor:
    """At twice the size, channels last. Unlike PyTorch's pixel shuffle it moves whole runs of values, which is quicker."""
    count, channels, height, width = x.shape
    rows = x.permute(0, 2, 3, 1).reshape(count, height, width, 2, channels // 2).transpose(2, 3)
    return rows.reshape(count, 2 * height, 2 * width, channels // 4)


class Decoded(nn.Module):
    """Takes RGB in 0..255, [n, 3, h, w] with sides that are multiples of 32. Gives the coarse and the fine maps, channels last."""

    def __init__(self, features: tuple[int, int, int], widths: tuple[int, int, int, int]) -> None:
        """The channels of `features` at strides 4, 8 and 16, and of the decoders at those and at 32."""
        super().__init__()
        (in4, in8, in16), (at4, at8, at16, at32) = features, widths
        self.whole = nn.Sequential(conv(in16, at32, 3, 2), *(Attention(at32) for _ in range(3)), conv(at32, at16, 1))
        self.side16, self.mix16 = conv(in16, at16, 1), nn.Sequential(Residual(at16), conv(at16, at8, 1))
        self.side8, self.mix8 = conv(in8, at8, 1), nn.Sequential(conv(at8, at8), conv(at8, at8))
        self.coarse = nn.Conv2d(at8, sum(COARSE.values()), 1)
        self.side4, self.down4 = conv(in4, at4, 1), conv(at8, at4, 1)
        self.mix4 = nn.Sequential(conv(at4, at4), conv(at4, at4))
        self.fine = nn.Conv2d(at4, 4 * sum(FINE.values()), 1)
        self.rows16, self.rows8 = Rows(at16), Rows(at8)

    def features(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        raise NotImplementedError

    def start_from(self, backbone: str) -> None:
        self.load_state_dict(load_file(hf_hub_download(backbone, "model.safetensors")), strict=False)
        with torch.no_grad():
            # The channels for what few cells hold: targets; and lines, icons and tracks.
            for head, cells, rare in ((self.coarse, 1, [0]), (self.fine, 4, [0, 1, 6])):
                head.weight.mul_(0.2)
                if head.bias is not None:
                    head.bias.zero_().view(cells, -1)[:, rare] = -3.0

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        at4, at8, at16 = self.features((pixels - 115) / 58)
        up16 = self.mix16(self.rows16(self.side16(at16) + _doubled(self.whole(at16))))
        up8 = self.mix8(self.rows8(self.side8(at8) + _doubled(up16)))
        up4 = self.mix4(self.side4(at4) + _doubled(self.down4(up8)))
        return self.coarse(up8).permute(0, 2, 3, 1), _shuffled(self.fine(up4))


class Detector(Decoded):
    def __init__(self, is_pruned: bool = True) -> None:
        super().__init__((64, 128, 256), (32, 96, 128, 160))
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Stage(64, 64, is_pruned), Stage(64, 64, is_pruned))
        self.layer2 = nn.Sequential(Stage(64, 128, is_pruned), Stage(128, 128, is_pruned))
        self.layer3 = nn.Sequential(Stage(128, 256, is_pruned), Stage(256, 256, is_pruned))
        # On a processor the first convolution stays as it is, since its backward pass is the dearest.
        self.frozen = [] if HAS_GPU else [self.conv1, self.bn1]
        for module in self.frozen:
            module.requires_grad_(False)

    def train(self, mode: bool = True) -> "Detector":
        super().train(mode)
        for module in self.frozen:
            module.eval()
        return self

    def features(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at4 = self.layer1(_pooled(self.bn1(self.conv1(pixels))))
        at8 = self.layer2(at4)
        return at4, at8, self.layer3(at8)
