"""The `fact` lines of a function: what passes have left for later ones, apart from the code."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.function import CATCH_ALL, Function

TYPE_ID: Final = re.compile(r"type_id_(all|\d+)")


def facts_of(fn: Function) -> dict[str, int]:
    """Those that are not 0."""
    facts = {
        "outgoing": fn.frame.outgoing_size,
        "dynamic": int(fn.frame.dynamic),
        "inline_asm": int(fn.has_inline_asm),
        "returns_twice": int(fn.calls_returning_twice),
        "no_merge": int(fn.keeps_calls_apart),
    }
    for key, number in fn.type_ids.items():
        facts[f"type_id_{'all' if key == CATCH_ALL else key}"] = number
    facts.update(fn.target_info.facts())
    return {name: value for name, value in facts.items() if value}


def restore_fact(fn: Function, name: str, value: int) -> bool:
    """Gives whether the name is known."""
    if name == "outgoing":
        fn.frame.outgoing_size = value
    elif name == "dynamic":
        fn.frame.dynamic = bool(value)
    elif name == "inline_asm":
        fn.has_inline_asm = bool(value)
    elif name == "returns_twice":
        fn.calls_returning_twice = bool(value)
    elif name == "no_merge":
        fn.keeps_calls_apart = bool(value)
    elif match := TYPE_ID.fullmatch(name):
        fn.type_ids[CATCH_ALL if match[1] == "all" else int(match[1])] = value
    else:
        return fn.target_info.restore(name, value)
    return True
