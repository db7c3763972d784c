"""Needs a finished frame. Clears the registers that the attribute `zero-call-used-regs` names, ahead of each return.

Only those that the caller has given up are cleared, and none that the return or the tail call itself reads.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.codegen.frame import emit
from pyllc.targets.aarch64.conventions import own_convention
from pyllc.targets.aarch64.registers import FP, FPR, GPR, REGISTERS, D, Q, X

CHOICES: Final = [f"{which}{bank}{role}" for which in ("used", "all") for bank in ("", "-gpr") for role in ("", "-arg")]
RESULT_ADDRESS: Final = 8  # The register for `sret` counts among those for arguments.
VECTOR_ARGUMENTS: Final = 8


def zero_registers(fn: Function) -> None:
    choice = fn.source.attributes.get('"zero-call-used-regs"')
    if choice in ("", "skip") or fn.source.attributes.has("naked"):
        return
    if choice not in CHOICES:
        raise unsupported(f'the attribute "zero-call-used-regs"="{choice}"')
    b, regs = Builder(fn), _chosen(fn, choice.split("-"))
    for inst in fn.instrs():
        if inst.op.returns:
            b.at(inst)
            needed = {reg.first_unit for reg in inst.regs()}
            for reg in [reg for reg in regs if reg.first_unit not in needed]:
                _clear(b, reg)


def _chosen(fn: Function, words: list[str]) -> list[Reg]:
    convention = own_convention(fn)
    general = sorted([*convention.arguments, RESULT_ADDRESS]) if "arg" in words else list(range(FP.unit))
    regs = [REGISTERS.physical(X, number) for number in general if not fn.machine.has(f"reserve-x{number}")]
    if "gpr" not in words and fn.machine.has("fp-armv8"):
        regs += [REGISTERS.physical(Q, number) for number in range(VECTOR_ARGUMENTS if "arg" in words else FPR.units)]
    regs = [reg for reg in regs if not convention.clobbers.kept[reg.first_unit]]
    if "all" in words:
        return regs
    used = _used_units(fn)
    return [reg for reg in regs if reg.first_unit in used]


def _used_units(fn: Function) -> set[int]:
    used: set[int] = set()
    for inst in fn.instrs():
        scratch = [REGISTERS[name] for name in inst.op.writes if REGISTERS.has(name)]
        for reg in inst.defs + inst.regs() + scratch:
            used.update(reg.units)
    return used


def _clear(b: Builder, reg: Reg) -> None:
    if reg.bank is GPR:
        emit(b, "MOVXr", [reg], REGISTERS["xzr"])
    elif b.machine.has("neon"):
        emit(b, "MOVIv2s64", [reg], 0)
    else:
        emit(b, "FMOVDX", [REGISTERS.physical(D, reg.unit)], REGISTERS["xzr"])
