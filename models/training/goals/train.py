"""Trains the scorer on the described and the composed apps, and reports on the tenth of them that it leaves out."""

import json
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from ..paths import ROOT, WORK
from . import composed, described, examples
from .network import ANSWERS, Scorer
from .word_vectors import LENGTH

ROUNDS, NETWORKS, EPOCHS, BATCH = 3, 3, 3, 1024


@dataclass
class Rows:
    """One row for each control of each example."""

    numbers: Tensor
    texts: Tensor
    vectors: Tensor
    answers: Tensor
    example: Tensor
    has_next: Tensor
    is_held_out: Tensor

    def run(self, network: Scorer, rows: Tensor) -> tuple[Tensor, Tensor]:
        return network(self.numbers[rows], self.vectors[self.texts[rows]])


def _rows() -> Rows:
    apps, chance, folder = described.read_all(), random.Random(1), WORK / "scorer"
    rounds = [apps + composed.compose_all(chance) for _ in range(ROUNDS)]
    held_out = {app.name for app in rounds[0][4::10]}
    made = [example for each in rounds for example in examples.make(each, chance)]
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run("cargo build --release --quiet --workspace --example scorer_features".split(), cwd=ROOT, check=True)
    lines = "".join(json.dumps(example.line) + "\n" for example in made)
    subprocess.run([ROOT / "target/release/examples/scorer_features", folder], input=lines, text=True, check=True)
    counts = np.fromfile(folder / "counts", np.int32)
    kept = [example for example, count in zip(made, counts) if count]
    of_row = torch.arange(len(kept)).repeat_interleave(torch.tensor(counts[counts > 0]))
    print(f"{len(kept)} of {len(made)} screens have a goal that is one wish; {len(of_row)} rows")
    return Rows(
        torch.from_numpy(np.fromfile(folder / "numbers", np.float32)).view(len(of_row), -1),
        torch.from_numpy(np.fromfile(folder / "texts", np.int32)).view(-1, 7),
        torch.from_numpy(np.fromfile(folder / "vectors", np.float32)).view(-1, LENGTH),
        torch.tensor([answer for example in kept for answer in example.answers]),
        of_row,
        torch.tensor([example.has_next for example in kept])[of_row],
        torch.tensor([example.app in held_out for example in kept])[of_row],
    )


def _loss(steps: Tensor, effects: Tensor, answers: Tensor) -> Tensor:
    is_right = (answers[:, :1] >> torch.arange(ANSWERS)) % 2 == 1
    step_loss = steps.logsumexp(1) - steps.masked_fill(~is_right, -1e4).logsumexp(1)
    known = answers[:, 1:]
    effect_loss = nn.functional.binary_cross_entropy_with_logits(effects, known.clamp(0).float(), (known >= 0).float())
    return step_loss.mean() + effect_loss / 4


def _train(data: Rows, seed: int) -> Scorer:
    torch.manual_seed(seed)
    network, rows = Scorer(data.numbers.shape[1]), (~data.is_held_out).nonzero()[:, 0]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 6e-3, total_steps=EPOCHS * (len(rows) // BATCH + 1), pct_start=0.1
    )
    for _ in range(EPOCHS):
        for batch in rows[torch.randperm(len(rows))].split(BATCH):
            optimiser.zero_grad()
            _loss(*data.run(network, batch), data.answers[batch]).backward()
            optimiser.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def _report(data: Rows, networks: list[Scorer]) -> None:
    rows = data.is_held_out.nonzero()[:, 0]
    outputs, answers = [data.run(network, rows) for network in networks], data.answers[rows]
    chances = torch.stack([steps.softmax(1) for steps, _ in outputs]).mean(0)
    is_next = (answers[:, 0] % 2 == 0) & data.has_next[rows]
    by_cosine = data.numbers[rows, 11]
    for name, worth in (("word vectors' cosine", by_cosine), ("scorer", 1 - chances[:, 0])):
        ranks = []
        for part in torch.arange(len(rows)).split(data.example[rows].unique(return_counts=True)[1].tolist()):
            if is_next[part].any():
                rivals = part[:-1][answers[part[:-1], 0] != examples.ANY]
                ranks.append(int((worth[rivals] > worth[part][is_next[part]].max()).sum()))
        print(
            f"{name}: next control first {np.mean(np.array(ranks) < 1):.3f}, in three {np.mean(np.array(ranks) < 3):.3f}"
        )
    is_target, is_other = answers[:, 0] == examples.TARGET, answers[:, 0] & examples.TARGET == 0
    for least in (0.3, 0.5, 0.7, 0.9):
        right, wrong = ((chances[:, 2] >= least) & is_target).sum(), ((chances[:, 2] >= least) & is_other).sum()
        print(f"target at {least}: precision {right / (right + wrong):.3f}, recall {right / is_target.sum():.3f}")
    acts = torch.stack([effects[:, 0].sigmoid() for _, effects in outputs]).mean(0)[answers[:, 1] >= 0]
    does = answers[answers[:, 1] >= 0, 1] == 1
    print(
        f"under 0.3 to act at once: {(acts[does] < 0.3).float().mean():.3f} of those that do, {(acts[~does] < 0.3).float().mean():.3f} of the rest"
    )


def run(path: Path) -> None:
    data, networks = _rows(), []
    for seed in range(NETWORKS):
        networks.append(_train(data, seed))
        _report(data, networks)
    save_file({name: tensor.half() for name, tensor in nn.ModuleList(networks).state_dict().items()}, path)
