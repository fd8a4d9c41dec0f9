"""The product's own names for things, as a rep would say them."""

from typing import get_args

from babel import Locale

from deal_agent.catalogue.columns import ColumnRole
from deal_agent.connectors.opening import CRMS, RECORDERS
from deal_agent.terms.phrasing import NAMES
from memory import Category

CATEGORIES = {each: each.capitalize() for each in get_args(Category)}
PERIODS = {"once": "once", "week": "a week", "month": "a month", "quarter": "a quarter", "year": "a year"}
BASES = {
    "": "Not said",
    "month": "A month",
    "year": "A year",
    "first year": "The first year",
    "term": "The whole contract",
}
TERMS = {kind: name.capitalize() for kind, name in NAMES.items()}
ROLES = {"plan": "A plan", "required": "Always charged", "optional": "Optional", "usage": "Charged by use"}
COLUMNS = {each: each.capitalize() for each in get_args(ColumnRole)} | {
    "name": "The item's name",
    "price": "Selling price",
    "internal": "Internal, never shown",
    "unused": "Ignore it",
    "undecided": "Not decided",
}
AUDIENCES = {"customer": "For customers", "held": "Held back", "internal": "Internal only"}
RULINGS = {
    "meets": "It meets the need",
    "falls short": "It falls short, but is partly met",
    "cannot": "It is not met",
    "to confirm": "An answer will follow",
    "left out": "Leave it out",
}
PROVIDERS = {
    "none": "None: this computer only",
    "groq": "Groq",
    "openai": "OpenAI",
    "ollama": "Our own Ollama server",
    "llamacpp": "Our own llama.cpp server",
}
SERVICES = {name: name.capitalize() for name in (*RECORDERS, *CRMS)} | {
    "hubspot": "HubSpot",
    "folder": "Folder",
}
CRM_FIELDS = {
    "total": "Total before tax",
    "budget": "Budget",
    "deadline": "Deadline",
    "quantity": "Quantity",
    "months": "Months",
}
TIERS = {"local": "This computer", "cheap": "The everyday model", "premium": "The stronger model"}
JOBS = {
    "ingest": "Reading a call",
    "propose": "Drafting a proposal",
    "ask": "Answering a question",
    "research": "Research",
    "learn": "Learning a rule",
    "follow_up": "Writing a follow-up",
    "qualify": "Qualifying a deal",
    "eval": "Testing the product",
}
TODOS = {
    "side": "Who is who",
    "objection": "Objection?",
    "unread": "Price list",
    "column": "Price list",
    "item": "Price list",
    "line": "Price",
    "library": "Earlier answers",
    "fact": "Your facts",
    "sheet": "Your sheets",
    "setting": "Settings",
    "edit": "Your wording",
    "crm": "CRM",
    "link": "Across calls",
}
FINDINGS = {
    "objection": "Objection",
    "reply": "Our answer",
    "acceptance": "Accepted",
    "pain": "Pain",
    "need": "Need",
    "question": "Question",
    "competitor": "Rival",
    "commitment": "Promise",
}
PUSH_STEPS = {
    "create": "Will be added",
    "update": "Will be updated",
    "unchanged": "Already there",
    "conflict": "Changed in the CRM",
    "deleted": "Deleted in the CRM",
    "done": "Done",
    "left out": "Left out",
}
# What a choice asks a person to type.
ASKS = {
    "text": "Your words",
    "words": "The words to share",
    "strike": "The numbers of the lines to strike",
    "summary": "Heading",
    "max_discount": "Largest discount",
    "max_net": "Days to pay",
    "min_term": "Months",
    "max_term": "Months",
    "min_lead_time": "Days",
    "net": "Days to pay",
    "term": "Contract length",
    "length": "Contract length",
    "percent": "Discount",
    "on": "The lines, parted by “;”",
    "id": "Item",
    "rate": "Tax rate",
    "takes": "How long it takes",
    "new_name": "New name",
    "override": "Your reason",
    "record": "Its name in the CRM",
    "by": "Who approved it",
    "to": "Deal",
}
DATES = ("date", "deadline", "due")
RULE_STATES = {"active": "in force", "proposed": "suggested", "weakened": "in doubt", "retired": "withdrawn"}


def countries(chosen: str | None) -> dict[str, str]:
    """By their codes. `chosen` may name a region too, as the file allows."""
    from holidays.registry import COUNTRIES  # It is slow to load.

    names = {code: Locale("en").territories.get(code, name) for name, code, *_ in COUNTRIES.values()}
    listed = {"": "Not said", **dict(sorted(names.items(), key=lambda pair: pair[1]))}
    return listed if (chosen or "") in listed else listed | {chosen or "": chosen or ""}
