"""A provider on 127.0.0.1 that speaks Groq's and OpenAI's chat format, for tests and benchmarks.

    with LoopbackProvider([{"text": "first answer"}, Fault.RATE_LIMIT, {"text": "second"}]) as provider:
        router = Router(provider.settings(), store)       # or write provider.config_toml() into a home
        ...
        assert provider.requests[0].tier == "cheap" and provider.bill < 0.02

The script is a list, whose last item repeats, or a function of the `Request`. An answer is a string,
a dict, a pydantic model or a `Fault`. It shows routing and spending, and nothing about any model.
"""

from evals.loopback.provider import Answer, Fault, LoopbackProvider
from evals.loopback.request import MODELS, PRICES, Request

__all__ = ["MODELS", "PRICES", "Answer", "Fault", "LoopbackProvider", "Request"]
