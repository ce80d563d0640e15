"""Building blocks that the networks share. All are plain convolutions, which quantise well and run fast on a CPU."""

from torch import Tensor, nn

Pair = int | tuple[int, int]


def conv(inputs: int, outputs: int, size: Pair = 3, stride: Pair = 1, relu: bool = True) -> nn.Sequential:
    rows, columns = (size, size) if isinstance(size, int) else size
    layers = [nn.Conv2d(inputs, outputs, size, stride, (rows // 2, columns // 2), bias=False), nn.BatchNorm2d(outputs)]
    return nn.Sequential(*layers, *([nn.ReLU(inplace=True)] if relu else []))


class Residual(nn.Module):
    def __init__(self, channels: int, size: Pair = 3) -> None:
        super().__init__()
        self.body = nn.Sequential(conv(channels, channels, size), conv(channels, channels, size, relu=False))

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.relu(x + self.body(x))
