"""Translates the intrinsics that are not about vectors: frames, system registers, barriers and hints."""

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
from pyllc.targets.aarch64.conventions import AAPCS
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.machine import platform_of
from pyllc.targets.aarch64.registers import FP, REGISTERS, SP, STACK_ALIGNMENT

SAVED_LINK_OFFSET: Final = 8  # x29 points at the caller's x29, and x30 follows that.
ROUNDING_SHIFT: Final = 22  # Of the rounding mode in FPCR.
ROUNDING_MASK: Final = 3
FULL_SYSTEM: Final = 15  # The option `sy` of a barrier.
LAST_HINT: Final = 127
# `msr` sets these parts of the processor's state to a constant. The latter also have a register, and a bit in that.
STATE_FIELDS: Final = ("daifset", "daifclr", "spsel")
STATE_BITS: Final = {"ssbs": 12, "pan": 22, "uao": 23, "dit": 24, "tco": 25, "allint": 13, "pm": 32}
LAST_STATE: Final = 15
CACHES: Final = ["l1", "l2", "l3", "slc"]
CACHE_FOR_LOCALITY: Final = ["l1", "l3", "l2", "l1"]  # With the locality 0, the data only streams through.


def thread_pointer(b: Builder) -> Reg:
    if platform_of(b.machine).darwin:
        raise unsupported("llvm.thread.pointer on Apple's systems")
    return b.zext(b.target("MRStp", []), b.fn.pointer)


def _frame_record(b: Builder, depth: int) -> Reg:
    """The address of the saved x29 and x30 of this function, or of its caller at some depth."""
    function_info(b.fn).needs_frame_pointer = True
    address = b.read(FP, b.fn.pointer)
    for _ in range(depth):
        address = b.load(address.ty, address, Memory(8, 8))
    return address


