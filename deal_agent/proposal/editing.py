"""Changes a deal's document for every later draft. An edit that the critic faults is refused."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from deal_agent.answers.decisions import Answered, Ruling, answer_concern
from deal_agent.critic import Claim, check
from deal_agent.documents.model import SECTIONS, Party
from deal_agent.errors import InputError, RefusedError
from deal_agent.facts import record_fact
from deal_agent.pricing.decisions import remove_line, show_price
from deal_agent.proposal.checks import case_for, checks_for
from deal_agent.proposal.clearance import gate_of
from deal_agent.proposal.composer import compose
from deal_agent.proposal.edits import ADDRESSEE, NUMBER, ORDER, Edit, checksum, heading_key, record_edit
from deal_agent.proposal.headings import is_stock
from deal_agent.proposal.nearest import nearest_sources
from deal_agent.proposal.options import ProposeOptions
from deal_agent.proposal.outline import Outline, outline_of
from deal_agent.proposal.parties import buyer_named
from deal_agent.proposal.rules import apply_rules
from deal_agent.proposal.sections.price import CONCEDED
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import listed
from deal_agent.text.prose import sentences_of
from deal_agent.text.typed import typed_line
from deal_agent.workspace import Workspace

_LONGEST_PARAGRAPH, _LONGEST_LINE = 2000, 80  # characters


def show_outline(workspace: Workspace, deal: str) -> Outline:
    return _Draft(workspace, deal).outline


def reword(workspace: Workspace, deal: str, key: str, text: str) -> Outline:
    """A paragraph, or the answer in a requirement's row."""
    draft, text = _Draft(workspace, deal), typed_line(text, "A paragraph", _LONGEST_PARAGRAPH)
    if (earlier := draft.edits.get(key)) and earlier.action == "add":
        return draft.save_words(key, earlier.model_copy(update={"text": text}))
    draft.section_of(key)
    block = next((each for each in draft.composition.document.blocks if each.key == key), None)
    if block is None or block.voice == "quote" or block.kind == "form columns":
        raise InputError(f'"{key}" cannot be reworded; hide it, and add a paragraph of your own.')
    return draft.save_words(key, Edit(action="reword", text=text, was=draft.composition.checksums[key]))


def hide(workspace: Workspace, deal: str, key: str) -> Outline:
    """A paragraph, or a whole section."""
    draft = _Draft(workspace, deal)
    if key in ("price", "options"):
        raise InputError(f"A proposal cannot hide its {key}; take out whatever is not being offered.")
    if key == "reply":
        raise InputError("An open point must say who will answer it, and by when; answer it or leave it out.")
    if key in draft.edits and draft.edits[key].action == "add":
        return undo_edit(workspace, deal, key)
    draft.section_of(key)
    answered = (
        each for block in draft.composition.document.blocks if block.key == key for each in block.covers
    )
    ways = [
        Remedy("Leave the concern out", Action.ANSWER, {"gap": each, "leave_out": True}) for each in answered
    ]
    return draft.save(key, Edit(action="hide", was=draft.composition.checksums.get(key)), *ways)


def add_paragraph(workspace: Workspace, deal: str, key: str, text: str, *, before: bool = False) -> Outline:
    """After a paragraph, or at the end of a section; with `before`, before it or at its start."""
    draft, text = _Draft(workspace, deal), typed_line(text, "A paragraph", _LONGEST_PARAGRAPH)
    edit = Edit(action="add", text=text, place=key, section=draft.section_of(key), before=before)
    return draft.save_words(f"own-{checksum((key, text))[:4]}", edit)


def reorder(workspace: Workspace, deal: str, sections: Sequence[str]) -> Outline:
    """The sections that are named change places among themselves."""
    if len(set(sections)) < max(2, len(sections)) or not set(sections) <= set(SECTIONS):
        raise InputError(f"An order names two or more sections, each once; choose among {listed(SECTIONS)}.")
    return _Draft(workspace, deal).save(ORDER, Edit(action="set", sections=tuple(sections)))


