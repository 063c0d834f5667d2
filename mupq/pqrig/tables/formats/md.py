"""GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from pqrig.tables.content import Content
from pqrig.tables.layout import Table


def escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#!@])", r"\\\1", " ".join(text.split()))


def pipe_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def draw(table: Table) -> str:
    def shown(cell: str) -> str:
        return f"**{escape(cell)}**" if getattr(cell, "best", False) else escape(cell)

    table = table.flat()
    rules = ["---" if i < table.text_columns else "--:" for i in range(len(table.headings))]
    lines = [pipe_line(map(shown, cells)) for cells in (table.headings, *table.lines)]
    lines.insert(1, pipe_line(rules))
    notes = ". ".join(escape(note.rstrip(".")) for note in table.notes if note)
    return "\n\n".join(filter(None, [f"### {escape(table.title)}", "\n".join(lines), notes])) + "\n"


def render(content: Content) -> str:
    return "\n".join(draw(each.compact()) for each in content.tables)
