"""What the page shows of a function: columns of lines, in which some words stand for values."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

# For each value that a column ends or repeats, the values that stand for it from there on. All are given by name.
Heirs = dict[str, list[str]]


class Mention(NamedTuple):
    """The part of a line that stands for values: one as a rule, and several where a register serves them all."""

    start: int
    end: int
    values: list[str]
    is_result: bool


@dataclass
class Line:
    text: str
    mentions: list[Mention] = field(default_factory=list)
    styles: list[str] = field(default_factory=list)  # Its classes in the style sheet.
    block: str = ""  # The block that it is the header of.
    maker: str = ""  # The pass that made its instruction.
    rule: str = ""  # The file and line of the rule that did.
    moved_from: str = ""  # The block that its instruction has left.


@dataclass
class Column:
    title: str
    lines: list[Line]
    heirs: Heirs = field(default_factory=dict)
    graph: str = ""  # As markup, if the column changes the control flow.


@dataclass
class Table:
    """A target's own view of the finished code."""

    title: str
    headings: list[str]
    rows: list[list[Line]]
