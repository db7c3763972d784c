"""The directives that tell an external assembler which extensions of the architecture to accept."""

from __future__ import annotations

from typing import Final

from pyllc.mc.fragments import Fragment, Text
from pyllc.mir.function import Function
from pyllc.targets.aarch64.mc.extensions import EXTENSIONS, LEAST_LEVELS, LEVELS, NEWER_EXTENSIONS

# Here it is the name of a system register, or of a cache, that may need a feature.
NAMED_OPERANDS: Final = ("MRS", "MSR", "MRSr", "MSRr", "PRFMui")


def _arch_line(level: str) -> str:
    """`v8.2a` is `armv8.2-a`."""
    version, profile = level[:-1], level[-1]
    return f"\t.arch arm{version}-{profile}"


def _extension_lines(table: dict[str, str], features: frozenset[str]) -> list[str]:
    names = dict.fromkeys([name for feature, name in table.items() if feature in features])
    return [f"\t.arch_extension {name}" for name in names]


def features_used(fn: Function) -> frozenset[str]:
    """Those that its instructions need. Inline assembly may need any that the function has."""
    if fn.has_inline_asm:
        return fn.machine.features
    used: set[str] = set()
    for op in {inst.op for inst in fn.instrs()}:
        if op.name in NAMED_OPERANDS:
            return fn.machine.features
        if op.form is not None:
            used.update(op.form.needs)
    return frozenset(used)


def extension_directives(features: frozenset[str]) -> list[Fragment]:
    needed = [level for feature, level in LEAST_LEVELS.items() if feature in features]
    levels = [level for level in LEVELS if level in features or level in needed]
    lines, for_llvm_only = [], _extension_lines(NEWER_EXTENSIONS, features)
    if levels:
        newest = levels[-1]
        lines.append(_arch_line(LEVELS[newest]))
        if LEVELS[newest] != newest:
            for_llvm_only.insert(0, _arch_line(newest))
    if for_llvm_only:
        lines += ["\t.ifndef .gasversion.", *for_llvm_only, "\t.endif"]  # Only GNU as defines that symbol.
    return [Text(line) for line in lines + _extension_lines(EXTENSIONS, features)]
