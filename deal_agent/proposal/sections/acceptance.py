"""What to do next, and where to sign."""

from deal_agent.documents.builder import Builder
from deal_agent.proposal import figures
from deal_agent.proposal.dossier import Dossier

_SIGNED_WITH = ("Name", "Position", "Signature", "Date")


def acceptance(page: Builder, dossier: Dossier, *, has_open_points: bool) -> None:
    """Nobody is asked to sign part of a price."""
    page.section("next", "Next step")
    sender, is_priced = dossier.sender, dossier.pricing.complete
    if has_open_points or not is_priced:
        purpose = "close what is still open" if has_open_points else "agree the scope"
        call = f"a short call with {sender.name}" if sender.name else "a short call"
        page.add(f"Please suggest a time for {call} to {purpose}.", "label", key="call")
    if not is_priced:
        return
    # The signatures may stand on a page of their own, which must still say what is being signed for.
    priced, chosen = ("The recommended option in quote", "an option") if dossier.offered else ("Quote", "it")
    text = (
        f"{priced} {dossier.number} comes to {figures.total_in_words(dossier.pricing)}. "
        f"To accept {chosen}, please sign below and return this proposal to {sender.name or 'us'}."
    )
    page.add(text, "label", [figures.TOTAL], key="accept")
    parties = (f"For {dossier.addressee.company}", f"For {sender.company or 'the supplier'}")
    page.labels("", *parties, kind="form columns", key="signatures")
    for label in ("Option chosen", *_SIGNED_WITH) if dossier.offered else _SIGNED_WITH:
        page.labels(label, "", "", kind="row", key="signatures")
