"""Halves the inner width of ResNet's blocks, and refits what is left to give what the whole did."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Detector, Stage

TAPS = 9
# Keeps the covariance invertible where a channel is nearly dead.
DAMPING = 1e-3


def _covariance(network: Detector, block: Stage, batches: list[Tensor]) -> Tensor:
    """Of the patches that the block's second convolution sees, with a last feature that is always one."""
    sums: list[Tensor] = []

    def measure(_: nn.Module, inputs: tuple[Tensor]) -> None:
        patches = functional.unfold(inputs[0], 3, padding=1).transpose(1, 2).flatten(0, 1)
        patches = functional.pad(patches[torch.randperm(len(patches))[:3000]], (0, 1), value=1)
        sums.append((patches.T @ patches).double() / len(patches))

    hook = block.conv2.register_forward_pre_hook(measure)
    for pictures in batches:
        network(pictures)
    hook.remove()
    covariance = torch.stack(sums).mean(0)
    return covariance + DAMPING * covariance.diag().mean() * torch.eye(len(covariance))


def _prune(block: Stage, covariance: Tensor) -> None:
    """Drops the channel that is missed least, and lets the others make up for it, until half are left."""
    weights, inverse = functional.pad(block.conv2.weight.flatten(1).double(), (0, 1)), covariance.inverse()
    gain = (block.bn2.weight / (block.bn2.running_var + block.bn2.eps).sqrt()).double()  # type: ignore[operator]
    kept = list(range(block.conv2.in_channels))

    def taps(channel: int) -> slice:
        return slice(channel * TAPS, (channel + 1) * TAPS)

    def harm(channel: int) -> float:
        own = weights[:, taps(channel)] * gain[:, None]
        return float((own @ inverse[taps(channel), taps(channel)].inverse() * own).sum())

    while len(kept) > block.conv2.in_channels // 2:
        kept.remove(dropped := min(kept, key=harm))
        stand_ins = inverse[taps(dropped), taps(dropped)].inverse() @ inverse[taps(dropped)]
        weights -= weights[:, taps(dropped)] @ stand_ins
        inverse -= inverse[:, taps(dropped)] @ stand_ins
    block.conv2.weight.data = weights[:, :-1].reshape(block.conv2.weight.shape)[:, kept].float()
    block.bn2.running_mean -= weights[:, -1].float()  # type: ignore[operator]
    for tensor in (block.conv1.weight, *block.bn1.state_dict(keep_vars=True).values()):
        tensor.data = tensor.data[kept] if tensor.ndim else tensor.data


@torch.no_grad()
def pruned(network: Detector, batches: list[Tensor]) -> Detector:
    network.eval()
    for block in [module for module in network.modules() if isinstance(module, Stage)]:
        _prune(block, _covariance(network, block, batches))
    narrow = Detector()
    narrow.load_state_dict(network.state_dict())
    return narrow
