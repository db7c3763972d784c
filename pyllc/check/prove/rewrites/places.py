"""Ties an obligation to the source of the code that it is about."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

from pyllc.check.prove.verdicts import Attempt, Obligation
from pyllc.mir import generic as G
from pyllc.mir.opcodes import Opcode


def obligation(function: Callable[..., Any], op: Opcode, variant: str, attempt: Attempt) -> Obligation:
    """It has a name such as `legalize G_ADD`, and the place of the function."""
    code = function.__code__
    name = f"{function.__name__} {op.name}"
    return Obligation(name, variant, code.co_filename, code.co_firstlineno, attempt, "rewrite")


def named_opcodes(module: ModuleType) -> list[Opcode]:
    """Those that a module's source names. So one that is added there is proved with no change here."""
    return [getattr(G, name) for name in sorted(set(re.findall(r"\bG\.([A-Z]\w*)", inspect.getsource(module))))]