def name_requirement(workspace: Workspace, deal: str, key: str, text: str) -> Outline:
    """`key` is the id of an objection or a need, and `text` the heading that the customer reads."""
    draft = _Draft(workspace, deal)
    if all(topic.id != key for topic in draft.dossier.topics):
        raise InputError(f'{draft.deal.name} has no objection or need "{key}".', draft.see_the_keys)
    return draft.save(heading_key(key), heading_edit(text))


def answer_under(
    workspace: Workspace,
    concern: str,
    text: str | None,
    ruling: Ruling,
    heading: str | None,
    *,
    all_deals: bool = False,
) -> Answered:
    """Answer a concern and name it, as one decision. A heading that the critic faults leaves the answer."""
    edit = heading_edit(heading) if heading and ruling != "left out" else None
    answered = answer_concern(workspace, concern, text, ruling, all_deals=all_deals)
    if edit:
        keep_heading(workspace, answered, edit)
    return answered


def keep_heading(workspace: Workspace, answered: Answered, edit: Edit) -> None:
    if is_stock(edit.text):
        record_edit(workspace, workspace.memory.deals.get(answered.deal), heading_key(answered.gap), edit)
    else:
        _Draft(workspace, answered.deal).keep(heading_key(answered.gap), edit)


def row_of(workspace: Workspace, deal: str, concern: str) -> tuple[str, ...]:
    """The cells that the customer reads for a concern; none if it has no row."""
    blocks = _Draft(workspace, deal).composition.document.blocks
    return next((each.cells for each in blocks if each.kind == "row" and concern in each.covers), ())


def heading_edit(text: str) -> Edit:
    return Edit(action="set", text=typed_line(text, "A heading", _LONGEST_LINE))


def concede(workspace: Workspace, deal: str, concession: str, text: str) -> Outline:
    """States what a seller offered aloud and no sum can show, such as easier terms, as the deal's fact."""
    pricing, subject = show_price(workspace, deal), concession.strip().lower().removeprefix("concession:")
    if all((each.kind, each.subject) != ("concession", subject) for each in pricing.todos):
        see = Remedy("List what is to decide", Action.CHECK, {"deal": pricing.deal})
        raise InputError(f'No concession "{concession}" waits in {pricing.deal}; check the id.', see)
    record_fact(workspace, text, deal=pricing.deal, answers=subject, section=CONCEDED)
    remove_line(workspace, deal, subject)
    return show_outline(workspace, deal)


def address_to(
    workspace: Workspace,
    deal: str,
    name: str | None = None,
    *,
    role: str | None = None,
    company: str | None = None,
    address: Sequence[str] = (),
) -> Outline:
    """Part of a name is enough for someone who was on a call. What is not given stays as it was."""
    if not (name or role or company or address):
        raise InputError("There is nothing to change; give a name, a role, a company or an address.")
    draft = _Draft(workspace, deal)
    now = draft.dossier.addressee
    person = buyer_named(draft.dossier.state, typed_line(name, "A name", _LONGEST_LINE)) if name else now
    party = Party(
        name=person.name,
        role=typed_line(role, "A role", _LONGEST_LINE) if role else person.role,
        company=typed_line(company, "A company's name", _LONGEST_LINE) if company else now.company,
        contact=tuple(typed_line(line, "A line of an address", _LONGEST_LINE) for line in address)
        or now.contact,
    )
    return draft.save(ADDRESSEE, Edit(action="set", addressee=party))


def set_number(workspace: Workspace, deal: str, text: str) -> Outline:
    """A quote number from another system, in place of ours."""
    return _Draft(workspace, deal).save(
        NUMBER, Edit(action="set", text=typed_line(text, "A number", _LONGEST_LINE))
    )


