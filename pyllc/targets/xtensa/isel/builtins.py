"""The intrinsics that read the frame and the registers."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32, ones
from pyllc.support.errors import unsupported
from pyllc.targets.xtensa.machine import info
from pyllc.targets.xtensa.registers import RA, SP

ADDRESS_BITS: Final = ones(30)  # Of a0 in the windowed ABI. The top two say how far the call turned the window.
SAVED_RETURN_OFFSET: Final = -4  # From the first stack argument, in the call0 ABI.


def _on_entry(b: Builder, physical: Reg) -> Reg:
    """The value of a register just after the prologue."""
    block, before = b.block, b.before
    b.at_start(b.fn.entry)
    value = b.read(physical, S32)
    b.move_to(block, before)
    return value


def _frame_address(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    if args[0].value:
        raise unsupported("llvm.frameaddress of a caller's frame")
    return [b.zext(_on_entry(b, SP), b.fn.pointer)]


def _return_address(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Frames are not chained, so that of a caller is null, which the language allows."""
    fn = b.fn
    if args[0].value:
        return [b.const(fn.pointer, 0)]
    if fn.machine.has("windowed"):  # A caller is always in the same gigabyte as its callee.
        here = b.to_int(b.make(G.GLOBAL_VALUE, fn.pointer, [fn.symbol(fn.name)]))
        return [b.zext(b.or_(b.and_(_on_entry(b, RA), ADDRESS_BITS), b.and_(here, ~ADDRESS_BITS)), fn.pointer)]
    if fn.source.attributes.has("naked"):
        return [b.zext(_on_entry(b, RA), fn.pointer)]
    info(fn).reads_return_address = True  # The prologue may use a0 once it has saved it.
    slot = fn.new_stack_object("fixed", 4, 4, SAVED_RETURN_OFFSET)
    return [b.load(fn.pointer, b.frame_address(slot), Memory(4, 4))]


def _thread_pointer(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    if not b.machine.has("threadptr"):
        raise unsupported("llvm.thread.pointer on a CPU without a thread pointer")
    return [b.zext(b.target("RURtp", []), b.fn.pointer)]


def _stack_register(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """llvm.read_register and llvm.write_register. No other register is always reserved."""
    operand = i.operands[1]
    name = "".join(b.fn.module.metadata[operand.text].strings()) if isinstance(operand, ir.Metadata) else ""
    if name not in ("sp", "a1"):
        raise unsupported(f"access by name to the register '{name}', which is not reserved,")
    if not args:
        return [b.read(SP, S32)]
    b.copy(SP, args[0])
    return []


HANDLERS: Final[dict[str, IntrinsicHandler]] = {
    "frameaddress": _frame_address,
    "read_register": _stack_register,
    "read_volatile_register": _stack_register,
    "write_register": _stack_register,
    "returnaddress": _return_address,
    "thread.pointer": _thread_pointer,
}
