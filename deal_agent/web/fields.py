"""What a form sent."""

from collections.abc import Collection
from typing import TypeVar

from starlette.datastructures import FormData

from deal_agent.errors import InputError
from deal_agent.sources import Upload

_Choice = TypeVar("_Choice", bound=str)


class Fields:
    def __init__(self, form: FormData) -> None:
        self._form = form

    def __getitem__(self, name: str) -> str:
        """Empty where nothing was typed."""
        return next(iter(self.many(name)), "")

    def __contains__(self, name: str) -> bool:
        return name in self._form

    def get(self, name: str) -> str | None:
        return self[name] or None

    def many(self, name: str) -> list[str]:
        texts = (each for each in self._form.getlist(name) if isinstance(each, str))
        return [text.replace("\r\n", "\n").strip() for text in texts if text.strip()]

    def required(self, name: str, what: str) -> str:
        if not self[name]:
            raise InputError(f"Nothing was saved; give {what}.")
        return self[name]

    def one_of(self, name: str, choices: Collection[_Choice]) -> _Choice:
        for choice in choices:
            if choice == self[name]:
                return choice
        raise InputError(f"Nothing was saved; choose the {name} from the list.")

    def changed(self, name: str) -> str | None:
        """None where it is as it was drawn, so that an old tab does not put back what another has changed."""
        return None if name not in self or self[name] == self[f"was-{name}"] else self[name]

    def typed(self) -> dict[str, str]:
        """The values of boxes that share a name are joined."""
        return {name: " ".join(self.many(name)) for name in self._form}

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def file(self, what: str) -> tuple[bytes, str]:
        """The content and the name of the one file."""
        match self._files():
            case [only]:
                return only
        raise InputError(f"Nothing was saved; choose {what}.")

    def uploads(self) -> list[Upload]:
        return [Upload(*each) for each in self._files()]

    def _files(self) -> list[tuple[bytes, str]]:
        files = (each for each in self._form.getlist("files") if not isinstance(each, str))
        return [(each.file.read(), each.filename) for each in files if each.filename]