def keep_edit(workspace: Workspace, deal: str, key: str) -> Outline:
    """Stand by an edit, though what it was made to has changed."""
    draft = _Draft(workspace, deal)
    edit = draft.edit_of(key)
    edit = edit.model_copy(update={"was": draft.composition.checksums.get(key, edit.was)})
    return draft.save_words(key, edit) if edit.action in ("reword", "add") else draft.save(key, edit)


def undo_edit(workspace: Workspace, deal: str, key: str) -> Outline:
    draft = _Draft(workspace, deal)
    draft.edit_of(key)
    record_edit(workspace, draft.deal, key, Edit(action="undo"))
    return show_outline(workspace, deal)


class _Draft:
    """Today's draft, on which an edit is tried before it is kept."""

    def __init__(self, workspace: Workspace, deal: str) -> None:
        self._workspace, self.deal = workspace, workspace.memory.deals.get(deal)
        state = workspace.memory.reflect(self.deal)
        self.dossier = dossier = apply_rules(workspace, state, ProposeOptions(save=False)).dossier
        self._gate = gate_of(workspace, dossier)
        self.edits, self.composition = dossier.edits, compose(dossier, self._gate)
        self.outline = outline_of(self.deal.name, self.composition, self.edits)
        self.see_the_keys = Remedy(
            "List the parts and your edits", Action.SHOW_OUTLINE, {"deal": self.deal.name}
        )

    def section_of(self, key: str) -> str:
        found = (s.key for s in self.outline.sections if any(each.key == key for each in s.paragraphs))
        if section := key if key in SECTIONS else next(found, None):
            return section
        raise InputError(f'The document has no part "{key}" that can be edited.', self.see_the_keys)

    def edit_of(self, key: str) -> Edit:
        if key not in self.edits:
            raise InputError(f'{self.deal.name} has no edit "{key}".', self.see_the_keys)
        return self.edits[key]

    def save_words(self, key: str, edit: Edit) -> Outline:
        """They cite only the sources that they need, so that no other change asks about them again."""
        sources = self.composition.sources
        allowed = [s for s in sources.values() if s.kind in ("fact", "figure") and self._gate.allows(s)]
        near = (nearest_sources(each, allowed, self.dossier.today) for each in sentences_of(edit.text))
        needed = list(dict.fromkeys(each for ids in near for each in ids))

        def resting_on(ids: Sequence[str]) -> Edit:
            return edit.model_copy(update={"rests_on": {each: checksum(sources[each].text) for each in ids}})

        if not self._new_faults(key, resting_on([])):
            needed = []
        for each in needed[::-1]:
            if not self._new_faults(key, resting_on(fewer := [other for other in needed if other != each])):
                needed = fewer
        approve = Remedy(
            "If it is true, approve it first", Action.ADD_FACTS, {"deal": self.deal.name}, ("text",)
        )
        return self.save(key, resting_on(needed), approve)

    def save(self, key: str, edit: Edit, *remedies: Remedy) -> Outline:
        self.keep(key, edit, *remedies)
        return show_outline(self._workspace, self.deal.name)

    def keep(self, key: str, edit: Edit, *remedies: Remedy) -> None:
        if faults := self._new_faults(key, edit):
            raise RefusedError(
                f"The critic faults that edit, so it was not kept: {' '.join(faults)}", *remedies
            )
        record_edit(self._workspace, self.deal, key, edit)

    def _new_faults(self, key: str, edit: Edit) -> list[str]:
        return [each for each in self._faults({**self.edits, key: edit}) if each not in self._earlier_faults]

    @cached_property
    def _earlier_faults(self) -> list[str]:
        """Those that a draft has with no edits."""
        return self._faults({})

    def _faults(self, edits: dict[str, Edit]) -> list[str]:
        dossier = replace(self.dossier, edits=edits)
        composition = compose(dossier, self._gate)
        case = case_for(composition.document, composition.sources, dossier)
        labels = [Claim(id=key, text=e.text, voice="label") for key, e in edits.items() if e.action == "set"]
        verdict = check(replace(case, claims=[*case.claims, *labels]), checks_for(dossier))
        return [reason.message for reason in verdict.faults]
