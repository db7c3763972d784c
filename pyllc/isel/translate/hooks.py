"""The calls that `-pg` and `-finstrument-functions-after-inlining` ask for, at a function's entry and its exits."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.isel.calls import Calls
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.function import Function
from pyllc.support.errors import unsupported

ON_ENTRY: Final = '"instrument-function-entry-inlined"'
ON_EXIT: Final = '"instrument-function-exit-inlined"'
# Each hook gets the function's return address. These get the function's own address ahead of it.
TRACERS: Final = ("__cyg_profile_func_enter", "__cyg_profile_func_exit")
COUNTERS: Final = ("mcount", ".mcount", "_mcount", "__mcount", "__cyg_profile_func_enter_bare")


def hook_of(fn: Function, attribute: str) -> str:
    """The name of the function to call, if there is one."""
    attributes = fn.source.attributes
    return "" if attributes.has("naked") else attributes.get(attribute)


def call_hook(calls: Calls, target: Lowering, attribute: str) -> None:
    b, fn = calls.b, calls.fn
    name = hook_of(fn, attribute)
    if not name:
        return
    return_address = target.return_address(b)
    if return_address is None or name.removeprefix("\x01") not in TRACERS + COUNTERS:
        raise unsupported(f"the attribute {attribute}={name!r}")
    arguments = [return_address]
    if name in TRACERS:
        arguments.insert(0, b.make(G.GLOBAL_VALUE, fn.pointer, [fn.symbol(fn.name)]))
    calls.library(name, types.VOID, [types.PTR] * len(arguments), arguments)
