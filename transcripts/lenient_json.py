"""Parses JSON as people and recorders save it: with comments, trailing commas, or a value to a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from transcripts import limits
from transcripts.errors import UnreadableError

_COMMENT = r"//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
# "[00:03]" and "[Dana]" open text files too.
_JSON_START = re.compile(
    rf"(?:\s++|{_COMMENT}|#[^\n]*+)*+" r'(?:\{\s*/[/*]|\{\s*["}]|\[\s*(?:[{"\]]|\[\s*["\[{\d]))'
)
# A string, to be kept; or a comment or trailing comma, which hand-edited JSON often has.
_STRING_OR_EXTRA = re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|{_COMMENT}|#[^\n]*+|,(?=\s*+[}}\]])', re.S)
_SPACE = re.compile(r"\s*")


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


def parse_json(text: str) -> Any:
    if sum(map(text.count, ",[{")) > limits.MAX_VALUES:
        raise UnreadableError(f"holds more than {limits.MAX_VALUES:,} JSON values; give one call to a file")
    try:
        try:
            values = list(_json_values(text))
        except json.JSONDecodeError:
            text = _STRING_OR_EXTRA.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
            values = list(_json_values(text))
    except RecursionError:
        raise limits.too_deep() from None
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or not text.rstrip().endswith(("}", "]")):
            raise UnreadableError("is JSON that is cut off before its end; export it again") from None
        raise UnreadableError(
            f"is JSON that is cut off or broken at line {error.lineno}, column {error.colno}; "
            "correct it there or export it again"
        ) from None
    except ValueError:
        raise UnreadableError("is JSON with a number too long to read; export it again") from None
    document = values[0] if len(values) == 1 else values
    _check_nesting(document)
    return document


def _json_values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield value


def _check_nesting(document: Any) -> None:
    level = [document]
    for _ in range(limits.MAX_NESTING + 1):
        containers = [value for value in level if isinstance(value, dict | list)]
        if not containers:
            return
        level = [
            item for value in containers for item in (value.values() if isinstance(value, dict) else value)
        ]
    raise limits.too_deep()
