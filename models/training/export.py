"""Writes the trained networks as ONNX files, quantised to 8 bits."""

import itertools
import random
import warnings
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime import quantization
from torch import Tensor, nn

from . import ink, loop, screens
from .blocked import Blocked, in_blocks
from .detector import samples
from .detector.network import Detector
from .disabled.network import COLUMNS, ROWS, DisabledJudge
from .icons import vocabulary
from .icons.network import IconNamer
from .icons.train import examples
from .libraries import generate as libraries
from .marks import samples as marks
from .marks.network import MarkFinder
from .paths import WORK
from .reader.network import SYMBOLS, Reader
from .reader.render import synthetic_line
from .sites import generate as sites
from .synthetic import generate as synthetic

Array = NDArray[np.generic]


class Wrapped(nn.Module):
    """Gives a network the input and output layout that the product wants."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        if isinstance(network, Detector):
            network.conv1 = Blocked(network.conv1)

    def forward(self, x: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        if isinstance(self.network, Detector):
            return self.network.forward(in_blocks(x).float())
        if isinstance(self.network, MarkFinder):
            return self.network.forward(x.permute(0, 3, 1, 2).float())
        logits: Tensor = self.network(x)
        return (logits[:, :, 0].transpose(1, 2) if isinstance(self.network, Reader) else logits).softmax(-1)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, inputs: Iterable[Array]) -> None:
        self.inputs = iter(inputs)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": pixels} for pixels in self.inputs), None)


def _write(name: str, network: nn.Module, inputs: list[Array], axes: list[int], folder: Path, **metadata: str) -> None:
    loop.load_trained(name, network)
    plain, prepared, final = WORK / f"{name}-float.onnx", WORK / f"{name}-prepared.onnx", folder / f"{name}.onnx"
    outputs = {"detector": ["coarse", "fine"], "marks": ["map"]}.get(name, ["chances"])
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Wrapped(network).eval(), (torch.from_numpy(inputs[0]),), plain, dynamo=False, opset_version=17,
            input_names=["pixels"], output_names=outputs, dynamic_axes={"pixels": {axis: f"axis{axis}" for axis in axes}},
        )  # fmt: skip
    quantization.quant_pre_process(plain, prepared, skip_symbolic_shape=True)
    # The heads stay in floating point, since their precision shows in the answer. The attention is quantised below.
    nodes = onnx.load(prepared).graph.node
    delicate = [
        n.name
        for n in nodes
        if any(
            part in n.name
            for part in ("/coarse/", "/place/", "/fine/", "/classes/", "whole.1", "whole.2", "whole.3", "shapes.9")
        )
    ]
    # A cell's position grows with the screen, past any range that calibration has seen.
    slices = {output for node in nodes if node.op_type == "Slice" for output in node.output}
    delicate += [node.name for node in nodes if node.op_type == "Add" and slices & set(node.input)]
    # Seven-bit weights cannot overflow the 16-bit sums that processors without VNNI use.
    quantization.quantize_static(
        prepared, final, Calibration(inputs), quant_format=quantization.QuantFormat.QDQ, per_channel=True, reduce_range=True,
        activation_type=quantization.QuantType.QUInt8, weight_type=quantization.QuantType.QInt8, nodes_to_exclude=delicate,
        op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool", "Resize"], extra_options={"CalibMovingAverage": True},
    )  # fmt: skip
    # The attention's inputs vary too much for one range, so each run measures its own.
    if name == "detector":
        quantization.quantize_dynamic(final, final, ["MatMul"], per_channel=True, reduce_range=True)
    model = onnx.load(final)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, final)
    print(f"{final.name}: {final.stat().st_size / 1e6:.1f} MB")


def _write_judge(folder: Path) -> None:
    """It is so small that it stays in floating point."""
    loop.load_trained("disabled", judge := DisabledJudge())
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            judge, (torch.zeros(2, ROWS, COLUMNS, 3, dtype=torch.uint8),), folder / "disabled.onnx", dynamo=False,
            opset_version=17, input_names=["pixels"], output_names=["logits"], dynamic_axes={"pixels": {0: "controls"}},
        )  # fmt: skip


def _screens() -> list[Array]:
    chosen = [screen.image for screen in random.sample(screens.for_training(), 16)]
    for rendered in (synthetic, libraries, sites):
        chosen += random.sample(sorted(rendered.FOLDER.glob("*.jpg")), 6)
    pictures = [np.asarray(cv2.imread(str(path)))[..., ::-1] for path in chosen]
    return [
        cv2.resize(p, samples.input_size(p.shape[1], p.shape[0]), interpolation=cv2.INTER_AREA)[None] for p in pictures
    ]


def run(folder: Path) -> None:
    """Writes each network that has a checkpoint."""
    names = [name for name in ("detector", "marks", "reader", "icons") if loop.checkpoint_path(name).exists()]
    random.seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    if "detector" in names:
        _write("detector", Detector(), _screens(), [1, 2], folder, layout="2")
    if "marks" in names:
        patches: list[Array] = [pictures for pictures, _ in itertools.islice(marks.batches(), 12)]
        _write("marks", MarkFinder(), patches, [0, 1, 2], folder)
    if loop.checkpoint_path("disabled").exists():
        _write_judge(folder)
    if "reader" in names:
        lines = [ink.normalise(synthetic_line()[0]) for _ in range(400)]
        strips: list[Array] = [np.hstack(lines[start : start + 20])[None, None] for start in range(0, 400, 20)]
        _write("reader", Reader(), strips, [3], folder, symbols=SYMBOLS)
    if "icons" in names:
        crops = (ink.normalise(crop)[None] for crop, _ in examples())
        batches: list[Array] = [np.stack([next(crops) for _ in range(64)]) for _ in range(10)]
        _write("icons", IconNamer(), batches, [0], folder, names="|".join(vocabulary.names()))
