"""Writes the page's HTML. All of a user's text is escaped here, and the script only ever reads it as text."""

from __future__ import annotations

import json
from html import escape
from pathlib import Path
from string import Template

from pyllc.tools.page.columns import Column, Line, Table


def document(functions: list[str], file: str, target: str) -> str:
    """The whole page, from the markup of each function."""
    folder = Path(__file__).parent
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        title=escape(f"{file} for {target}"),
        style=(folder / "page.css").read_text("utf-8"),
        script=(folder / "page.js").read_text("utf-8"),
        functions="\n".join(functions),
    )


def function_markup(name: str, columns: list[Column], tables: list[Table], rules: dict[str, str]) -> str:
    """A template, which costs the browser little until its function is chosen. `rules` has their text, by origin."""
    parts = [_column(column) for column in columns] + [_table(table) for table in tables]
    return f"<template{_data(name=name, rules=_json(rules))}>{''.join(parts)}</template>"


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _data(**fields: str) -> str:
    """Attributes for the fields that are not empty."""
    return "".join(f' data-{name}="{escape(value)}"' for name, value in fields.items() if value)


def _section(title: str, data: str, graph: str, code: str) -> str:
    heading = f'<h2><button aria-expanded="true">{escape(title)}</button></h2>'
    picture = f'<div class="graph">{graph}</div>' if graph else ""
    panes = f'<div class="panes">{picture}<div class="code" tabindex="-1">{code}</div></div>'
    return f"<section{_data(title=title)}{data}>{heading}{panes}</section>"


def _column(column: Column) -> str:
    code = f'<div class="lines">{"".join(_line(line) for line in column.lines)}</div>'
    return _section(column.title, _data(heirs=_json(column.heirs)), column.graph, code)


def _table(table: Table) -> str:
    headings = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    rows = []
    for row in table.rows:
        cells = "".join(f"<td>{_line(cell) if cell.text else ''}</td>" for cell in row)
        rows.append(f"<tr>{cells}</tr>")
    return _section(table.title, "", "", f"<table><thead><tr>{headings}</tr></thead>{''.join(rows)}</table>")


def _line(line: Line) -> str:
    parts = []
    done = 0  # How much of the text is in `parts`.
    for mention in line.mentions:
        style = ' class="result"' if mention.is_result else ""
        values = _data(v="\t".join(mention.values))  # LLVM prints a tab in a name as an escape.
        parts.append(escape(line.text[done : mention.start]))
        parts.append(f"<b{style}{values}>{escape(line.text[mention.start : mention.end])}</b>")
        done = mention.end
    parts.append(escape(line.text[done:]))
    styles = f' class="{" ".join(line.styles)}"' if line.styles else ""
    data = _data(block=line.block, maker=line.maker, rule=line.rule, left=line.moved_from)
    return f"<p{styles}{data}>{''.join(parts)}</p>"
