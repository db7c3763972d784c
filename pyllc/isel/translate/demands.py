"""Refuses a module, a function or a call that asks for code which pyllc does not make, by `ir.vocabulary`."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir.vocabulary import ATTRIBUTES, MODULE_FLAGS, NAMED_METADATA, TURNED_OFF, binds_callers
from pyllc.isel.target import Lowering
from pyllc.support.errors import unsupported

PAGE: Final = 4096
INLINE_PROBES: Final = ("inline-asm", "__chkstk_darwin")  # That routine of Apple's only touches the pages.
# The attributes that only some targets honour.
OPTIONAL: Final = (
    "shadowcallstack", '"zero-call-used-regs"', '"patchable-function-entry"', '"patchable-function-prefix"',
)  # fmt: skip
INHERITED_FLAGS: Final = ("probe-stack", "stack-probe-size")  # A function without the attribute has the module's flag.


def check_module(module: ir.Module) -> None:
    for name, value in module.flags().items():
        if MODULE_FLAGS.refuses(name, str(value)):
            raise unsupported(f"the module flag '{name}'")
    for name in NAMED_METADATA.words:
        if name in module.metadata.texts and NAMED_METADATA.refuses(name):
            raise unsupported(f"the metadata {name}")
    for item in module.globals.values():
        if item.defined and item.kind != "function":
            _check_variable(item)
    for name in INHERITED_FLAGS:
        value = module.flags().get(name)
        if value is not None:
            for function in module.definitions():
                function.attributes.words.setdefault(f'"{name}"', str(value))


def _check_variable(item: ir.Global) -> None:
    for word, value in item.attributes.words.items():
        if ATTRIBUTES.refuses(word, value) and (word, value) != ("code_model", "small"):
            raise unsupported(f"the attribute {word} of the variable '{item.name}'")


def check_function(source: ir.Function, target: Lowering) -> None:
    attributes = source.attributes
    for word in [*attributes.words, *source.extras]:
        if ATTRIBUTES.refuses(word, attributes.get(word)):
            raise unsupported(f"the attribute {word}")
    for word in OPTIONAL:
        if attributes.has(word) and attributes.get(word) not in TURNED_OFF and word not in target.honoured:
            raise unsupported(f"the attribute {word}")
    if int(attributes.get("alignstack") or "0") > target.convention.stack_align:
        raise unsupported(f"the attribute alignstack({attributes.get('alignstack')})")
    if attributes.has('"probe-stack"'):
        page = attributes.get('"stack-probe-size"')
        inline = attributes.get('"probe-stack"') in INLINE_PROBES
        if not (target.probes_stack and inline) or (page.isdigit() and int(page) < PAGE):
            raise unsupported('the attribute "probe-stack", in this form and on this target,')


def check_callee(attributes: ir.Attributes) -> None:
    """For the attributes of a call, or of the declaration that it names."""
    for word in attributes.words:
        if binds_callers(word):
            raise unsupported(f"a call to a function with the attribute {word}")
