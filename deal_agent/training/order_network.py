"""The network that reads a call once for each item, and lets the items see what the others made of it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from deal_agent.reader.orders.candidates import OF_A_WORD, OF_AN_ITEM, OF_THE_ORDER, USES
from deal_agent.reader.orders.features import Features

WIDTH, WORD_WIDTH, DROPOUT = 64, 32, 0.2


class OrderNetwork(nn.Module):  # type: ignore[misc]
    """The first axis of every input is for deals, which have as many items as one another."""

    def __init__(self, tokens: int, sample: Features) -> None:
        super().__init__()
        self.tokens = nn.Embedding(tokens + 1, WORD_WIDTH)
        nn.init.normal_(self.tokens.weight, std=0.2)
        self.meanings = nn.Linear(sample.meanings.shape[-1], WORD_WIDTH)
        self.speech = _recurrent(WORD_WIDTH + sample.words.shape[-1])
        self.from_speech = nn.Linear(WIDTH + sample.words.shape[-1], WIDTH)
        self.from_items = nn.Linear(sample.items.shape[-1], WIDTH)
        self.from_matches = nn.Linear(sample.matches.shape[-1], WIDTH)
        self.alone, self.together = _recurrent(WIDTH), _recurrent(WIDTH)
        self.from_the_rest = nn.Linear(WIDTH, WIDTH)
        self.drop = nn.Dropout(DROPOUT)
        self.uses = _head(2 * WIDTH, len(USES))
        self.item = _head(4 * WIDTH, WIDTH)
        self.of_an_item = _head(2 * WIDTH, len(OF_AN_ITEM))
        self.of_a_word = _head(2 * WIDTH, len(OF_A_WORD))
        self.of_the_order = _head(2 * WIDTH, len(OF_THE_ORDER))

    def forward(
        self, tokens: Tensor, meanings: Tensor, words: Tensor, items: Tensor, matches: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        said = self.drop(self.tokens(tokens) + self.meanings(4 * meanings))
        speech = self.drop(self.speech(torch.cat([said, words], -1))[0])
        listed = self.from_items(items)
        spoken = self.from_speech(torch.cat([speech, words], -1))
        states = (spoken[:, None] + listed[:, :, None] + self.from_matches(matches)).relu()
        states = states + _each_apart(self.alone, states)
        states = states + _each_apart(self.together, states + self.from_the_rest(states.amax(1, True)))
        uses = self.uses(_beside_the_rest(states))
        named_and_counted = (uses[..., :2].softmax(2).transpose(2, 3) @ states).flatten(2)
        item = self.item(self.drop(torch.cat([named_and_counted, states.amax(2), listed], -1)))
        word = torch.cat([states.amax(1), speech], -1)
        return (
            uses,
            self.of_an_item(_beside_the_rest(item)),
            self.of_a_word(word),
            self.of_the_order(word.amax(1)),
        )


class Committee(nn.Module):  # type: ignore[misc]
    """Several networks on one deal. Where they differ, the mean of their chances is in doubt."""

    def __init__(self, members: Sequence[OrderNetwork]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *features: Tensor) -> tuple[Tensor, ...]:
        outputs = (member(*(each[None] for each in features)) for member in self.members)
        return tuple(torch.cat(each) for each in zip(*outputs, strict=True))


def _beside_the_rest(states: Tensor) -> Tensor:
    """Each item's state, and how far it falls short of the greatest among the items."""
    return torch.cat([states, states.amax(1, True) - states], -1)


def _head(given: int, wanted: int) -> nn.Module:
    return nn.Sequential(nn.Linear(given, WIDTH), nn.ReLU(), nn.Linear(WIDTH, wanted))


def _recurrent(given: int) -> nn.LSTM:
    return nn.LSTM(given, WIDTH // 2, batch_first=True, bidirectional=True)


def _each_apart(layer: nn.LSTM, states: Tensor) -> Tensor:
    return layer(states.flatten(0, 1))[0].reshape_as(states)
