"""Shows the playbook: as a list, one rule with its episodes, or Markdown to keep in version control."""

from pathlib import Path

from deal_agent.errors import InputError
from deal_agent.playbook.episodes import catch_up
from deal_agent.playbook.model import Form, Limit, Rule, RuleKind, RuleList
from deal_agent.playbook.store import Playbook
from deal_agent.text.format import format_number, listed
from deal_agent.text.markdown import escape
from deal_agent.workspace import Workspace

_TITLE = "# Playbook"
_SECTIONS: dict[RuleKind, str] = {
    "limit": "Limits",
    "avoid": "Never say",
    "omit": "Never mention",
    "mention": "Always mention",
    "order": "Lead with",
    "answer": "Answers",
    "tactic": "What settled objections",
    "guidance": "Guidance",
}


def list_rules(workspace: Workspace, *, everything: bool = False) -> RuleList:
    """Those in force, by kind and then oldest first; with `everything`, weakened and retired ones too."""
    written = (rule for rule in _current(workspace).rules if not rule.was_only_chosen)
    rules = [rule for rule in written if everything or rule.in_force]
    return RuleList(rules=tuple(sorted(rules, key=lambda rule: list(_SECTIONS).index(rule.kind))))


def get_rule(workspace: Workspace, rule_id: str) -> Rule:
    return _current(workspace).rule(rule_id)


def enforced_as(rule: Form) -> str:
    """How code reads it, for a person to check."""
    if rule.limit:
        return _bound(rule.limit)
    if rule.kind in ("avoid", "omit"):
        return f"{rule.kind} “{rule.phrase}”" + (f", and say “{rule.instead}”" if rule.instead else "")
    if rule.kind == "mention":
        occasion = f"on {' or '.join(rule.triggers)}" if rule.triggers else "in every proposal"
        return f"mention “{rule.phrase}” {occasion}"
    if rule.kind == "order":
        return f"lead with {', then '.join(rule.topics)}"
    return f"{rule.kind}, {rule.category}" if rule.category else rule.kind


def export_playbook(workspace: Workspace, path: Path | None = None) -> str:
    """Each rule has lines of its own in a fixed order, and nothing says when it was written, so a diff shows
    only what was learned. It holds no deal's name or words, and no rule that is for one deal or that
    awaits approval."""
    every_rule = list_rules(workspace, everything=True).rules
    rules = [rule for rule in every_rule if rule.deal_id is None and not rule.awaits_approval]
    groups = {title: [r for r in rules if r.kind == kind and r.in_force] for kind, title in _SECTIONS.items()}
    groups["No longer in force"] = [rule for rule in rules if not rule.in_force]
    blocks = [_TITLE]
    for title, members in groups.items():
        blocks += [f"## {title}", *map(_entry, members)] if members else []
    markdown = "\n\n".join(blocks) + "\n"
    if path:
        _write(path.expanduser(), markdown)
    return markdown


def _bound(limit: Limit) -> str:
    """As in "discount at most 15 percent"."""
    if limit.value is None:
        return f"no {limit.subject} may be promised"
    unit = "in the deal's currency" if limit.subject == "sum off" else limit.unit
    items = f", on {listed(limit.items)}" if limit.items else ""
    terms = f", on terms under {limit.under_months} months" if limit.under_months else ""
    return f"{limit.subject} {limit.comparison} {format_number(limit.value)} {unit}{items}{terms}"


def _current(workspace: Workspace) -> Playbook:
    catch_up(workspace)
    return Playbook(workspace)


def _entry(rule: Rule) -> str:
    status = f"{rule.status}, approved" if rule.approved else rule.status
    lines = [f"- **{escape(rule.text)}**", f"  - `{rule.id}`, {status}: {escape(enforced_as(rule))}"]
    lines += [f"  - {each.date}: {each.effect} by `{each.id}` ({each.kind})" for each in rule.episodes]
    return "\n".join(lines)


def _write(path: Path, markdown: str) -> None:
    try:
        if path.exists() and path.stat().st_size and not path.read_bytes().startswith(_TITLE.encode()):
            raise InputError(f"{path} exists and is not a playbook, so it is kept; choose another name.")
        path.write_text(markdown, encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}); choose another place.") from None
