"""Days, amounts and words: as people type them, and as messages give them back."""

import datetime as dt
import re
import shlex
from decimal import Decimal, InvalidOperation

from deal_agent.errors import InputError

_NAMED_MONTH_FORMATS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_LARGEST_BUDGET = 1_000_000


def parse_day(text: str | dt.date, today: dt.date) -> dt.date:
    """ISO days, days with a named month, "today" and "yesterday". 02/03/2026 could be either of two."""
    if isinstance(text, dt.date):
        return dt.date(text.year, text.month, text.day)
    typed = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|,", "", " ".join(text.lower().split()))
    if typed in ("today", "yesterday"):
        return today - dt.timedelta(days=typed == "yesterday")
    for layout in ("%Y-%m-%d", "%Y/%m/%d", *_NAMED_MONTH_FORMATS):
        try:
            return dt.datetime.strptime(typed, layout).date()  # noqa: DTZ007 (a day has no zone)
        except ValueError:
            continue
    raise InputError(f'"{text}" is not a day that can be read; write year-month-day, as in {today}.')


def parse_budget(amount: str | float | Decimal | None) -> Decimal | None:
    return None if amount is None else parse_dollars(amount, "a budget")


def parse_dollars(amount: str | float | Decimal, what: str) -> Decimal:
    try:
        dollars = Decimal(str(amount).strip().removeprefix("$"))
        if 0 <= dollars <= _LARGEST_BUDGET:
            return dollars
    except InvalidOperation:
        pass
    raise InputError(f'"{amount}" is not {what}; give dollars from 0 to {_LARGEST_BUDGET:,}, as in 0.05.')


def blank_controls(text: str) -> str:
    """With a space for each character that cannot be printed, line breaks among them."""
    return "".join(character if character.isprintable() else " " for character in text)


def one_line(text: str) -> str:
    return " ".join(blank_controls(text).split())


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def dollars(amount: float) -> str:
    from routing.money import format_usd  # whose package would slow `--help`

    return format_usd(amount)


def shell_word(text: str) -> str:
    """As one argument of a command that a message suggests. Double quotes work in every shell."""
    is_a_plain_phrase = " " in text and re.fullmatch(r"[\w .,'-]+", text)
    return f'"{text}"' if is_a_plain_phrase else shlex.quote(text)


def for_deal(text: str, deal: str) -> str:
    """Completes the commands in a hint, so that each runs as it is printed. A fact is for every deal unless
    the hint says `--deal DEAL`."""

    def completed(hint: re.Match[str]) -> str:
        command = hint[1].removesuffix(" --deal DEAL")
        is_for_all = command.startswith("facts") and command == hint[1]
        return (
            f"`deal-agent {command}`" if is_for_all else f"`deal-agent {command} --deal {shell_word(deal)}`"
        )

    return re.sub(r"`(propose|(?:price|facts add|objections add) [^`]+)`", completed, text)
