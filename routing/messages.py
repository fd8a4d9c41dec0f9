"""Finds and rewrites the text in Pydantic AI's messages."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pydantic_ai.messages import ModelMessage, ModelRequest, ThinkingPart
from pydantic_ai.models import ModelRequestParameters

from routing.tokens import as_text

Message = TypeVar("Message", bound=ModelMessage)
Rewrite = Callable[[str], str]

_TEXT_FIELDS = ("content", "args")


def texts_of(messages: list[ModelMessage], request: ModelRequestParameters) -> Iterator[str]:
    """Everything that a provider could count as input."""
    if request.instruction_parts:
        yield from (part.content for part in request.instruction_parts)
    elif isinstance(messages[-1], ModelRequest):
        yield messages[-1].instructions or ""
    for part in (part for message in messages for part in message.parts):
        yield from (as_text(getattr(part, name)) for name in _TEXT_FIELDS if hasattr(part, name))
    if output := request.output_object:
        yield as_text([output.name, output.description, output.json_schema])
    for tool in (*request.function_tools, *request.output_tools):
        yield as_text([tool.name, tool.description, tool.parameters_json_schema])


def rewritten(message: Message, rewrite: Rewrite) -> Message:
    """Reasoning is left out: a retry would pay for it again as input."""
    parts = [_rewritten_part(part, rewrite) for part in message.parts if not isinstance(part, ThinkingPart)]
    changes: dict[str, Any] = {"parts": parts}
    if isinstance(message, ModelRequest) and message.instructions:
        changes["instructions"] = rewrite(message.instructions)
    return replace(message, **changes)


def with_instructions_rewritten(request: ModelRequestParameters, rewrite: Rewrite) -> ModelRequestParameters:
    if not request.instruction_parts:
        return request
    parts = [_rewritten_part(part, rewrite) for part in request.instruction_parts]
    return replace(request, instruction_parts=parts)


def _rewritten_part(part: Any, rewrite: Rewrite) -> Any:
    names = [name for name in _TEXT_FIELDS if hasattr(part, name)]
    return replace(part, **{name: _rewritten_value(getattr(part, name), rewrite) for name in names})


def _rewritten_value(value: Any, rewrite: Rewrite) -> Any:
    # A validation error carries the offending input, nested anywhere.
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list):
        return [_rewritten_value(item, rewrite) for item in value]
    if isinstance(value, dict):
        return {key: _rewritten_value(item, rewrite) for key, item in value.items()}
    return value
