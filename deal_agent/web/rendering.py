"""The templates, and the filters that they use."""

import secrets
from decimal import Decimal

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from deal_agent.deals import descriptions
from deal_agent.terms.phrasing import in_words
from deal_agent.text.format import counted, dollars, format_number, short_day
from deal_agent.text.money import format_money
from deal_agent.web import words
from memory import Evidence

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["image", "autolink"])
# In our pages a code span is for a terminal: an id to type, or a tier.
_MARKDOWN.add_render_rule("code_inline", lambda *_: "")


def environment(**shared: object) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "counted": counted,
        "day": short_day,
        "digits": _digits,
        "dollars": dollars,
        "link": link_to,
        "markdown": _from_markdown,
        "money": format_money,
        "number": format_number,
        "term": in_words,
        "who": descriptions.who,
    }
    templates.globals |= {**shared, "words": words, "unique": lambda: secrets.token_hex(8)}
    templates.globals["ui"] = templates.get_template("parts/ui.html").module
    return templates


def link_to(evidence: Evidence) -> str:
    return f"/calls/{evidence.call}?turn={evidence.turn}&start={evidence.start}&end={evidence.end}#quote"


def markdown_link(evidence: Evidence) -> str:
    return f"[{evidence.citation}]({link_to(evidence)})"


def _digits(number: Decimal) -> str:
    """As it would be typed."""
    return f"{number.normalize():f}"


def _from_markdown(page: str) -> Markup:
    """One of our own pages, whose people's words are already escaped, less its title."""
    return Markup(_MARKDOWN.render(page.partition("\n")[2]))
