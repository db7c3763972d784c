"""The addresses of thread-local variables, where the loader provides them."""

from __future__ import annotations

from typing import Final

from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.operands import Symbol
from pyllc.mir.types import S64
from pyllc.support.errors import CompileError
from pyllc.targets.aarch64.machine import platform_of
from pyllc.targets.aarch64.registers import REGISTERS, THUNK_CLOBBERS, TLS_CLOBBERS

GENERAL_DYNAMIC: Final = ""  # The IR has no word for it.
TLS_MODELS: Final = [GENERAL_DYNAMIC, "localdynamic", "initialexec", "localexec"]  # From the slowest.


def tls_model(symbol: Symbol, fn: Function) -> str:
    """The model that the variable asks for, or a faster one that the kind of image allows."""
    variable = symbol.target
    assert variable is not None
    if fn.machine.pic and not fn.module.flag("PIE Level"):
        allowed = GENERAL_DYNAMIC
    elif variable.local:
        allowed = "localexec"
    else:
        allowed = "initialexec"
    return max(allowed, variable.attributes.get("thread_local"), key=TLS_MODELS.index)


def has_tls_thunks(machine: Machine) -> bool:
    return platform_of(machine).darwin


def call_thunk(b: Builder, symbol: Symbol) -> Reg:
    """Calls the function in a variable's record, which gives the address of the thread's copy."""
    b.emit(b.machine.isa["TLVCALL"], [REGISTERS["x0"]], [symbol, THUNK_CLOBBERS])
    return b.read(REGISTERS["x0"], S64)


def call_descriptor(b: Builder, symbol: Symbol) -> Reg:
    """Calls a variable's TLS descriptor, which gives its offset from the thread pointer."""
    if b.machine.has("reserve-x1"):
        raise CompileError(f"the call that finds the thread-local variable '{symbol.name}' needs x1, which is reserved")
    b.emit(b.machine.isa["TLSDESC"], [REGISTERS["x0"]], [symbol, TLS_CLOBBERS])
    return b.read(REGISTERS["x0"], S64)
