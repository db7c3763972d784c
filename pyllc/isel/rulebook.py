"""Gathers a target's rules, and those that all targets share."""

from __future__ import annotations

import os

import pyllc
from pyllc.mc.dialect import Dialect
from pyllc.mir.machine import Registers
from pyllc.rules.book import RuleBook


def rule_book(
    registers: Registers,
    dialect: Dialect,
    target: str,
    files: list[str],
    later: dict[str, list[str]] | None = None,
    last: list[str] | None = None,
) -> RuleBook:
    """The files in a target's `rules` folder come before the shared combines. The rest is as in `RuleBook`."""
    package = pyllc.__path__[0]
    folder = os.path.join(package, "targets", target, "rules")
    shared = [os.path.join(package, "isel", "combine", name) for name in ("helpers.rules", "combines.rules")]
    book = RuleBook(registers, dialect, [*[os.path.join(folder, name) for name in files], *shared])
    book.later = {root: [os.path.join(folder, name) for name in names] for root, names in (later or {}).items()}
    book.last = [os.path.join(folder, name) for name in last or []]
    return book
