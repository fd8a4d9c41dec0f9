"""Times in a call, as seconds."""

import re
from datetime import UTC, datetime

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?: ?[AaPp]\.?[Mm]\b\.?)?"
_UNIT = r"\d{1,3} ?(?:hours?|minutes?|seconds?|hrs?|mins?|secs?|[hms])(?![a-z])"
_SPELLED = rf"{_UNIT}(?: ?{_UNIT}){{0,2}}"
_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:,? |T)"
_UNTIL = rf" ?(?:-->|->|[-–—]) ?{CLOCK}"

# A time as text files write it: "0:07", "[00:00:07.5]", "(0:07 - 0:12)", "@0:07", "1 minute 7 seconds".
STAMP = rf"[\[(@]?(?:(?:{_DAY})?{CLOCK}Z?(?:{_UNTIL})?|{_SPELLED})[\])]?"

_CLOCK_PARTS = re.compile(r"(?<!\d)(\d{1,3}):(\d\d?)(?::(\d\d?))?(?:[.,](\d{1,9}))?(?: ?([ap])\.?m)?", re.I)
_UNIT_PARTS = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?(ms|[hms])")
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
_SECONDS_A_DAY = 86_400
# No recording starts this late, so such a time was read off a wall clock.
_TIME_OF_DAY_FROM = 5 * 3600


def seconds(stamp: str, *, fraction_counts_ms: bool = False) -> float | None:
    """The first time in a stamp. Older Teams files write 70 ms as ".70", hence `fraction_counts_ms`."""
    stamp = stamp[:100]
    match = _CLOCK_PARTS.search(stamp)
    if not match:
        units = _UNIT_PARTS.findall(stamp)
        return sum(float(count) * _UNIT_SECONDS[unit] for count, unit in units) if units else None
    fields = [int(field) for field in match.group(1, 2, 3) if field]
    if len(fields) == 2:
        is_time_of_day = match[5] or re.search(_DAY, stamp)
        fields = [*fields, 0] if is_time_of_day else [0, *fields]
    if match[5]:
        fields[0] = fields[0] % 12 + (12 if match[5] in "Pp" else 0)
    digits = match[4] or "0"
    fraction = int(digits) / 1000 if fraction_counts_ms else float(f"0.{digits}")
    return round(fields[0] * 3600 + fields[1] * 60 + fields[2] + fraction, 3)


def instant(text: str) -> float | None:
    """Seconds since 1970 of an ISO date and time."""
    try:
        moment = datetime.fromisoformat(text) if re.match(r"\d{4}-\d\d-\d\d[T ]\d", text) else None
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None
    except (ValueError, OverflowError):
        return None


def from_call_start(times: list[float | None], *, time_of_day: bool = False) -> list[float | None]:
    """Make wall-clock times count from the first, allowing for midnight. Offsets stay as they are."""
    first = next((time for time in times if time is not None), None)
    if first is None or not (time_of_day or first >= _TIME_OF_DAY_FROM):
        return times

    def elapsed(time: float) -> float:
        past_midnight = time < first - _SECONDS_A_DAY / 2
        return round(max(0, time - first + (_SECONDS_A_DAY if past_midnight else 0)), 3)

    return [None if time is None else elapsed(time) for time in times]
