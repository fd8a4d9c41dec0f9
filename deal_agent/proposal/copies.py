"""A proposal's two copies: the customer's, and the rep's with its citations and notes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deal_agent.config import default_home
from deal_agent.documents.files import check_destination, write_file
from deal_agent.documents.formats import MARKDOWN, WORD, Format, format_of
from deal_agent.documents.gate import Copy
from deal_agent.documents.layout import Layout, Part, lay_out, listing
from deal_agent.documents.locales import Conventions
from deal_agent.documents.markdown import markdown
from deal_agent.documents.stationery import Stationery, read_logo, read_template
from deal_agent.errors import InputError
from deal_agent.proposal.result import Proposal, Status
from deal_agent.proposal.template_text import refuse_for_another, vetted
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace

BANNERS: dict[Status, str] = {
    "DRAFT": "DRAFT: some terms are still to be confirmed.",
    "NEEDS_REVISION": "DRAFT: this version needs revision before it is sent.",
    "REJECTED": "REJECTED: this version failed review and must not be sent.",
}


def layout_of(proposal: Proposal, copy: Copy, *, private: bool = False) -> Layout:
    """With `private`, the customer's copy has the buyer's words and budget, shared or not."""
    return lay_out(
        proposal.document,
        copy,
        kicker=_provenance(proposal) if copy == "review" else "Proposal",
        banner=BANNERS.get(proposal.status),
        private=private,
        notes=_notes(proposal),
    )


def stationery_for(workspace: Workspace, format: Format, template: Path | None = None) -> Stationery:
    """From the configuration, whose paths start at the home folder. `template` takes the place of its own."""
    config, home = workspace.config, workspace.home or default_home()
    if template and format is not WORD:
        raise InputError("A template is only for a Word document; end the file's name with .docx.")
    logo, usual = (
        each and home / each.expanduser() for each in (config.seller.logo, config.document.template)
    )
    if format is WORD and (path := template or usual):
        from deal_agent.documents.word.templates import open_template, own_text

        chosen = read_template(path.expanduser())
        text = own_text(open_template(chosen))  # A faulty one is refused before a draft is paid for.
        return Stationery(config.document.colour, template=vetted(workspace, chosen, text))
    return Stationery(config.document.colour, read_logo(logo) if logo and format is not MARKDOWN else None)


def render(
    proposal: Proposal,
    format: Format,
    copy: Copy = "customer",
    *,
    private: bool = False,
    stationery: Stationery | None = None,
) -> bytes:
    if stationery and stationery.template:
        refuse_for_another(stationery.template, proposal.deal)
    layout = layout_of(proposal, copy, private=private)
    return format.draw(replace(layout, stationery=stationery or Stationery()))


def to_markdown(proposal: Proposal, copy: Copy, *, private: bool = False) -> str:
    return markdown(layout_of(proposal, copy, private=private))


def with_copies(proposal: Proposal) -> Proposal:
    copies = {
        "markdown": to_markdown(proposal, "review"),
        "customer_markdown": to_markdown(proposal, "customer"),
    }
    return proposal.model_copy(update=copies)


def write_proposal(
    proposal: Proposal,
    path: Path,
    copy: Copy = "customer",
    *,
    private: bool = False,
    home: Path | None = None,
    stationery: Stationery | None = None,
) -> Path | None:
    """The format follows the file's name. Returns the new name of an edited file that was in the way."""
    check_destination(path)
    again = (
        [Remedy("Write it again", Action.SHOW_PROPOSAL, {"version": proposal.id}, ("output",))]
        if proposal.id
        else []
    )
    content = render(proposal, format_of(path), copy, private=private, stationery=stationery)
    return write_file(path, content, home, *again)


def write_example_template(workspace: Workspace, path: Path) -> Path | None:
    """Returns the new name of an edited file that was in the way."""
    if path.suffix.lower() != ".docx":
        raise InputError("A template is a Word document; end its name with .docx.")
    check_destination(path)
    return write_file(path, example_for(workspace), workspace.home)


def example_for(workspace: Workspace) -> bytes:
    """A Word template in the seller's colour, on their paper."""
    from deal_agent.documents.word.example import example_template

    local = Conventions.of(workspace.config)
    return example_template(workspace.config.document.colour, local.paper if local else "a4")


def _provenance(proposal: Proposal) -> str:
    version = f"version {proposal.version} ({proposal.id})" if proposal.id else "not saved"
    memory = "with" if proposal.with_memory else "without"
    return f"Review copy · {version} · {proposal.origin or f'{proposal.tier} tier, {memory} memory'}"


def _notes(proposal: Proposal) -> Iterator[Part]:
    document, playbook, verdict = proposal.document, proposal.playbook, proposal.verdict
    yield listing("outdated", "Changed since this version", (("", each) for each in proposal.outdated_by))
    gaps = (
        (f"{gap.id}, {gap.kind}{', decided' * gap.decided}", f"“{gap.concern}” {gap.reason}")
        for gap in document.gaps
    )
    yield listing("gaps", "Gaps", gaps)
    yield listing("questions", "Questions for you", (("", question) for question in document.questions))
    handled = ((each.status.capitalize(), f"“{each.words}” {each.detail}") for each in playbook.instructions)
    yield listing("instruction", "Your instruction", handled)
    recalled = (
        (f"{r.rule}, {r.grade}", " ".join(filter(None, [f"“{r.text}”", r.match, r.effect, r.assumption])))
        for r in playbook.rules
    )
    yield listing("playbook", "From the playbook", recalled)
    judge = "the code checks" if verdict.tier == "local" else f"the code checks and the {verdict.tier} critic"
    reasons = ((reason.claim or reason.check, reason.message) for reason in verdict.reasons)
    yield listing("verdict", "The critic's verdict", [(verdict.outcome, f"By {judge}."), *reasons])
