"""Momentum with each matrix's step made orthogonal. Torch's own works in bfloat16, which is slow on a CPU."""

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM, _DECAY = 0.95, 0.1
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    def __init__(self, matrices: Sequence[Tensor], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix.grad))
            mean.lerp_(matrix.grad, 1 - _MOMENTUM)
            size = 0.2 * max(matrix.shape) ** 0.5  # that of a step of AdamW
            step = size * _orthogonal(matrix.grad.lerp(mean, _MOMENTUM))
            matrix.data -= group["lr"] * (step + _DECAY * matrix.data)


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    (a, b, c), matrix = _NEWTON_SCHULZ, matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = a * matrix + (b * square + c * square @ square) @ matrix
    return matrix
