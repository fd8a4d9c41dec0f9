"""The seller's logo, colour and Word template. They dress a version as it is drawn, and are not stored."""

from dataclasses import dataclass
from pathlib import Path

from deal_agent.errors import InputError

_LARGEST_LOGO, _LARGEST_TEMPLATE = 2, 20  # megabytes
_LOGO_BOX = (60, 16)  # millimetres


@dataclass(frozen=True)
class Logo:
    content: bytes
    media_type: str
    height: float
    """As it is printed, in millimetres."""


@dataclass(frozen=True)
class Template:
    name: str
    content: bytes
    deals: tuple[str, ...] = ()
    """Those that its own words name."""


@dataclass(frozen=True)
class Stationery:
    colour: str = "#1F4E79"
    logo: Logo | None = None
    template: Template | None = None


def read_logo(path: Path) -> Logo:
    return logo_from(_read(path, "logo", _LARGEST_LOGO), str(path))


def logo_from(content: bytes, name: str) -> Logo:
    from docx.image.image import Image

    _check_size(content, f"logo {name}", _LARGEST_LOGO)
    try:
        image = Image.from_blob(content)
        height = min(_LOGO_BOX[1], _LOGO_BOX[0] * image.px_height / image.px_width)
    except Exception:  # noqa: BLE001 - on a damaged picture the library raises many unrelated errors
        raise _not_a_logo(name) from None
    if image.content_type not in ("image/png", "image/jpeg"):
        raise _not_a_logo(name)
    return Logo(content, image.content_type, height)


def read_template(path: Path) -> Template:
    return template_from(_read(path, "template", _LARGEST_TEMPLATE), path.name)


def template_from(content: bytes, name: str) -> Template:
    _check_size(content, f"template {name}", _LARGEST_TEMPLATE)
    return Template(name, content)


def _not_a_logo(name: str) -> InputError:
    return InputError(f"The logo {name} is not a PNG or JPEG picture; save it as one.")


def _read(path: Path, what: str, megabytes: int) -> bytes:
    """No more than shows that it is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(megabytes * 2**20 + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {what} {path} ({error.strerror}); correct its path.") from None


def _check_size(content: bytes, what: str, megabytes: int) -> None:
    if len(content) > megabytes * 2**20:
        raise InputError(f"The {what} is over the limit of {megabytes} MB; use a smaller file.")
