"""Writes settings to `config.toml`, keeping whatever else is there."""

import datetime as dt
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import ValidationError, computed_field

from deal_agent.config import Config, SellerSettings, load_config
from deal_agent.errors import InputError
from deal_agent.terms.calendar import Calendar
from memory import Record
from routing import RoutingError
from routing.blocking import run_blocking
from routing.settings import HOSTED_TIERS, ModelSettings, Provider
from transcripts import decode_text

ProviderChoice = Literal["none"] | Provider

SELF_HOSTED = ("ollama", "llamacpp")
_SENT = (
    "the words of the calls that you add, your facts that are not internal, your playbook and the questions "
    "that you ask"
)


@dataclass(frozen=True)
class Answers:
    """None leaves a setting as it is, and an empty answer removes it."""

    name: str | None = None
    company: str | None = None
    country: str | None = None
    provider: ProviderChoice | None = None
    model: str | None = None
    base_url: str | None = None


class Setup(Record):
    file: Path
    seller: SellerSettings
    provider: ProviderChoice
    receives: str
    tested: bool
    problems: tuple[str, ...]
    notices: tuple[str, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.problems


def set_up(home: Path, answers: Answers, *, offline: bool = False) -> Setup:
    """It writes nothing unless every answer is sound. A key that fails its test is reported afterwards."""
    file, before = home / "config.toml", load_config(home)
    document = _document(file)
    has_dropped_models = _apply(answers, document, before)
    config = _checked(document)
    notices = []
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if has_dropped_models:
            _replace(kept := file.with_suffix(".toml.old"), file.read_bytes())
            notices.append(f"Your models were set up for another choice; the old file is kept as {kept}.")
        _replace(file, tomlkit.dumps(document).encode())
    except OSError as error:
        raise InputError(f"Cannot write {file} ({error.strerror}); check its permissions.") from None
    is_tested = bool(config.hosted_models()) and not offline and config.routing.policy != "offline"
    problems, warnings = _test(config) if is_tested else ([], [])
    if config.hosted_models() and config.routing.policy == "offline":
        notices.append("No model is used while the policy is offline; change it under [routing].")
    return Setup(
        file=file,
        seller=config.seller,
        provider=provider_of(config),
        receives=what_is_sent(config),
        tested=is_tested,
        problems=tuple(dict.fromkeys(problems)),
        notices=(*notices, *warnings),
    )


def change_settings(home: Path, changes: Mapping[str, object]) -> None:
    """By dotted names, such as "seller.role". None removes a setting or a table. All are written, or none."""
    file = home / "config.toml"
    document = _document(file)
    for name, value in changes.items():
        _set(document, name, value)
    _checked(document)
    try:
        _replace(file, tomlkit.dumps(document).encode())
    except OSError as error:
        raise InputError(f"Cannot write {file} ({error.strerror}); check its permissions.") from None


def settings_restorer(home: Path) -> Callable[[], None]:
    """What puts the file back as it is now."""
    file = home / "config.toml"
    return partial(_replace, file, file.read_bytes() if file.exists() else b"")


def foreseen(home: Path, answers: Answers) -> Config:
    """The configuration that these answers would give."""
    document = _document(home / "config.toml")
    _apply(answers, document, load_config(home))
    return _checked(document)


def provider_of(config: Config) -> ProviderChoice:
    return next((model.provider for model in config.hosted_models().values()), "none")


def what_is_sent(config: Config) -> str:
    hosts = dict.fromkeys(model.host for model in config.hosted_models().values())
    if not hosts:
        return "No hosted model is used: calls are read and proposals drafted on this machine."
    return f"{' and '.join(hosts)} will receive {_SENT}."


def _document(file: Path) -> tomlkit.TOMLDocument:
    content = file.read_bytes() if file.exists() else b""
    try:
        return tomlkit.parse(decode_text(content, str(file)) if content.strip() else "")
    except tomlkit.exceptions.ParseError as error:
        raise InputError(f"{file} is not plain TOML: {error}; correct that line.") from None


def _apply(answers: Answers, document: tomlkit.TOMLDocument, before: Config) -> bool:
    """Returns whether tables under [models] had to go, or text would still be sent where they point."""
    for setting in ("name", "company", "country"):
        if (typed := getattr(answers, setting)) is not None:
            _set(document, f"seller.{setting}", " ".join(typed.split()) or None)
    provider = answers.provider or provider_of(before)
    if (answers.model or answers.base_url) and provider not in SELF_HOSTED:
        raise InputError("A model and an address are for ollama or llamacpp; choose one, or leave them out.")
    is_unchanged = all(model.provider == provider for model in before.hosted_models().values())
    is_unchanged &= provider == provider_of(before)
    if not (answers.model or answers.base_url) and (answers.provider is None or is_unchanged):
        return False
    had_models = document.pop("models", None) is not None
    _set(document, "routing.provider", provider if provider in ("groq", "openai") else None)
    if provider in SELF_HOSTED:
        tables = (getattr(before.models, tier) for tier in HOSTED_TIERS)
        same = next((each for each in tables if each and each.provider == provider), None)
        table = same.model_dump(mode="json", exclude_unset=True) if same else {"provider": provider}
        table |= {name: value for name in ("model", "base_url") if (value := getattr(answers, name))}
        if "model" not in table:
            raise InputError(f"Which model does your {provider} server run? Give its name.")
        document["models"] = {"cheap": table}
    return had_models


def _set(document: tomlkit.TOMLDocument, name: str, value: object) -> None:
    *path, setting = name.split(".")
    table: Any = document
    for part in path:
        table = table.get(part, {}) if value is None else table.setdefault(part, tomlkit.table())
    if value is None:
        table.pop(setting, None)
    else:
        table[setting] = value


def _checked(document: tomlkit.TOMLDocument) -> Config:
    try:
        config = Config.model_validate(document.unwrap())
    except ValidationError as error:
        first = error.errors()[0]
        setting = str(first["loc"][-1]).replace("_", " ")
        raise InputError(f"The {setting} is wrong; {first['msg'].removeprefix('Value error, ')}.") from None
    Calendar.of(config)  # It refuses a country that it does not know.
    return config


def _replace(file: Path, content: bytes) -> None:
    """Whole or not at all, and for its owner alone: a database's address may hold a password."""
    target = file.resolve()
    unfinished = target.with_name(f".{target.name}.{os.getpid()}")
    unfinished.touch(mode=0o600)
    unfinished.write_bytes(content)
    unfinished.replace(target)


def _test(config: Config) -> tuple[list[str], list[str]]:
    from routing.prices import price_of
    from routing.probe import probe

    problems, warnings, today = list[str](), list[str](), dt.datetime.now(dt.UTC).date()
    for tier, model in config.hosted_models().items():
        if model.lacks_key:
            problems.append(_no_key(model))
            continue
        try:
            price_of(tier, model)
        except RoutingError as error:
            problems.append(str(error))
        found = run_blocking(probe(tier, model, today))
        problems += filter(None, [found.problem])
        warnings += filter(None, [found.warning])
    return problems, warnings


def _no_key(model: ModelSettings) -> str:
    return f"{model.key_variable} is not set; put your key in that variable, since it never goes in the file."
