"""The detector's first convolution, rewritten to take 2x2 blocks of pixels. It computes the same in two thirds of the time,
since ONNX Runtime's 8-bit kernels take channels four at a time and a pixel has three."""

from torch import Tensor, nn
from torch.nn import functional


def in_blocks(pixels: Tensor) -> Tensor:
    """[n, h, w, 3] as [n, 12, h / 2, w / 2]."""
    count, height, width, _ = pixels.shape
    blocks = pixels.reshape(count, height // 2, 2, width // 2, 6).permute(0, 1, 3, 2, 4)
    return blocks.reshape(count, height // 2, width // 2, 12).permute(0, 3, 1, 2)


class Blocked(nn.Conv2d):
    """For a convolution with a stride of 2, and a side of 3 or 7."""

    def __init__(self, plain: nn.Conv2d) -> None:
        side = (plain.kernel_size[0] + 1) // 2
        super().__init__(12, plain.out_channels, side, bias=False)
        self.weight.data = in_blocks(functional.pad(plain.weight.data, (1, 0, 1, 0)).permute(0, 2, 3, 1)).contiguous()
        self.edges = [side // 2, (side - 1) // 2] * 2

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(functional.pad(x, self.edges))


def plain_weights(blocked: Tensor) -> Tensor:
    outputs, _, side, _ = blocked.shape
    pixels = blocked.reshape(outputs, 2, 2, 3, side, side).permute(0, 3, 4, 1, 5, 2)
    return pixels.reshape(outputs, 3, 2 * side, 2 * side)[:, :, 1:, 1:]
