"""One pass of gradient descent over prepared batches, with a warm-up and a linear decay."""

import logging
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TypeVar

import torch
from torch import Tensor, nn

WARM_UP = 0.05
REPORT_EVERY = 50  # batches

Batch = TypeVar("Batch")

log = logging.getLogger(__name__)


def descend(
    network: nn.Module,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    rate: float,
    *others: torch.optim.Optimizer,
) -> None:
    """AdamW takes every parameter that the other optimisers do not."""
    steps, taken = len(batches), {id(p) for each in others for p in each.param_groups[0]["params"]}
    rest = [each for each in network.parameters() if id(each) not in taken]
    optimisers = [torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True), *others]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            each, lambda step: min((step + 1) / steps / WARM_UP, (1 - step / steps) / (1 - WARM_UP))
        )
        for each in optimisers
    ]
    losses = []
    for done, batch in enumerate(batches, 1):
        loss = loss_of(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for each in (*optimisers, *schedules):
            each.step()
        network.zero_grad()
        losses.append(loss.item())
        if done % REPORT_EVERY == 0 or done == steps:
            log.info("Batch %d of %d: loss %.3f", done, steps, fmean(losses[-REPORT_EVERY:]))