def _frame_address(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    return [_frame_record(b, args[0].value)]


def return_address(b: Builder, depth: int) -> Reg:
    record = _frame_record(b, depth)
    perhaps_signed = b.load(S64, b.offset(record, SAVED_LINK_OFFSET), Memory(8, 8))
    return b.zext(b.target("STRIPPAC", [perhaps_signed]), b.fn.pointer)


def _stack_on_entry(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    return [b.frame_address(b.fn.new_stack_object("fixed", 0, STACK_ALIGNMENT, 0))]


def _save_all_registers(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Claims to write every callee-saved register, so that the prologue saves them for the unwinder."""
    function_info(b.fn).needs_frame_pointer = True
    b.emit(b.machine.isa["NOCODE"], list(AAPCS.saved), [])
    return []


def _access_system_register(b: Builder, name: str, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Writes the call's argument to the register; or reads it, if the call has none."""
    if args:
        b.emit(b.machine.isa["MSR"], [], [name, args[0]])
        return []
    return [b.trunc(b.target("MRS", [name]), scalar(call.type.bits))]


def _system_register(name: str) -> IntrinsicHandler:
    return lambda b, call, args: _access_system_register(b, name, call, args)


def _set_state(b: Builder, field: str, value: Reg) -> None:
    if not value.constant or value.value > LAST_STATE:
        raise CompileError(f"a write to '{field}' needs a constant from 0 to {LAST_STATE}")
    if field in STATE_FIELDS:
        b.emit(b.machine.isa["MSRi"], [], [field, value.value])
    else:
        b.emit(b.machine.isa["MSR"], [], [field, b.const(S64, (value.value & 1) << STATE_BITS[field])])


def _named_register(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`llvm.read_register` and `llvm.write_register`, of a system register, sp or a reserved register."""
    operand = call.operands[1]
    name = "".join(b.fn.module.metadata[operand.text].strings()) if isinstance(operand, ir.Metadata) else ""
    if args and (name.lower() in STATE_FIELDS or name.lower() in STATE_BITS):
        _set_state(b, name.lower(), args[0])
        return []
    if re.fullmatch(r"\d+(:\d+){4}", name):
        op0, op1, crn, crm, op2 = name.split(":")
        return _access_system_register(b, f"S{op0}_{op1}_C{crn}_C{crm}_{op2}", call, args)
    is_system_name = re.fullmatch(r"[a-z]{3}\w*", name, re.ASCII | re.IGNORECASE) is not None
    if is_system_name and all([arg.ty is S64 for arg in args]):
        return _access_system_register(b, name, call, args)
    if name != "sp" and not b.machine.has(f"reserve-{name}"):
        raise unsupported(f"access by name to the register '{name}', which is not reserved,")
    if args:
        b.copy(REGISTERS[name], args[0])
        return []
    return [b.read(REGISTERS[name], S64)]


def _get_rounding(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """C's number for a rounding mode is one more than FPCR's, modulo four."""
    control = b.trunc(b.target("MRS", ["FPCR"]), S32)
    mode = b.add(b.lshr(control, ROUNDING_SHIFT), 1)
    return [b.and_(mode, ROUNDING_MASK)]


def _set_rounding(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    control = b.target("MRS", ["FPCR"])
    mode = b.and_(b.sub(args[0], 1), ROUNDING_MASK)
    field = b.shl(b.zext(mode, S64), ROUNDING_SHIFT)
    others = b.and_(control, ~(ROUNDING_MASK << ROUNDING_SHIFT))
    b.emit(b.machine.isa["MSR"], [], ["FPCR", b.or_(others, field)])
    return []


def _count_sign_bits(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`cls`: how many bits below the sign are equal to it."""
    leading = b.unary(G.CTLZ, b.xor(args[0], b.sign_mask(args[0])))
    return [b.trunc(b.sub(leading, 1), S32)]


def _emit_prefetch(b: Builder, address: Reg, writes: bool, is_data: bool, cache: str, streams: bool) -> None:
    if writes:
        kind = "pst"
    else:
        kind = "pld" if is_data else "pli"
    policy = "strm" if streams else "keep"
    b.emit(b.machine.isa["PRFM"], [], [kind + cache + policy, address])


def _generic_prefetch(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    writes, locality, is_data = [arg.value for arg in args[1:]]
    _emit_prefetch(b, args[0], bool(writes), bool(is_data), CACHE_FOR_LOCALITY[locality], locality == 0)
    return []


def _target_prefetch(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    writes, cache, streams, is_data = [arg.value for arg in args[1:]]
    _emit_prefetch(b, args[0], bool(writes), bool(is_data), CACHES[cache], bool(streams))
    return []


def _barrier(mnemonic: str) -> IntrinsicHandler:
    def translate(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
        if args and not args[0].constant:
            raise CompileError(f"llvm.aarch64.{mnemonic} needs a constant operand")
        option = args[0].value if args else FULL_SYSTEM
        if option > (LAST_HINT if mnemonic == "hint" else FULL_SYSTEM):
            raise CompileError(f"the operand of llvm.aarch64.{mnemonic} is out of range")
        b.emit(b.machine.isa["BARRIER"], [], [mnemonic, f"#{option}"])
        return []

    return translate


BUILTINS: Final[dict[str, IntrinsicHandler]] = {
    "frameaddress": _frame_address,
    "returnaddress": lambda b, call, args: [return_address(b, args[0].value)],
    "sponentry": _stack_on_entry,
    "eh.dwarf.cfa": _stack_on_entry,
    "eh.unwind.init": _save_all_registers,
    "stackaddress": lambda b, call, args: [b.read(SP, b.fn.pointer)],
    "thread.pointer": lambda b, call, args: [thread_pointer(b)],
    "read_register": _named_register,
    "read_volatile_register": _named_register,
    "write_register": _named_register,
    "get.rounding": _get_rounding,
    "set.rounding": _set_rounding,
    "readcyclecounter": _system_register("CNTVCT_EL0"),
    "readsteadycounter": _system_register("CNTVCT_EL0"),
    "aarch64.get.fpcr": _system_register("fpcr"),
    "aarch64.set.fpcr": _system_register("fpcr"),
    "aarch64.get.fpsr": _system_register("fpsr"),
    "aarch64.set.fpsr": _system_register("fpsr"),
    "aarch64.cls": _count_sign_bits,
    "aarch64.cls64": _count_sign_bits,
    "prefetch": _generic_prefetch,
    "aarch64.prefetch": _target_prefetch,
    **{f"aarch64.{name}": _barrier(name) for name in ("dmb", "dsb", "isb", "clrex", "hint")},
}
