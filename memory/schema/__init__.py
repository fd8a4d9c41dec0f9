"""Every table, one module an area. A change here needs a migration in `memory/migrations/versions`."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from memory.schema.base import metadata


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return metadata
