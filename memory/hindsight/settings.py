"""The `[hindsight]` table of config.toml."""

from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator


class HindsightSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    url: str | None = None
    timeout: float = Field(default=3, gt=0, le=600)
    """Seconds to wait for an answer before going on without it."""
    # Each of these makes the server spend tokens, which no budget here can cap.
    observations: bool = False
    reflect: bool = False
    mental_models: bool = False

    @field_validator("url")
    @classmethod
    def _is_plain_address(cls, value: str | None) -> str | None:
        """It is stored in the ledger and shown in notices, so it may hold no secret."""
        if value is None:
            return None
        parts = urlsplit(value.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("give a full address, such as http://127.0.0.1:8888")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("give the address alone, and the key in HINDSIGHT_API_KEY")
        return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"

    @property
    def spends_on_new_calls(self) -> bool:
        return self.observations or self.mental_models
