"""Lists what programs may rely on, a name to a line. `python -m tests.cli.surface` records it as released."""

import asyncio
import inspect
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

import deal_agent
from deal_agent.mcp_server import build_server
from deal_agent.web import create_app

RELEASED = Path(__file__).with_name("released.txt")


def surface(workspace):
    return sorted({*_python(), *_tools(workspace), *_routes(workspace)})


def _python():
    for name in deal_agent.__all__:
        yield f"export {name}"
        yield from _fields(getattr(deal_agent, name), name)
    for name, method in inspect.getmembers(deal_agent.DealAgent, inspect.isroutine):
        if name == "__init__" or not name.startswith("_"):
            yield f"method {name}"
            for place, parameter in enumerate(inspect.signature(method).parameters.values()):
                position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
                if parameter.name != "self":
                    yield f"method {name} {parameter.name}{position}"


def _fields(kind, path):
    """By their place in the JSON, since the names of inner classes are not public."""
    if not (inspect.isclass(kind) and issubclass(kind, BaseModel)):
        return
    stored = {name: field.annotation for name, field in kind.model_fields.items() if not field.exclude}
    for name, annotation in {**stored, **dict.fromkeys(kind.model_computed_fields)}.items():
        yield f"field {path}.{name}"
        for inner in _classes_in(annotation):
            if not _is_listed_elsewhere(inner):
                yield from _fields(inner, f"{path}.{name}")


def _classes_in(annotation):
    arguments = get_args(annotation)
    return [each for argument in arguments for each in _classes_in(argument)] if arguments else [annotation]


def _is_listed_elsewhere(kind):
    return any(kind is getattr(deal_agent, name) for name in deal_agent.__all__)


def _tools(workspace):
    for tool in asyncio.run(build_server(workspace).list_tools()):
        yield f"tool {tool.name}"
        yield from (f"tool {tool.name} takes {name}" for name in tool.input_schema["properties"])
        yield from (f"tool {tool.name} gives {name}" for name in tool.output_schema["properties"])


def _routes(workspace):
    for path, methods in create_app(workspace).openapi()["paths"].items():
        yield from (f"route {path} {method.upper()}" for method in methods)


if __name__ == "__main__":
    from deal_agent.workspace import Workspace

    with Workspace.in_memory() as empty:
        released = RELEASED.read_text("utf-8").splitlines() if RELEASED.exists() else []
        RELEASED.write_text("\n".join(sorted({*released, *surface(empty)})) + "\n", "utf-8")
