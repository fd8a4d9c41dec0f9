"""Accounts for what is no rate: as an offer, a fee on other lines, a term of sale, or else as unread."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from deal_agent.catalogue.basis import basis_in, length_in
from deal_agent.catalogue.claims import HARMLESS, PLAINLY, SURE, Claim, Figure, claims_in, states_a_rule
from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.meanings import kind_of, remark_in, scope_of
from deal_agent.catalogue.model import Clause, Item, Offer, Share
from deal_agent.catalogue.prose import Aside
from deal_agent.catalogue.rates import parted
from deal_agent.catalogue.scopes import Coverage
from deal_agent.catalogue.sums import Notation
from deal_agent.catalogue.vocabulary import TAX, content_words, naming_words
from deal_agent.suggestions import Origin
from deal_agent.text.qualifiers import NOT_YET

_MAY_BE_REQUIRED = 0.3
_MAY_MATTER = 0.4
"""Outside a price list, a figure holds up a total only if its chance of being harmless is below this."""


def clauses_in(claim: Claim) -> Iterator[Clause]:
    """Those that hold for the whole list, wherever they are said."""
    for figure in claim.details:
        token, meaning = figure.token, figure.means
        taxes = [each.text for each in claim.tokens if each.type == "tax"] or ["Tax"]
        name = taxes[0] if taxes[0].isupper() else taxes[0].capitalize().removesuffix("es")
        if meaning in ("excluded", "included"):
            yield Clause(kind="tax excluded" if meaning == "excluded" else "tax included", name=name)
        elif meaning == "tax rate":
            yield Clause(kind="tax rate", amount=token.value, name=name)
        elif meaning == "payment" and (
            claim.noun_after(token) == "days" or "net" in claim.words.lower().split()
        ):
            yield Clause(kind="payment days", amount=token.value)
    if claim.figure and claim.chance("limit") > SURE:
        yield Clause(kind="largest discount", amount=claim.figure.token.value)


class TermReader:
    def __init__(self, collected: Collected, notation: Notation) -> None:
        self.collected, self.notation = collected, notation
        self._last_share: str | None = None
        """Its id, unless an offer has been read since."""

    def read(self, aside: Aside) -> None:
        claim = aside.claim
        if NOT_YET.search(claim.text):
            self.leave(aside, matters=False)
        elif claim.figure is None:
            self._read_minimums(aside)
            self._read_remark(aside)
        elif claim.chance("discount", "conditional") > 0.5 and claim.chance("limit", "internal") < 1 - SURE:
            self._read_offer(aside)
        elif claim.chance("uplift") > SURE:
            self.collected.add_clauses(
                [Clause(kind="yearly uplift", amount=claim.figure.token.value)], aside.origin
            )
        elif not (claim.figure.token.type == "percent" and self._read_share(aside)):
            is_among_prices = self.collected.is_among_prices(aside.origin)
            is_harmless = claim.chance(*HARMLESS) >= (SURE if is_among_prices else _MAY_MATTER)
            self.leave(
                aside, matters=not is_harmless or (aside.is_a_rows_price and claim.chance("nothing") > 0.5)
            )

    def leave(self, aside: Aside, *, matters: bool) -> None:
        """What is in a row bears on that row's items, and anything else on every total."""
        claim, collected = aside.claim, self.collected
        figure = claim.figure
        items: Sequence[str] = collected.rows.get(aside.subject, ()) if aside.is_in_its_row else ()
        items = items or (collected.names.named_in(claim.words) if collected.is_a_deals else ())
        is_money = bool(figure and figure.is_money)
        matters &= bool(is_money or items or collected.items)
        if matters or is_money:
            collected.add_unread(
                aside.origin,
                items=tuple(items) if matters else (),
                bears_on_all=matters and not items,
                is_no_charge=not matters and claim.chance("nothing") > SURE,
                why=f'"{claim.words}" may change its price.' if matters and aside.is_in_its_row else None,
            )

    def _read_offer(self, aside: Aside) -> None:
        claim, names = aside.claim, self.collected.names
        assert claim.figure
        percent, is_a_waiver = claim.figure.token.value, claim.figure.token.type == "free"
        length, spend = claim.first("threshold", "length"), claim.first("threshold", "sum")
        band = claim.band("count", self.notation)
        months, phrase = int(length.value) if length else 0, claim.said("scope") or _narrowed_to(claim)
        own = tuple(self.collected.rows.get(aside.subject, ())) if is_a_waiver or aside.is_in_its_row else ()
        if phrase:
            covered = names.coverage(phrase, names.usual_scope(months))
            covered = covered._replace(certain=()) if claim.runs_on("scope") else covered
        elif own:
            covered = Coverage("everything", own)
        else:
            is_unclear = is_a_waiver or aside.is_in_its_row or claim.may_say("scope")
            is_unclear |= names.tells_apart(claim.words.replace(band.unit or "", "") if band else claim.words)
            covered = Coverage(names.usual_scope(months), certain=() if is_unclear else None)
        is_checked = bool(months or spend or (band and band.low))
        waives_the_unknown = is_a_waiver and covered.certain == () and not covered.items
        if not percent or (waives_the_unknown and not (is_checked or self.collected.is_a_deals)):
            return None
        if percent > 100 or waives_the_unknown:
            return self.collected.add_unread(aside.origin, bears_on_all=True)
        is_granted = (is_checked or self.collected.is_a_deals) and claim.chance("discount") > SURE
        is_granted &= not _has_a_stray_figure(claim)
        offer = Offer(
            percent=percent,
            **covered._asdict(),
            scope_words=phrase,
            first_year_only=bool(content_words(claim.words) >= content_words("first year"))
            or "year one" in claim.words,
            min_term_months=months,
            min_quantity=(band.low if band else None) or Decimal(0),
            is_for_each_line=bool(band and phrase and scope_of(phrase).is_("each")),
            quantity_unit=band.unit if band else None,
            min_spend=self.notation.read(spend.sum)[0] if spend and spend.sum else Decimal(0),
            condition=None if is_granted else claim.words,
        )
        self.collected.add_offer(claim.words, offer, aside.origin)
        self._last_share = None
        return self._read_exceptions(aside)

    def _read_share(self, aside: Aside) -> bool:
        claim, names = aside.claim, self.collected.names
        assert claim.figure
        if claim.chance("price", "required") < SURE or aside.is_in_its_row or not names.items:
            return False
        name = parted(aside.subject if aside.is_a_rows_price else claim.said("name"))[0]
        if not naming_words(name) or length_in(name):  # a term earns a discount far more often than a fee
            return False
        phrase, least = claim.said("scope"), claim.first("minimum", "sum")
        covered = names.coverage(phrase)
        billed = basis_in(claim.after.replace(phrase, " ") if phrase else claim.after)
        of = names.ids_of(covered.scope, covered.items)
        share = Share(
            percent=claim.figure.token.value,
            of=of,
            certain=() if not phrase and claim.may_say("scope") else covered.certain,
            period=None if billed.is_implied or not (least or billed.period == "year") else billed.period,
            min_charge=self.notation.read(least.sum)[0] if least and least.sum else Decimal(0),
        )
        is_required = claim.chance("required") > claim.chance("price")
        item = Item(
            name=name[0].upper() + name[1:], role="required" if is_required else "optional", share=share
        )
        id_ = self._last_share = self.collected.add_item(item, aside.origin)
        self._read_exceptions(aside)
        self.collected.rows[aside.subject if aside.is_a_rows_price else name] = [id_]
        if max(claim.chance("required"), claim.chance("price")) < SURE:
            why = f"It is taken as {item.role}, but the list does not say so plainly."
            self.collected.add_unread(aside.origin, items=of, bears_on_all=not of, why=why)
        return True

    def _leave_out(self, phrase: str, origin: Origin) -> None:
        """From the last percentage that was read, and from the other offers if that is an offer."""
        collected, names = self.collected, self.collected.names
        meant = names.meant_by(phrase) if phrase else None
        spared = set(names.ids_of(*meant) if meant else ())
        unclear: dict[str, object] = {"certain": ()} if meant is None else {}
        if self._last_share and (share := collected.items[self._last_share].value.share):
            of = tuple(each for each in share.of or names.items if each not in spared) if spared else ()
            share = share.model_copy(update={"of": of or share.of, **unclear})
            return collected.change_item(self._last_share, origin, share=share)
        for place, offer in enumerate(each.value for each in collected.offers):
            covered = offer.items or names.ids_of(offer.scope, ()) or tuple(names.items)
            items = tuple(each for each in covered if each not in spared)
            if offer.percent < 100 and (unclear or 0 < len(items) < len(covered)):
                collected.change_offer(place, **unclear or {"items": items})
        return None

    def _read_exceptions(self, aside: Aside) -> None:
        """Those that follow the percentage in its own sentence, as in "(not on delivery)"."""
        for words in re.split(r"[,;()] ?", aside.claim.after)[1:]:
            if words.strip(" .") and remark_in(words).is_("exception"):
                self._leave_out(claims_in(words)[0].said("exception"), aside.origin)

    def _read_minimums(self, aside: Aside) -> None:
        claim, collected = aside.claim, self.collected
        named = collected.names.named_in(claim.words)
        for figure in claim.details:
            token, meaning = figure.token, figure.means
            if meaning == "minimum" and token.type == "count":
                self._set_least_quantity(aside, named, figure)
            elif meaning == "minimum" and token.type == "length" and collected.is_a_price_list:
                if not self._change_prices(named, aside.origin, min_term_months=int(token.value)):
                    collected.add_clauses([Clause(kind="minimum term", amount=token.value)], aside.origin)
            elif meaning == "minimum" and token.sum:
                basis, amount = basis_in(claim.words), self.notation.read(token.sum)[0]
                if not self._change_prices(named, aside.origin, min_charge=amount):
                    clause = Clause(kind="minimum charge", amount=amount, period=basis.period or "once")
                    collected.add_clauses([clause], aside.origin)
            elif meaning == "rule" or (meaning == "threshold" and token.sum):
                self.leave(aside, matters=collected.is_among_prices(aside.origin))

    def _set_least_quantity(self, aside: Aside, named: Sequence[str], figure: Figure) -> None:
        items, noun, least = self.collected.items, aside.claim.noun_after(figure.token), figure.token.value
        is_sure = figure.meaning.chance("minimum") > SURE
        per = {id_: each.value.prices[0].unit or "" for id_, each in items.items() if each.value.prices}
        counted = [id_ for id_ in named or per if content_words(noun) & content_words(per.get(id_, ""))]
        counted = counted or [id_ for id_ in self.collected.names.called(noun) if per.get(id_)]
        plans = [id_ for id_ in counted if items[id_].value.role == "plan"]
        if not self._change_prices(plans or counted, aside.origin, min_quantity=least) and is_sure:
            self.leave(aside, matters=self.collected.is_among_prices(aside.origin))

    def _change_prices(self, ids: Sequence[str], origin: Origin, **changes: object) -> bool:
        items = self.collected.items
        if not ids or any(id_ not in items for id_ in ids):
            return False
        for id_ in ids:
            prices = tuple(each.model_copy(update=changes) for each in items[id_].value.prices)
            self.collected.change_item(id_, origin, prices=prices)
        return True

    def _read_remark(self, aside: Aside) -> None:
        """ "Onboarding is required", or "A fuel surcharge applies"."""
        claim, collected = aside.claim, self.collected
        remark = remark_in(claim.words)
        is_among_prices = collected.is_among_prices(aside.origin)
        is_plainly_a_term = states_a_rule(claim, PLAINLY) or remark.chance("exception") > PLAINLY
        if aside.is_in_its_row or not (is_among_prices or (is_plainly_a_term and collected.items)):
            return
        if remark.is_("exception"):
            self._leave_out(claim.said("exception"), aside.origin)
        elif states_a_rule(claim):
            self.leave(aside, matters=True)
        elif remark.is_("required", "sometimes", "optional") and (name := claim.said("name")):
            self._read_need(aside, name)
        elif remark.chance("required", "sometimes") > _MAY_BE_REQUIRED:
            for id_ in collected.names.named_in(claim.words):
                if id_ in collected.items and collected.items[id_].value.role == "optional":
                    collected.change_item(id_, aside.origin, customary=True)

    def _read_need(self, aside: Aside, name: str) -> None:
        """Whether all, some or only those who want it pay for what is named."""
        claim, collected, remark = aside.claim, self.collected, remark_in(aside.claim.words)
        scope = collected.names.meant_by(claim.said("scope"))
        is_required = remark.chance("required") > SURE and scope is not None
        if is_required and not collected.names.called(name) and kind_of(name).is_("fee"):
            self.leave(aside, matters=True)  # everyone pays for something that has no price
        for id_ in collected.names.called(name):
            if id_ not in collected.items or collected.items[id_].value.role not in (
                "optional",
                "required",
            ):
                continue
            if remark.is_("optional"):
                collected.change_item(id_, aside.origin, role="optional", customary=False)
            elif is_required:
                goes_with = (scope and scope[1]) or collected.items[id_].value.goes_with
                collected.change_item(
                    id_, aside.origin, role="required", customary=False, goes_with=goes_with
                )
            elif collected.items[id_].value.role == "optional":
                collected.change_item(id_, aside.origin, customary=True)


def _narrowed_to(offer: Claim) -> str:
    """An aside that nothing else reads, as in "8% off (food only)"."""
    asides = re.findall(r"\(([^()\d]+)\)", offer.after)
    return next((each for each in asides if remark_in(each).is_("nothing") and not TAX.search(each)), "")


def _has_a_stray_figure(offer: Claim) -> bool:
    """One that an offer has no place for, such as the second in "for 3 months of a two-year term"."""
    lengths = [each for each in offer.details if each.token.type == "length"]
    return bool(lengths[1:]) or any(each.means in ("rule", "allowance") for each in offer.details)
