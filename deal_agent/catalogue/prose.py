"""Suggests rates from sentences, and from the notes beside a price. It sets aside what is no rate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from deal_agent.catalogue.basis import Band, Basis, basis_in, basis_under, figure_named
from deal_agent.catalogue.claims import CHARGES, SURE, Claim, claims_in, sentences_of, states_a_rule
from deal_agent.catalogue.meanings import kind_of, remark_in
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.stages import stages_in
from deal_agent.catalogue.sums import Notation, sums_in
from deal_agent.catalogue.vocabulary import content_words, naming_words, same_unit
from deal_agent.suggestions import Origin
from deal_agent.text.qualifiers import NOT_YET

_A_CLAUSE = re.compile(r"(?:,(?!\d)|[;(]) ?|\. (?=[A-Z])| [–—-] | (?=(?:for|with|and|when|if|is|on|to)\b)")
_A_UNIT = re.compile(r"^ ?an? (?=[a-z]+(?:\W*$| an? | per | each ))")  # as in "9 cents a page"
_A_PAYER = re.compile(r"(?:Each|Every) (?:new )?(\w+(?: \w+(?<!s)(?<!ly)(?= \w+s ))?) ")  # up to its verb
UNNAMED_FIGURE = "the agreed value"

_MAY_BE_A_COST = 0.2
_MAY_BE_REQUIRED = 0.25
_LONGEST_OPENING = 5  # words, as in "Pricing: the price is"


@dataclass(frozen=True)
class Aside:
    """A claim that waits until the items are known, such as a discount or a minimum order."""

    claim: Claim
    origin: Origin
    subject: str = ""
    """The name of the rate or the row that it follows."""
    is_in_its_row: bool = False
    is_a_rows_price: bool = False


@dataclass
class Prose:
    notation: Notation
    bare: bool
    """Its sums need no currency."""
    rates: list[Rate] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    said: list[tuple[Claim, Origin]] = field(default_factory=list)
    """Every claim of a sentence, since any may hold a term of sale."""
    _last: list[Rate] = field(default_factory=list)

    def read(self, origin: Origin, name: str = "") -> list[Rate]:
        """The sentence is the origin's words. `name` is that of the row that it fills."""
        lead = f"{name}: " if name else ""
        found: list[Rate] = []
        claims = claims_in(lead + _without_heading(origin), start=len(lead), bare=self.bare)
        may_be_ours = any(each.chance("internal") > _MAY_BE_A_COST for each in claims)
        for claim in claims:
            self.said.append((claim, origin))
            subject = found[-1] if found else self._subject_of(origin)
            is_a_rate = _is_a_rate(claim) and not may_be_ours
            if is_a_rate and (rate := self._rate(claim, origin, name * (not found), subject)):
                found.append(rate)
            elif claim.figure is None and subject and self._completes(claim, origin, subject):
                continue
            else:
                before = found or [each for each in self._last if each.origin.place == origin.place]
                quoted = origin.model_copy(update={"words": claim.text}) if name else origin
                self.asides.append(
                    Aside(
                        claim, quoted, name or (before[-1].name if before else ""), is_a_rows_price=bool(name)
                    )
                )
        self.rates += found
        self._last = found or self._last
        return found

    def annotate(self, rates: Sequence[Rate], notes: str) -> None:
        """A note is never printed, so that it gives no item a name."""
        parts = [part for sentence in sentences_of(notes) for part in sentence.split("; ")]
        for claim in (each for part in parts for each in claims_in(part, bare=self.bare)) if rates else ():
            first = rates[0]
            self.said += [(claim, first.origin)] * bool(claim.first("tax rate"))
            if claim.figure is None:
                for rate in rates:
                    rate.take_details(claim, self.notation)
                    rate.take_remark(claim)
            elif claim.chance("overage") > SURE and first.included and claim.figure.token.sum:
                extra = Rate(
                    "", *self.notation.read(claim.figure.token.sum), basis_of(claim, ""), first.origin
                )
                self.rates.append(_beyond(first, extra))
            else:
                self.asides.append(Aside(claim, first.origin, first.name, is_in_its_row=True))

    def _subject_of(self, origin: Origin) -> Rate | None:
        """The rate that the same fact gave, or the heading that it stands under."""
        last = self._last[-1] if self._last else None
        if last is None or last.origin.place != origin.place:
            return None
        is_a_step = last.band and last.band.step  # as after "First 20,000 pages"
        is_its_heading = _heading_of(origin) == last.origin.words.removesuffix(".")
        only_completes = (basis := basis_in(origin.words.rpartition(": ")[2])) and not basis.rest
        is_its_fact = origin.facts[0] in last.origin.facts if origin.facts else True
        return last if is_a_step or is_its_heading or only_completes or is_its_fact else None

    def _completes(self, claim: Claim, origin: Origin, subject: Rate) -> bool:
        """Takes a sentence that only says more about the price before it, as "Billed annually." does."""
        if remark_in(claim.words).is_("basis") and not subject.basis.period:
            for rate in (each for each in self._last if not kind_of(each.name).is_("fee")):
                rate.basis = rate.basis.otherwise(basis_in(claim.words))
            return False
        is_a_term = (
            remark_in(claim.words).is_("exception")
            or claim.first("minimum", "length")
            or claim.first("payment")
        )
        is_for_the_order = claim.first("minimum", "sum") and not subject.basis.unit
        if is_a_term or is_for_the_order or any(each.token.type == "tax" for each in claim.details):
            return False
        if remark_in(claim.words).is_("required", "sometimes", "optional") and claim.said("name"):
            return False
        subject.take_details(claim, self.notation)
        subject.take_remark(claim)
        facts = dict.fromkeys((*subject.origin.facts, *origin.facts))
        subject.origin = subject.origin.model_copy(update={"facts": tuple(facts)})
        return not stages_in(claim.words)

    def _rate(self, claim: Claim, origin: Origin, given: str, earlier: Rate | None) -> Rate | None:
        """None where nobody could tell what they were charged for."""
        said = given or claim.said("name")
        rate = self._alone(claim, origin, said if given or naming_words(said) else "")
        if earlier is None:
            is_labelled = rate.band or len(claim.before.split()) <= _LONGEST_OPENING
            return rate if rate.name or (is_labelled and not (rate.need or rate.is_overage)) else None
        if earlier.included and rate.is_overage:
            return _beyond(earlier, rate)
        if not rate.name or (earlier.band and earlier.band.step and rate.basis.unit == earlier.basis.unit):
            return _continued(earlier, rate, claim)
        if not rate.basis and claim.before.rstrip().endswith(said) and earlier.origin.words == origin.words:
            rate.basis = earlier.basis  # "A director is £950 a day, and a designer £700"
        return rate

    def _alone(self, claim: Claim, origin: Origin, said: str) -> Rate:
        assert claim.figure
        name, found = said[:1].upper() + said[1:], claim.figure.token.sum
        if found:
            rate = Rate(name, *self.notation.read(found), basis_of(claim, said), origin)
            rate.band = claim.band("count", self.notation)
        else:
            rate = self._percentage(claim, name, origin)
        rate.headings, rate.siblings = tuple((origin.place or "").split(" > ")), origin.place or ""
        rate.term = int(length.value) if (length := claim.first("threshold", "length")) else None
        rate.is_overage = claim.chance("overage") > 0.5 or kind_of(name).is_("overage")
        rate.take_name()
        rate.take_details(claim, self.notation)
        if not (rate.basis.period or sums_in(origin.place or "") or ", row " in rate.siblings):
            rate.take_usual(basis_under(_heading_of(origin)))
        if claim.chance("required") > _MAY_BE_REQUIRED and not rate.need:
            is_sure = claim.chance("required") > SURE and not _describes_another(claim, said)
            rate.need = "required" if is_sure else "sometimes"
            rate.only_with = claim.said("scope")
        elif any(remark_in(each).chance("optional") > SURE for each in (claim.before, claim.after)):
            rate.need = rate.need or "optional"
        rate.take_headings()
        for words in re.split(r"[,;] |\(", claim.after)[1:]:
            if naming_words(words) and states_a_rule(claims_in(words)[0], SURE):
                rate.doubt(words.rstrip(")."))
        if claim.chance("guide") > 1 - SURE or rate.is_a_range(claim.after):
            rate.doubts.append("The list gives only a guide price.")
        return rate

    def _percentage(self, claim: Claim, name: str, origin: Origin) -> Rate:
        assert claim.figure
        # A yearly salary is a figure, and no period for which the fee is charged.
        period = basis_in(claim.words).period
        is_stated = period != "year" or not basis_in(claim.words).is_implied
        figure = figure_in(claim)
        if figure == UNNAMED_FIGURE:
            figure = figure_named(each.text for each, _ in reversed(self.said)) or figure
        basis = Basis(period if is_stated else None, figure)
        rate = Rate(name, claim.figure.token.value / 100, self.notation.currency(None), basis, origin)
        rate.is_a_percentage, rate.band = True, claim.band("sum", self.notation)
        return rate


