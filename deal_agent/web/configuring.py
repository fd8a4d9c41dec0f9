"""Changes the settings from a form, with an undo."""

from collections.abc import Callable, Iterable
from pathlib import Path

from deal_agent.admin.setup import change_settings, settings_restorer
from deal_agent.errors import InputError
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Visit

_LISTS = {"seller.team", "seller.letterhead", "connectors.own_domains", "connectors.zoom.users"}


def configure(visit: Visit, change: Callable[[Path], Iterable[str] | None], message: str = "Saved.") -> Done:
    """`change` is given the home folder, and may return notices."""
    if (home := visit.workspace.home) is None:
        raise InputError("The demo keeps no settings; leave it first.")
    restore = settings_restorer(home)

    def undo() -> None:
        restore()
        visit.site.reload_settings()

    notices = tuple(change(home) or ())
    visit.site.reload_settings()
    return Done(message, undo=undo, notices=notices)


def typed_settings(visit: Visit, names: Iterable[str]) -> dict[str, object]:
    """Those that the form changed. Each field is named for its setting."""
    form = visit.form
    changed = [name for name in names if form.changed(name) is not None]
    return {
        name: (form.lines(name) if name in _LISTS else " ".join(form[name].split())) or None
        for name in changed
    }


def save_settings(visit: Visit, changes: dict[str, object], message: str = "Saved.") -> Done:
    if not changes:
        return Done("Nothing was changed.")
    return configure(visit, lambda home: change_settings(home, changes), message)
