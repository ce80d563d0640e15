"""The scorer. `models/src/scorer.rs` runs the same layers."""

import torch
from torch import Tensor, nn

from .word_vectors import LENGTH

ROLES, ANSWERS = 11, 5


class Scorer(nn.Module):
    def __init__(self, numbers: int):
        super().__init__()
        self.goal, self.control, self.place = (
            nn.Linear(3 * LENGTH, 48),
            nn.Linear(3 * LENGTH, 48),
            nn.Linear(LENGTH, 16),
        )
        self.first, self.second = nn.Linear(numbers + 3 * 48 + 16 + LENGTH, 96), nn.Linear(96, 48)
        self.step = nn.Linear(48, ANSWERS)
        self.effect_first, self.effect = nn.Linear(ROLES + 3 * LENGTH, 32), nn.Linear(32, 2)

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        return nn.functional.dropout(values, share, self.training)

    def forward(self, numbers: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Takes each row's role and features, and its seven vectors. Gives the logits of its answer and its effects."""
        shared = vectors[:, 2] * vectors[:, 3] * LENGTH**0.5
        if self.training:
            # Real goals hold words that have no vector, so the spelling features must be able to stand alone.
            kept = (torch.rand(len(vectors), 1) > 0.1).float()
            vectors, shared = vectors * (torch.rand(len(vectors), 7, 1) > 0.1), shared * kept
        goal = self.goal(vectors[:, :3].flatten(1)).tanh()
        control, place = self.control(vectors[:, 3:6].flatten(1)).tanh(), self.place(vectors[:, 6]).tanh()
        learned = self._dropped(torch.cat([goal, control, place, goal * control, shared], 1), 0.25)
        hidden = self.second(self._dropped(self.first(torch.cat([numbers, learned], 1)).relu(), 0.1)).relu()
        effect = self.effect_first(
            torch.cat([numbers[:, :ROLES], self._dropped(vectors[:, 3:6].flatten(1), 0.4)], 1)
        ).relu()
        return self.step(hidden), self.effect(self._dropped(effect, 0.2))
