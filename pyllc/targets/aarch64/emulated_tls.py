"""Thread-local variables where the loader has none.

Each variable `v` becomes a control block `__emutls_v.v` of its size, its alignment, a word for the run-time library,
and the address of its first value, `__emutls_t.v`. `__emutls_get_address` takes the block and gives the thread's copy.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.support.errors import unsupported

WORD: Final = types.integer(64)
NULL: Final = ir.Bits(types.PTR, 0)
CONTROL_BLOCK: Final = types.struct([WORD, WORD, types.PTR, types.PTR])
# The attributes of a variable that its companions have too.
INHERITED: Final = "weak weak_odr linkonce linkonce_odr extern_weak hidden protected dso_local".split()


def _companion(variable: ir.Global, prefix: str, kind: str, ty: types.Type, align: int) -> ir.Global:
    """A variable with the linkage and visibility of a thread-local one."""
    if variable.kind == "alias":
        raise unsupported(f"the thread-local alias '{variable.name}', on a system with emulated TLS,")
    name = prefix + variable.name.removeprefix("\x01")
    attributes = variable.attributes
    words = {word: "" for word in INHERITED if attributes.has(word)}
    words["align"] = str(align)
    if variable.internal:
        words["internal"] = ""  # Never private, so that its name in saved machine IR is its symbol.
    if attributes.has("common"):
        words["weak"] = ""
    if attributes.get("comdat"):
        words["comdat"] = name
    companion = ir.Global(name, kind, ir.Attributes(words))
    companion.type, companion.defined, companion.number = ty, variable.defined, variable.number
    return companion


def control_block(variable: ir.Global) -> ir.Global:
    return _companion(variable, "__emutls_v.", "global", CONTROL_BLOCK, 8)


def replace_variables(module: ir.Module) -> None:
    """Once the code is compiled: leaves a bare declaration of each thread-local variable, and adds its companions."""
    thread_locals = [item for item in module.globals.values() if item.attributes.has("thread_local")]
    for variable in thread_locals:
        control = control_block(variable)
        _add(module, control, variable)
        if variable.defined and variable.value is not None:
            size = module.layout.size(variable.type)
            align = variable.align or module.layout.align(variable.type)
            template = NULL if ir.is_zero(variable.value) else _add_template(module, variable, align)
            control.value = ir.Aggregate(CONTROL_BLOCK, [ir.Bits(WORD, size), ir.Bits(WORD, align), NULL, template])
        module.globals[variable.name] = ir.Global(variable.name, "global", ir.Attributes())


def _add_template(module: ir.Module, variable: ir.Global, align: int) -> ir.Value:
    """Adds the constant that holds a variable's first value, and gives its address."""
    template = _companion(variable, "__emutls_t.", "constant", variable.type, align)
    template.value, template.number = variable.value, len(module.globals)
    _add(module, template, variable)
    return ir.Address(types.PTR, template.name)


def _add(module: ir.Module, companion: ir.Global, variable: ir.Global) -> None:
    module.globals[companion.name] = companion
    if companion.attributes.has("comdat"):
        module.comdats[companion.name] = module.comdats[variable.attributes.get("comdat")]
