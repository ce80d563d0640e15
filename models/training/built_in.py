"""Reads a built-in network back from its ONNX file, so that training can go on from it without a checkpoint."""

import itertools

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from .blocked import plain_weights
from .paths import WEIGHTS

# The size of a trained weight before a batch norm, which decides how far a step of the optimiser moves it.
USUAL_WEIGHT = 0.07


def _module_name(node: str) -> str:
    """The exporter calls `layer1.0.conv1` `/layer1/layer1.0/conv1/Conv`."""
    path: list[str] = []
    for part in node.split("/")[1:-1]:
        path = [*path[:-1], part] if path and part.startswith(f"{path[-1]}.") else [*path, part]
    return ".".join(path).removeprefix("network.")


def _weights(model: str) -> dict[str, Tensor]:
    graph = onnx.load(WEIGHTS / f"{model}.onnx").graph
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            levels, step, zero = (stored[name].float() for name in node.input)
            per_channel = (-1, *[1] * (levels.ndim - 1))
            stored[node.output[0]] = (levels - zero.reshape(per_channel)) * step.reshape(per_channel)
    weights = {name.removeprefix("network."): value for name, value in stored.items()}
    for node in graph.node:
        name = _module_name(node.name)
        if node.op_type == "Conv":
            weights[f"{name}.weight"], weights[f"{name}.bias"] = (stored[each] for each in node.input[1:])
            if weights[f"{name}.weight"].shape[1] == 12:
                weights[f"{name}.weight"] = plain_weights(weights[f"{name}.weight"])
        elif node.op_type == "MatMulInteger":
            levels = node.input[1]
            weights[f"{name}.weight"] = (stored[levels] * stored[levels.replace("_quantized", "_scale")]).T
    return weights


def _unfold(layer: nn.Conv2d, norm: nn.BatchNorm2d, bias: Tensor) -> None:
    """The file has each batch norm folded into its convolution. This parts them again, at the next forward pass."""
    gain = layer.weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / USUAL_WEIGHT
    layer.weight.div_(gain[:, None, None, None])

    def measure(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        scale, shift = gain * (variance + norm.eps).sqrt(), gain * mean + bias
        measured = {"running_mean": mean, "running_var": variance, "weight": scale, "bias": shift}
        norm.load_state_dict(measured, strict=False)
        hook.remove()

    hook = norm.register_forward_pre_hook(measure)


@torch.no_grad()
def load(model: str, network: nn.Module, typical_pictures: Tensor) -> None:
    """A layer with more outputs than the file's, as for new shapes, keeps its own rows for them before the last."""
    weights = _weights(model)
    for name, own in network.state_dict().items():
        if name in weights and len(known := weights[name]) < len(own):
            weights[name] = torch.cat([known[:-1], own[len(known) - 1 : -1], known[-1:]])
    network.load_state_dict(weights, strict=False)
    for name, module in network.named_modules():
        for (first, layer), (_, norm) in itertools.pairwise(module.named_children()):
            if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                _unfold(layer, norm, weights[f"{name}.{first}.bias".lstrip(".")])
    network.eval()(typical_pictures)
