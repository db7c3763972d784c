"""The report as a table for people, and as JSON."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Final

from pyllc.support.footprints import Unit
from pyllc.tools.report.chains import CallGraph, Doubt, Node

JSON_VERSION: Final = 1
MOST_NAMES: Final = 6  # That the table lists for one doubt.
PHRASES: Final = {
    Doubt.RECURSION: "recursion through",
    Doubt.INDIRECT_CALL: "an indirect call in",
    Doubt.DYNAMIC_ALLOCA: "a dynamic alloca in",
    Doubt.UNKNOWN_CALLEE: "the unknown stack of",
    Doubt.WEAK_CALLEE: "whatever replaces the weak",
    Doubt.ASSEMBLY: "assembly in",
}
INDENT: Final = " " * 28


def report_text(units: list[Unit], form: str) -> str:
    graph = CallGraph(units)
    if form == "json":
        functions = [_record(graph, node) for node in graph.nodes]
        return json.dumps({"version": JSON_VERSION, "functions": functions}, indent=2) + "\n"
    lines = ["   Code   Frame  Deepest  Function, and its deepest chain of calls"]
    for node in sorted(graph.nodes, key=lambda node: -node.deepest):
        lines += _rows(node)
    for node in graph.nodes:
        if node.definition.memory:
            lines += ["", *_escape_rows(graph, node)]
    return "".join([_printable(line) + "\n" for line in lines])


def _doubts(node: Node) -> dict[Doubt, list[str]]:
    names = {doubt: sorted([name for kind, name in node.doubts if kind is doubt]) for doubt in Doubt}
    return {doubt: each for doubt, each in names.items() if each}


def _record(graph: CallGraph, node: Node) -> dict[str, object]:
    record: dict[str, object] = {
        "name": node.definition.name,
        "file": node.unit.file,
        "code": node.footprint.code,
        "frame": node.footprint.frame,
        "deepest": node.deepest,
        "chain": node.chain(),
        "bounded": not node.doubts,
        "doubts": {doubt.value: names for doubt, names in _doubts(node).items()},
    }
    if node.definition.memory:
        record["memory"] = node.definition.memory
        record["outside"] = [asdict(escape) for escape in graph.escapes(node)]
    return record


def _rows(node: Node) -> list[str]:
    code = "?" if node.footprint.code is None else node.footprint.code
    mark = "+" if node.doubts else " "
    rows = [f"{code:>7} {node.footprint.frame:7} {node.deepest:8}{mark} {' > '.join(node.chain())}"]
    for doubt, names in _doubts(node).items():
        rest = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
        rows.append(f"{INDENT}+ {PHRASES[doubt]} {', '.join(names[:MOST_NAMES])}{rest}")
    return rows


def _escape_rows(graph: CallGraph, node: Node) -> list[str]:
    name, escapes = node.definition.name, graph.escapes(node)
    rows = []
    for escape in escapes:
        place = "not defined in the input" if escape.section is None else f"in {escape.section}"
        rows.append(f"  {escape.name}, {place}" + ("" if escape.user == name else f", from {escape.user}"))
    for doubt, names in _doubts(node).items():
        if doubt in (Doubt.INDIRECT_CALL, Doubt.ASSEMBLY):
            rows.append(f"  perhaps more, by {PHRASES[doubt]} {', '.join(names)}")
    ending = "reaches outside it:" if rows else "names nothing outside it."
    return [f"{name} is in {node.definition.memory}, and {ending}", *rows]


def _printable(line: str) -> str:
    """A name may hold any byte."""
    return "".join([char if char.isprintable() else "?" for char in line])
