"""Aligned columns for a terminal. Lines are never wrapped or cut."""

from rich.cells import cell_len

from pqrig.tables.content import Content
from pqrig.tables.layout import Table

_GAP = 2


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def draw(table: Table) -> str:
    """The best figure has a star before it."""
    table = table.flat()
    cells = [
        ["* " * getattr(cell, "best", False) + _printable(cell) for cell in line]
        for line in (table.headings, *table.lines)
    ]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def aligned(index: int, cell: str) -> str:
        room = " " * (widths[index] - cell_len(cell))
        return cell + room if index < table.text_columns else room + cell

    headings, *body = ((" " * _GAP).join(aligned(*e) for e in enumerate(line)) for line in cells)
    lines = [table.title, headings, "─" * cell_len(headings), *body, *table.notes]
    return "".join(f"{_printable(line).rstrip()}\n" for line in lines if line)


def render(content: Content) -> str:
    return "\n".join(map(draw, content.tables))
