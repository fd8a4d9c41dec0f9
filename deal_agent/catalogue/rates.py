"""One price as a cell or a sentence gives it, before the tiers of an item are put together."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from deal_agent.catalogue.basis import Band, Basis, basis_in, holding, tidied
from deal_agent.catalogue.claims import PLAINLY, SURE, Claim, claims_in, states_a_rule
from deal_agent.catalogue.meanings import kind_of, remark_in, timing_of
from deal_agent.catalogue.sums import Notation
from deal_agent.catalogue.vocabulary import naming_words, same_unit, singular
from deal_agent.suggestions import Author, Origin

Need = Literal["required", "sometimes", "optional"]

_DEEPEST_CUT = Decimal("0.6")
_AN_ASIDE = re.compile(r" ?\((?P<inside>[^()]+)\)|(?:,| [–-]|(?= per )) (?P<last>[^,()]+)$")


@dataclass
class Rate:
    name: str
    amount: Decimal | None
    currency: str
    basis: Basis
    origin: Origin
    by: Author = "rules"
    band: Band | None = None
    only_for: Band | None = None
    """The quantities that its name gives, where its row was not made a tier."""
    term: int | None = None
    is_graduated: bool = False
    is_a_percentage: bool = False
    """Of the buyer's own figure, which is the basis's unit."""
    variant: str | None = None
    code: str | None = None
    headings: tuple[str, ...] = ()
    """What the list files it under."""
    siblings: str = ""
    """The same for the rates that stand side by side, in one table or under one heading."""
    need: Need | None = None
    only_with: str = ""
    """The words for the items that make it required."""
    is_beside_its_row: bool = False
    """It is charged on top of the row's main price, as a connection fee is."""
    is_overage: bool = False
    is_due_at_the_end: bool = False
    may_be_net: bool = False
    """A note may mean that no discount is given on it."""
    min_quantity: Decimal = Decimal(0)
    min_charge: Decimal = Decimal(0)
    min_term: int = 0
    included: tuple[Decimal, str] | None = None
    doubts: list[str] = field(default_factory=list)
    """Why a total that holds it cannot be called complete."""

    def doubt(self, words: str) -> None:
        self.doubts.append(f'"{tidied(words)}" may change its price.')

    @staticmethod
    def is_a_range(after: str) -> bool:
        """Whether the words after its sum give a higher one."""
        return bool(re.match(r" ?(?:[-–]|to) ?\W?\d", after))

    def take_name(self) -> None:
        """ "Energy audit, per building (required)" is a name, a basis and a need."""
        self.name, asides = parted(self.name)
        if self.is_beside_its_row:  # the name is its row's, and so is whatever that says
            return
        for words in asides:
            self.take_remark(claims_in(words)[0])
        implied = basis_in(self.name)
        timed = Basis(
            implied.period, implied.unit if implied.unit in ("day", "hour") else None, is_implied=True
        )
        held = holding(self.name)
        self.basis = self.basis.otherwise(timed).otherwise(held)
        if held.holds and not self.basis.holds:
            self.basis = replace(self.basis, holds=held.holds, holds_unit=held.holds_unit)

    def take_usual(self, usual: Basis) -> None:
        """What its table or its heading says of prices in general, unless it is plainly of another kind."""
        is_apart = self.basis.period == "once" or (kind_of(self.name).is_("fee") and not self.basis.period)
        if not is_apart and same_unit(self.basis.unit or "unit", usual.unit or "unit"):
            self.basis = self.basis.otherwise(usual)

    def take_headings(self) -> None:
        if not self.need and any(remark_in(each).chance("required") > PLAINLY for each in self.headings):
            self.need = "required"

    def take_remark(self, claim: Claim) -> None:
        """From words with no sum in them: who pays it, what it is for, and how its tiers work."""
        for part in re.split(r"[,;] | [–-] ", claim.words):
            basis = basis_in(part)
            is_a_basis = not naming_words(basis.rest) or part.lower().startswith(("per ", "one-", "once"))
            self.basis = self.basis.otherwise(basis if is_a_basis else holding(part))
        remark = remark_in(claim.words)
        self.is_graduated |= remark.is_("graduated")
        self.may_be_net |= remark.chance("exception") > 1 - SURE
        self.is_due_at_the_end |= timing_of(claim.words).chance("end") > PLAINLY
        if remark.is_("optional"):
            self.need = "optional"
        elif remark.chance("required", "sometimes") > SURE and self.need != "optional":
            self.need = "required" if remark.chance("required") > SURE else "sometimes"
            self.only_with = claim.said("scope")
        elif states_a_rule(claim):
            self.doubt(claim.words)

    def take_details(self, claim: Claim, notation: Notation) -> None:
        """Its minimums, its allowance and its pack. Any other figure that matters is a doubt."""
        for figure in claim.details:
            token, meaning = figure.token, figure.means
            noun = singular(claim.noun_after(token).lower())
            is_its_unit = not noun or not self.basis.unit or same_unit(noun, self.basis.unit)
            if meaning == "minimum" and token.sum:
                self.min_charge = notation.amount(token.sum, self.currency)
                if basis_in(claim.text[token.end : claim.end]).period not in (None, self.basis.period):
                    self.doubt(claim.words)
            elif meaning == "minimum" and token.type == "length":
                self.min_term = int(token.value)
            elif meaning == "minimum" and is_its_unit:
                self.min_quantity = token.value
            elif meaning == "allowance" and noun:
                self.included = self.included or (token.value, noun)
            elif meaning == "holds":
                held = replace(self.basis, holds=self.basis.holds or token.value or None)
                self.basis = held if self.basis.pack == 1 else self.basis
            elif meaning in ("minimum", "rule") or (meaning == "threshold" and token.sum and not self.band):
                self.doubt(claim.after if token.text in claim.after else claim.words)
            elif meaning == "nothing" and token.type == "count" and not noun and self._is_near(token.value):
                self.doubt(claim.words)

    def _is_near(self, number: Decimal) -> bool:
        """Whether it could be a lower price that lacks its currency, as in "10+ at 270"."""
        return self.amount is not None and number > 10 and self.amount * _DEEPEST_CUT < number < self.amount


def parted(label: str) -> tuple[str, list[str]]:
    """A name without what only says how it is charged, and those asides."""
    asides = []
    for found in reversed(list(_AN_ASIDE.finditer(label))):
        words = found["inside"] or found["last"]
        is_a_remark = remark_in(words).chance("required", "sometimes", "optional", "graduated") > PLAINLY
        if found.start() and (is_a_remark or ((basis := basis_in(words)) and not basis.rest)):
            label = tidied(label[: found.start()] + label[found.end() :])
            asides.append(words)
    return label, asides
