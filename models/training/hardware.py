"""Where training runs: on a CUDA GPU when PyTorch has one, and otherwise on the processor."""

import os
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

HAS_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if HAS_GPU else "cpu")
Batch = dict[str, Tensor]
torch.backends.cudnn.benchmark = True


@cache
def has_bfloat() -> bool:
    return HAS_GPU or "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def quickest_layout() -> torch.memory_format:
    """With AVX-512 a step with channels last takes a quarter less time, and without it half as long again."""
    is_wide = HAS_GPU or torch.backends.cpu.get_cpu_capability() == "AVX512"
    return torch.channels_last if is_wide else torch.contiguous_format


def seconds() -> float:
    """The clock for a run's length. Processor time leaves out what other programs take."""
    return time.monotonic() if HAS_GPU else time.process_time()


class _Endless(IterableDataset[Batch]):
    def __init__(self, source: Callable[[], Iterator[Batch]]) -> None:
        self.source = source

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(0)
        return self.source()


def on_device(batch: Batch) -> Batch:
    return {key: value.to(DEVICE, non_blocking=True) for key, value in batch.items()}


def fed(source: Callable[[], Iterator[Batch]]) -> Iterator[Batch]:
    """The source's batches. One process cannot make them as fast as a GPU takes them."""
    if not HAS_GPU:
        return source()
    workers = max(1, (os.cpu_count() or 1) - 2)
    loader = DataLoader(_Endless(source), batch_size=None, num_workers=workers, pin_memory=True, in_order=False)
    return map(on_device, loader)
