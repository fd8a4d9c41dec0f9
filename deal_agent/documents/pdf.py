"""Draws a layout as a PDF. Typst is given the text as data, so nothing in it is read as markup."""

import json
from importlib.resources import files

import typst

from deal_agent.documents.layout import Group, Layout, Piece
from deal_agent.errors import InputError

# More than this might not fit on a page, so it has to be allowed to break.
_LONGEST_UNBROKEN = 1200  # characters


def pdf(layout: Layout) -> bytes:
    """Typst carries its own fonts, and takes the system's for scripts that those lack. As PDF/A, a letter
    that no font has is an error, and not an empty box in the customer's name."""
    program = (files(__package__) / "templates" / "proposal.typ").read_bytes()
    inputs = {"layout": json.dumps(_data(layout))}
    try:
        return bytes(typst.compile(program, sys_inputs=inputs, pdf_standards=["a-2b"]))
    except typst.TypstError as error:
        logo = "save the logo again as a PNG, " if layout.stationery.logo else ""
        raise InputError(
            f"The PDF cannot be drawn ({error.message}); {logo}take out any letter that no installed font "
            "has, or write a Word file."
        ) from None


def _data(layout: Layout) -> dict[str, object]:
    logo = layout.stationery.logo
    parts = [
        {"title": part.title, "internal": part.internal, "groups": list(map(_group, part.groups))}
        for part in layout.parts
    ]
    return {
        **{
            name: getattr(layout, name) for name in ("title", "kicker", "banner", "seller", "paper", "footer")
        },
        "letterhead": layout.letterhead,
        "parties": list(layout.parties.items()),
        "references": list(layout.references.items()),
        "colour": layout.stationery.colour,
        "logo": logo and {"bytes": list(logo.content), "height": logo.height},
        "parts": parts,
    }


def _group(group: Group) -> dict[str, object]:
    drawn: dict[str, object] = {"shape": group.shape, "items": list(map(_piece, group.items))}
    if group.shape == "table":
        drawn |= {name: getattr(group, name) for name in ("figures", "shares", "is_form", "stays_whole")}
    return drawn


def _piece(piece: Piece) -> dict[str, object]:
    length = sum(len(each.text) for each in (piece, *(aside for _, aside in piece.asides)))
    return {
        **{name: getattr(piece, name) for name in ("kind", "text", "attribution", "citation", "withheld")},
        "lead": piece.anchor if piece.kind == "source" else piece.lead,
        "cells": [(cell, list(map(_piece, piece.under(column)))) for column, cell in enumerate(piece.cells)],
        "is_long": length > _LONGEST_UNBROKEN,
    }
