"""The intrinsics that are not about vectors: frames, system registers, barriers and hints."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32, S64, scalar
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.registers import CALLEE_SAVED, FP, REGISTERS, SP

ROUNDING_SHIFT: Final = 22  # Of its two bits in FPCR. C numbers the modes from one further on.


def _frame_address(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    function_info(b.fn).needs_frame_pointer = True
    address = b.read(FP, b.fn.pointer)
    for _ in range(args[0].value):
        address = b.load(address.ty, address, Memory(8, 8))
    return [address]


def _return_address(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    signed = b.load(S64, b.offset(_frame_address(b, i, args)[0], 8), Memory(8, 8))
    return [b.zext(b.target("STRIPPAC", [signed]), b.fn.pointer)]


def _entry_stack(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    return [b.frame_address(b.fn.new_stack_object("fixed", 0, 16, 0))]


def _save_registers(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    function_info(b.fn).needs_frame_pointer = True
    b.emit(b.machine.isa["NOCODE"], list(CALLEE_SAVED), [])
    return []


def _system_register(name: str) -> IntrinsicHandler:
    def translate(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        if args:
            b.emit(b.machine.isa["MSR"], [], [name, args[0]])
        return [] if args else [b.trunc(b.target("MRS", [name]), scalar(i.type.bits))]

    return translate


def _rounding(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    control = b.target("MRS", ["FPCR"])
    if not args:
        return [b.and_(b.add(b.lshr(b.trunc(control, S32), ROUNDING_SHIFT), 1), 3)]
    mode = b.shl(b.zext(b.and_(b.sub(args[0], 1), 3), S64), ROUNDING_SHIFT)
    return _system_register("FPCR")(b, i, [b.or_(b.and_(control, ~(3 << ROUNDING_SHIFT)), mode)])


def _sign_bits(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    return [b.trunc(b.sub(b.unary(G.CTLZ, b.xor(args[0], b.sign_mask(args[0]))), 1), S32)]


def _named_register(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    operand = i.operands[1]
    name = "".join(b.fn.module.metadata[operand.text].strings()) if isinstance(operand, ir.Metadata) else ""
    if re.fullmatch(r"\d+(:\d+){4}", name):
        return _system_register("S{}_{}_C{}_C{}_{}".format(*name.split(":")))(b, i, args)
    if re.fullmatch(r"[a-z]{3}\w*", name, re.ASCII | re.IGNORECASE) and all([arg.ty is S64 for arg in args]):
        return _system_register(name)(b, i, args)
    if name != "sp" and not b.machine.has(f"reserve-{name}"):
        raise unsupported(f"access by name to the register '{name}', which is not reserved,")
    reg = SP if name == "sp" else REGISTERS[name]
    if args:
        b.copy(reg, args[0])
    return [] if args else [b.read(reg, S64)]


def _prefetch(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """The generic one has a locality where the target's own has a cache and a policy."""
    writes, *where, data = [arg.value for arg in args[1:]]
    cache, streams = where if len(where) == 2 else [(3 - where[0]) % 3, int(not where[0])]
    name = ("pst" if writes else "pld" if data else "pli") + ["l1", "l2", "l3", "slc"][cache]
    b.emit(b.machine.isa["PRFM"], [], [name + ("strm" if streams else "keep"), args[0]])
    return []


def _barrier(mnemonic: str) -> IntrinsicHandler:
    def translate(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        if args and not args[0].constant:
            raise CompileError(f"llvm.aarch64.{mnemonic} needs a constant operand")
        b.emit(b.machine.isa["BARRIER"], [], [mnemonic, f"#{args[0].value if args else 15}"])
        return []

    return translate


INTRINSICS: Final[dict[str, IntrinsicHandler]] = {
    "frameaddress": _frame_address,
    "returnaddress": _return_address,
    "read_register": _named_register,
    "read_volatile_register": _named_register,
    "write_register": _named_register,
    "sponentry": _entry_stack,
    "eh.dwarf.cfa": _entry_stack,
    "eh.unwind.init": _save_registers,
    "stackaddress": lambda b, i, args: [b.read(SP, b.fn.pointer)],
    "get.rounding": _rounding,
    "set.rounding": _rounding,
    "readcyclecounter": _system_register("CNTVCT_EL0"),
    "readsteadycounter": _system_register("CNTVCT_EL0"),
    **{f"aarch64.{verb}.{name}": _system_register(name) for verb in ("get", "set") for name in ("fpcr", "fpsr")},
    "aarch64.cls": _sign_bits,
    "aarch64.cls64": _sign_bits,
    "prefetch": _prefetch,
    "aarch64.prefetch": _prefetch,
    "thread.pointer": lambda b, i, args: [b.zext(b.target("MRStp", []), b.fn.pointer)],
    **{f"aarch64.{name}": _barrier(name) for name in ("dmb", "dsb", "isb", "clrex", "hint")},
}
