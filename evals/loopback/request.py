"""A chat request as the provider received it, and what it was billed."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from routing import HostedTier

MODELS: dict[HostedTier, str] = {"cheap": "openai/gpt-oss-20b", "premium": "openai/gpt-oss-120b"}
# Dollars per million tokens, in and out.
PRICES: dict[HostedTier, tuple[str, str]] = {"cheap": ("0.17", "0.36"), "premium": ("0.33", "0.71")}


@dataclass
class Request:
    body: dict[str, Any]
    key: str
    status: int = 200
    input_tokens: int = 0
    output_tokens: int = 0
    """These two are what was billed: 0 for a refused request."""

    @property
    def tier(self) -> HostedTier:
        return "premium" if self.body["model"] == MODELS["premium"] else "cheap"

    @property
    def max_tokens(self) -> int:
        return int(self.body.get("max_tokens") or self.body["max_completion_tokens"])

    @property
    def output_name(self) -> str:
        """The name of the output type, which tells one agent's requests from another's."""
        return str(self.body.get("response_format", {}).get("json_schema", {}).get("name", ""))

    @property
    def instructions(self) -> str:
        return "\n".join(self._contents("system", "developer"))

    @property
    def prompt(self) -> str:
        return self._contents("user")[0]

    @property
    def is_retry(self) -> bool:
        """Whether a validator sent an earlier answer back."""
        return bool(self._contents("assistant"))

    @property
    def text(self) -> str:
        """Every message."""
        return "\n".join(self._contents("system", "developer", "user", "assistant", "tool"))

    @property
    def cost(self) -> Decimal:
        input_price, output_price = map(Decimal, PRICES[self.tier])
        return (self.input_tokens * input_price + self.output_tokens * output_price) / 1_000_000

    def _contents(self, *roles: str) -> list[str]:
        return [
            str(message.get("content") or "") for message in self.body["messages"] if message["role"] in roles
        ]
