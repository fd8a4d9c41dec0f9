"""Which items are being bought, and which may be."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from deal_agent.catalogue.vocabulary import counts_alike
from deal_agent.pricing.suggest.hearing import SURE, Hearing, Listed
from deal_agent.pricing.suggest.second_looks import may_be_the_main_item, refusal_of
from deal_agent.reader.orders.speech import stems_in
from deal_agent.terms.model import Quantity

_FAINT = 0.1  # The chance that is worth asking about in long calls, where such items make one question.


@dataclass
class Basket:
    hearing: Hearing
    chosen: Collection[str]
    """The ids of the lines that a person put in."""
    removed: Collection[str]
    sold: list[Listed] = field(init=False)
    doubtful: list[Listed] = field(init=False)
    """Those of them that may not be wanted."""
    possible: list[Listed] = field(init=False)
    """Not sold, though they may be wanted; the likeliest first."""
    plans: list[Listed] = field(init=False)
    """Those to choose among, where one seems to be wanted and none is sold."""
    main: list[Listed] = field(init=False)
    """Not sold, though one of them may be the very thing that the lines are counted in."""
    customary: list[Listed] = field(init=False)
    """Not sold and not spoken of, though the list may mean every deal to pay them."""

    def __post_init__(self) -> None:
        items = self.hearing.items
        open_ = [each for each in items if each.id not in (*self.chosen, *self.removed)]
        open_.sort(key=lambda each: -self._chance(each))
        required = [each for each in open_ if each.item.role == "required"]
        self.sold, self.doubtful, self.possible = [each for each in items if each.id in self.chosen], [], []
        for item in (each for each in open_ if each not in required):
            self._weigh(item)
        for quantity in self.hearing.terms.quantities:
            self._place(quantity.value, [each for each in open_ if each not in required])
        if self.sold or self.chosen or self.possible or open_ == required:
            for item in sorted(required, key=lambda each: bool(each.item.goes_with)):
                self.sold += [item] * self._is_due(item)
        self.sold.sort(key=items.index)
        self.plans = self._plans_among(open_)
        self.customary = [each for each in open_ if self._is_unspoken(each) and self._is_due(each)]
        asked = (*self.sold, *self.plans, *self.customary)
        self.main = [each for each in open_ if each not in asked and self._may_be_main(each)]
        self.possible = [each for each in self.possible if each not in (*asked, *self.main)]

    @property
    def _has_own_lines(self) -> bool:
        return not {*self.chosen} <= {each.id for each in self.sold}

    def _chance(self, item: Listed) -> float:
        return self.hearing.of(item).sold

    def _weigh(self, item: Listed) -> None:
        chance, rivals = self._chance(item), self._rivals(item)
        if any(each.id in self.chosen for each in rivals) and not self._is_for_others(item, rivals):
            return
        if chance >= 0.5 and (not rivals or self._is_for_others(item, rivals)):
            self.sold.append(item)
            is_sure = chance >= SURE or self._is_all_there_is(item)
            is_sure &= not (self._is_only_a_concern(item) or refusal_of(self.hearing, item))
            self.doubtful += [item] * (not is_sure)
        elif chance > (_FAINT if self.hearing.is_long else 1 - SURE):
            self.possible.append(item)

    def _is_all_there_is(self, item: Listed) -> bool:
        """Nothing else on the list could be what they counted."""
        others = (each for each in self.hearing.items if each is not item and each.item.role != "required")
        counted = (each.value.unit for each in self.hearing.terms.quantities)
        is_counted = any(counts_alike(each, item.unit) for each in counted)
        return not any(not is_counted or counts_alike(each.unit, item.unit) for each in others)

    def _is_only_a_concern(self, item: Listed) -> bool:
        """It came up in an objection, with no number: a need for an audit log is not yet an order for one."""
        heard = self.hearing.of(item)
        said = self.hearing.evidence(heard.place)
        concerns = (each.span for each in self.hearing.state.observed("objection"))
        return bool(said and not heard.quantities[0].place and any(map(said.span.overlap, concerns)))

    def _place(self, quantity: Quantity, open_: Sequence[Listed]) -> None:
        """The deal's terms hold "120 seats". In long calls, nobody may ever name what is sold by the seat."""
        counted = [each for each in self.hearing.items if counts_alike(each.unit, quantity.unit)]
        is_placed = any(e in self.sold and e.item.role != "required" for e in counted)
        is_placed |= any(self.hearing.of(e).quantities[0].value == quantity.amount for e in self.sold)
        left = [each for each in open_ if each in counted and not self._rivals(each)]
        if is_placed or self._has_own_lines or not left:
            return
        if len(counted) == 1:
            self.sold += left
            self.doubtful += left * (len(open_) > 1 or self._chance(left[0]) <= 1 - SURE)
        self.possible = [each for each in dict.fromkeys([*self.possible, *left]) if each not in self.sold]

    def _may_be_main(self, item: Listed) -> bool:
        is_open = item.item.role in ("plan", "optional") and not self._rivals(item)
        is_heard = bool(self.hearing.sentences)
        return is_open and is_heard and may_be_the_main_item(self.hearing, item, self.sold, self.chosen)

    def _rivals(self, item: Listed) -> list[Listed]:
        plans = (each for each in self.sold if each.item.role == item.item.role == "plan")
        return [each for each in plans if each.item.group == item.item.group]

    def _is_for_others(self, plan: Listed, rivals: Collection[Listed]) -> bool:
        """Some people may be on one plan and some on another, if each was asked for with its own number."""
        numbers = [self.hearing.of(each).quantities[0].value for each in (plan, *rivals)]
        are_sure = all(self._chance(each) >= SURE for each in (plan, *rivals))
        return are_sure and len(set(numbers) - {None}) == len(numbers)

    def _is_due(self, fee: Listed) -> bool:
        return not fee.item.goes_with or any(each.id in fee.item.goes_with for each in self.sold)

    def _plans_among(self, open_: Collection[Listed]) -> list[Listed]:
        plans = [each for each in open_ if each.item.role == "plan" and not self._rivals(each)]
        is_empty = all(each.item.role == "required" for each in self.sold) and not self._has_own_lines
        is_wanted = sum(map(self._chance, plans)) > 1 - SURE or (
            len(plans) > 1 and any(each.recurs for each in self.sold)
        )
        has_none = all(each.item.role != "plan" for each in self.sold) and not self._has_own_lines
        return plans if has_none and (is_empty or is_wanted) else []

    def _is_unspoken(self, item: Listed) -> bool:
        if not (item.item.customary and self.sold) or item in self.sold:
            return False
        said = {word.stem for each in self.hearing.sentences for word in each.words}
        return not stems_in(item.item.name) <= said or item in self.possible