def _heading_of(origin: Origin) -> str:
    return (origin.place or "").rpartition(" > ")[2]


def _without_heading(origin: Origin) -> str:
    """A fact repeats its heading, which would only mislead where the line names its own price."""
    line = origin.words.removeprefix(f"{_heading_of(origin)}: ")
    return line if line[:1].isalpha() and sums_in(line) else origin.words


def _is_a_rate(claim: Claim) -> bool:
    if claim.figure is None or NOT_YET.search(claim.text):
        return False
    if not claim.figure.token.sum:
        return claim.chance("of theirs") > 0.5
    # A label and a sum make a line of a list, and one that nobody asks for is never charged.
    is_listed = claim.before.rstrip().endswith((":", "-", "–", "—"))
    return claim.chance(*CHARGES, "penalty") > 0.5 if is_listed else claim.chance(*CHARGES) > SURE


def _describes_another(claim: Claim, name: str) -> bool:
    """Whether the sum belongs to a noun that is not the name, as in "covers theft with a $500 excess"."""
    noun = naming_words(basis_in(_A_CLAUSE.split(claim.after)[0]).rest)
    return bool(noun and claim.before.split()[-1:] in (["a"], ["an"]) and not noun & naming_words(name))


def basis_of(claim: Claim, name: str) -> Basis:
    """From the words that follow the sum, then from later ones that say nothing else, then from before it."""
    first, *later = _A_CLAUSE.split(claim.after.replace(name, "", 1) if name else claim.after)
    basis = basis_in(_A_UNIT.sub("per ", first))
    for words in later:
        stated = basis_in(words.removeprefix("for ").removeprefix("is "))
        basis = basis.otherwise(stated) if not stated.rest else basis
    earlier = basis_in(claim.before.replace(name, ",") if name else claim.before)
    is_a_unit = earlier.unit in ("day", "hour") or f"per {earlier.unit}" in claim.before.lower()
    payer = claim.chance("required") > SURE and _A_PAYER.match(claim.before)
    return basis.otherwise(Basis(earlier.period, earlier.unit if is_a_unit else None)).otherwise(
        basis_in(f"per {payer[1]}") if payer else Basis()
    )


