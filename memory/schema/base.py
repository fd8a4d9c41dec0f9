"""What all tables share."""

import datetime as dt

from sqlalchemy import Column, DateTime, Dialect, ForeignKey, MetaData, String, TypeDecorator

metadata = MetaData(
    # Named constraints can be altered by later migrations, on SQLite too.
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class UtcDateTime(TypeDecorator[dt.datetime]):
    """An aware time, stored as UTC without a zone so that every back end treats it alike."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC).replace(tzinfo=None)

    def process_result_value(self, value: dt.datetime | None, dialect: Dialect) -> dt.datetime | None:
        return value and value.replace(tzinfo=dt.UTC)


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


def recorded_at() -> Column[dt.datetime]:
    return Column("recorded_at", UtcDateTime, nullable=False, default=now)


def owned_by(name: str, target: str, *, primary_key: bool = False, nullable: bool = False) -> Column[str]:
    """A reference whose row is erased together with the row that it names."""
    return Column(
        name,
        String,
        ForeignKey(target, ondelete="CASCADE"),
        primary_key=primary_key,
        nullable=nullable,
        index=not primary_key,
    )