def figure_in(claim: Claim) -> str:
    """The buyer's own figure that a percentage is of, as in "ad spend"."""
    words = basis_in(claim.said("scope")).rest.split()
    return " ".join(word for word in words if content_words(word)) or UNNAMED_FIGURE


def _beyond(plan: Rate, extra: Rate) -> Rate:
    """The price of what a plan's allowance does not cover."""
    assert plan.included
    variant = extra.name.lower() or f"extra {plan.included[1]}"
    return replace(extra, name=plan.name, variant=variant, is_beside_its_row=True, is_overage=True, need=None)


def _continued(earlier: Rate, rate: Rate, claim: Claim) -> Rate:
    """A later sum with no name of its own is a tier, another contract's price, or a charge on top."""
    rate.name, rate.headings, rate.is_overage = earlier.name, earlier.headings, False
    if earlier.band and earlier.band.step and not rate.band:  # "the first 100, and $4 after that"
        rate.band, rate.is_graduated = Band(), True
    if rate.band or rate.term is not None:
        rate.basis = rate.basis.otherwise(earlier.basis)
        earlier.term = earlier.term or (0 if rate.term is not None else None)
    elif rate.basis.unit and not same_unit(rate.basis.unit, earlier.basis.unit or ""):
        rate.is_beside_its_row, rate.variant = True, f"per {rate.basis.unit}"
        rate.basis = rate.basis.otherwise(Basis(earlier.basis.period))
        rate.need = "required" if earlier.basis.unit else None  # else the first sum is its base fee
    elif {rate.basis.period, earlier.basis.period} == {"month", "year"}:
        rate.basis = rate.basis.otherwise(earlier.basis)
    else:
        rate.doubt(claim.words)
    return rate
